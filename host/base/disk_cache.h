/* Compiled programs and decomposed meshes on disk. The cache only ever saves time: an entry that is
 * missing, damaged or cannot be written is not an error. */
#ifndef SHOAL_BASE_DISK_CACHE_H
#define SHOAL_BASE_DISK_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* The caller frees the result. NULL on a miss. */
unsigned char *disk_cache_load(uint64_t key, size_t *size);
void disk_cache_store(uint64_t key, const unsigned char *binary, size_t size);

#endif
