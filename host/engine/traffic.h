/* The bytes that a step must move if no cache holds anything from one pass to the next. */
#ifndef SHOAL_ENGINE_TRAFFIC_H
#define SHOAL_ENGINE_TRAFFIC_H

#include "shared/fields.h"

/* Leaves out the broad phase, which most steps skip, and counts a body once in each pass. */
double traffic_of_step(const Stepping *stepping, const Layout *layout, uint64_t bodies,
                       uint64_t pairs, uint64_t contacts);

#endif
