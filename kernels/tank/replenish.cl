/* Each locked cube's slot is reused for a new cube, at rest, at a random free place at the top. */
#include "core/lattice.cl"
#include "tank/fluid.cl"

/* In one step. A cube that finds no room waits for the next. */
#define PLACEMENT_ATTEMPTS 16

INLINE float4 first_lane(Vec4 v)
{
    Quads quads;
    to_quads(&quads, v);
    return quads.lane[0];
}

INLINE bool is_clear_of_structure(const State *s, uint world, float3 place, float radius)
{
    const float per_size = 1.0f / s->tank_settings[world].cube_size;
    const CellRange range =
        cells_around(s, (place - lattice_origin(s, world)) * per_size, radius * per_size + 0.5f);
    for (int z = range.low.z; z <= range.high.z; z++)
        for (int y = range.low.y; y <= range.high.y; y++)
            for (int x = range.low.x; x <= range.high.x; x++)
                if (cells_of(s, world)[cell_at(s, x, y, z)] & CELL_FILLED)
                    return false;
    return true;
}

INLINE bool is_clear_of_cubes(const State *s, uint world, float3 place, float radius)
{
    for (uint body = first_body(s, world); body < end_body(s, world); body++) {
        const float3 apart = s->position[body].xyz - place;
        if (s->role[body] != ROLE_ABSENT && dot(apart, apart) < 4.0f * radius * radius)
            return false;
    }
    return true;
}

/* Uniform over the disc just under the lid. */
INLINE float3 place_at_top(__global const TankSettings *tank, Draw draw, float radius)
{
    const Real off_axis = (tank->radius - radius) * sqrt(unit_random(draw.word[0]));
    const SinCos bearing = sincos_turns(unit_random(draw.word[1]));
    return first_lane(
               vec4(vec3(off_axis * bearing.cos, off_axis * bearing.sin, tank->height - radius),
                    0.0f))
        .xyz;
}

INLINE bool replace_cube(const State *s, uint world, uint body)
{
    const uint cube = body - first_body(s, world);
    const float radius = s->outer_radius[body];
    for (uint attempt = 1; attempt <= PLACEMENT_ATTEMPTS; attempt++) {
        const float3 place = place_at_top(
            s->tank_settings + world, tank_draw(s, world, STREAM_REPLENISH, cube, attempt), radius);
        if (!is_clear_of_structure(s, world, place, radius) ||
            !is_clear_of_cubes(s, world, place, radius))
            continue;
        const float4 turn = first_lane(gaussians(tank_draw(s, world, STREAM_REPLENISH, cube, 0)));
        s->position[body] = (float4)(place, 0.0f);
        s->orientation[body] = turn / sqrt(dot(turn, turn));
        s->velocity[body].w = s->mobility[body].w;
        s->role[body] = ROLE_DYNAMIC;
        return true;
    }
    return false;
}

INLINE void replenish(const State *s, uint world)
{
    for (uint body = first_body(s, world); body < end_body(s, world); body++)
        if (s->role[body] == ROLE_ABSENT && replace_cube(s, world, body)) {
            s->tanks[world].absent_cubes--;
            s->worlds[world].pairs_are_stale = true;
        }
}
