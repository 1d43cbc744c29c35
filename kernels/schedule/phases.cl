/* The phases of a step: what a team does between two barriers. shared/itinerary.h has their order,
 * and schedule/sweeps.cl those of the solver. */
#include "collide/grazes.cl"
#include "features/bonds/docking.cl"
#include "features/hooks.cl"
#include "features/joints/gauge.cl"
#include "features/joints/prepare.cl"
#include "motion/begin.cl"
#include "motion/clock.cl"
#include "motion/knock.cl"
#include "schedule/search.cl"
#include "schedule/sweeps.cl"
#include "solve/gauge.cl"
#include "solve/placing.cl"
#include "solve/prepare.cl"

INLINE bool has_connectors(const State *s)
{
    return has_joints(s) && s->layout.connector_slots;
}

PHASE(open_step)
{
    if (WORK_ITEM == 0)
        begin_pack(s, job->planned, job->pack, job->launch, job->turn);
    group_barrier();
    FOR_OWN_ITEMS (place, 0, job->pack.size)
        begin_world(s, job->pack.worlds[place], job->launch.until_step);
    hook_worlds_begun(s, job->pack);
}

PHASE(before_slice)
{
    hook_before_slice(s, job->pack);
}

INLINE void clear_bids(const State *s, uint world)
{
    FOR_WORLD_ITEMS (connector, 0, s->layout.connector_slots) {
        s->dock_bids[port_slot(s, world, connector)] = 0;
        return_idle_dock(s, connector);
    }
    if (is_compact(s))
        FOR_WORLD_ITEMS (place, 1, s->layout.dock_slots)
            list_dock_if_vacant(s, place);
}

PHASE(begin_bodies)
{
    FOR_EACH_WORLD (world, s, job->pack) {
        FOR_BODY_BLOCKS (first, s, world) {
            begin_bodies(s, world, first);
            if (is_tiled(s))
                place_in_tiles(s, world, first);
        }
        FOR_EACH_HUB (hub, s, world)
            s->hubs[hub].small_contacts = 0;
        if (s->worlds[world].held_count)
            FOR_WORLD_RUNS (first, 0, s->layout.contact_slots, 32)
                list_vacancies(s, world, first);
        if (has_connectors(s) && closes_step(s, world))
            clear_bids(s, world);
    }
}

/* Or with a boundary. A cell of a lattice has no pose of its own. */
INLINE bool is_between_bodies(const State *s, uint contact)
{
    return !is_cell_key(s->contacts[contact].key);
}

PHASE(recall_contacts)
{
    Waiters waiters;
    start_waiters(&waiters, 0);
    FOR_EACH_ITEM (contact, 0, pack_contact_count(s)) {
        recall_contact(s, &waiters, contact);
        if (!is_between_bodies(s, contact))
            continue;
        if (WITH_LOADS)
            pass_over_seam(s, s->contacts + contact);
        hook_amend_contact(s, s->contacts + contact);
        if (has_joints(s))
            pass_over_graze(s, s->contacts + contact);
        if (has_connectors(s) && is_stiffened(&s->stepping))
            soften_if_grabbed(s, s->contacts + contact);
    }
    hand_in_waiters(s, &waiters);
}

/* A round with nothing waiting still clears a counter, which later ones read. */
PHASE(colour_contacts)
{
    for (uint round = job->turn.first; round < job->turn.end; round++) {
        const uint waiting = waiting_count(s, round);
        if (IS_LEADER) {
            s->packs->waiting_count[(round + 2) % 3] = 0;
            if (waiting >= BUSY_ROUND)
                s->packs->busy_rounds = round + 1;
        }
        Waiters next;
        start_waiters(&next, round + 1);
        FOR_EACH_ITEM (item, 0, waiting)
            colour_contact(s, &next, round, item);
        hand_in_waiters(s, &next);
        group_barrier();
        if (!waiting)
            return;
    }
}

PHASE(count_colours)
{
    const uint world = job->pack.worlds[0];
    count_colours(s, world);
    if (!tiles_move_bodies(s) || !is_tiled(s))
        return;
    if (IS_LEADER && s->settings[world].has_uneven_bodies)
        note_stray(s);
    FOR_EACH_ITEM (body, first_body(s, world), end_body(s, world))
        count_in_tiles(s, world, body);
}

PHASE(lay_out_tiles)
{
    FOR_EACH_ITEM (tile, 0, tile_count(s))
        lay_out_tile(s, tile);
}

PHASE(lay_out_colours)
{
    if (WORK_ITEM != 0)
        return;
    if (tile_count(s) && !is_tiled(s))
        note_stray(s);
    lay_out_colours(s);
}

INLINE void assign_row(const State *s, uint contact)
{
    const Span rows = rows_of_contact(s, contact);
    for (uint row = rows.begin; row < rows.end; row++)
        if (stands_for_joint(s, contact))
            assign_joint_row(s, row, s->contacts + contact);
        else
            s->row_contact[row] = contact;
}

/* The first phase that cannot be undone. */
PHASE(assign_rows)
{
    FOR_EACH_ITEM (contact, 0, s->packs->contact_count)
        assign_row(s, contact);
    hook_contacts_found(s);
    FOR_EACH_WORLD (world, s, job->pack) {
        FOR_BODY_BLOCKS (first, s, world) {
            clear_chains(s, first);
            if (WITH_LOADS && s->packs->forgives)
                start_nudges(s, world, first);
        }
        if (tiles_move_bodies(s))
            FOR_EACH_BODY (body, s, world)
                list_in_tiles(s, world, body);
        FOR_EACH_HUB (hub, s, world)
            split_hub(s, hub);
        if (can_sleep(s) && has_pushes(s))
            FOR_EACH_BODY (body, s, world)
                rouse_if_pushed(s, world, body);
        if (LEADS_WORLD && s->worlds[world].spring.body)
            wake_if_asleep(s, s->worlds + world,
                           numbered_body(s, world, s->worlds[world].spring.body - 1));
    }
}

/* Docks are made between steps, never between slices. */
PHASE(bid_for_docks)
{
    if (!has_connectors(s))
        return;
    FOR_EACH_WORLD (world, s, job->pack)
        if (closes_step(s, world))
            FOR_WORLD_ITEMS (pair, pairs_of(s, world).begin, pairs_of(s, world).end)
                match_pair(s, world, s->pairs[pair]);
    FOR_EACH_ITEM (contact, 0, pack_contact_count(s))
        if (closes_step(s, s->world_of[s->contacts[contact].a]) && is_between_bodies(s, contact))
            meet_surfaces(s, s->contacts + contact, false);
}

INLINE void dock_connectors(const State *s, Pack pack)
{
    FOR_EACH_WORLD (world, s, pack)
        if (closes_step(s, world))
            FOR_WORLD_ITEMS (connector, 0, s->layout.connector_slots)
                settle_connector(s, world, connector);
    FOR_EACH_ITEM (contact, 0, s->packs->contact_count)
        if (closes_step(s, s->world_of[s->contacts[contact].a]) && is_between_bodies(s, contact))
            meet_surfaces(s, s->contacts + contact, true);
}

PHASE(prepare_joints)
{
    FOR_JOINT_BLOCKS (first, s)
        prepare_joint_row(s, first);
    FOR_EACH_WORLD (world, s, job->pack)
        FOR_EACH_GEAR (gear, s)
            prepare_gear(s, world, gear);
}

PHASE(prepare_rows)
{
    FOR_EACH_BLOCK (first, 0, s->packs->row_count)
        prepare_row(s, first);
    hook_before_solving(s, job->pack);
}

PHASE(read_gauges)
{
    if (!is_gauged(s))
        return;
    FOR_EACH_BLOCK (first, 0, s->packs->row_count) {
        gauge_row(s, first);
        if (has_joints(s))
            gauge_swings_in_row(s, first);
    }
    FOR_JOINT_BLOCKS (first, s)
        gauge_joint_row(s, first);
    FOR_EACH_WORLD (world, s, job->pack) {
        FOR_EACH_GEAR (gear, s)
            gauge_gear(s, world, gear);
        long strides = 0;
        FOR_BODY_BLOCKS (first, s, world)
            strides += gauge_bodies(s, first);
        if (strides)
            shared_add_long(s->gauges[world].stride_sum, strides);
    }
}

PHASE(judge_slice)
{
    if (is_gauged(s))
        FOR_OWN_WORLDS (world, s, job->pack)
            judge_slice(s, world);
}

PHASE(restore_impulses)
{
    if (is_gauged(s) && s->packs->is_refined)
        FOR_EACH_BLOCK (first, 0, s->packs->row_count)
            restore_impulses(s, first);
}

PHASE(remember_contacts)
{
    if (has_connectors(s))
        dock_connectors(s, job->pack);
    FOR_EACH_BLOCK (first, 0, s->packs->row_count) {
        remember_impulses(s, first);
        if (!WITH_LOADS)
            find_knocked_bodies(s, first);
        if (is_jammed(s))
            mark_stuck_bodies(s, first);
    }
    FOR_EACH_ITEM (contact, 0, s->packs->contact_count) {
        chain_cached(s, contact);
        keep_for_carrying(s, s->contacts + contact);
    }
    FOR_EACH_WORLD (world, s, job->pack)
        if (WITH_LOADS)
            FOR_BODY_BLOCKS (first, s, world) {
                find_knocked_among_held(s, first);
                if (is_gauged(s) && s->gauges[world].allowance.z < 1.0f)
                    find_detours(s, world, first);
            }
    if (s->layout.hub_slots)
        FOR_EACH_WORLD (world, s, job->pack)
            FOR_EACH_HUB (hub, s, world)
                if (is_split(s->hubs + hub))
                    rejoin_hub(s, hub);
}

PHASE(finish_bodies)
{
    FOR_JOINT_BLOCKS (first, s)
        finish_joint_row(s, first);
    FOR_EACH_WORLD (world, s, job->pack) {
        if (s->worlds[world].must_repeat == REPEAT_NONE) {
            FOR_BODY_BLOCKS (first, s, world)
                finish_bodies(s, world, first);
            FOR_EACH_GEAR (gear, s)
                finish_gear(s, world, gear);
        }
        if (is_gauged(s))
            FOR_EACH_BODY (body, s, world)
                take_path(s, world, body);
        if (can_sleep(s) && s->worlds[world].must_repeat == REPEAT_WOKEN)
            FOR_EACH_BODY (body, s, world)
                wake_if_stirred(s, world, body);
    }
}

PHASE(join_islands)
{
    bool any_checks = false;
    FOR_STEPPING (world, s, job->pack, 0, 1)
        any_checks |= checks_for_sleep(s, world);
    if (!can_sleep(s) || !any_checks)
        return;
    FOR_EACH_ITEM (contact, 0, s->packs->contact_count)
        join_islands(s, contact);
    FOR_EACH_WORLD (world, s, job->pack)
        if (checks_for_sleep(s, world))
            FOR_EACH_GEAR (gear, s)
                join_geared_islands(s, world, gear);
}

PHASE(stir_islands)
{
    FOR_EACH_WORLD (world, s, job->pack)
        if (can_sleep(s) && checks_for_sleep(s, world))
            FOR_EACH_BODY (body, s, world)
                stir_island(s, body);
}

PHASE(sleep_islands)
{
    FOR_EACH_WORLD (world, s, job->pack)
        if (can_sleep(s) && checks_for_sleep(s, world))
            FOR_EACH_BODY (body, s, world)
                sleep_if_calm(s, world, body);
}

PHASE(choose_events)
{
    FOR_EACH_WORLD (world, s, job->pack)
        hook_choose_events(s, world);
}

PHASE(handle_events)
{
    FOR_EACH_WORLD (world, s, job->pack)
        hook_handle_events(s, world);
}

PHASE(events_handled)
{
    FOR_EACH_WORLD (world, s, job->pack)
        hook_events_handled(s, world);
}

PHASE(close_step)
{
    FOR_OWN_WORLDS (world, s, job->pack)
        finish_world(s, world);
    hook_steps_ended(s, job->pack);
}

PHASE(after_step)
{
    hook_after_step(s, job->pack);
}

PHASE(end_step)
{
    hook_close_step(s, job->pack);
}
