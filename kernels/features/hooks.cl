/* Where the features take part in a step, in the order of the calls. The schedules know these
 * hooks, and no feature by name. Only joints and docks, which are solved among the contacts, are
 * also called by name. */
#include "core/pack.cl"
#include "features/assembly/cell_pairs.cl"
#include "features/assembly/near_field.cl"
#include "features/assembly/suction.cl"
#include "features/control/controller.cl"
#include "features/forces/fluid.cl"
#include "features/forces/sum.cl"
#include "features/joints/pivot.cl"
#include "features/own_code/faults.cl"
#include "features/rules/deliver.cl"

#ifndef WITH_FLUID
#define WITH_FLUID 0
#endif

INLINE bool has_fluid(const State *s)
{
    return WITH_FLUID && has_array(s, fluids);
}

/* On one work-item. */
INLINE void hook_begin_world(const State *s, uint world)
{
    if (WITH_ASSEMBLY)
        begin_tank_step(s, world);
}

/* By the whole of one group, after the hook above. */
INLINE void hook_worlds_begun(const State *s, Pack pack)
{
    if (WITH_ASSEMBLY)
        run_controllers(s, pack, false);
}

/* A phase that may read any body, before any has changed. */
INLINE void hook_before_slice(const State *s, Pack pack)
{
    if (has_accelerations(s) && s->layout.force_count)
        FOR_EACH_WORLD (world, s, pack)
            FOR_EACH_BODY (body, s, world)
                sum_forces(s, world, body);
}

INLINE Vec3 flow_at_bodies(const State *s, uint world, uint first)
{
    return WITH_ASSEMBLY ? sink_flow(s, world, load_block(s->position, first).xyz) : zero3();
}

/* What a block of bodies gains as the slice begins, in a world without accelerations. */
INLINE Rates hook_kicks(const State *s, uint world, uint first)
{
    if (!has_fluid(s))
        return (Rates){zero3(), zero3()};
    /* The noise is one long chain, which a CPU works off while it sums the flow. */
    const Vec3 noise = stirring_noise(s, world, first, STREAM_AGITATION);
    return fluid_kicks(s, world, first, flow_at_bodies(s, world, first), noise);
}

INLINE Rates hook_accelerations(const State *s, uint world, uint first)
{
    Rates sum = has_fluid(s) ? fluid_accelerations(s, world, first, flow_at_bodies(s, world, first))
                             : (Rates){zero3(), zero3()};
    if (s->layout.force_count) {
        sum.linear = add(sum.linear, load_member(s->accelerations, velocity, first).xyz);
        sum.angular = add(sum.angular, load_member(s->accelerations, spin, first).xyz);
    }
    return sum;
}

INLINE void hook_find_pairs(const State *s, uint world, uint first)
{
    if (WITH_ASSEMBLY)
        find_cell_pairs(s, world, first);
}

INLINE void hook_test_due_pairs(const State *s)
{
    if (WITH_ASSEMBLY)
        FOR_OWN_BLOCKS (first, 0, s->groups->list_count[LIST_SINKS])
            claim_cells(s, first);
}

/* Of each contact between two bodies, before it is coloured. */
INLINE void hook_amend_contact(const State *s, __global Contact *contact)
{
    if (has_joints(s) && s->layout.has_hinged_docks && contact->point_count)
        allow_for_pivots(s, contact);
}

/* The first phase that cannot be undone. */
INLINE void hook_contacts_found(const State *s)
{
    if (WITH_ASSEMBLY)
        FOR_EACH_BLOCK (first, 0, s->packs->capture_count)
            pull_captured_cubes(s, first);
}

INLINE void hook_before_solving(const State *s, Pack pack)
{
    if (!WITH_ASSEMBLY || !s->packs->capture_count)
        return;
    FOR_EACH_ITEM (capture, 0, s->packs->capture_count)
        apply_pull(s, capture);
    FOR_EACH_WORLD (world, s, pack)
        FOR_WORLD_ITEMS (request, 0, s->tanks[world].request_count)
            order_request(s, world, request);
}

INLINE bool has_hooks_before_close(const State *s)
{
    return has_rules(s);
}

/* Whether the slice stands, and is the last of its step. */
INLINE bool completes_step(const State *s, uint world)
{
    return s->worlds[world].must_repeat == REPEAT_NONE && closes_step(s, world);
}

/* Three phases, once the bodies have moved. */
INLINE void hook_choose_events(const State *s, uint world)
{
    if (has_rules(s) && completes_step(s, world))
        FOR_WORLD_ITEMS (module, 0, s->grammar->module_count)
            choose_event(s, world, module);
}

INLINE void hook_handle_events(const State *s, uint world)
{
    if (has_rules(s) && completes_step(s, world))
        FOR_WORLD_ITEMS (module, 0, s->grammar->module_count)
            handle_event(s, world, module);
}

INLINE void hook_events_handled(const State *s, uint world)
{
    if (has_rules(s) && completes_step(s, world))
        FOR_WORLD_ITEMS (connector, 0, s->layout.connector_slots)
            deliver_over_dock(s, world, connector);
}

/* Unless the slice stands and ends its step. This and the next are on one work-item. */
INLINE void hook_step_goes_on(const State *s, uint world)
{
    if (WITH_ASSEMBLY)
        s->tanks[world].request_count = 0;
}

/* This and the next may set the world's `end`. */
INLINE void hook_end_step(const State *s, uint world)
{
    if (WITH_ASSEMBLY)
        end_tank_step(s, world);
    end_if_own_code_failed(s, world);
}

/* By the whole of one group, after the hook above. */
INLINE void hook_steps_ended(const State *s, Pack pack)
{
    if (WITH_ASSEMBLY)
        run_controllers(s, pack, true);
}

INLINE void hook_after_step(const State *s, Pack pack)
{
    if (WITH_ASSEMBLY)
        FOR_EACH_WORLD (world, s, pack)
            if (s->tanks[world].spawn_site_count)
                FOR_BODY_BLOCKS (first, s, world)
                    strike_out_spawn_sites(s, world, first);
}

/* On one work-item for each world, after all have left the hook above. */
INLINE void hook_close_step(const State *s, Pack pack)
{
    if (WITH_ASSEMBLY)
        FOR_OWN_WORLDS (world, s, pack)
            if (s->tanks[world].spawn_site_count)
                fill_spawn_sites(s, world);
}
