/* What goes wrong with cubes and structures. A controller is told none of this. */
#include "features/assembly/locks.cl"
#include "features/forces/fluid.cl"

INLINE float4 first_lane(Vec4 v)
{
    Quads quads;
    to_quads(&quads, v);
    return quads.lane[0];
}

/* Four numbers from 0 to 1. */
STAGE float4 fault_chances(const State *s, uint world, uint cube)
{
    const Draw draw = fluid_draw(s, world, STREAM_FAULTS, cube, 0);
    return first_lane(
        vec4(vec3(unit_random(draw.word[0]), unit_random(draw.word[1]), unit_random(draw.word[2])),
             0.0f));
}

INLINE void try_health(const State *s, uint world, uint body)
{
    const float rate = s->tank_settings[world].dead_rate;
    if (rate > 0.0f && s->health[body] == HEALTH_UNTRIED)
        s->health[body] = fault_chances(s, world, body - first_body(s, world)).x < rate
                              ? HEALTH_DEAD
                              : HEALTH_SOUND;
}

/* A valve of a new cube may stick open toward a cell outside the target, and draw a cube there. */
INLINE void spring_leak(const State *s, uint world, LockRequest request)
{
    __global uint *cells = cells_of(s, world);
    const float rate = s->tank_settings[world].misplace_rate;
    if (rate == 0.0f || cells[request.cell] & (CELL_LEAK | CELL_DEAD))
        return;
    const float4 chances = fault_chances(s, world, request.body - first_body(s, world));
    for (uint i = 0; chances.y < rate && i < FACE_COUNT; i++) {
        const uint face = ((uint)(chances.z * FACE_COUNT) + i) % FACE_COUNT;
        const uint cell = neighbour(s, request.cell, face);
        if (cell == NO_CELL || cells[cell] & (CELL_TARGET | CELL_FILLED | CELL_LEAK))
            continue;
        cells[cell] |= CELL_LEAK;
        set_valves(s, world, cell, 1u << opposite(face));
        return;
    }
}

/* Takes the cubes nearest to a random one out of the tank. */
INLINE void damage_structure(const State *s, uint world)
{
    __global TankState *tank = s->tanks + world;
    __global const Lock *locks = locks_of(s, world);
    const uint struck =
        min((uint)(fault_chances(s, world, NO_CELL).x * tank->placed), tank->placed - 1);
    const int3 centre = cell_coordinates(s, locks[struck].cell);
    uint left = min(s->tank_settings[world].damaged_cubes, tank->placed);
    for (int reach = 0; left > 0; reach += 1 + reach / 8)
        for (uint i = 0; i < tank->placed && left > 0; i++) {
            const int3 apart = cell_coordinates(s, locks[i].cell) - centre;
            if (apart.x * apart.x + apart.y * apart.y + apart.z * apart.z > reach ||
                !(cells_of(s, world)[locks[i].cell] & CELL_FILLED))
                continue;
            empty_cell(s, world, locks[i].cell);
            cells_of(s, world)[locks[i].cell] |= CELL_REPAIRED;
            left--;
        }
    tank->is_damaged = true;
}
