#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

typedef union ArenaBlock {
    union ArenaBlock *previous;
    max_align_t alignment;
} ArenaBlock;

void *arena_allocate(Arena *arena, size_t count, size_t item_size, ShoalError *error)
{
    const size_t size = count < SIZE_MAX / item_size ? count * item_size : SIZE_MAX;
    ArenaBlock *block = allocate(size / sizeof *block + 2, sizeof *block, error);
    if (!block)
        return NULL;
    block->previous = arena->last;
    arena->last = block;
    return block + 1;
}

char *arena_take_text(Arena *arena, Text *text, ShoalError *error)
{
    char *copy = text_check(text, error) ? arena_allocate(arena, text->length + 1, 1, error) : NULL;
    if (copy && text->length)
        memcpy(copy, text->data, text->length);
    text_free(text);
    return copy;
}

char *arena_copy(Arena *arena, const char *string, ShoalError *error)
{
    char *copy = arena_allocate(arena, strlen(string) + 1, 1, error);
    return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

void arena_free(Arena *arena)
{
    while (arena->last) {
        ArenaBlock *block = arena->last;
        arena->last = block->previous;
        free(block);
    }
}
