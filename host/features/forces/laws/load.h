/* The law behind a body's own `force` and `torque`. */
#ifndef SHOAL_LAWS_LOAD_H
#define SHOAL_LAWS_LOAD_H

#include "features/forces/laws.h"

typedef struct Load {
    double force[3], torque[3], acceleration[3];
} Load;

extern const ForceLaw load_law;

#endif
