/* The cells that a structure grows in. */
#include "core/state.cl"

/* In cells, from the centre of an open cell. */
#define NEAR_FIELD_RANGE 0.8f

/* A normal that leans this far toward a covered face belongs to a seam, not to the surface. */
#define SEAM_LEAN 0.1f
/* In inner radii. An exposed face this much deeper than the seam is not the one being touched. */
#define SEAM_DEPTH 0.05f

/* Cells from `low` to `high`, both included; empty if any `low` is above its `high`. */
typedef struct CellRange {
    int3 low, high;
} CellRange;

INLINE __global uint *cells_of(const State *s, uint world)
{
    return s->cells + world * s->layout.cell_slots;
}

/* A sink along an axis is the floor under a target cube or the seam between two, so the target's
 * size bounds the list. */
INLINE __global Sink *sinks_of(const State *s, uint world, uint axis)
{
    return s->sinks + (3 * world + axis) * s->layout.target_cubes;
}

INLINE __global Lock *locks_of(const State *s, uint world)
{
    return s->locks + world * s->layout.target_cubes;
}

/* Of its full flow, either way. */
INLINE float pump_share(const State *s, uint world)
{
    return WITH_CONTROLS ? fabs(s->controls[world].pump) : 1.0f;
}

INLINE int3 lattice_size(const State *s)
{
    return (int3)(s->layout.lattice_size[0], s->layout.lattice_size[1], s->layout.lattice_size[2]);
}

INLINE uint cell_at(const State *s, int x, int y, int z)
{
    return x + (y << s->layout.lattice_shift_y) + (z << s->layout.lattice_shift_z);
}

#define CELL_X(s, cell) ((cell) & ((1 << (s)->layout.lattice_shift_y) - 1))
#define CELL_Y(s, cell)                                                                            \
    (((cell) & ((1 << (s)->layout.lattice_shift_z) - 1)) >> (int)(s)->layout.lattice_shift_y)
#define CELL_Z(s, cell) ((cell) >> (int)(s)->layout.lattice_shift_z)

INLINE int3 cell_coordinates(const State *s, uint cell)
{
    return (int3)(CELL_X(s, cell), CELL_Y(s, cell), CELL_Z(s, cell));
}

/* The centre of the cell in a pair's key. */
INLINE Vec3 keyed_cell_centre(const State *s, Int key, Vec3 origin, Vec3 edges)
{
    const Int cell = key & ((1 << CELL_INDEX_BITS) - 1);
    const Vec3 at =
        vec3(to_real(CELL_X(s, cell)), to_real(CELL_Y(s, cell)), to_real(CELL_Z(s, cell)));
    return add(origin, product(at, edges));
}

INLINE Int keyed_faces(Int key)
{
    return (key >> CELL_INDEX_BITS) & ALL_FACES;
}

INLINE float3 lattice_origin(const State *s, uint world)
{
    return s->position[scenery_slot(s, world, SCENERY_STRUCTURE)].xyz;
}

INLINE float3 cell_edges(const State *s, uint world)
{
    return s->tank_settings[world].cell.xyz;
}

INLINE float3 cell_centre(const State *s, uint world, uint cell)
{
    return lattice_origin(s, world) +
           convert_float3(cell_coordinates(s, cell)) * cell_edges(s, world);
}

INLINE bool is_cell_key(uint key)
{
    return WITH_ASSEMBLY && key >> PAIR_KIND_SHIFT == PAIR_CELL;
}

INLINE int3 outward(uint face)
{
    const int side = face & 1 ? 1 : -1;
    return (int3)(face / 2 == 0 ? side : 0, face / 2 == 1 ? side : 0, face / 2 == 2 ? side : 0);
}

INLINE uint opposite(uint face)
{
    return face ^ 1;
}

/* The cell beyond a face, or NO_CELL outside the lattice. */
INLINE uint neighbour(const State *s, uint cell, uint face)
{
    const int3 at = cell_coordinates(s, cell) + outward(face);
    return any((at < 0) | (at >= lattice_size(s))) ? NO_CELL : cell_at(s, at.x, at.y, at.z);
}

INLINE uint covered_faces(uint word)
{
    return (word >> CELL_COVERED_SHIFT) & ALL_FACES;
}

INLINE uint open_faces(uint word)
{
    return (word >> CELL_OPEN_SHIFT) & ALL_FACES;
}

/* The cells whose centres are within `reach` of `point` on every axis, in cells from the
 * centre of cell 0. */
INLINE CellRange cells_around(const State *s, float3 point, float3 reach)
{
    const float3 size = convert_float3(lattice_size(s));
    const float3 low = point - reach + 1.0f;
    const float3 high = point + reach + 1.0f;
    return (CellRange){convert_int3(low > 0.0f ? (low < size ? low : size) : 0.0f),
                       convert_int3(high > 0.0f ? (high < size ? high : size) : 0.0f) - 1};
}
