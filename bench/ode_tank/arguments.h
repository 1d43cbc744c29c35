/* The command line, which mirrors `shoal assemble`. */
#ifndef ODE_TANK_ARGUMENTS_H
#define ODE_TANK_ARGUMENTS_H

#include "run.h"

extern const char arguments_usage[];
/* Both are indexed by their enum, and end with NULL. */
extern const char *const strategy_names[];
extern const char *const space_names[];

/* The caller frees the experiment's shape, even on failure. */
bool arguments_parse(int argc, char **argv, Experiment *experiment, ShoalError *error);

#endif
