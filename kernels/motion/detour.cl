/* How far a slice has taken bodies from the course that their speeds at its start foretold. */
#include "solve/readings.cl"

/* In inner radii. A detour this long is as hard to follow as a turn of one radian. */
#define DETOUR_PER_RADIAN 0.2f

typedef struct Detour {
    Real aside, angle;
} Detour;

INLINE Detour detour_from(const State *s, Vec3 shift, Vec3 turn, Vec3 velocity, Vec3 spin)
{
    const float time = s->stepping.timestep;
    return (Detour){length3(add_scaled(shift, velocity, -time)),
                    length3(add_scaled(turn, spin, -time))};
}

INLINE Detour detours_in_block(const State *s, uint first)
{
    return detour_from(s, load_member(s->motion, shift, first).xyz,
                       load_member(s->motion, turn, first).xyz, load_block(s->velocity, first).xyz,
                       load_block(s->spin, first).xyz);
}

INLINE Detour detours_of(const State *s, Index body)
{
    return detour_from(s, gather_member(s->motion, shift, body).xyz,
                       gather_member(s->motion, turn, body).xyz, gather(s->velocity, body).xyz,
                       gather(s->spin, body).xyz);
}

INLINE void note_detours(const State *s, Index body, Detour own)
{
    const Real inner = gather_real(s->inner_radius, body);
    const Real rim = own.angle * (gather_real(s->outer_radius, body) - inner);
    note_turn(s, body, greater(own.aside / DETOUR_PER_RADIAN, rim) / (inner + TINY));
}
