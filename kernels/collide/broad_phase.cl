/* Each world keeps a list of pairs that may touch. It is rebuilt only when a body has used up the
 * skin that it was given. Between rebuilds, a pair is tested only when it is due: when its bodies
 * have travelled far enough to close the gap that the last test found. */
#include "collide/margins.cl"
#include "collide/travel.cl"
#include "tank/lattice.cl"

/* In cube edges, from the centre of an open cell. */
#define NEAR_FIELD_RANGE 0.8f

INLINE uint pair_key(uint kind, uint id)
{
    return kind << PAIR_KIND_SHIFT | id;
}

INLINE void add_pair(const State *s, uint world, uint a, uint b, uint key, float gap)
{
    uint slot;
    if (take_slot(s, &s->worlds[world].pair_count, s->layout.pair_slots, &slot))
        s->pairs[world * s->layout.pair_slots + slot] = (Pair){a, b, key, gap};
}

STAGE void renew_skins(const State *s, uint first)
{
    Travel travel = load_travel(s, consecutive(first));
    const Real inner = REAL_AT(s->inner_radius, first);
    const Real skin = lesser(SKIN_STEPS * travel.stride, SKIN_LIMIT * inner) + SKIN_AT_REST * inner;
    REAL_AT(s->slack, first) = choose(travel.stride > 0.0f, travel.stride + skin, 0.0f);
    REAL_AT(s->odometer, first) = travel.odometer = 0.0f;
    store_travel(s, first, travel);
}

INLINE void add_body_pair(const State *s, uint world, uint low, uint high, float gap)
{
    const bool low_moves = s->role[low] == ROLE_DYNAMIC;
    const uint a = low_moves ? low : high;
    const uint b = low_moves ? high : low;
    const uint kind = s->shape[a].w + s->shape[b].w > 0.0f ? PAIR_SPHERE : PAIR_BOXES;
    add_pair(s, world, a, b, pair_key(kind, b - first_body(s, world)), gap);
}

/* A block of bodies against every later body of its world. */
STAGE void find_body_pairs(const State *s, uint world, uint first)
{
    const Vec3 position = gather(s->position, consecutive(first)).xyz;
    const Real radius = REAL_AT(s->outer_radius, first);
    const Real reach = radius + REAL_AT(s->slack, first);
    const Int role = INT_AT(s->role, first);
    const Int body = LANE_NUMBERS + (int)first;
    for (uint other = first + 1, end = end_body(s, world); other < end; other++) {
        const Vec3 apart = sub(position, spread(s->position[other]));
        const Real distance2 = dot3(apart, apart);
        const Real range = reach + (s->outer_radius[other] + s->slack[other]);
        const Mask one_moves = role + s->role[other] >= ROLE_DYNAMIC + ROLE_STATIC;
        uint near = lane_bits((distance2 < range * range) & one_moves & (body < (int)other));
        if (!near)
            continue;
        const Reals gap = {sqrt(distance2) - radius - s->outer_radius[other]};
        while (near) {
            const uint lane = take_lane(&near);
            add_body_pair(s, world, first + lane, other, gap.lane[lane]);
        }
    }
}

STAGE void find_boundary_pairs(const State *s, uint world, uint first)
{
    const Vec3 position = gather(s->position, consecutive(first)).xyz;
    const Real off_axis = sqrt(position.x * position.x + position.y * position.y);
    const Mask is_dynamic = INT_AT(s->role, first) == ROLE_DYNAMIC;
    for (uint boundary = 0; boundary < s->settings[world].boundary_count; boundary++) {
        const uint slot = scenery_slot(s, world, boundary);
        const float4 shape = s->shape[slot];
        const Real height = dot3(sub(position, spread(s->position[slot])), spread(shape));
        const Reals gap = {(shape.w > 0.0f ? shape.w - off_axis : height) -
                           REAL_AT(s->outer_radius, first)};
        for (uint near = lane_bits(is_dynamic & (gap.all < REAL_AT(s->slack, first))); near;) {
            const uint lane = take_lane(&near);
            add_pair(s, world, first + lane, slot, pair_key(PAIR_BOUNDARY, boundary),
                     gap.lane[lane]);
        }
    }
}

/* `apart` runs from the cell's centre to the cube's, in cube edges. */
INLINE void add_cell_pair(const State *s, uint world, uint body, uint cell, uint word, float3 apart)
{
    const float size = s->tank_settings[world].cube_size;
    const bool is_solid = word & CELL_FILLED;
    const float3 outside = (apart < 0.0f ? -apart : apart) - (is_solid ? 0.5f : 0.0f);
    const float3 v = outside > 0.0f ? outside : 0.0f;
    const float gap = size * sqrt(v.x * v.x + v.y * v.y + v.z * v.z) -
                      (is_solid ? s->outer_radius[body] : NEAR_FIELD_RANGE * size);
    const uint faces = is_solid ? covered_faces(word) : open_faces(word);
    if (gap < s->slack[body])
        add_pair(s, world, body, scenery_slot(s, world, SCENERY_STRUCTURE),
                 pair_key(is_solid ? PAIR_CELL : PAIR_SINK, faces << CELL_INDEX_BITS | cell), gap);
}

/* The structure is looked up, not searched: placed cubes to hit and open cells to be drawn to. */
STAGE void find_cell_pairs(const State *s, uint world, uint body)
{
    if (s->role[body] != ROLE_DYNAMIC)
        return;
    const float per_size = 1.0f / s->tank_settings[world].cube_size;
    const float3 centre = (s->position[body].xyz - lattice_origin(s, world)) * per_size;
    const CellRange range =
        cells_around(s, centre, (s->outer_radius[body] + s->slack[body]) * per_size + 0.5f);
    if (range.low.x > range.high.x | range.low.y > range.high.y)
        return;
    __global const uint *cells = cells_of(s, world);
    for (int z = range.low.z; z <= range.high.z; z++)
        for (int y = range.low.y; y <= range.high.y; y++)
            for (int x = range.low.x; x <= range.high.x; x++) {
                const uint cell = cell_at(s, x, y, z);
                if (cells[cell] & (CELL_FILLED | ALL_FACES << CELL_OPEN_SHIFT))
                    add_cell_pair(s, world, body, cell, cells[cell], centre - (float3)(x, y, z));
            }
}

INLINE __global uint *due_list(const State *s, uint list)
{
    return s->due_pairs + list * pack_pair_slots(s);
}

/* Pairs that one work-item checks before it lists any. On a CPU, that replaces a branch it cannot
 * predict at each pair by one for the whole run. */
#define PAIR_RUN (WIDTH == 1 ? 1 : 32)

STAGE void list_pairs_if_due(const State *s, uint first, uint end)
{
    __global const Pair *pairs = s->pairs + first;
    uint due = 0;
    for (uint i = end - first < PAIR_RUN ? end - first : PAIR_RUN; i-- > 0;)
        due = 2 * due + (pairs[i].due < s->horizon[pairs[i].a] + s->horizon[pairs[i].b]);
    while (due) {
        const uint i = take_lane(&due);
        const uint kind = pairs[i].key >> PAIR_KIND_SHIFT;
        const uint list = kind - (kind != PAIR_BOXES);
        due_list(s, list)[shared_add(&s->packs->list_count[list], 1)] = first + i;
    }
}
