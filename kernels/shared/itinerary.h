/* The order of a slice's phases. The host follows it to queue a GPU's launches, and a CPU's kernel
 * follows it itself, so they cannot differ.
 *
 * Whoever includes this defines ITINERARY, which qualifies its functions, and a Guide with these:
 *
 *   turn_of        the Turn that the next phase is given
 *   layout_of, stepping_of, has
 *   wide, narrow   run a phase on the whole team, or on one group
 *   wide_solve     runs the solver over one colour, or the tiles of one tiling
 *   is_busy_round, wide_colours, solves_alone
 *                  what is worth sharing out. The host must guess; that changes only the speed
 *   meet           lets a companion take its part; false if the bodies then need no substep */
#ifndef SHOAL_SHARED_ITINERARY_H
#define SHOAL_SHARED_ITINERARY_H

#include "shared/phases.h"

ITINERARY void set_range(Guide *guide, uint32_t first, uint32_t end)
{
    turn_of(guide)->first = first;
    turn_of(guide)->end = end;
}

ITINERARY void go_through_search(Guide *guide)
{
    if (has(guide, NEED_SORT)) {
        wide(guide, PHASE_survey_reaches);
        narrow(guide, PHASE_plan_levels);
        wide(guide, PHASE_count_cells);
        wide(guide, PHASE_sum_cells);
        wide(guide, PHASE_scan_cells);
        wide(guide, PHASE_sort_bodies);
    }
    if (has(guide, NEED_SKINS))
        wide(guide, PHASE_renew_skins);
    wide(guide, PHASE_find_pairs);
    if (has(guide, NEED_SORT) && has(guide, NEED_SEGMENTS))
        narrow(guide, PHASE_close_pairs);
    wide(guide, PHASE_find_box_contacts);
    if (has(guide, NEED_ROUND_PASS))
        wide(guide, PHASE_find_round_contacts);
    if (has(guide, NEED_CONVEX_PASS))
        wide(guide, PHASE_find_convex_contacts);
    if (has(guide, NEED_SEGMENTS))
        narrow(guide, PHASE_close_contacts);
}

ITINERARY void go_through_rows(Guide *guide)
{
    wide(guide, PHASE_recall_contacts);
    uint32_t round = 0;
    for (; is_busy_round(guide, round); round++) {
        set_range(guide, round, round + 1);
        wide(guide, PHASE_colour_contacts);
    }
    set_range(guide, round, ALL_THE_REST);
    narrow(guide, PHASE_colour_contacts);
    if (layout_of(guide)->connector_slots)
        wide(guide, PHASE_bid_for_docks);
    wide(guide, PHASE_count_colours);
    if (has(guide, NEED_TILES))
        wide(guide, PHASE_lay_out_tiles);
    narrow(guide, PHASE_lay_out_colours);
    wide(guide, PHASE_assign_rows);
    if (layout_of(guide)->joint_slots)
        wide(guide, PHASE_prepare_joints);
    wide(guide, PHASE_prepare_rows);
}

/* Of the strays, or of a world without tiles. One group takes the last colours, which are small. */
ITINERARY void go_through_colours(Guide *guide, uint32_t is_backward)
{
    const uint32_t count = wide_colours(guide);
    turn_of(guide)->tiling = WITHOUT_TILES;
    for (uint32_t i = 0; i <= count; i++) {
        const uint32_t colour = is_backward ? count - i : i;
        set_range(guide, colour, colour < count ? colour + 1 : ALL_THE_REST);
        if (colour < count)
            wide_solve(guide);
        else
            narrow(guide, PHASE_solve_rows);
    }
}

/* Sweeps go up and down the tilings by turns, so each starts where the last ended. Returns whether
 * the last tiling went on into the next sweep; `is_begun` is what the sweep before returned. */
ITINERARY uint32_t go_through_sweep(Guide *guide, SweepCount now, uint32_t is_begun)
{
    const Stepping *stepping = stepping_of(guide);
    const SweepCount next = next_sweep(stepping, now);
    const uint32_t ascends = now.number % 2, has_tiles = has(guide, NEED_TILES);
    const uint32_t has_strays = !has_tiles || layout_of(guide)->has_strays;
    const uint32_t goes_on = !has_strays && !stepping->has_restitution &&
                             next.substep < stepping->substeps && next.number % 2 != ascends;
    for (uint32_t i = 0; i <= TILINGS; i++) {
        const uint32_t tiling = ascends ? i : TILINGS - i;
        if (tiling == WITHOUT_TILES && has_strays)
            go_through_colours(guide, sweep_at(stepping, now.number).is_backward);
        if (tiling == WITHOUT_TILES || !has_tiles ||
            (is_begun && tiling == (ascends ? 0 : TILINGS - 1)))
            continue;
        turn_of(guide)->tiling = tiling;
        turn_of(guide)->goes_on = goes_on && tiling == (ascends ? TILINGS - 1 : 0);
        set_range(guide, 0, ALL_THE_REST);
        wide_solve(guide);
        turn_of(guide)->goes_on = 0;
    }
    return goes_on;
}

ITINERARY void go_on_after_sweep(Guide *guide, SolverSweep sweep)
{
    if (layout_of(guide)->gear_slots)
        wide(guide, PHASE_solve_gears);
    if (layout_of(guide)->hub_slots) {
        wide(guide, PHASE_sum_hub_pushes);
        wide(guide, PHASE_merge_hubs);
    }
    if (sweep.pass == PASS_WARM)
        wide(guide, PHASE_precess_bodies);
    if (sweep.closes_push)
        wide(guide, PHASE_advance_bodies);
}

ITINERARY void go_through_substeps(Guide *guide)
{
    const Stepping *stepping = stepping_of(guide);
    uint32_t is_begun = 0;
    for (SweepCount now = {0, 0}; now.substep < stepping->substeps;
         now = next_sweep(stepping, now)) {
        turn_of(guide)->substep = now.substep;
        turn_of(guide)->sweep = now.number;
        if (now.number == first_sweep(stepping, now.substep) && !is_begun) {
            if (!meet(guide, MOMENT_SUBSTEP)) {
                now.number = sweeps_in_substep(stepping);
                continue;
            }
            if (stepping->has_restitution)
                wide(guide, PHASE_aim_rebounds);
            wide(guide, PHASE_accelerate_bodies);
        }
        is_begun = go_through_sweep(guide, now, is_begun);
        if (!is_begun)
            go_on_after_sweep(guide, sweep_at(stepping, now.number));
    }
}

ITINERARY void go_through_finish(Guide *guide)
{
    turn_of(guide)->substep = stepping_of(guide)->substeps;
    if (stepping_of(guide)->tolerance > 0) {
        wide(guide, PHASE_read_gauges);
        narrow(guide, PHASE_judge_slice);
        meet(guide, MOMENT_JUDGED);
        wide(guide, PHASE_restore_impulses);
    }
    wide(guide, PHASE_remember_contacts);
    wide(guide, PHASE_finish_bodies);
    if (layout_of(guide)->can_sleep) {
        wide(guide, PHASE_join_islands);
        wide(guide, PHASE_stir_islands);
        wide(guide, PHASE_sleep_islands);
    }
    meet(guide, MOMENT_SOLVED);
    if (has(guide, NEED_BEFORE_CLOSE)) {
        wide(guide, PHASE_choose_events);
        wide(guide, PHASE_handle_events);
        wide(guide, PHASE_events_handled);
    }
    narrow(guide, PHASE_close_step);
    meet(guide, MOMENT_CLOSED);
    if (has(guide, NEED_AFTER_STEP)) {
        wide(guide, PHASE_after_step);
        narrow(guide, PHASE_end_step);
    }
}

/* Every phase does nothing once the pack has no slice to take, or has abandoned it. */
ITINERARY void go_through_slice(Guide *guide)
{
    narrow(guide, PHASE_open_step);
    if (has(guide, NEED_BEFORE_SLICE))
        wide(guide, PHASE_before_slice);
    wide(guide, PHASE_begin_bodies);
    go_through_search(guide);
    go_through_rows(guide);
    turn_of(guide)->substep = turn_of(guide)->sweep = 0;
    turn_of(guide)->is_whole = solves_alone(guide);
    turn_of(guide)->tiling = WITHOUT_TILES;
    set_range(guide, 0, ALL_THE_REST);
    if (turn_of(guide)->is_whole)
        narrow(guide, PHASE_solve_rows);
    else
        go_through_substeps(guide);
    go_through_finish(guide);
}

#endif
