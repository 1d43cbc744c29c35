/* A user's strategy: telling it of events, and obeying it. One in OpenCL C is called here. For one
 * on the host the world waits, and then finds its wishes. */
#include "features/assembly/patience.h"
#include "features/control/interface.cl"

/* Of all the loops in one call. More would outlast a GPU's watchdog. */
#define MOST_TURNS 1000000u
#define MOST_TURNS_PER_CUBE 1000u

#ifdef WITH_OPENCL_STRATEGY
#define CALLS_OPENCL_STRATEGY
static void call_opencl_strategy(Tank *tank);
#else
#define call_opencl_strategy(tank)
#endif

INLINE void wake_own(const Tank *tank)
{
    __global Controls *controls = tank->s->controls + tank->world;
    controls->causes |= tank->causes;
    if (tank->causes & WOKEN_BY_TIMER)
        controls->alarm_step = 0;
    if (tank->causes & WOKEN_BY_CHANGE)
        controls->locks_seen = tank->placed;
}

INLINE bool is_alarm_due(const State *s, uint world)
{
    return s->controls[world].alarm_step && s->worlds[world].step >= s->controls[world].alarm_step;
}

/* A run that is at its end is not held up, and the host hears of it if it goes on. */
INLINE void wait_for_host(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    if (s->tank_settings[world].strategy == STRATEGY_MANUAL && s->controls[world].causes &&
        state->end == END_NONE && state->step != s->settings[world].last_step)
        state->end = END_WAITING;
}

INLINE bool has_orders(const State *s, uint world)
{
    __global const Controls *controls = s->controls + world;
    return (controls->causes || controls->settings) && !s->tanks[world].release_step;
}

INLINE void set_alarm(const State *s, uint world)
{
    __global Controls *controls = s->controls + world;
    const float timestep = s->tank_settings[world].timestep;
    const float steps = fmax(rint(controls->wait / timestep), 1.0f);
    controls->alarm_step =
        isinf(steps) ? 0 : add_sat(s->worlds[world].step, convert_uint_sat(steps));
    const float counted = isinf(steps) ? 0.0f : fmin(steps, LONGEST_TIMER_SECONDS / timestep);
    if (counted > controls->longest_wait) {
        controls->longest_wait = counted;
        s->tanks[world].patience = 0;
    }
}

INLINE void obey_own(const State *s, uint world)
{
    __global Controls *controls = s->controls + world;
    if (s->tank_settings[world].strategy == STRATEGY_OPENCL) {
        Tank tank =
            tank_woken(s, world, controls->causes, s->tanks[world].placed - controls->locks_seen);
        tank.memory = controls->memory;
        tank.turns_left = mad_sat(MOST_TURNS_PER_CUBE, s->layout.target_cubes, MOST_TURNS);
        controls->causes = 0;
        controls->locks_seen = tank.placed;
        call_opencl_strategy(&tank);
    }
    if (controls->settings & SETS_STIRRING)
        s->stirring[world] = sqrt(controls->stirring);
    if (controls->settings & SETS_TIMER)
        set_alarm(s, world);
    if (controls->settings & SETS_CELLS) {
        then(seek_wish, 0);
        then(grant_found_wish, 0);
    }
    controls->settings = 0;
}

INLINE __global uchar *wishes_of(const State *s, uint world)
{
    return s->wishes + world * s->layout.cell_slots;
}

SHARED_TASK(seek_wish)
{
    FOR_SOUGHT_ITEMS (cell, given, s->layout.cell_slots)
        if (wishes_of(s, world)[cell])
            report_found(s, world, cell);
}

LED_TASK(grant_found_wish)
{
    const uint cell = agenda_of(s, world)->found;
    if (cell == NOT_FOUND)
        return;
    const uint wish = wishes_of(s, world)[cell];
    wishes_of(s, world)[cell] = 0;
    if (wish & WISH_VALVES)
        set_valves(s, world, cell, wish & useful_faces(s, world, cell));
    if (wish & WISH_RELEASE)
        condemn_by_order(s, world, cell);
    then(seek_wish, cell + 1);
    then(grant_found_wish, 0);
}
