/* The ending of a counted noun. */
#ifndef SHOAL_BASE_PLURAL_H
#define SHOAL_BASE_PLURAL_H

#include <stdint.h>

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
