/* JSON Schemas of the files that users write. */
#ifndef SHOAL_SCHEMA_SCHEMA_H
#define SHOAL_SCHEMA_SCHEMA_H

#include "base/text.h"

/* `kind` is "scene", "module" or "study". */
bool schema_write(Text *text, const char *kind, ShoalError *error);

#endif
