/* Whether a structure has stopped growing. */
#include "collide/lattice.cl"
#include "features/assembly/patience.h"

INLINE uint steps_waited(__global const TankSettings *settings, uint from, uint to)
{
    return forward_steps_before(to, settings->reverse_steps, settings->forward_steps) -
           forward_steps_before(from, settings->reverse_steps, settings->forward_steps);
}

/* From the locks since the target last changed. */
STAGE uint own_patience(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    __global const TankState *tank = s->tanks + world;
    Waits waits = {.guess = settings->wait_guess, .longest = settings->longest_timer};
    uint last = tank->stage_step;
    for (uint i = 0; i < tank->placed; i++) {
        const uint step = locks_of(s, world)[i].step;
        if (step <= tank->stage_step)
            continue;
        waits.count += 1.0f;
        waits.longest = fmax(waits.longest, (float)steps_waited(settings, last, step));
        last = step;
    }
    waits.total = (float)steps_waited(settings, tank->stage_step, last);
    return convert_uint_sat(patience_after(waits));
}

/* The locks are gone through only after a wait that may be the last. */
INLINE bool has_stalled(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    __global TankState *tank = s->tanks + world;
    const uint step = s->worlds[world].step;
    if (settings->stall_steps)
        return step - tank->last_lock_step >= settings->stall_steps;
    const uint waited = steps_waited(settings, tank->last_lock_step, step);
    if ((float)waited < PATIENCE_IN_MEANS * settings->wait_guess)
        return false;
    if (!tank->patience)
        tank->patience = own_patience(s, world);
    return waited >= tank->patience;
}
