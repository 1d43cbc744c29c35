/* Sorts a scene's bodies into kinds that share a shape and looks, so that a trajectory lists each
 * once. Each group of particles is a kind of ball, after those. So are the kinds of an
 * assembly's placed parts, which never come with particles. */
#ifndef SHOAL_SIMULATION_CASTING_H
#define SHOAL_SIMULATION_CASTING_H

#include <stdint.h>

#include "model/scene.h"

typedef struct Likeness {
    uint32_t kind;
    float scale;
} Likeness;

typedef struct Casting {
    size_t kind_count;
    Collider *colliders;     /* By kind. They point into the scene. */
    Appearance *appearances; /* Likewise. */
    Likeness *likenesses;    /* By body. */
    size_t locked_kinds;
    size_t group_count;
    MatterKind matters[MATTER_MAX_GROUPS];
    bool is_scaled; /* Sizes share a kind: those of grains, or of very many shapes. */
} Casting;

/* The casting needs freeing even after a failure. */
bool casting_create(Casting *casting, const ShoalScene *scene, ShoalError *error);
void casting_free(Casting *casting);

#endif
