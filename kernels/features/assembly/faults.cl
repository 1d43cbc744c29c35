/* What goes wrong with cubes and structures. A controller is told none of this. */
#include "features/assembly/unlock.cl"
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
        s->health[body] = fault_chances(s, world, number_of(s, world, body)).x < rate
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
    const float4 chances = fault_chances(s, world, number_of(s, world, request.body));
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
LED_TASK(damage_structure)
{
    __global TankState *tank = s->tanks + world;
    __global Agenda *agenda = agenda_of(s, world);
    const uint struck =
        min((uint)(fault_chances(s, world, NO_CELL).x * tank->placed), tank->placed - 1);
    agenda->struck = locks_of(s, world)[struck].cell;
    agenda->left = min(s->tank_settings[world].damaged_cubes, tank->placed);
    agenda->count = 0;
    tank->is_damaged = true;
    then(widen_damage, 0);
}

/* Given the square of its reach, in cells. */
LED_TASK(widen_damage)
{
    __global Agenda *agenda = agenda_of(s, world);
    agenda->left -= min(agenda->left, agenda->count);
    if (!agenda->left)
        return;
    then_sift(sift_struck, given);
    then(remove_struck, 0);
    then(widen_damage, given + 1 + given / 8);
}

SHARED_TASK(sift_struck)
{
    const int3 centre = cell_coordinates(s, agenda_of(s, world)->struck);
    FOR_SIFTED_ITEMS (i, sieve, s->tanks[world].placed) {
        const uint cell = locks_of(s, world)[i].cell;
        const int3 apart = cell_coordinates(s, cell) - centre;
        if (apart.x * apart.x + apart.y * apart.y + apart.z * apart.z <= (int)GIVEN_TO_SIEVE &&
            cells_of(s, world)[cell] & CELL_FILLED)
            keep_word(s, world, &sieve, cell);
    }
}

SHARED_TASK(remove_struck)
{
    FOR_TASK_ITEMS (i, 0, min(agenda_of(s, world)->left, agenda_of(s, world)->count))
        empty_cell(s, world, sifted_of(s, world)[i], true);
}
