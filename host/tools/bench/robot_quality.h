/* The Quality of a scene of robots. `states` are those of its moving bodies. */
#ifndef SHOAL_BENCH_ROBOT_QUALITY_H
#define SHOAL_BENCH_ROBOT_QUALITY_H

#include "tools/bench/linkage.h"
#include "tools/bench/quality.h"

bool robot_quality_sample(Quality *quality, const Linkage *linkage, const Testbed *testbed,
                          const ShoalBodyState *states, ShoalError *error);

/* Over one step. */
void robot_quality_measure_motors(Quality *quality, const Linkage *linkage, const Testbed *testbed,
                                  const PackedPose *before, const ShoalBodyState *after);

#endif
