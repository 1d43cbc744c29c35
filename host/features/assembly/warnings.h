/* The warnings that `assemble` and `sweep` have in common. */
#ifndef SHOAL_ASSEMBLY_WARNINGS_H
#define SHOAL_ASSEMBLY_WARNINGS_H

#include "base/text.h"
#include "shoal/assembly.h"

/* Appends a line for each warning, which starts with `prefix`. */
void warn_of_endings(const char *prefix, size_t runs, size_t cut_off, size_t burst, Text *warnings);

#endif
