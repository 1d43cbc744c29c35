/* OpenCL C has no recursion, and some compilers crash on it where they should refuse it. */
#ifndef SHOAL_MODEL_RECURSION_H
#define SHOAL_MODEL_RECURSION_H

#include <stdbool.h>

#include "shoal/error.h"

bool recursion_refuse(const char *path, const char *text, ShoalError *error);

#endif
