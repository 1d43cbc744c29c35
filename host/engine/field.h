/* The host's view of the table of device arrays. */
#ifndef SHOAL_ENGINE_FIELD_H
#define SHOAL_ENGINE_FIELD_H

#include <stdbool.h>
#include <stddef.h>

#include "shared/arenas.h"

typedef struct FieldInfo {
    const char *name;
    size_t item_size;
    Extent extent;
    Lifetime lifetime;
} FieldInfo;

extern const FieldInfo field_info[FIELD_COUNT];

static inline bool field_follows_body(Field field)
{
    return FOLLOWS_BODY(field_info[field].extent, field_info[field].lifetime);
}

#endif
