/* What happens to a tank when a step ends: locks, timers, new cubes, and the end of the run. */
#include "features/assembly/release.cl"
#include "features/assembly/replenish.cl"
#include "features/assembly/stall.cl"
#include "features/control/strategy.cl"

/* Requests arrive in any order, so each finds its own place among them. */
INLINE void order_request(const State *s, uint world, uint index)
{
    __global LockRequest *requests = s->requests + first_body(s, world);
    const ulong own = upsample(id_of(s, requests[index].body), requests[index].cell);
    uint place = 0;
    for (uint i = 0, count = s->tanks[world].request_count; i < count; i++)
        place += upsample(id_of(s, requests[i].body), requests[i].cell) < own;
    requests[place].in_order = index;
}

/* Given its place among the requests. Each lock may close the cells of later ones. */
LED_TASK(grant_lock)
{
    __global TankState *tank = s->tanks + world;
    __global const LockRequest *requests = s->requests + first_body(s, world);
    if (given == tank->request_count) {
        tank->request_count = 0;
        return;
    }
    const LockRequest request = requests[requests[given].in_order];
    if (open_faces(cells_of(s, world)[request.cell]) && tank->placed < s->layout.target_cubes) {
        try_health(s, world, request.body);
        lock_cube(s, world, request);
        tank->fault_total += (cells_of(s, world)[request.cell] & (CELL_DEAD | CELL_LEAK)) != 0;
        spring_leak(s, world, request);
        wake_strategy(s, world, WOKEN_BY_LOCK);
    }
    then(grant_lock, given + 1);
}

INLINE void count_absence(__global TankState *tank)
{
    tank->absent_steps[0] += tank->absent_cubes;
    tank->absent_steps[1] += tank->absent_steps[0] < tank->absent_cubes;
}

INLINE bool has_no_free_cube(const State *s, uint world)
{
    return !s->tank_settings[world].replenish &&
           s->tanks[world].absent_cubes == part_count(s, world);
}

INLINE bool is_last_stage(const State *s, uint world)
{
    return s->tanks[world].stage + 1 == s->layout.stage_count;
}

INLINE bool is_complete(const State *s, uint world)
{
    return s->tanks[world].missing + s->tanks[world].faults == 0;
}

INLINE bool is_stage_over(const State *s, uint world)
{
    return !is_last_stage(s, world) &&
           (is_complete(s, world) || has_no_free_cube(s, world) || has_stalled(s, world));
}

INLINE bool needs_patience(const State *s, uint world)
{
    return (!is_last_stage(s, world) || s->tank_settings[world].can_stall) &&
           lacks_patience(s, world) && !is_complete(s, world) && !has_no_free_cube(s, world);
}

LED_TASK(review_patience)
{
    if (needs_patience(s, world))
        then_find_patience(s, world);
}

/* Reconfiguration: the final shape becomes the target. Its counts must be zero before. */
SHARED_TASK(take_final_target)
{
    __global uint *cells = cells_of(s, world);
    uint missing = 0, faults = 0;
    FOR_TASK_ITEMS (cell, 0, s->layout.cell_slots) {
        const bool is_final = cells[cell] & CELL_FINAL;
        const uint word =
            cells[cell] & ~(CELL_TARGET | CELL_SEED | CELL_SCAFFOLD | (is_final ? CELL_LEAK : 0));
        cells[cell] =
            word | (is_final ? CELL_TARGET : 0) | (word & CELL_FINAL_SEED ? CELL_SEED : 0);
        missing += is_gap(cells[cell]);
        faults += word & CELL_FILLED && word & (CELL_DEAD | CELL_LEAK);
    }
    group_add(&s->tanks[world].missing, missing);
    group_add(&s->tanks[world].faults, faults);
}

LED_TASK(review_structure)
{
    if (is_planned(s, world) && is_complete(s, world))
        then(abandon_scaffolds, 0);
    if (!is_last_stage(s, world))
        then(review_patience, 0);
    then(begin_next_task, 0);
}

/* A change of target, or damage, starts the clock again. */
LED_TASK(begin_next_task)
{
    __global TankState *tank = s->tanks + world;
    __global const Agenda *agenda = agenda_of(s, world);
    const bool changes_target = !agenda->drops_scaffolds && is_stage_over(s, world);
    const bool is_struck = !agenda->drops_scaffolds && !changes_target && is_complete(s, world) &&
                           s->tank_settings[world].damaged_cubes && !tank->is_damaged;
    if (changes_target) {
        tank->missing = tank->faults = 0;
        tank->stage++;
        then(take_final_target, 0);
    }
    if (is_struck)
        then(damage_structure, 0);
    if (agenda->troubled != NO_CELL || agenda->drops_scaffolds || changes_target || is_struck ||
        is_release_ordered(s, world))
        then(release_and_reopen, 0);
    if (WITH_CONTROLS)
        s->controls[world].releases = false;
    if (agenda->troubled != NO_CELL)
        then(clear_troubled_cell, agenda->troubled);
    if (changes_target || is_struck)
        then(restart_clock, 0);
}

LED_TASK(clear_troubled_cell)
{
    if (is_gap(cells_of(s, world)[given]))
        then(begin_clearing, given);
}

LED_TASK(restart_clock)
{
    __global TankState *tank = s->tanks + world;
    tank->stage_step = tank->last_lock_step = s->worlds[world].step;
    tank->kept = tank->placed;
    tank->setback = tank->patience = 0;
}

INLINE bool is_finished(const State *s, uint world)
{
    return is_last_stage(s, world) && is_complete(s, world) &&
           (!s->tank_settings[world].damaged_cubes || s->tanks[world].is_damaged);
}

INLINE uint end_of_run(const State *s, uint world)
{
    __global const TankSettings *settings = s->tank_settings + world;
    if (as_float(s->worlds[world].peak_overlap) > settings->burst_depth)
        return END_BURST;
    if (!is_last_stage(s, world))
        return END_NONE;
    if (is_complete(s, world))
        return settings->can_complete && is_finished(s, world) ? END_COMPLETE : END_NONE;
    return settings->can_stall && (has_no_free_cube(s, world) || has_stalled(s, world))
               ? END_STALLED
               : END_NONE;
}

LED_TASK(finish_events)
{
    __global const TankSettings *settings = s->tank_settings + world;
    steer_pump(s, world);
    if (WITH_LOADS && settings->releases && is_finished(s, world))
        then(release_structure, 0);
    else if (s->tanks[world].absent_cubes > settings->spare_cubes && settings->replenish)
        then_propose_spawn_sites(s, world);
    const uint end = end_of_run(s, world);
    if (end != END_NONE && s->worlds[world].end != END_OWN_FAULT)
        s->worlds[world].end = end;
    if (WITH_CONTROLS)
        wait_for_host(s, world);
}

LED_TASK(run_tank_events)
{
    agenda_of(s, world)->troubled = NO_CELL;
    agenda_of(s, world)->drops_scaffolds = false;
    then(grant_lock, 0);
    then(run_timers, 0);
    then(review_structure, 0);
    then(review_patience, 0);
    then(finish_events, 0);
}

/* Names one task at most. Most steps need none. */
INLINE void end_tank_step(const State *s, uint world)
{
    if (s->tanks[world].release_step)
        return;
    count_absence(s->tanks + world);
    if (s->tanks[world].request_count || is_timer_due(s, world) || is_complete(s, world) ||
        is_stage_over(s, world) || needs_patience(s, world) || is_release_ordered(s, world))
        then(run_tank_events, 0);
    else
        finish_events(s, world, 0);
}
