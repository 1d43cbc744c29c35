/* The broad phase of a cube against the structure. */
#include "collide/lattice.cl"
#include "collide/pair_list.cl"

/* `apart` runs from the cell's centre to the cube's, in cube edges. */
INLINE void add_cell_pair(const State *s, PairWriter *writer, uint body, uint cell, uint word,
                          float3 apart)
{
    const uint world = writer->world;
    const float size = s->tank_settings[world].cube_size;
    const bool is_solid = word & CELL_FILLED;
    const float3 outside = (apart < 0.0f ? -apart : apart) - (is_solid ? 0.5f : 0.0f);
    const float3 v = outside > 0.0f ? outside : 0.0f;
    const float gap = size * sqrt(v.x * v.x + v.y * v.y + v.z * v.z) -
                      (is_solid ? s->outer_radius[body] : NEAR_FIELD_RANGE * size);
    const uint faces = is_solid ? covered_faces(word) : open_faces(word);
    if (gap < s->slack[body])
        add_pair(s, writer, body, scenery_slot(s, world, SCENERY_STRUCTURE),
                 pair_key(is_solid ? PAIR_CELL : PAIR_SINK, faces << CELL_INDEX_BITS | cell), gap);
}

/* `centre` and `reach` are in cube edges, from the centre of cell 0. */
INLINE void add_cell_pairs(const State *s, PairWriter *writer, uint body, float3 centre,
                           float reach)
{
    const uint world = writer->world;
    const CellRange range = cells_around(s, centre, reach);
    __global const uint *cells = cells_of(s, world);
    for (int z = range.low.z; z <= range.high.z; z++)
        for (int y = range.low.y; y <= range.high.y; y++)
            for (int x = range.low.x; x <= range.high.x; x++) {
                const uint cell = cell_at(s, x, y, z);
                if (cells[cell] & (CELL_FILLED | ALL_FACES << CELL_OPEN_SHIFT))
                    add_cell_pair(s, writer, body, cell, cells[cell], centre - (float3)(x, y, z));
            }
}

/* The structure is looked up, not searched: placed cubes to hit and open cells to be drawn to. */
STAGE void find_cell_pairs(const State *s, PairWriter *writer, uint first)
{
    const uint world = writer->world;
    const float per_size = 1.0f / s->tank_settings[world].cube_size;
    const Vec3 origin = spread((float4)(lattice_origin(s, world), 0.0f));
    const Vec3 centre = scale(sub(load_block(s->position, first).xyz, origin), per_size);
    const Real reach =
        (REAL_AT(s->outer_radius, first) + REAL_AT(s->slack, first)) * per_size + 0.5f;
    const Vec3 middle = spread((float4)(0.5f * convert_float3(lattice_size(s) - 1), 0.0f));
    const Real outside = -least(sub(middle, magnitudes(sub(centre, middle))));

    Quads near;
    to_quads(&near, vec4(centre, reach));
    for (uint lanes = lane_bits((outside < reach) & (INT_AT(s->role, first) == ROLE_DYNAMIC));
         lanes;) {
        const uint lane = take_lane(&lanes);
        add_cell_pairs(s, writer, first + lane, near.lane[lane].xyz, near.lane[lane].w);
    }
}
