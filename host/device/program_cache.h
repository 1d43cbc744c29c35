/* Compiled programs on disk. The cache only ever saves time: an entry that is missing, damaged or
 * cannot be written is not an error. */
#ifndef SHOAL_DEVICE_PROGRAM_CACHE_H
#define SHOAL_DEVICE_PROGRAM_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* The caller frees the result. NULL on a miss. */
unsigned char *program_cache_load(uint64_t key, size_t *size);
void program_cache_store(uint64_t key, const unsigned char *binary, size_t size);

#endif
