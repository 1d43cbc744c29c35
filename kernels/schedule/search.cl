/* The phases that find a pack's pairs and contacts. */
#include "collide/all_pairs.cl"
#include "collide/boundaries.cl"
#include "collide/boxes.cl"
#include "collide/neighbours.cl"
#include "collide/spheres.cl"
#include "core/scan.cl"
#include "features/hooks.cl"
#include "features/joints/list.cl"
#include "motion/clock.cl"
#include "schedule/job.cl"

/* The host queues these without knowing whether the pairs will be stale. */
#define SORT_PHASE(name)                                                                           \
    INLINE void name##_of(const State *s, const Job *job, uint world);                             \
    PHASE(name)                                                                                    \
    {                                                                                              \
        if (WITH_SORT && s->worlds[job->pack.worlds[0]].pairs_are_stale)                           \
            name##_of(s, job, job->pack.worlds[0]);                                                \
    }                                                                                              \
    INLINE void name##_of(const State *s, const Job *job, uint world)

INLINE void renew_skins_of(const State *s, uint world)
{
    uint movers = 0;
    FOR_BODY_BLOCKS (first, s, world)
        movers += renew_skins(s, world, first);
    if (movers)
        shared_add(&s->worlds[world].mover_count, movers);
    if (LEADS_WORLD)
        s->worlds[world].pair_count = 0;
#ifdef HAS_CONVEX
    if (has_array(s, parting_ways))
        FOR_WORLD_ITEMS (pair, world * s->layout.pair_slots, (world + 1) * s->layout.pair_slots)
            s->parting_ways[pair] = 0.0f;
#endif
}

SORT_PHASE(survey_reaches)
{
    renew_skins_of(s, world);
    clear_survey(s);
    group_barrier();
    Spread bounds = {(float3)(-FAR), (float3)(-FAR)};
    FOR_EACH_BODY (body, s, world) {
        survey_body(s, world, body);
        widen_bounds(s, body, &bounds);
    }
    hand_in_bounds(s, &bounds);
    group_barrier();
    hand_in_survey(s);
    FOR_EACH_ITEM (quad, 0, s->sort_plan->key_count / 4)
        ((__global uint4 *)s->cell_starts)[quad] = 0;
}

SORT_PHASE(plan_levels)
{
    if (!IS_LEADER)
        return;
    plan_levels(s->sort_plan, s->settings[world].body_count);
    if (WITH_SEGMENTS)
        s->worlds[world].pair_count = deal_segments(s, SEGMENTED_PAIRS);
}

SORT_PHASE(count_cells)
{
    FOR_EACH_BODY (body, s, world)
        count_in_cell(s, world, body);
}

SORT_PHASE(sum_cells)
{
    total_share(s, s->cell_starts, s->sort_plan->key_count, job->sums);
}

SORT_PHASE(scan_cells)
{
    scan_share(s, s->cell_starts, s->sort_plan->key_count, job->sums);
}

SORT_PHASE(sort_bodies)
{
    FOR_EACH_BODY (body, s, world)
        sort_body(s, world, body);
}

/* In place of those six, for small worlds. */
PHASE(renew_skins)
{
    if (!WITH_SORT)
        FOR_EACH_WORLD (world, s, job->pack)
            if (s->worlds[world].pairs_are_stale)
                renew_skins_of(s, world);
}

PHASE(find_pairs)
{
    FOR_EACH_WORLD (world, s, job->pack) {
        if (!s->worlds[world].pairs_are_stale)
            continue;
        if (WITH_SORT)
            FOR_EACH_BODY (body, s, world)
                find_neighbours(s, world, body);
        FOR_BODY_BLOCKS (first, s, world) {
            if (!WITH_SORT)
                find_body_pairs(s, world, first);
            find_boundary_pairs(s, world, first);
            hook_find_pairs(s, world, first);
        }
    }
}

SORT_PHASE(close_pairs)
{
    if (WITH_SEGMENTS)
        close_pairs(s, world);
}

/* A GPU has a kernel for each of these, so that boxes do not pay for the registers of hulls. */
#define BOX_LISTS (1u << LIST_BOXES | 1u << LIST_CORES)
#define CONVEX_LISTS (1u << LIST_CONVEX)
#define ROUND_LISTS (1u << LIST_SPHERES | 1u << LIST_BOUNDARIES | 1u << LIST_SINKS)

/* Of the group's own lists, so it has barriers of its own. */
INLINE void test_due_pairs(const State *s, uint lists)
{
    __global const GroupState *group = s->groups;
    group_barrier();
    if (lists & BOX_LISTS)
        FOR_OWN_BLOCKS (first, 0, group->list_count[LIST_BOXES])
            separate_boxes(s, first);
    if (lists & ROUND_LISTS) {
        FOR_OWN_BLOCKS (first, 0, group->list_count[LIST_SPHERES])
            collide_spheres(s, LIST_SPHERES, first);
        FOR_OWN_BLOCKS (first, 0, group->list_count[LIST_BOUNDARIES])
            collide_boundaries(s, first);
        hook_test_due_pairs(s);
    }
    if (lists & CONVEX_LISTS)
        FOR_OWN_BLOCKS (first, 0, group->list_count[LIST_CONVEX])
            collide_convex(s, first);
    group_barrier();
    if (lists & BOX_LISTS) {
        FOR_OWN_BLOCKS (first, 0, group->facing_count)
            clip_facing_boxes(s, first, group->facing_count);
        FOR_OWN_BLOCKS (first, 0, group->list_count[LIST_CORES])
            collide_spheres(s, LIST_CORES, first);
    }
    group_barrier();
    if (WORK_ITEM == 0)
        clear_due_lists(s);
    hand_in_contacts(s);
}

INLINE void find_contacts(const State *s, Pack pack, uint lists)
{
    if (lists & ROUND_LISTS && has_joints(s)) {
        FOR_EACH_WORLD (world, s, pack) {
            uint joints = 0;
            FOR_EACH_BODY (body, s, world)
                joints += list_joints(s, world, body);
            if (joints)
                shared_add(&s->worlds[world].joint_count, joints);
        }
    }
#if WITH_SORT
    /* So many at a time that the lists between the stages stay in the cache. */
    const Span pairs = pairs_of(s, pack.worlds[0]);
    const Span share = share_of(pairs.begin, pairs.end, PAIR_RUN);
    uint begin = share.begin;
    do {
        const uint end = min(begin + s->layout.due_slots, share.end);
        FOR_OWN_RUNS (first, begin, end, PAIR_RUN)
            list_pairs_if_due(s, first, end, lists);
        test_due_pairs(s, lists);
    } while ((begin += s->layout.due_slots) < share.end);
#else
    FOR_EACH_WORLD (world, s, pack) {
        const Span pairs = pairs_of(s, world);
        FOR_WORLD_RUNS (first, pairs.begin, pairs.end, PAIR_RUN)
            list_pairs_if_due(s, first, pairs.end, lists);
    }
    test_due_pairs(s, lists);
#endif
}

/* A CPU takes all kinds in this one pass over the pairs. */
PHASE(find_box_contacts)
{
    find_contacts(s, job->pack,
                  GROUP_SIZE == 1 ? BOX_LISTS | ROUND_LISTS | CONVEX_LISTS : BOX_LISTS);
}

PHASE(find_round_contacts)
{
    if (GROUP_SIZE > 1)
        find_contacts(s, job->pack, ROUND_LISTS);
}

PHASE(find_convex_contacts)
{
#ifdef HAS_CONVEX
    if (GROUP_SIZE > 1)
        find_contacts(s, job->pack, CONVEX_LISTS);
#endif
}

PHASE(close_contacts)
{
    if (WITH_SEGMENTS)
        close_contacts(s);
}
