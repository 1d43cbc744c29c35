/* Hands freed memory back to the system, where the C library would otherwise keep it. */
#ifndef SHOAL_BASE_HEAP_TRIM_H
#define SHOAL_BASE_HEAP_TRIM_H

#include <malloc.h>

static inline void heap_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

#endif
