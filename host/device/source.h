/* Kernel sources, joined into the one text that a driver compiles. */
#ifndef SHOAL_DEVICE_SOURCE_H
#define SHOAL_DEVICE_SOURCE_H

#include "base/text.h"

/* Appends `text` with each `#include "path"` line replaced, once, by that embedded file. Line marks
 * keep the driver's messages pointing at the real files. */
bool source_assemble(const char *text, Text *source, ShoalError *error);

/* What follows in `text` is a user's file, from its first line. */
void source_begin_own_file(Text *text, const char *path);
/* If a compiler's log blames such a file, fills the error with its place, and returns true. */
bool source_blame_own_file(const char *log, ShoalError *error);

#endif
