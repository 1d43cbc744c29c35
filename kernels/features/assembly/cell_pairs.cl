/* The broad phase of a body against the structure. */
#include "collide/pair_list.cl"
#include "features/assembly/parts.cl"
#include "features/joints/kinship.cl"

/* No further than a part is from the near field, however it turns. `distance` is in cells. */
INLINE float gap_to_near_field(__global const TankSettings *tank, float distance)
{
    return (distance - NEAR_FIELD_RANGE) * tank->cell.w - 2.0f * tank->parts.anchor.w;
}

/* `apart` runs from the cell's centre to the body's, in cells. */
INLINE void add_cell_pair(const State *s, uint world, uint body, uint cell, uint word, float3 apart)
{
    __global const TankSettings *tank = s->tank_settings + world;
    const bool is_solid = word & CELL_FILLED;
    const float3 outside = (apart < 0.0f ? -apart : apart) - 0.5f;
    const float gap = is_solid ? length_of(outside > 0.0f ? outside * tank->cell.xyz : 0.0f) -
                                     s->outer_radius[body]
                               : gap_to_near_field(tank, length_of(apart));
    const uint faces = is_solid ? covered_faces(word) : open_faces(word);
    if (gap < s->slack[body] && (is_solid ? !is_ghost(s, world, body)
                                          : suits_cell(s, world, part_at(s, world, body), cell)))
        add_pair(s, world, body, scenery_slot(s, world, SCENERY_STRUCTURE),
                 pair_key(is_solid ? PAIR_CELL : PAIR_SINK, faces << CELL_INDEX_BITS | cell), gap);
}

/* `centre` and `reach` are in cells, from the centre of cell 0. */
INLINE void add_cell_pairs(const State *s, uint world, uint body, float3 centre, float3 reach)
{
    const CellRange range = cells_around(s, centre, reach);
    __global const uint *cells = cells_of(s, world);
    for (int z = range.low.z; z <= range.high.z; z++)
        for (int y = range.low.y; y <= range.high.y; y++)
            for (int x = range.low.x; x <= range.high.x; x++) {
                const uint cell = cell_at(s, x, y, z);
                if (cells[cell] & (CELL_FILLED | ALL_FACES << CELL_OPEN_SHIFT))
                    add_cell_pair(s, world, body, cell, cells[cell], centre - (float3)(x, y, z));
            }
}

/* The structure is looked up, not searched: placed parts to hit and open cells to be drawn to. */
STAGE void find_cell_pairs(const State *s, uint world, uint first)
{
    __global const TankSettings *tank = s->tank_settings + world;
    if (s->tanks[world].release_step)
        return;
    const float3 edges = tank->cell.xyz;
    const float3 half_lattice = 0.5f * convert_float3(lattice_size(s)) * edges;
    const Vec3 from_origin =
        sub(load_block(s->position, first).xyz, spread((float4)(lattice_origin(s, world), 0.0f)));
    const Vec3 from_middle = sub(from_origin, spread((float4)(half_lattice - 0.5f * edges, 0.0f)));
    const Real outside = -least(sub(spread((float4)(half_lattice, 0.0f)), magnitudes(from_middle)));
    const float near_field =
        (NEAR_FIELD_RANGE - 0.5f) * max(max(edges.x, edges.y), edges.z) + tank->parts.anchor.w;
    const Real reach =
        greater(REAL_AT(s->outer_radius, first), near_field) + REAL_AT(s->slack, first);
    Quads near;
    to_quads(&near, vec4(from_origin, reach));
    for (uint lanes = lane_bits((outside < reach) & (INT_AT(s->role, first) == ROLE_DYNAMIC));
         lanes;) {
        const uint lane = take_lane(&lanes);
        add_cell_pairs(s, world, first + lane, near.lane[lane].xyz / edges,
                       near.lane[lane].w / edges + 0.5f);
    }
}
