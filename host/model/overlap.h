/* Refusing crowds of bodies that start inside each other. Each of them touches all the others, so
 * a step takes time as the cube of their number. */
#ifndef SHOAL_MODEL_OVERLAP_H
#define SHOAL_MODEL_OVERLAP_H

#include "model/scene.h"

enum {
    OVERLAP_MAX_BODIES = 128 /* In a crowd: a body, and all that overlap it. */
};

/* Whether a body is in the world at the moment in question, and then the pose of its origin. */
typedef bool BodyLocator(const void *context, size_t body, Pose *pose);

bool overlap_check_body(const ShoalScene *scene, size_t body, BodyLocator *locate,
                        const void *context, ShoalError *error);
/* Looks where the scene's bodies start closest together. */
bool overlap_check_start(const ShoalScene *scene, ShoalError *error);

#endif
