/* What the kernel view_specks needs, to turn a swarm into Specks. */
#ifndef SHOAL_PLAYBACK_SPECKS_H
#define SHOAL_PLAYBACK_SPECKS_H

#include "engine/batch.h"
#include "tools/viewer/playback/snapshot.h"

struct Swarm;

/* Starts zeroed, and stays so if there are no particles. */
typedef struct SpeckSource {
    const struct Swarm *swarm;
    uint32_t count;
    Buffer starts, edges, is_soft; /* See kernels/view/specks.cl. */
} SpeckSource;

/* The source needs freeing even after a failure. */
bool specks_start(SpeckSource *source, const struct Swarm *swarm, ShoalError *error);
void specks_free(SpeckSource *source);

bool specks_bind(const SpeckSource *source, Kernel kernel, float lag, Buffer target,
                 Buffer censuses, ShoalError *error);
/* Adds the groups and their triangles. */
void specks_describe(const SpeckSource *source, Snapshot *snapshot);

#endif
