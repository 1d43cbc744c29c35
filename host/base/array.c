#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    FIRST_CAPACITY = 16
};

bool array_reserve(Array *array, size_t more, size_t item_size)
{
    if (array->failed || more <= array->capacity - array->count)
        return !array->failed;
    const size_t most = SIZE_MAX / 4 / item_size, needed = array->count + more;
    const size_t doubled = 2 * array->capacity + FIRST_CAPACITY;
    const size_t capacity = needed > doubled ? needed : doubled;
    void *items = more < most && needed < most ? realloc(array->items, capacity * item_size) : NULL;
    array->failed = !items;
    if (items)
        *array = (Array){items, array->count, capacity, false};
    return items;
}

void array_append(Array *array, const void *items, size_t count, size_t item_size)
{
    if (count == 0 || !array_reserve(array, count, item_size))
        return;
    char *end = (char *)array->items + array->count * item_size;
    if (items)
        memcpy(end, items, count * item_size);
    else
        memset(end, 0, count * item_size);
    array->count += count;
}

bool array_check(const Array *array, ShoalError *error)
{
    return !array->failed || FAILURE(error, "out of memory");
}

void array_free(Array *array)
{
    free(array->items);
    *array = (Array){0};
}
