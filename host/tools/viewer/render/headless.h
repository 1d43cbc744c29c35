/* An OpenGL context with no display, through EGL. */
#ifndef SHOAL_RENDER_HEADLESS_H
#define SHOAL_RENDER_HEADLESS_H

#include "tools/viewer/render/context.h"

/* Makes it current and loads OpenGL. It takes the first GPU that works, else software. */
bool headless_open(GlContext *context, ShoalError *error);
void headless_close(GlContext *context);

#endif
