/* The kernels of kernels/view, set up to look into one batch. */
#ifndef SHOAL_PLAYBACK_PROBE_H
#define SHOAL_PLAYBACK_PROBE_H

#include "tools/viewer/playback/specks.h"

typedef enum ProbeKernel {
    PROBE_POSES, /* The first are in the order of the channels that they fill. */
    PROBE_FORCES,
    PROBE_CONTACTS,
    PROBE_FLOW,
    PROBE_SPECKS,
    PROBE_TURN_VALVE,
    PROBE_REOPEN_SINKS,
    PROBE_KERNELS
} ProbeKernel;

typedef struct Probe {
    Batch *batch;
    Backdrop backdrop;
    Pieces pieces; /* In their bodies' frames, and tagged with their numbers. */
    SpeckSource specks;
    bool has_sinks; /* Of an assembly. */
    float response; /* As in a Query. */
    Program program;
    Kernel kernels[PROBE_KERNELS];
    uint32_t group_count;
    Buffer run_worlds, places, device_pieces, mark_count, staging;
    Buffer censuses, speck_censuses;
    Census *host_censuses;
} Probe;

/* The caller has set the batch, the backdrop, the pieces and any specks. It frees the probe
 * whatever happens. */
bool probe_start(Probe *probe, ShoalError *error);
/* Makes the pieces of a lone world again, from figures that differ only in their colours. */
bool probe_repaint(Probe *probe, FigureAt *figure_at, void *context, ShoalError *error);
void probe_free(Probe *probe);

/* The channels, the backdrop and the figures on the bodies, or only `needs` if there is no room. */
bool probe_capture(Probe *probe, const Wishes *wishes, Snapshot *snapshot, ShoalError *error);

/* Runs one of the kernels that change valves. Of the query it takes the world, cell and face. */
bool probe_change_valves(Probe *probe, ProbeKernel kernel, Query query, ShoalError *error);

#endif
