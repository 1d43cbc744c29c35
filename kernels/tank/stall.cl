/* Whether a structure has stopped growing. */
#include "core/lattice.cl"
#include "shared/patience.h"

/* From the locks since the target last changed. */
STAGE uint own_patience(const State *s, uint world)
{
    __global const TankState *tank = s->tanks + world;
    Waits waits = {.guess = s->tank_settings[world].wait_guess};
    uint last = tank->stage_step;
    for (uint i = 0; i < tank->placed; i++) {
        const uint step = locks_of(s, world)[i].step;
        if (step <= tank->stage_step)
            continue;
        waits.count += 1.0f;
        waits.longest = fmax(waits.longest, (float)(step - last));
        last = step;
    }
    waits.total = (float)(last - tank->stage_step);
    return convert_uint_sat(patience_after(waits));
}

/* The locks are gone through only after a wait that may be the last. */
INLINE bool has_stalled(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    __global TankState *tank = s->tanks + world;
    const uint waited = s->worlds[world].step - tank->last_lock_step;
    if (settings->stall_steps)
        return waited >= settings->stall_steps;
    if ((float)waited < PATIENCE_IN_MEANS * settings->wait_guess)
        return false;
    if (!tank->patience)
        tank->patience = own_patience(s, world);
    return waited >= tank->patience;
}
