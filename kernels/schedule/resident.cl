/* The resident schedule: a work-group takes a pack of worlds through many steps in one launch.
 *
 * A pack's pairs and contacts share its lists, which fills the vectors of a CPU even when each
 * world has only a contact or two. On a GPU a pack is one world.
 *
 * Whatever steers a loop with a barrier in it is read after a barrier, and is not written again
 * before the next one, so all work-items take the same path. */
#include "collide/all_pairs.cl"
#include "schedule/substeps.cl"

/* Beyond those planned, that a pack takes in a launch. The host cannot foresee them. */
#define MOST_EXTRA_SWEEPS 65536u

/* Returns whether any world takes a slice, and if so has `s` describe it. */
INLINE bool begin_step(State *s, Stepping planned, Pack pack, uint until_step)
{
    if (IS_LEADER) {
        PackState fresh = {0};
        for (uint place = 0; place < pack.size; place++)
            begin_world(s, pack.worlds[place], until_step, &fresh);
        begin_pack(s, planned, &fresh);
    }
    group_barrier();
    if (s->packs->is_stepping)
        s->stepping = s->packs->stepping;
    if (WITH_ACCELERATIONS) {
        hook_before_slice(s, pack);
        group_barrier();
    }
    begin_bodies_phase(s, pack);
    const bool any_steps = s->packs->is_stepping;
    group_barrier();
    return any_steps;
}

INLINE void find_pairs(const State *s, uint world)
{
    PairWriter writer;
    start_pairs(&writer, world);
    FOR_BODY_BLOCKS (first, s, world) {
        find_body_pairs(s, &writer, first);
        find_scenery_pairs(s, &writer, first);
    }
    hand_in_pairs(s, &writer);
}

INLINE void find_contacts(const State *s, Pack pack)
{
    FOR_EACH_WORLD (world, s, pack)
        if (s->worlds[world].pairs_are_stale)
            renew_skins_phase(s, world);
    group_barrier();
    FOR_EACH_WORLD (world, s, pack)
        if (s->worlds[world].pairs_are_stale)
            find_pairs(s, world);
    group_barrier();
    FOR_EACH_WORLD (world, s, pack)
        list_due_pairs(s, pairs_of(s, world));
    list_joints_phase(s, pack);
    test_due_pairs(s);
}

INLINE void colour_contacts(const State *s)
{
    recall_contacts_phase(s);
    group_barrier();
    for (uint round = 0; waiting_count(s, round) > 0; round++) {
        colouring_round(s, round);
        group_barrier();
    }
    count_colours(s);
    group_barrier();
    if (IS_LEADER)
        lay_out_colours(s);
    group_barrier();
}

INLINE void finish_step(const State *s, Pack pack)
{
    if (is_gauged(s))
        read_gauges_phase(s, pack);
    group_barrier();
    if (is_gauged(s) && IS_LEADER)
        judge_slices_phase(s, pack);
    group_barrier();
    restore_impulses_phase(s);
    group_barrier();
    remember_contacts_phase(s, pack);
    if (s->layout.hub_slots)
        rejoin_hubs_phase(s, pack);
    group_barrier();
    finish_bodies_phase(s, pack);
    group_barrier();
    for (uint part = 0; s->layout.can_sleep && part < ISLAND_PARTS; part++) {
        find_islands_phase(s, pack, part);
        group_barrier();
    }
    FOR_EACH_ITEM (place, 0, pack.size)
        if (s->worlds[pack.worlds[place]].is_stepping)
            finish_world(s, pack.worlds[place]);
    group_barrier();
    hook_after_step(s, pack);
    group_barrier();
    if (IS_LEADER)
        hook_close_step(s, pack);
}

/* A CPU core that runs out of packs calls the launch off, so that the host can deal what is left
 * over all cores again. This decides when a step is taken, never how. */
INLINE bool is_called_off(const State *s, Launch launch)
{
    return GROUP_SIZE == 1 && *(volatile __global uint *)s->spent_launch == launch.number;
}

/* Returns false if it stopped early. No world of the pack has then begun to change. */
INLINE bool step_pack(State *s, Stepping planned, Pack pack, Launch launch)
{
    for (uint extra_sweeps = 0; !is_called_off(s, launch);) {
        if (extra_sweeps > MOST_EXTRA_SWEEPS || !begin_step(s, planned, pack, launch.until_step))
            return true;
        if (is_stiffened(&s->stepping))
            extra_sweeps += s->stepping.substeps * sweeps_in_substep(&s->stepping);
        find_contacts(s, pack);
        colour_contacts(s);
        if (!s->packs->is_stepping)
            return false;
        assign_rows_phase(s, pack);
        group_barrier();
        prepare_rows_phase(s, pack);
        group_barrier();
        take_substeps(s, pack);
        finish_step(s, pack);
    }
    return false;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
step_resident(STATE_PARAMETERS(SHOAL_FIELDS), Launch launch)
{
    State state = STATE_OF_PARAMETERS(SHOAL_FIELDS);
    enter_group(&state, get_group_id(0));
    enter_pack(&state, get_group_id(0));
    hook_enter_pack(&state, get_group_id(0));
    /* Packs differ in size by one at most. */
    const uint size = launch.world_count / launch.pack_count;
    const uint larger_packs = launch.world_count % launch.pack_count;
    const uint share = (launch.pack_count + get_num_groups(0) - 1) / get_num_groups(0);
    const uint first_pack = get_group_id(0) * share;
    for (uint i = first_pack; i < min(first_pack + share, launch.pack_count); i++) {
        const Pack pack = {queue + i * size + min(i, larger_packs), size + (i < larger_packs)};
        if (!step_pack(&state, stepping, pack, launch))
            return;
    }
    if (GROUP_SIZE == 1)
        *spent_launch = launch.number;
}
