/* The phases of the substeps: sweeps over the rows, and what happens between them. */
#include "features/joints/gear.cl"
#include "features/joints/solve.cl"
#include "motion/integrate.cl"
#include "schedule/job.cl"
#include "solve/hub.cl"
#include "solve/regions.cl"

PHASE(aim_rebounds)
{
    FOR_EACH_BLOCK (first, 0, s->packs->row_count)
        aim_rebounds(s, first);
}

/* Bodies, and the shadows of hubs, which move as their hubs do. */
INLINE uint end_moving(const State *s, uint world)
{
    return s->layout.hub_slots ? scenery_slot(s, world, 0) : end_body(s, world);
}

INLINE float4 fall_in_substep(const State *s, uint world)
{
    return (float4)(slice_settings(s, world)->gravity.xyz * substep_length(s), 0.0f);
}

INLINE void accelerate_worlds(const State *s, Pack pack, uint substep)
{
    FOR_EACH_WORLD (world, s, pack) {
        const float4 fall = fall_in_substep(s, world);
        const uint end = end_moving(s, world);
        const bool is_warmed = takes_warm_sweep(&s->stepping, substep);
        const bool has_one_substep = s->stepping.substeps == 1;
        const bool precesses = s->settings[world].has_uneven_bodies && substep > 0;
        const uint halves = HALF_AFTER_TURN | (is_warmed ? 0 : HALF_BEFORE_TURN);
        __global Motion *motion = s->motion;
        __global Speeds *start = s->substep_start;
        if (slice_settings(s, world)->gravity.w == 0.0f && has_one_substep && !is_accelerated(s))
            continue;
        FOR_WORLD_RUNS (first, first_body(s, world), end, WIDTH) {
            if (precesses && first < end_body(s, world) && any_lane(turns_fast(s, first)))
                precess_bodies(s, first, halves, substep);
            for (size_t body = first, last = min(first + WIDTH, end); body < last; body++)
                accelerate_body(motion + body, has_one_substep ? 0 : start + body,
                                gain_in_substep(s, body, fall), is_warmed);
        }
    }
}

PHASE(accelerate_bodies)
{
    accelerate_worlds(s, job->pack, job->turn.substep);
}

/* After a warm sweep. */
INLINE void precess_worlds(const State *s, Pack pack, uint substep)
{
    FOR_EACH_WORLD (world, s, pack)
        if (s->settings[world].has_uneven_bodies)
            FOR_BODY_BLOCKS (first, s, world)
                precess_bodies(s, first, HALF_BEFORE_TURN, substep);
}

PHASE(precess_bodies)
{
    precess_worlds(s, job->pack, job->turn.substep);
}

PHASE(advance_bodies)
{
    const float time = substep_length(s);
    FOR_EACH_WORLD (world, s, job->pack) {
        const bool is_exact = has_joints(s) || s->settings[world].has_uneven_bodies;
        __global Motion *motion = s->motion;
        FOR_WORLD_ITEMS (body, first_body(s, world), end_moving(s, world))
            advance_body(motion + body, time, is_exact);
    }
}

INLINE void solve_gears(const State *s, Pack pack, const SolverSweep *sweep)
{
    FOR_EACH_WORLD (world, s, pack)
        FOR_EACH_GEAR (gear, s)
            solve_gear_train(s, world, gear, sweep);
}

PHASE(solve_gears)
{
    const SolverSweep sweep = sweep_at(&s->stepping, job->turn.sweep);
    solve_gears(s, job->pack, &sweep);
}

INLINE uint colours_in_tile(const State *s, uint tile)
{
    return !WITH_TILES || tile == NO_TILE ? s->packs->colour_count : s->tiles[tile].colour_count;
}

INLINE __global const Colour *colour_at(const State *s, uint tile, uint region, uint colour)
{
    return !WITH_TILES || tile == NO_TILE ? colour_in_region(s, region, colour)
                                          : s->colours + first_colour_of(s, tile) + colour;
}

#define FOR_REGIONS(region, portion)                                                               \
    for (uint region = (portion).regions.begin; region < (portion).regions.end; region++)

/* The last turn of the loop is for the strays, which all the parts share. */
INLINE void sum_pushes_on_hubs(const State *s, enum Pass pass)
{
    HubPushes pushes = {NO_HUB};
    const Span tiles = span_of(OWN_SHARE, 0, tile_count(s), 1);
    for (uint next = min(tiles.begin, tiles.end); next <= tiles.end; next++) {
        const uint tile = next < tiles.end ? next : NO_TILE;
        const Share share = tile == NO_TILE ? OWN_SHARE : WHOLE_SHARE;
        for (uint i = 0; i < colours_in_tile(s, tile); i++) {
            const Portion own = portion_of(s, i, share);
            FOR_REGIONS (region, own) {
                __global const Colour *colour = colour_at(s, tile, region, i);
                FOR_SHARED_RUNS (first, own.share, colour->first_row, colour->end_row, WIDTH)
                    sum_hub_pushes(s, &pushes, first, colour->end_row, pass);
            }
        }
    }
    hand_in_pushes(s, &pushes);
}

PHASE(sum_hub_pushes)
{
    sum_pushes_on_hubs(s, sweep_at(&s->stepping, job->turn.sweep).pass);
}

INLINE void merge_hubs(const State *s, Pack pack, enum Pass pass)
{
    FOR_EACH_WORLD (world, s, pack)
        FOR_EACH_HUB (hub, s, world)
            merge_hub(s, hub, pass);
}

PHASE(merge_hubs)
{
    merge_hubs(s, job->pack, sweep_at(&s->stepping, job->turn.sweep).pass);
}

INLINE void solve_colour(const State *s, __global const Colour *colour, Share share,
                         const SolverSweep *sweep, uint substep)
{
    const enum Pass pass = sweep->pass;
    const Span rows = span_of(share, colour->first_row, colour->end_row, WIDTH);
    FOR_OWN_BLOCKS (first, rows.begin, rows.end)
        if (pass == PASS_WARM)
            warm_start_row(s, first);
        else if (WITH_LOADS && pass == PASS_LEAP)
            leap_row(s, first, sweep->iteration);
        else
            solve_row(s, first, sweep, substep);
    if (is_jammed(s))
        FOR_OWN_BLOCKS (first, rows.begin, rows.end)
            nudge_row(s, first);
    if (has_joints(s))
        FOR_SHARED_RUNS (first, share, colour->bucket_row[JOINT_BUCKET], colour->end_joint_row,
                         WIDTH) {
            if (pass == PASS_LEAP)
                leap_joints(s, first, sweep->iteration);
            else
                solve_joint_row(s, first, sweep, substep);
        }
}

/* What the phases above do for a whole world, where tiles_move_bodies. */
INLINE void move_bodies_of_tile(const State *s, uint world, uint tile, const SolverSweep *last,
                                uint substep)
{
    const float time = substep_length(s);
    const float4 fall = fall_in_substep(s, world);
    const bool is_warmed = takes_warm_sweep(&s->stepping, substep);
    if (!last->closes_push && !last->closes_relax)
        return;
    FOR_OWN_ITEMS (item, s->tiles[tile].first_body, s->tiles[tile].end_body) {
        const uint body = tiled_bodies(s)[item];
        if (last->closes_push)
            advance_body(s->motion + body, time, has_joints(s));
        else
            accelerate_body(s->motion + body, s->substep_start + body,
                            gain_in_substep(s, body, fall), is_warmed);
    }
}

/* These two are the itinerary's work round a sweep, for a group that takes all the substeps. */
INLINE void open_substep(const State *s, const Job *job, uint substep)
{
    if (s->stepping.has_restitution)
        run_aim_rebounds(s, job);
    group_barrier();
    accelerate_worlds(s, job->pack, substep);
}

INLINE void close_sweep(const State *s, const Job *job, const SolverSweep *sweep, uint substep)
{
    if (s->layout.gear_slots)
        solve_gears(s, job->pack, sweep);
    group_barrier();
    if (s->layout.hub_slots)
        sum_pushes_on_hubs(s, sweep->pass);
    group_barrier();
    if (s->layout.hub_slots)
        merge_hubs(s, job->pack, sweep->pass);
    group_barrier();
    if (sweep->pass == PASS_WARM)
        precess_worlds(s, job->pack, substep);
    if (sweep->closes_push)
        run_advance_bodies(s, job);
}

/* One loop serves every schedule, so that a compiler inlines the solver once, and rounds it one
 * way. */
INLINE void take_sweeps(const State *s, const Job *job, uint tile)
{
    const Turn turn = job->turn;
    const Share share = tile == NO_TILE ? OWN_SHARE : WHOLE_SHARE;
    const uint end = min(turn.end, colours_in_tile(s, tile));
    SweepCount now = {turn.substep, turn.sweep};
    for (bool goes_on = turn.is_whole || turn.goes_on;; goes_on = turn.is_whole) {
        if (turn.is_whole && now.number == first_sweep(&s->stepping, now.substep))
            open_substep(s, job, now.substep);
        group_barrier();
        const SolverSweep sweep = sweep_at(&s->stepping, now.number);
        for (uint i = turn.first; i < end; i++) {
            const uint colour = sweep.is_backward ? turn.first + end - 1 - i : i;
            const Portion own = portion_of(s, colour, share);
            FOR_REGIONS (region, own)
                solve_colour(s, colour_at(s, tile, region, colour), own.share, &sweep, now.substep);
            group_barrier();
        }
        if (turn.is_whole)
            close_sweep(s, job, &sweep, now.substep);
        now = next_sweep(&s->stepping, now);
        if (!goes_on || now.substep == s->stepping.substeps)
            break;
        if (WITH_TILES && tile != NO_TILE)
            move_bodies_of_tile(s, job->pack.worlds[0], tile, &sweep, now.substep);
        group_barrier();
    }
}

PHASE(solve_rows)
{
    const bool has_tiles = WITH_TILES && job->turn.tiling != WITHOUT_TILES;
    const uint slots = s->layout.tile_slots;
    for (uint slot = has_tiles ? OWN_SHARE.part : 0; slot < (has_tiles ? slots : 1);
         slot += OWN_SHARE.count)
        take_sweeps(s, job, has_tiles ? job->turn.tiling * slots + slot : NO_TILE);
}
