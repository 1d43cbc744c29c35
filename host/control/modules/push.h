/* The forces and torques that a user holds on bodies. */
#ifndef SHOAL_MODULES_PUSH_H
#define SHOAL_MODULES_PUSH_H

#include "engine/batch.h"
#include "model/scene.h"
#include "shoal/module.h"

/* Of a force or of a torque. */
bool push_check(const SceneBody *body, const double vector[3], ShoalError *error);
/* From the next flush on. Either may be NULL, to leave it as it is. */
bool push_body(Batch *batch, uint32_t world, size_t body, const double *force, const double *torque,
               ShoalError *error);

#endif
