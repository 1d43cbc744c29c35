/* The host's side of the tanks' controllers: waking strategies, and passing their orders on. */
#ifndef SHOAL_STRATEGIES_PANEL_H
#define SHOAL_STRATEGIES_PANEL_H

#include "engine/batch.h"
#include "shoal/strategy.h"

struct ShoalController {
    ShoalPanel *panel;
    uint32_t run, world;
    ShoalError *fault; /* Of a strategy on the host. */
    char *place;       /* Of its last release. */
};

struct ShoalPanel {
    Batch *batch;
    ShoalController *controllers; /* By run. */
    int size[3];                  /* Of the target's box. */
    double timestep;
    bool takes_orders;
    const char *opencl_path; /* Of a strategy on the device. */

    ShoalStrategy *strategy;
    void *context;
    char *memory; /* Of one run after another. */
    size_t memory_size;
    bool is_set; /* To a file's strategy, which no other may replace. */

    bool stops_at_fault; /* No strategy is woken after the first, so that stepping soon ends. */
    bool has_fault;
    bool is_interrupted; /* Likewise, until the waits are ended. */
    bool holds;          /* A world that has news stays where it is. */
};

/* Becomes the batch's attendant, if it takes orders. The panel must not move afterwards. */
bool panel_start(ShoalPanel *panel, Batch *batch, ShoalError *error);
void panel_free(ShoalPanel *panel);

/* Keeps the worlds that have got to `last_step` waiting, and cuts `steps` to what the others may
 * take together, which is 0 if there are none. */
bool panel_hold_from(ShoalPanel *panel, uint64_t last_step, uint64_t *steps, ShoalError *error);
/* After stepping: worlds that still wait can be stepped again, each from its own time. */
bool panel_end_waits(ShoalPanel *panel, ShoalError *error);
/* Fails with the strategy's message, if that ended the run. */
bool panel_check_run(ShoalPanel *panel, uint32_t run, ShoalError *error);

/* The world's own part of a device array, or all of a table. Valid until the next step. */
void *controller_fetch(const ShoalController *tank, Field field, ShoalError *error);
/* The same, which the next flush sends. */
void *controller_change(const ShoalController *tank, Field field, ShoalError *error);
void controller_forget_fault(ShoalController *tank);
/* Always false. */
bool slip_explain(uint32_t slip, const int at[3], ShoalError *error);

#endif
