/* The operand, flags and keys that describe tanks, for `assemble` and `view`. */
#ifndef SHOAL_CLI_TANK_ARGUMENTS_H
#define SHOAL_CLI_TANK_ARGUMENTS_H

#include "shoal/assembly.h"
#include "tools/cli/arguments.h"

typedef struct TankArguments {
    ShoalShape *shape;
    ShoalShape *first; /* To reconfigure from, or NULL. */
    ShoalTank *tank;
    ShoalAssemblyOptions options;
} TankArguments;

/* The caller sets the default options first, and frees the rest even after a failure. */
bool tank_arguments_read(TankArguments *given, const Arguments *arguments, ShoalError *error);
/* The tank alone, once the shapes are there. */
bool tank_arguments_read_tank(TankArguments *given, const Arguments *arguments, bool fits,
                              ShoalError *error);

#endif
