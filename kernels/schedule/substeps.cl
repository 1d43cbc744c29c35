/* All the substeps of a step, on one work-group. */
#include "schedule/phases.cl"

INLINE void take_sweep(const State *s, Pack pack, const SolverSweep *sweep, uint substep)
{
    solve_colours(s, (Span){0, s->packs->colour_count}, sweep, substep);
    if (s->layout.gear_slots)
        solve_gears_phase(s, pack, sweep);
    group_barrier();
    if (s->layout.hub_slots)
        sum_hub_pushes_phase(s, sweep->pass);
    group_barrier();
    if (s->layout.hub_slots)
        merge_hubs_phase(s, pack, sweep->pass);
    group_barrier();
}

/* One loop over all sweeps, so that a GPU's compiler inlines the solver once. */
INLINE void take_substep(const State *s, Pack pack, uint substep)
{
    if (s->stepping.has_restitution)
        aim_rebounds_phase(s);
    group_barrier();
    accelerate_bodies_phase(s, pack, substep);
    group_barrier();
    for (uint number = !takes_warm_sweep(&s->stepping, substep);
         number < sweeps_in_substep(&s->stepping); number++) {
        const SolverSweep sweep = sweep_at(&s->stepping, number);
        take_sweep(s, pack, &sweep, substep);
        if (sweep.pass == PASS_WARM)
            precess_bodies_phase(s, pack, substep);
        if (sweep.closes_push)
            advance_bodies_phase(s, pack);
        group_barrier();
    }
}

INLINE void take_substeps(const State *s, Pack pack)
{
    for (uint substep = 0; substep < s->stepping.substeps; substep++)
        take_substep(s, pack, substep);
}
