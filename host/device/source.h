/* Kernel sources, joined into the one text that a driver compiles. */
#ifndef SHOAL_DEVICE_SOURCE_H
#define SHOAL_DEVICE_SOURCE_H

#include "base/text.h"

/* Appends `text` with each `#include "path"` line replaced, once, by that embedded file. Line marks
 * keep the driver's messages pointing at the real files. */
bool source_assemble(const char *text, Text *source, ShoalError *error);

#endif
