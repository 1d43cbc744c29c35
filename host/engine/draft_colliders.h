/* A scene's bodies in the device's terms. */
#ifndef SHOAL_ENGINE_DRAFT_COLLIDERS_H
#define SHOAL_ENGINE_DRAFT_COLLIDERS_H

#include "engine/batch.h"
#include "model/scene.h"

/* What all bodies with one collider and one inertia have in common, unless they are plain. */
typedef struct SharedForm SharedForm;

typedef struct Colliders {
    double least_inner_radius; /* Among dynamic bodies; infinite with none. */
    SharedForm *forms;
    size_t form_count;
    uint32_t *form_numbers; /* By body: from 1, or 0 if it is plain. NULL if all are. */
    bool has_unions;        /* Some body has parts that overlap. */
} Colliders;

/* Sets the plan's table lengths, and whether it has convex colliders and births. */
bool colliders_create(Colliders *colliders, const ShoalScene *scene, BatchPlan *plan,
                      ShoalError *error);
void colliders_free(Colliders *colliders);

/* Fills the tables, and every body of world 0. */
void colliders_draft(const Colliders *colliders, const ShoalScene *scene, const Draft *draft);
/* A body's frame on the device, in the one that the scene gave it. */
Pose colliders_frame(const Colliders *colliders, size_t body);
/* The same, in the one that it has in model/summed.h. */
Pose colliders_recentring(const Colliders *colliders, size_t body);
/* From each body's frame on the device back to the one that the scene gave it. */
void colliders_restore_frames(const Colliders *colliders, size_t first, size_t count,
                              ShoalBodyState *states);

#endif
