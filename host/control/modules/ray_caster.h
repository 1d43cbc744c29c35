/* Casts rays in a range of a batch's worlds, in one launch. */
#ifndef SHOAL_MODULES_RAY_CASTER_H
#define SHOAL_MODULES_RAY_CASTER_H

#include "engine/batch.h"
#include "shared/ray.h"

typedef struct Volley {
    uint32_t count;  /* Of rays in each world. */
    uint32_t stride; /* From one world's rays to the next one's; 0 if they share them. */
    uint32_t first_world, world_count;
} Volley;

/* Starts zeroed, and needs freeing even after a failure. */
typedef struct RayCaster {
    Program program;
    Kernel kernel;
    Volley volley;
    Buffer rays, hits, distances;
    RayHit *results;
} RayCaster;

bool caster_load(RayCaster *caster, const Batch *batch, Volley volley, const SensorRay *rays,
                 ShoalError *error);
bool caster_cast(RayCaster *caster, Batch *batch, ShoalError *error);
void caster_free(RayCaster *caster);

static inline RayHit caster_hit(const RayCaster *caster, uint32_t world, uint32_t ray)
{
    return caster
        ->results[(size_t)(world - caster->volley.first_world) * caster->volley.count + ray];
}

#endif
