/* How far a slice has taken bodies from the course that their speeds at its start foretold. */
#include "core/state.cl"

typedef struct Detour {
    Real aside, angle;
} Detour;

INLINE Detour detours_in_block(const State *s, uint first)
{
    const float time = s->stepping.timestep;
    const Vec3 shift = load_member(s->motion, shift, first).xyz;
    const Vec3 turn = load_member(s->motion, turn, first).xyz;
    return (Detour){length3(add_scaled(shift, load_block(s->velocity, first).xyz, -time)),
                    length3(add_scaled(turn, load_block(s->spin, first).xyz, -time))};
}
