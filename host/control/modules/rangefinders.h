/* The range sensors of all worlds, cast in one launch when the first is read after a step. */
#ifndef SHOAL_MODULES_RANGEFINDERS_H
#define SHOAL_MODULES_RANGEFINDERS_H

#include "device/kernel.h"
#include "shoal/module.h"

typedef struct Rangefinders {
    Program program;
    Kernel kernel;
    Buffer rays, results;
    uint32_t count;
    uint32_t *first_ray; /* Of each module. */
    float *distances;
    uint64_t stamp;
} Rangefinders;

bool rangefinders_read(const ShoalModule *module, uint32_t sensor, double *distance,
                       ShoalError *error);
void rangefinders_free(Rangefinders *rangefinders);

#endif
