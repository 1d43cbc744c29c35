/* The grid schedule: each phase is a launch over all of one world's items.
 *
 * The host queues many steps without reading anything back, so it cannot know which phases will
 * have work. Each kernel finds that out, from words that no one writes while it runs. */
#define GRID
#include "collide/neighbours.cl"
#include "core/scan.cl"
#include "schedule/substeps.cl"
#include "shared/grid.h"

/* Work for one group is not worth a launch of its own. */
#define BUSY_ROUND 2048

#define GRID_PHASE(name) INLINE void run_##name(const State *s, Turn turn, __local uint *sums)
#define GRID_REBUILD(name)                                                                         \
    GRID_PHASE(name##_if_stale);                                                                   \
    GRID_PHASE(name)                                                                               \
    {                                                                                              \
        if (s->worlds[turn.world].pairs_are_stale)                                                 \
            run_##name##_if_stale(s, turn, sums);                                                  \
    }                                                                                              \
    GRID_PHASE(name##_if_stale)

/* A full buffer stops all that is queued behind it, and so does a change in what should be. */
GRID_PHASE(open_step)
{
    if (s->packs->is_full)
        return;
    PackState fresh = {0};
    if (turn.is_narrow || is_same_refinement(turn.refinement, s->worlds[turn.world].refinement))
        begin_world(s, turn.world, turn.until_step, &fresh);
    begin_pack(s, s->stepping, &fresh);
}

GRID_PHASE(before_slice)
{
    hook_before_slice(s, turn.world);
}

GRID_PHASE(begin_bodies)
{
    begin_bodies_phase(s, turn.world);
}

GRID_REBUILD(survey_reaches)
{
    renew_skins_phase(s, turn.world);
    clear_survey(s);
    group_barrier();
    FOR_BODY_BLOCKS (first, s, turn.world)
        for (uint lane = 0; lane < WIDTH; lane++)
            survey_body(s, turn.world, first + lane);
    group_barrier();
    hand_in_survey(s);
    FOR_EACH_ITEM (quad, 0, s->sort_plan->key_count / 4)
        ((__global uint4 *)s->cell_starts)[quad] = 0;
}

GRID_REBUILD(plan_levels)
{
    if (IS_LEADER)
        plan_levels(s->sort_plan);
}

GRID_REBUILD(count_cells)
{
    FOR_EACH_BODY (body, s, turn.world)
        count_in_cell(s, turn.world, body);
}

GRID_REBUILD(sum_cells)
{
    total_share(s, s->cell_starts, s->sort_plan->key_count, sums);
}

GRID_REBUILD(scan_cells)
{
    scan_share(s, s->cell_starts, s->sort_plan->key_count, sums);
}

GRID_REBUILD(sort_bodies)
{
    FOR_EACH_BODY (body, s, turn.world)
        sort_body(s, turn.world, body);
}

GRID_REBUILD(find_pairs)
{
    PairWriter writer;
    start_pairs(&writer, turn.world);
    FOR_EACH_ITEM (place, 0, s->sort_plan->body_count)
        find_neighbours(s, &writer, place);
    FOR_BODY_BLOCKS (first, s, turn.world)
        find_scenery_pairs(s, &writer, first);
    hand_in_pairs(s, &writer);
}

/* A slice at a time, so that the lists between its stages stay in the cache. */
GRID_PHASE(find_contacts)
{
    list_joints_phase(s, turn.world);
    const Span pairs = pairs_of(s, turn.world);
    const Span share = share_of(pairs.begin, pairs.end, PAIR_RUN);
    for (uint first = share.begin; first < share.end; first += s->layout.due_slots) {
        list_due_pairs(s, (Span){first, min(first + s->layout.due_slots, share.end)});
        test_due_pairs(s);
    }
}

GRID_PHASE(recall_contacts)
{
    recall_contacts_phase(s);
}

/* A round with nothing waiting still clears a counter, which later launches read. */
GRID_PHASE(colour_contacts)
{
    for (uint round = turn.first; round < turn.end; round++) {
        const uint waiting = waiting_count(s, round);
        if (IS_LEADER && waiting >= BUSY_ROUND)
            s->packs->busy_rounds = round + 1;
        colouring_round(s, round);
        group_barrier();
        if (!waiting)
            return;
    }
}

GRID_PHASE(count_colours)
{
    count_colours(s);
}

GRID_PHASE(lay_out_colours)
{
    lay_out_colours(s);
}

GRID_PHASE(assign_rows)
{
    assign_rows_phase(s, turn.world);
}

GRID_PHASE(prepare_rows)
{
    prepare_rows_phase(s, turn.world);
}

GRID_PHASE(take_substeps)
{
    take_substeps(s, turn.world);
}

GRID_PHASE(aim_rebounds)
{
    aim_rebounds_phase(s);
}

GRID_PHASE(accelerate_bodies)
{
    accelerate_bodies_phase(s, turn.world, turn.substep);
}

INLINE Span colours_of(const State *s, Turn turn)
{
    return (Span){turn.first, min(turn.end, s->packs->colour_count)};
}

GRID_PHASE(warm_start_rows)
{
    const SolverSweep sweep = {PASS_WARM};
    solve_colours(s, colours_of(s, turn), &sweep, turn.substep);
}

GRID_PHASE(leap_rows)
{
    const SolverSweep sweep = {PASS_LEAP, sweep_at(&s->stepping, turn.sweep).iteration};
    solve_colours(s, colours_of(s, turn), &sweep, turn.substep);
}

GRID_PHASE(solve_rows)
{
    SolverSweep sweep = sweep_at(&s->stepping, turn.sweep);
    sweep.pass = sweep.pass == PASS_PUSH ? PASS_PUSH : PASS_RELAX; /* Leaves the others out. */
    solve_colours(s, colours_of(s, turn), &sweep, turn.substep);
}

GRID_PHASE(solve_gears)
{
    const SolverSweep sweep = sweep_at(&s->stepping, turn.sweep);
    solve_gears_phase(s, turn.world, &sweep);
}

GRID_PHASE(sum_hub_pushes)
{
    sum_hub_pushes_phase(s, sweep_at(&s->stepping, turn.sweep).pass);
}

GRID_PHASE(merge_hubs)
{
    merge_hubs_phase(s, turn.world, sweep_at(&s->stepping, turn.sweep).pass);
}

GRID_PHASE(precess_bodies)
{
    precess_bodies_phase(s, turn.world, turn.substep);
}

GRID_PHASE(advance_bodies)
{
    advance_bodies_phase(s, turn.world);
}

GRID_PHASE(read_gauges)
{
    read_gauges_phase(s, turn.world);
}

GRID_PHASE(judge_slice)
{
    if (IS_LEADER)
        judge_slices_phase(s, turn.world);
}

GRID_PHASE(restore_impulses)
{
    restore_impulses_phase(s);
}

GRID_PHASE(remember_contacts)
{
    remember_contacts_phase(s, turn.world);
    rejoin_hubs_phase(s, turn.world);
}

GRID_PHASE(finish_bodies)
{
    finish_bodies_phase(s, turn.world);
}

GRID_PHASE(find_islands)
{
    find_islands_phase(s, turn.world, turn.first);
}

GRID_PHASE(close_step)
{
    if (IS_LEADER)
        finish_world(s, turn.world);
}

GRID_PHASE(after_step)
{
    if (turn.first == 0)
        hook_after_step(s, turn.world);
    else if (IS_LEADER)
        hook_close_step(s, turn.world);
}

/* Kernels that change `is_stepping` run on their leader alone. */
#define IS_SERIAL(name) (GRID_##name == GRID_open_step || GRID_##name == GRID_lay_out_colours)

#define DEFINE_KERNEL(name, binds)                                                                 \
    __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void grid_##name(             \
        STATE_PARAMETERS(binds), Turn turn)                                                        \
    {                                                                                              \
        __local uint sums[GROUP_SIZE];                                                             \
        State state = STATE_OF_PARAMETERS(binds);                                                  \
        enter_group(&state, get_group_id(0));                                                      \
        if (IS_SERIAL(name) && !IS_LEADER)                                                         \
            return;                                                                                \
        if (GRID_##name != GRID_open_step)                                                         \
            state.stepping = packs->stepping;                                                      \
        if (packs->is_stepping || GRID_##name == GRID_open_step)                                   \
            run_##name(&state, turn, sums);                                                        \
    }
GRID_KERNELS(DEFINE_KERNEL)
