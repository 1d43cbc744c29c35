/* Eight vertices, faces or edges of one part at a time, in place of a branch for each. */
#include "core/lanes.cl"
#include "shared/collider.h"

#define EIGHT_PLACES ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define EIGHT_OF(list, axis)                                                                       \
    ((float8)((list)[0].axis, (list)[1].axis, (list)[2].axis, (list)[3].axis, (list)[4].axis,      \
              (list)[5].axis, (list)[6].axis, (list)[7].axis))

typedef union Eight {
    float8 all;
    float at[8];
} Eight;

/* The highest score so far in each of eight columns, and the item that had it. */
typedef struct Leaders {
    float8 score;
    int8 item;
} Leaders;

INLINE void enter_eight(Leaders *leaders, uint first, float8 score)
{
    leaders->item = score > leaders->score ? (int)first + EIGHT_PLACES : leaders->item;
    leaders->score = score > leaders->score ? score : leaders->score;
}

INLINE float8 greater_of_eights(float8 a, float8 b)
{
    return a > b ? a : b;
}

INLINE float greatest_of_eight(float8 value)
{
    value = greater_of_eights(value, value.s45670123);
    value = greater_of_eights(value, value.s23016745);
    return max(value.s0, value.s1);
}

INLINE uint winner_of(Leaders leaders)
{
    const float8 score = leaders.score;
    const float4 four = score.hi > score.lo ? score.hi : score.lo;
    const int4 of_four = score.hi > score.lo ? leaders.item.hi : leaders.item.lo;
    const float2 two = four.hi > four.lo ? four.hi : four.lo;
    const int2 of_two = four.hi > four.lo ? of_four.hi : of_four.lo;
    return two.y > two.x ? of_two.y : of_two.x;
}

/* Bit i is set when item i is true. */
INLINE uint bits_of_eight(int8 mask)
{
    const int8 bits = mask & ((int8)(1) << EIGHT_PLACES);
    const int4 four = bits.lo | bits.hi;
    return four.x | four.y | four.z | four.w;
}

INLINE float8 column_of(__global const float4 *block, uint column)
{
    return (float8)(block[2 * column], block[2 * column + 1]);
}

INLINE float8 along_columns(__global const float4 *block, float3 way)
{
    return column_of(block, 0) * way.x + column_of(block, 1) * way.y + column_of(block, 2) * way.z;
}
