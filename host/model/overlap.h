/* Refusing crowds of bodies that start inside each other. Each of them touches all the others, so
 * a step takes time as the cube of their number. */
#ifndef SHOAL_MODEL_OVERLAP_H
#define SHOAL_MODEL_OVERLAP_H

#include "model/scene.h"

enum {
    OVERLAP_MAX_BODIES = 128, /* Of one part each, in a crowd: a body and all that overlap it. */
    OVERLAP_FEW_BODIES = 4,   /* That may overlap however many parts they have. */
    OVERLAP_FEWEST_PARTS = 31 /* Well below those of any crowd that is refused. */
};

/* Whether a body is in the world at the moment in question, and then the pose of its origin. */
typedef bool BodyLocator(const void *context, size_t body, Pose *pose);

bool overlap_can_crowd(const SceneBody *body);
/* Takes a look at every body of the scene. */
bool overlap_check_body(const ShoalScene *scene, size_t body, BodyLocator *locate,
                        const void *context, ShoalError *error);
/* Looks where the scene's bodies start closest together. */
bool overlap_check_start(const ShoalScene *scene, ShoalError *error);

#endif
