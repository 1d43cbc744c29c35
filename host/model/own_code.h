/* OpenCL C that a user wrote, on its way into the step's program. */
#ifndef SHOAL_MODEL_OWN_CODE_H
#define SHOAL_MODEL_OWN_CODE_H

#include <stdint.h>

#include "base/text.h"

/* Refuses unless shoal_allow_opencl was called. The caller frees the text. */
char *own_code_read(const char *path, ShoalError *error);

/* The line where that text first names the function. If it never does, 0 and an error. */
uint32_t own_code_find(const char *path, const char *text, const char *function,
                       const char *signature, ShoalError *error);

/* Appends that text to a postlude, such that compilers name `path` and its lines, and go on doing
 * so for whatever follows. Every loop first asks `guard`, an expression that may use __LINE__, and
 * ends if it is false: a kernel cannot be stopped from outside. The guard needs a `parameter` that
 * points to a `type`, and a compiler says so to a function with a loop and without it. */
void own_code_append(Text *postlude, const char *path, const char *text, const char *guard,
                     const char *type, const char *parameter);

#endif
