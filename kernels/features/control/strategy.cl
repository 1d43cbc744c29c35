/* The controller: which valves are open, which way the pump runs, and which cubes are let go. */
#include "features/control/planned.cl"

INLINE bool is_cycling(const State *s, uint world)
{
    return s->tank_settings[world].strategy == STRATEGY_CYCLING;
}

INLINE bool is_planned(const State *s, uint world)
{
    return s->tank_settings[world].strategy == STRATEGY_PLANNED;
}

/* Sets the valves from the structure alone: at the start, and when the target or the strategy has
 * changed. A valve that is stuck open stays so. */
STAGE void reopen_sinks(const State *s, uint world)
{
    __global TankState *tank = s->tanks + world;
    for (uint cell = 0; sink_total(s, world) && cell < s->layout.cell_slots; cell++)
        if (!(cells_of(s, world)[cell] & CELL_LEAK))
            close_cell(s, world, cell);
    tank->first_gap = tank->queue_length = tank->open_entry = 0;
    if (is_planned(s, world)) {
        follow_plan(s, world);
    } else if (is_cycling(s, world)) {
        rebuild_queue(s, world);
        open_oldest_sink(s, world);
    } else {
        open_lowest_rank(s, world);
    }
}

/* With no slots for all that must go, nothing does. */
STAGE void release_and_reopen(const State *s, uint world)
{
    if (is_planned(s, world))
        adopt_plan(s, world);
    const uint count =
        is_planned(s, world) ? condemn_for_plan(s, world) : condemn_unanchored(s, world);
    const bool has_slots = count <= s->tanks[world].absent_cubes;
    for (uint i = 0; i < s->tanks[world].placed; i++) {
        __global uint *word = cells_of(s, world) + locks_of(s, world)[i].cell;
        if (*word & CELL_CONDEMNED)
            *word = has_slots ? *word | (*word & CELL_TARGET ? CELL_REPAIRED : 0)
                              : *word & ~CELL_CONDEMNED;
    }
    release_condemned(s, world);
    if (!has_slots)
        condemn_out_of_turn(s, world);
    reopen_sinks(s, world);
}

INLINE void open_first_sinks(const State *s, uint world)
{
    if (is_planned(s, world) && s->tanks[world].placed == 0)
        adopt_plan(s, world);
    reopen_sinks(s, world);
}

/* Returns whether the cube must go again. A plan tries one of each new cube's valves, and sees at
 * the pump whether it draws any flow. */
INLINE bool open_sinks_after_lock(const State *s, uint world, uint filled_cell)
{
    __global uint *word = cells_of(s, world) + filled_cell;
    if (is_planned(s, world)) {
        if (*word & CELL_DEAD || !(*word & CELL_TARGET))
            return true;
        *word |= CELL_DONE;
        follow_plan(s, world);
    } else if (!(*word & CELL_TARGET)) {
        return false;
    } else if (is_cycling(s, world)) {
        queue_faces_of_cube(s, world, filled_cell);
        open_oldest_sink(s, world);
    } else {
        open_rank_after_lock(s, world, filled_cell);
    }
    return false;
}

/* Returns a cell at which cubes have been condemned, or NO_CELL. */
INLINE uint review_plan(const State *s, uint world)
{
    if (is_clearing(s, world)) {
        end_clearing(s, world);
        follow_plan(s, world);
        return NO_CELL;
    }
    __global Watch *stuck = most_overdue(s, world);
    if (stuck->clearings++ < CLEARINGS_BEFORE_RELEASE) {
        begin_clearing(s, world, stuck->cell);
        return NO_CELL;
    }
    condemn_neighbours(s, world, stuck->cell);
    return stuck->cell;
}

/* Returns as review_plan does. */
INLINE uint run_timers(const State *s, uint world)
{
    if (is_cycling(s, world) && is_sink_overdue(s, world)) {
        send_sink_to_back(s, world);
        open_oldest_sink(s, world);
    }
    const bool is_due =
        is_planned(s, world) && s->worlds[world].step >= s->tanks[world].next_review;
    return is_due ? review_plan(s, world) : NO_CELL;
}

INLINE void steer_pump(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    s->tanks[world].is_reversed =
        (is_planned(s, world) && is_clearing(s, world)) ||
        (settings->reverse_steps &&
         s->worlds[world].step % settings->reverse_steps >= settings->forward_steps);
}
