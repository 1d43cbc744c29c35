/* Memory that is freed all at once. */
#ifndef SHOAL_BASE_ARENA_H
#define SHOAL_BASE_ARENA_H

#include <stddef.h>

#include "base/text.h"

/* Starts zeroed. */
typedef struct Arena {
    union ArenaBlock *last;
} Arena;

/* Zeroed, or NULL and an error. */
void *arena_allocate(Arena *arena, size_t count, size_t item_size, ShoalError *error);
/* A copy of the text, which is freed. */
char *arena_take_text(Arena *arena, Text *text, ShoalError *error);
char *arena_copy(Arena *arena, const char *string, ShoalError *error);
void arena_free(Arena *arena);

#endif
