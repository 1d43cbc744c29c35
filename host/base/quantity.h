/* A record as named quantities, so that what is stored does not depend on how a struct lies. */
#ifndef SHOAL_BASE_QUANTITY_H
#define SHOAL_BASE_QUANTITY_H

#include "base/array.h"
#include "base/count_of.h"
#include "shared/portable.h"

typedef enum Scalar {
    SCALAR_U8,
    SCALAR_I32,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_COUNT
} Scalar;

static inline size_t scalar_size(Scalar scalar)
{
    return scalar == SCALAR_U8 ? 1 : scalar == SCALAR_U64 || scalar == SCALAR_F64 ? 8 : 4;
}

/* One or more scalars of a record. */
typedef struct Quantity {
    const char *name; /* "" if it is the whole record. One with "unused" in it is not stored. */
    Scalar scalar;
    size_t offset, size; /* In bytes. */
} Quantity;

typedef struct RecordType {
    const char *name; /* It goes before those of its quantities, as in "joint.coordinate". */
    size_t size;
    const Quantity *quantities;
    size_t count;
} RecordType;

/* State that is kept on the host. */
typedef struct RecordList {
    const RecordType *type;
    Array *records;
} RecordList;

/* NOLINTBEGIN(bugprone-macro-parentheses): they take types and members. */
/* clang-format off */
#define SCALAR_OF(value) _Generic((value),                                                         \
    char: SCALAR_U8, uint8_t: SCALAR_U8, uint8_t *: SCALAR_U8,                                     \
    int32_t: SCALAR_I32, int32_t *: SCALAR_I32, int32_t (*)[]: SCALAR_I32,                         \
    uint32_t: SCALAR_U32, uint32_t *: SCALAR_U32, uint32_t (*)[]: SCALAR_U32,                      \
    float: SCALAR_F32, float *: SCALAR_F32, float (*)[]: SCALAR_F32,                               \
    Float4: SCALAR_F32, Float4 *: SCALAR_F32, uint64_t: SCALAR_U64, double: SCALAR_F64)

/* Defines `RecordType function(void)`. `members(M)` is M(a) M(b.c) and so on, or WHOLE_RECORD. */
#define DEFINE_RECORD_TYPE(function, Type, name, members)                                          \
    static const RecordType *function(void)                                                        \
    {                                                                                              \
        typedef Type Item;                                                                         \
        static const Quantity quantities[] = {members(QUANTITY_ROW)};                              \
        _Static_assert(members(QUANTITY_SIZE) 0 == sizeof(Item),                                   \
                       "every member of " #Type ", even an unused one, must be in " #members);     \
        static const RecordType type = {name, sizeof(Item), quantities, COUNT_OF(quantities)};     \
        return &type;                                                                              \
    }
#define WHOLE_RECORD(M) M##_OF_WHOLE
#define QUANTITY_ROW(member)                                                                       \
    {#member, SCALAR_OF(((Item *)0)->member), offsetof(Item, member), sizeof(((Item *)0)->member)},
#define QUANTITY_ROW_OF_WHOLE {"", SCALAR_OF(*(Item *)0), 0, sizeof(Item)}
#define QUANTITY_SIZE(member) sizeof(((Item *)0)->member) +
#define QUANTITY_SIZE_OF_WHOLE sizeof(Item) +
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
