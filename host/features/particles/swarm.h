/* A scene's particles on the device, as the companion of its bodies. */
#ifndef SHOAL_PARTICLES_SWARM_H
#define SHOAL_PARTICLES_SWARM_H

#include "base/cursor.h"
#include "engine/draft_colliders.h"
#include "features/particles/pace.h"
#include "features/particles/weaves.h"
#include "shoal/particle.h"

#define SWARM_FIELD_ID(type, name, items) SWARM_FIELD_##name,
typedef enum SwarmField {
    SWARM_FIELDS(SWARM_FIELD_ID) SWARM_FIELD_COUNT
} SwarmField;

/* What a group is, for those who show or record it. */
typedef struct SwarmGroup {
    SeededGroup place;
    MatterKind kind;
    char *name;
    double colour[3];
} SwarmGroup;

typedef struct Swarm {
    Batch *batch;
    SwarmPlan plan;
    uint32_t particle_count;         /* Without the plan's padding. */
    uint32_t pin_count, group_count; /* The second is of work-groups. */
    uint32_t listing_interval;
    size_t link_tiles;
    Buffer buffers[SWARM_FIELD_COUNT];
    Program program;
    Kernel kernels[SWARM_KERNEL_COUNT], sighting;
    SwarmGroup *groups; /* In the scene's order. */
    size_t matter_count;
    Text triangles; /* As in a Seeding. */
} Swarm;

/* Takes the seeding's triangles, and joins the batch, which has started with at least the pace's
 * substeps. The swarm needs freeing even after a failure, and before the batch. */
bool swarm_start(Swarm *swarm, Seeding *seeding, const Pace *pace, Batch *batch,
                 const Colliders *colliders, ShoalError *error);
void swarm_free(Swarm *swarm);
uint64_t swarm_bytes(const Swarm *swarm);

/* One state for each particle. */
bool swarm_read(const Swarm *swarm, ShoalParticleState *states, ShoalError *error);
bool swarm_hash(const Swarm *swarm, uint64_t *hash, ShoalError *error);
bool swarm_save(const Swarm *swarm, Text *bytes, ShoalError *error);
bool swarm_restore(Swarm *swarm, Cursor cursor, ShoalError *error);

/* Between the files of this folder. The first makes the arrays fit the plan, and keeps those that
 * do. */
bool swarm_fit(Swarm *swarm, ShoalError *error);
bool swarm_upload(const Swarm *swarm, const Seeding *seeding, const Weaves *weaves,
                  const Colliders *colliders, ShoalError *error);
/* The caller frees it. */
void *swarm_read_array(const Swarm *swarm, SwarmField field, ShoalError *error);
/* As a Companion has them. */
bool swarm_add_touches(void *context, double per_newton, double *touches, ShoalError *error);
bool swarm_shorten_rays(void *context, Buffer rays, uint32_t count, Buffer distances,
                        ShoalError *error);

#endif
