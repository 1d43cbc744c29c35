/* The range sensors of all worlds, cast in one launch when the first is read after a step. */
#ifndef SHOAL_MODULES_RANGEFINDERS_H
#define SHOAL_MODULES_RANGEFINDERS_H

#include "control/modules/ray_caster.h"
#include "shoal/module.h"

typedef struct Rangefinders {
    RayCaster caster;
    uint32_t *first_ray; /* Of each module. NULL until the first is read. */
    uint64_t stamp;
} Rangefinders;

bool rangefinders_read(const ShoalModule *module, uint32_t sensor, double *distance,
                       ShoalError *error);
void rangefinders_free(Rangefinders *rangefinders);

#endif
