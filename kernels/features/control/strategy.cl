/* The controller: which valves are open, which way the pump runs, and which cubes are let go. */
#include "features/control/own.cl"
#include "features/control/recovery.cl"

INLINE bool is_cycling(const State *s, uint world)
{
    return s->tank_settings[world].strategy == STRATEGY_CYCLING;
}

INLINE bool is_planned(const State *s, uint world)
{
    return s->tank_settings[world].strategy == STRATEGY_PLANNED;
}

INLINE void wake_strategy(const State *s, uint world, uint cause)
{
    const Tank tank = tank_woken(s, world, cause, cause == WOKEN_BY_LOCK);
    if (WITH_CONTROLS)
        wake_own(&tank);
    else if (is_planned(s, world))
        wake_planned(&tank);
    else if (is_cycling(s, world))
        wake_cycling(&tank);
    else
        wake_ranks(&tank);
}

/* Sets the valves from the structure alone: at the start, and when the target or the strategy has
 * changed. */
LED_TASK(reopen_sinks)
{
    then_close_cells(s, world, 0);
    then(open_by_strategy, 0);
}

LED_TASK(open_by_strategy)
{
    __global TankState *tank = s->tanks + world;
    tank->first_gap = tank->queue_length = tank->open_entry = 0;
    wake_strategy(s, world, WOKEN_BY_CHANGE);
}

LED_TASK(release_and_reopen)
{
    if (is_planned(s, world)) {
        agenda_of(s, world)->count = NOT_FOUND;
        then(adopt_plan, 0);
        then(condemn_for_plan, 0);
    } else {
        then(condemn_unanchored, 0);
    }
    then(release_condemned, 0);
    then(reopen_sinks, 0);
}

/* With no slots for all that must go, nothing does. */
LED_TASK(release_condemned)
{
    const bool has_slots = agenda_of(s, world)->count <= s->tanks[world].absent_cubes;
    if (WITH_CONTROLS && !has_slots)
        note_slip(s, world, SLIP_NO_SLOTS, s->controls[world].slip_line, (int3)(0));
    if (has_slots) {
        then_sift(sift_condemned, 0);
        then(float_sifted, 0);
        then(count_released, 0);
    } else {
        then(pardon_condemned, 0);
    }
    then_sift(sift_locks, 0);
    then(adopt_locks, 0);
    if (!has_slots && is_planned(s, world))
        then(condemn_out_of_turn, 0);
}

LED_TASK(open_first_sinks)
{
    if (is_planned(s, world) && s->tanks[world].placed == 0)
        then(adopt_plan, 0);
    then(reopen_sinks, 0);
}

INLINE bool is_timer_due(const State *s, uint world)
{
    return WITH_CONTROLS ? is_alarm_due(s, world)
           : is_cycling(s, world)
               ? is_sink_overdue(s, world)
               : is_planned(s, world) && s->worlds[world].step >= s->tanks[world].next_review;
}

LED_TASK(run_timers)
{
    if (agenda_of(s, world)->troubled == NO_CELL && is_timer_due(s, world))
        wake_strategy(s, world, WOKEN_BY_TIMER);
}

INLINE bool is_release_ordered(const State *s, uint world)
{
    return WITH_CONTROLS && s->controls[world].releases;
}

INLINE void steer_pump(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    s->tanks[world].is_reversed =
        (WITH_CONTROLS && s->controls[world].pump < 0.0f) ||
        (is_planned(s, world) && is_clearing(s, world)) ||
        (settings->reverse_steps &&
         s->worlds[world].step % settings->reverse_steps >= settings->forward_steps);
}

LED_TASK(take_orders)
{
    obey_own(s, world);
    steer_pump(s, world);
}

/* As a slice begins. */
INLINE void begin_tank_step(const State *s, uint world)
{
    if (WITH_CONTROLS && has_orders(s, world))
        then(take_orders, 0);
    else if (!WITH_CONTROLS && s->worlds[world].step == 0)
        then(open_first_sinks, 0);
}
