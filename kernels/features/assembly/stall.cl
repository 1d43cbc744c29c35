/* Whether a structure has stopped growing. */
#include "features/assembly/patience.h"
#include "features/control/agenda.cl"

INLINE uint steps_waited(__global const TankSettings *settings, uint from, uint to)
{
    return forward_steps_before(to, settings->reverse_steps, settings->forward_steps) -
           forward_steps_before(from, settings->reverse_steps, settings->forward_steps);
}

/* Of the locks since the target last changed: their number in `count`, and the longest in `most`.
 */
SHARED_TASK(survey_waits)
{
    __global const Lock *locks = locks_of(s, world);
    const uint start = s->tanks[world].stage_step;
    uint count = 0, longest = 0;
    FOR_TASK_ITEMS (i, 0, s->tanks[world].placed)
        if (locks[i].step > start) {
            const uint last = i ? max(locks[i - 1].step, start) : start;
            longest = max(longest, steps_waited(s->tank_settings + world, last, locks[i].step));
            count++;
        }
    group_add(&agenda_of(s, world)->count, count);
    group_max(&agenda_of(s, world)->most, longest);
}

LED_TASK(set_patience)
{
    __global const TankSettings *settings = s->tank_settings + world;
    __global TankState *tank = s->tanks + world;
    __global const Agenda *agenda = agenda_of(s, world);
    const uint last = agenda->count ? locks_of(s, world)[tank->placed - 1].step : tank->stage_step;
    const float timer = WITH_CONTROLS ? s->controls[world].longest_wait : 0.0f;
    const Waits waits = {.guess = settings->wait_guess,
                         .count = (float)agenda->count,
                         .total = (float)steps_waited(settings, tank->stage_step, last),
                         .longest =
                             fmax(fmax(settings->longest_timer, timer), (float)agenda->most)};
    tank->patience = convert_uint_sat(patience_after(waits));
}

INLINE void then_find_patience(const State *s, uint world)
{
    agenda_of(s, world)->count = agenda_of(s, world)->most = 0;
    then(survey_waits, 0);
    then(set_patience, 0);
}

/* Until the patience is known, whether this wait may be the last. */
INLINE bool has_stalled(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    __global const TankState *tank = s->tanks + world;
    const uint step = s->worlds[world].step;
    if (settings->stall_steps)
        return step - tank->last_lock_step >= settings->stall_steps;
    const uint waited = steps_waited(settings, tank->last_lock_step, step);
    return (float)waited >= PATIENCE_IN_MEANS * settings->wait_guess && waited >= tank->patience;
}

/* The locks are gone through only after a wait that may be the last. */
INLINE bool lacks_patience(const State *s, uint world)
{
    return !s->tank_settings[world].stall_steps && !s->tanks[world].patience &&
           has_stalled(s, world);
}
