/* The OpenGL context that is current on this thread. */
#ifndef SHOAL_RENDER_CONTEXT_H
#define SHOAL_RENDER_CONTEXT_H

#include <glad/gl.h>

#include "device/outlet.h"

/* Loads OpenGL's functions. It fails below version 3.3. */
bool context_load(GLADloadfunc find_function, ShoalError *error);

/* For OpenCL to share with. */
GlContext context_current(GLADloadfunc find_function);
const char *context_renderer(void);
bool context_is_software(void);

/* Fails if any call since the last check did. `doing` ends "OpenGL failed while". */
bool context_check(const char *doing, ShoalError *error);

static inline const void *buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): OpenGL wants it so. */
}

#endif
