/* Cubes joining the structure, and the cells that they fill. */
#include "features/assembly/parts.cl"
#include "features/assembly/sinks.cl"

/* Flips the cell between empty and filled, and tells its neighbours, which may be flipping too. */
STAGE void toggle_cell(const State *s, uint world, uint cell, bool is_dead)
{
    __global TankState *tank = s->tanks + world;
    __global uint *cells = cells_of(s, world);
    const uint own = CELL_FILLED | (is_dead ? CELL_DEAD : 0),
               word = group_xor(cells + cell, own) ^ own;
    const uint beyond = 1u << CELL_COVERED_SHIFT | (uint)is_dead << CELL_DEAD_SHIFT;
    ROLLED
    for (uint face = 0; face < FACE_COUNT; face++)
        if (neighbour(s, cell, face) != NO_CELL)
            group_xor(cells + neighbour(s, cell, face), beyond << opposite(face));
    const uint gain = word & CELL_FILLED ? 1 : -1;
    group_add(&tank->correct, word & CELL_FINAL && !is_dead ? gain : 0);
    group_add(&tank->missing, word & CELL_TARGET ? -gain : 0);
    group_add(&tank->faults, is_dead || word & CELL_LEAK ? gain : 0);
    shared_swap(&s->worlds[world].pairs_are_stale, STALE_NOW);
}

INLINE void put_body(const State *s, uint body, float3 place, float4 orientation)
{
    s->position[body] = (float4)(place, 0.0f);
    s->orientation[body] = orientation;
    if (WITH_FINE_POSITIONS)
        s->position_low[body] = 0.0f;
}

INLINE void set_free(const State *s, uint body)
{
    s->velocity[body].w = s->mobility[body].w;
    s->role[body] = ROLE_DYNAMIC;
}

/* Its bodies leave the world, and keep the poses that they have in the cell. */
INLINE void snap_part(const State *s, uint world, uint slot, uint cell)
{
    const float4 turn = turn_to_fit(s, world, slot);
    const float3 middle = s->position[slot].xyz + arm_of_part(s, world, slot);
    for (uint i = 0; i < parts_of(s, world)->body_count; i++) {
        const uint body = body_of_part(s, slot, i);
        put_body(s, body,
                 cell_centre(s, world, cell) + rotated(turn, s->position[body].xyz - middle),
                 after(turn, s->orientation[body]));
        s->role[body] = ROLE_ABSENT;
        s->velocity[body] = 0.0f; /* With its inverse mass, so that it does not fall. */
        s->spin[body] = 0.0f;
        if (s->worlds[world].spring.body == number_of(s, world, body) + 1)
            s->worlds[world].spring.body = 0;
    }
}

/* An overlap that a lock or a release makes is no fault of the bodies' motion. */
INLINE void forgive_overlaps(const State *s, uint world)
{
    s->worlds[world].is_jammed = WITH_LOADS;
}

/* The part joins the lattice, and its slots are freed. */
INLINE void lock_cube(const State *s, uint world, LockRequest request)
{
    __global TankState *tank = s->tanks + world;
    const uint step = s->worlds[world].step;
    close_cell(s, world, request.cell);
    toggle_cell(s, world, request.cell, s->health[request.body] == HEALTH_DEAD);
    if (cells_of(s, world)[request.cell] & CELL_TARGET) {
        tank->last_lock_step = tank->setback ? tank->last_lock_step : step;
        tank->setback -= tank->setback > 0;
        tank->patience = 0;
    }
    locks_of(s, world)[tank->placed++] = (Lock){request.cell, step};
    s->absent_cubes[first_body(s, world) + tank->absent_cubes++] =
        number_of(s, world, request.body);
    snap_part(s, world, request.body, request.cell);
    forgive_overlaps(s, world);
}

/* Puts a cube at rest in a slot that held none. */
INLINE void float_cube(const State *s, uint body, float3 place, float4 orientation, uint health)
{
    put_body(s, body, place, orientation);
    set_free(s, body);
    s->health[body] = health;
}
