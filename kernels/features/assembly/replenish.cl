/* Each locked cube's slot is reused for a new cube, at rest, at a random free place at the top.
 * Places are proposed, every cube strikes out those it is in the way of, and the first that is left
 * is taken. A cube that finds no room waits for the next step. */
#include "collide/pairing.cl"
#include "features/assembly/faults.cl"

INLINE bool is_clear_of_structure(const State *s, uint world, float3 place, float radius)
{
    const float3 per_size = 1.0f / cell_edges(s, world);
    const CellRange range =
        cells_around(s, (place - lattice_origin(s, world)) * per_size, radius * per_size + 0.5f);
    for (int z = range.low.z; z <= range.high.z; z++)
        for (int y = range.low.y; y <= range.high.y; y++)
            for (int x = range.low.x; x <= range.high.x; x++)
                if (cells_of(s, world)[cell_at(s, x, y, z)] & CELL_FILLED)
                    return false;
    return true;
}

INLINE float lid_height(const State *s, uint world)
{
    return s->position[scenery_slot(s, world, SCENERY_LID)].z;
}

/* Uniform over the disc or the rectangle just under the lid. */
INLINE float3 place_at_top(const State *s, uint world, Draw draw, float radius)
{
    const float4 wall = s->shape[scenery_slot(s, world, SCENERY_WALL)];
    const Real u = unit_random(draw.word[0]), v = unit_random(draw.word[1]),
               z = lid_height(s, world) - radius;
    const Real off_axis = (wall.w - radius) * sqrt(u);
    const SinCos bearing = sincos_turns(v);
    const Vec3 in_disc = vec3(off_axis * bearing.cos, off_axis * bearing.sin, z);
    const Vec3 in_box =
        vec3((wall.x - radius) * (2.0f * u - 1.0f), (wall.y - radius) * (2.0f * v - 1.0f), z);
    return first_lane(vec4(wall.w > 0.0f ? in_disc : in_box, 0.0f)).xyz;
}

INLINE __global SpawnSite *spawn_sites_of(const State *s, uint world)
{
    return s->spawn_sites + world * s->layout.spawn_site_slots;
}

/* Spawn sites go to the end of the list of absent cubes, whose entries count from the world's
 * start. */
INLINE __global uint *spawning_cubes(const State *s, uint world)
{
    __global const TankState *tank = s->tanks + world;
    return s->absent_cubes + first_body(s, world) + tank->absent_cubes - tank->spawn_site_count;
}

INLINE float cube_radius(const State *s, uint world)
{
    return s->outer_radius[numbered_body(s, world, parts_of(s, world)->first_body)];
}

INLINE void then_propose_spawn_sites(const State *s, uint world)
{
    __global TankState *tank = s->tanks + world;
    tank->spawn_site_count =
        min(tank->absent_cubes - s->tank_settings[world].spare_cubes, s->layout.spawn_site_slots);
    then(propose_spawn_sites, 0);
}

SHARED_TASK(propose_spawn_sites)
{
    const float radius = cube_radius(s, world);
    FOR_TASK_ITEMS (item, 0, s->tanks[world].spawn_site_count * PLACES_PER_SPAWN) {
        const uint spawn_site = item / PLACES_PER_SPAWN, i = item % PLACES_PER_SPAWN;
        const Draw draw =
            fluid_draw(s, world, STREAM_REPLENISH, spawning_cubes(s, world)[spawn_site], i + 1);
        const float3 place = place_at_top(s, world, draw, radius);
        spawn_sites_of(s, world)[spawn_site].place[i] =
            (float4)(place, is_clear_of_structure(s, world, place, radius) ? 0.0f : 1.0f);
    }
}

INLINE void strike_out_places(const State *s, uint world, Vec3 cubes, Mask is_present)
{
    const float range = 2.0f * cube_radius(s, world);
    for (uint i = 0; i < s->tanks[world].spawn_site_count * PLACES_PER_SPAWN; i++) {
        __global float *place = (__global float *)spawn_sites_of(s, world) + 4 * i;
        const Vec3 apart = sub(cubes, vec3(place[0], place[1], place[2]));
        if (any_lane(is_present & (dot3(apart, apart) < range * range)))
            shared_max((__global uint *)place + 3, as_uint(1.0f));
    }
}

/* For a body that is no part. */
INLINE void strike_out_near_body(const State *s, uint world, uint body)
{
    __global float4 *places = spawn_sites_of(s, world)->place;
    for (uint i = 0; i < s->tanks[world].spawn_site_count * PLACES_PER_SPAWN; i++) {
        __global float *place = (__global float *)(places + i);
        if (distance_to_bounds(s, body, vload3(0, place)) < cube_radius(s, world))
            shared_max((__global uint *)place + 3, as_uint(1.0f));
    }
}

STAGE void strike_out_spawn_sites(const State *s, uint world, uint first)
{
    const Vec3 cubes = load_block(s->position, first).xyz;
    const float lowest = lid_height(s, world) - 3.0f * cube_radius(s, world);
    const Uint part = as_unsigned(ids_in_block(s, first)) -
                      (first_body(s, world) + parts_of(s, world)->first_body);
    const Mask is_present = INT_AT(s->role, first) > ROLE_ABSENT,
               is_part = part < part_count(s, world);
    const Mask is_near = (cubes.z > lowest) & is_present & is_part;
    if (any_lane(is_near))
        strike_out_places(s, world, cubes, is_near);
    for (uint lanes = lane_bits(is_present & (!is_part)); lanes;)
        strike_out_near_body(s, world, first + take_lane(&lanes));
}

INLINE bool take_spawn_site(const State *s, uint world, uint spawn_site, uint cube)
{
    ROLLED
    for (uint i = 0; i < PLACES_PER_SPAWN; i++) {
        const float4 place = spawn_sites_of(s, world)[spawn_site].place[i];
        if (place.w != 0.0f)
            continue;
        const float4 turn = first_lane(gaussians(fluid_draw(s, world, STREAM_REPLENISH, cube, 0)));
        float_cube(s, numbered_body(s, world, cube), place.xyz, turn / sqrt(dot(turn, turn)),
                   HEALTH_UNTRIED);
        strike_out_places(s, world, spread(place), LANE_NUMBERS == 0);
        return true;
    }
    return false;
}

STAGE void fill_spawn_sites(const State *s, uint world)
{
    __global TankState *tank = s->tanks + world;
    __global uint *cubes = spawning_cubes(s, world);
    uint left = 0;
    for (uint spawn_site = 0; spawn_site < tank->spawn_site_count; spawn_site++)
        if (take_spawn_site(s, world, spawn_site, cubes[spawn_site]))
            s->worlds[world].pairs_are_stale = STALE_NOW;
        else
            cubes[left++] = cubes[spawn_site];
    tank->absent_cubes -= tank->spawn_site_count - left;
    tank->spawn_site_count = 0;
}
