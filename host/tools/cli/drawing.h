/* The commands that need OpenGL. In shoal-view, host/tools/viewer/window defines them. In shoal,
 * which links no OpenGL, handover.c does: it becomes shoal-view, with the same arguments. */
#ifndef SHOAL_CLI_DRAWING_H
#define SHOAL_CLI_DRAWING_H

#include "tools/cli/arguments.h"

/* The operand of `shoal bench` that times the viewer. */
#define FRAMES_BENCHMARK "frames"

bool drawing_view(const Arguments *arguments, Report *report, ShoalError *error);
bool drawing_edit(const Arguments *arguments, Report *report, ShoalError *error);
bool drawing_bench(const Arguments *arguments, Report *report, ShoalError *error);

#endif
