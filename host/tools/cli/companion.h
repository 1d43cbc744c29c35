/* The programs beside `shoal` that link libraries which it must be able to start without. */
#ifndef SHOAL_CLI_COMPANION_H
#define SHOAL_CLI_COMPANION_H

#include <stdbool.h>

#include "shoal/error.h"

/* Replaces this program with one beside it or on the PATH. If there is none, the error names the
 * `packages` that building it needs, which may be "". */
bool companion_start(const char *name, char *const *argv, const char *packages, ShoalError *error);

#endif
