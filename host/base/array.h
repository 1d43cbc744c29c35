/* An array that grows. Running out of memory is sticky, so a writer checks once, at the end. */
#ifndef SHOAL_BASE_ARRAY_H
#define SHOAL_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"

/* Starts zeroed. */
typedef struct Array {
    void *items;
    size_t count;
    size_t capacity;
    bool failed;
} Array;

/* NOLINTBEGIN(bugprone-macro-parentheses): they take types, and declare names. */
/* The same with items of a type. The functions below take its `any`. */
#define ARRAY_OF(Type)                                                                             \
    union {                                                                                        \
        Array any;                                                                                 \
        struct {                                                                                   \
            Type *items;                                                                           \
            size_t count;                                                                          \
        };                                                                                         \
    }

/* Nothing may be added meanwhile. */
#define FOR_EACH_ITEM(Type, item, array)                                                           \
    for (Type *item = (array)->items; item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adding moves the items, so a value must not be reached through a pointer into them. */
#define ARRAY_ADD(array, ...)                                                                      \
    (array_reserve(&(array)->any, 1, sizeof *(array)->items)                                       \
         ? (void)((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++)                \
         : (void)0)
#define ARRAY_APPEND(array, first, length)                                                         \
    array_append(&(array)->any, 1 ? (first) : (array)->items, length, sizeof *(array)->items)

/* Makes room for so many more. */
bool array_reserve(Array *array, size_t more, size_t item_size);
/* NULL appends zeros. */
void array_append(Array *array, const void *items, size_t count, size_t item_size);
/* Fails if any addition ran out of memory. */
bool array_check(const Array *array, ShoalError *error);
void array_free(Array *array);

#endif
