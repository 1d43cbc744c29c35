/* Loads, stores, gathers and scatters between arrays and lanes. */
#include "core/vector.cl"

/* An array index for each lane, kept as scalars because that is what addressing needs. */
typedef struct Index {
#if WIDTH == 1
    uint lane[WIDTH];
#else
    size_t lane[WIDTH];
#endif
} Index;

/* Lanes taken apart, for the few steps that treat items one at a time. */
typedef union Reals {
    Real all;
    float lane[WIDTH];
} Reals;

typedef struct Quads {
    float4 lane[WIDTH];
} Quads;

#if WIDTH > 1
/* Transposes 4 by 4 tiles. Shuffles that stay inside a tile are the cheap ones on every CPU. */
#if WIDTH == 4
#define EACH_TILE(F) F(0)
#define TILE_ROW(quads, row) (quads)[row]
#elif WIDTH == 8
#define EACH_TILE(F) F(0), F(4)
#define TILE_ROW(quads, row) (quads)[row], (quads)[row + 4]
#else
#define EACH_TILE(F) F(0), F(4), F(8), F(12)
#define TILE_ROW(quads, row) (quads)[row], (quads)[row + 4], (quads)[row + 8], (quads)[row + 12]
#endif
#define ZIP_LOW(i) i, WIDTH + i, i + 1, WIDTH + i + 1
#define ZIP_HIGH(i) ZIP_LOW(i + 2)
#define JOIN_LOW(i) i, i + 1, WIDTH + i, WIDTH + i + 1
#define JOIN_HIGH(i) JOIN_LOW(i + 2)
/* Every CPU runtime is built on Clang; OpenCL's own shuffle2 compiles to scalar moves. */
#define SHUFFLE(a, b, pattern) opaque(__builtin_shufflevector(a, b, EACH_TILE(pattern)))

/* Hides where a value came from. Left to merge shuffles, the compiler triples their number. */
INLINE Real opaque(Real value)
{
#if (defined(__AVX512F__) || (defined(__AVX__) && WIDTH <= 8)) && __has_builtin(__arithmetic_fence)
#pragma clang fp reassociate(on) /* Or the fence is dropped. There is no arithmetic here. */
    return __arithmetic_fence(value);
#else
    return value;
#endif
}

INLINE Vec4 transposed(Real a, Real b, Real c, Real d)
{
    a = opaque(a), b = opaque(b), c = opaque(c), d = opaque(d);
    const Real ab_low = SHUFFLE(a, b, ZIP_LOW), ab_high = SHUFFLE(a, b, ZIP_HIGH);
    const Real cd_low = SHUFFLE(c, d, ZIP_LOW), cd_high = SHUFFLE(c, d, ZIP_HIGH);
    return vec4(vec3(SHUFFLE(ab_low, cd_low, JOIN_LOW), SHUFFLE(ab_low, cd_low, JOIN_HIGH),
                     SHUFFLE(ab_high, cd_high, JOIN_LOW)),
                SHUFFLE(ab_high, cd_high, JOIN_HIGH));
}

INLINE void set_tile_row(Quads *quads, uint row, Real value)
{
    quads->lane[row] = value.s0123;
#if WIDTH >= 8
    quads->lane[row + 4] = value.s4567;
#endif
#if WIDTH == 16
    quads->lane[row + 8] = value.s89ab;
    quads->lane[row + 12] = value.scdef;
#endif
}
#endif

INLINE Vec4 from_quads(const Quads *quads)
{
#if WIDTH == 1
    return vec4(spread(quads->lane[0]), quads->lane[0].w);
#else
    return transposed((Real)(TILE_ROW(quads->lane, 0)), (Real)(TILE_ROW(quads->lane, 1)),
                      (Real)(TILE_ROW(quads->lane, 2)), (Real)(TILE_ROW(quads->lane, 3)));
#endif
}

INLINE void to_quads(Quads *quads, Vec4 value)
{
#if WIDTH == 1
    quads->lane[0] = (float4)(value.xyz.x, value.xyz.y, value.xyz.z, value.w);
#else
    const Vec4 rows = transposed(value.xyz.x, value.xyz.y, value.xyz.z, value.w);
    set_tile_row(quads, 0, rows.xyz.x);
    set_tile_row(quads, 1, rows.xyz.y);
    set_tile_row(quads, 2, rows.xyz.z);
    set_tile_row(quads, 3, rows.w);
#endif
}

INLINE Index in_order(void)
{
    Index index;
    FOR_EACH_LANE (lane)
        index.lane[lane] = lane;
    return index;
}

/* The block of `count` items that starts at `first`. Lanes past the end repeat the last item, so
 * they compute and store exactly what it does. */
INLINE Index clamped(uint first, uint count)
{
    Index index;
    FOR_EACH_LANE (lane)
        index.lane[lane] = first + lane < count ? first + lane : count - 1;
    return index;
}

/* `pitch` is the distance between records, in units of what is read. */
INLINE Vec4 gather_spaced(__global const float4 *array, size_t pitch, Index index)
{
    Quads quads;
    FOR_EACH_LANE (lane)
        quads.lane[lane] = array[index.lane[lane] * pitch];
    return from_quads(&quads);
}

INLINE void scatter_spaced(__global float4 *array, size_t pitch, Index index, Vec4 value)
{
    Quads quads;
    to_quads(&quads, value);
    FOR_EACH_LANE (lane)
        array[index.lane[lane] * pitch] = quads.lane[lane];
}

INLINE Index gather_index_spaced(__global const uint *array, size_t pitch, Index index)
{
    Index found;
    FOR_EACH_LANE (lane)
        found.lane[lane] = array[index.lane[lane] * pitch];
    return found;
}

#define gather(array, index) gather_spaced(array, 1, index)
#define scatter(array, index, value) scatter_spaced(array, 1, index, value)
#define gather_member(records, member, index)                                                      \
    gather_spaced(&(records)->member, sizeof *(records) / sizeof(float4), index)
#define scatter_member(records, member, index, value)                                              \
    scatter_spaced(&(records)->member, sizeof *(records) / sizeof(float4), index, value)
#define look_up(array, index) gather_index_spaced(array, 1, index)
#define gather_index(records, member, index)                                                       \
    gather_index_spaced(&(records)->member, sizeof *(records) / sizeof(uint), index)

INLINE Real gather_real(__global const float *array, Index index)
{
#define ELEMENT(i) array[index.lane[i]]
    return (Real)(EACH_LANE(ELEMENT));
#undef ELEMENT
}

INLINE Int index_values(Index index)
{
#define ELEMENT(i) (int)index.lane[i]
    return (Int)(EACH_LANE(ELEMENT));
#undef ELEMENT
}

/* The WIDTH items that start at `first`. */
#define load_block(array, first) gather((array) + (first), in_order())
#define store_block(array, first, value) scatter((array) + (first), in_order(), value)
#define load_member(records, member, first) gather_member((records) + (first), member, in_order())
#define store_member(records, member, first, value)                                                \
    scatter_member((records) + (first), member, in_order(), value)

/* For a world that outgrows a CPU's cache. A GPU hides the wait by running other work-items. */
#define CACHE_LINE 64
#if WIDTH > 1 && defined(GRID)
#define FETCHES_AHEAD true
#define fetch_ahead(address) __builtin_prefetch((const void *)(size_t)(address))
#define fetch_to_write(address) __builtin_prefetch((const void *)(size_t)(address), 1)
#else
#define FETCHES_AHEAD false
#define fetch_ahead(address) (void)(address)
#define fetch_to_write fetch_ahead
#endif

/* `first` is a multiple of WIDTH. */
#define REAL_AT(array, first) (*(__global Real *)((array) + (first)))
#define INT_AT(array, first) (*(__global Int *)((array) + (first)))
