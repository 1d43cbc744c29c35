/* The results, as one JSON object on standard output. */
#ifndef ODE_TANK_REPORT_H
#define ODE_TANK_REPORT_H

#include "run.h"

void report_print(const Experiment *experiment, const RunResult *results);

#endif
