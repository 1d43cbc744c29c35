/* Whether the physics of a measurement held up. A fast step that is wrong is worth nothing. */
#ifndef SHOAL_BENCH_VERDICT_H
#define SHOAL_BENCH_VERDICT_H

#include "tools/bench/measurement.h"

/* If not, `reason` gives the first check that failed, with its figure and its limit. */
bool verdict_accepts(const Measurement *measurement, ShoalError *reason);

#endif
