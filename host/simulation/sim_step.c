/* Stepping: the worlds on the device, and between steps the minds that have a say. */
#include "base/clock.h"
#include "base/error.h"
#include "simulation/sim.h"

/* NULL for a world that has failed, too. */
static Team *live_team(const ShoalSim *sim, uint32_t world)
{
    return sim->worlds[world].failure ? NULL : world_team(&sim->worlds[world]);
}

/* Of one that a tank's panel keeps from stepping. */
static bool waits_before(const SimWorld *world, uint32_t step)
{
    const WorldState *state = world_state(world);
    return state->end == END_WAITING && step_of(state) < step;
}

static bool needs_each_step(const ShoalSim *sim)
{
    for (uint32_t world = 0; world < sim->world_count; world++) {
        const Team *team = live_team(sim, world);
        if (team && (sim->scripts[world] || team_is_awake(team)))
            return true;
    }
    return false;
}

static bool act(const ShoalSim *sim, ShoalError *error)
{
    for (uint32_t world = 0; world < sim->world_count; world++) {
        Team *team = live_team(sim, world);
        if (team && !waits_before(&sim->worlds[world], UINT32_MAX) && !team_act(team, error))
            return false;
    }
    return sim_flush(sim, error);
}

static bool think(ShoalSim *sim, ShoalError *error)
{
    for (size_t i = 0; i < sim->design_count; i++)
        sim->designs[i].controllers.stamp++;
    for (uint32_t world = 0; world < sim->world_count; world++) {
        const SimWorld *own = &sim->worlds[world];
        Team *team = live_team(sim, world);
        ShoalError cause;
        if (!team || waits_before(own, own->design->batch->step) ||
            (team_think(team, &cause) &&
             (!sim->scripts[world] || script_step(sim->scripts[world], &cause))))
            continue;
        if (!sim_fail_world(sim, world, &cause, error))
            return false;
    }
    return sim_flush(sim, error);
}

/* `seconds` loses what the device took. */
static bool advance(ShoalSim *sim, uint64_t steps, double *seconds, ShoalError *error)
{
    for (size_t i = 0; i < sim->batch_count; i++) {
        Batch *batch = sim->batches[i];
        const double before = batch->wall_seconds;
        if (!batch_step(batch, steps, error))
            return false;
        *seconds -= batch->wall_seconds - before;
    }
    return sim_note_failures(sim, error);
}

static bool check_steps(const ShoalSim *sim, uint64_t steps, ShoalError *error)
{
    for (const SimWorld *world = sim->worlds; world < sim->worlds + sim->world_count; world++)
        if (steps > BATCH_MAX_STEPS - world_state(world)->step)
            return BAD_INPUT(error, "a scene can take %u steps at most; use a longer timestep",
                             BATCH_MAX_STEPS);
    return true;
}

static ShoalPanel *lone_panel(ShoalSim *sim)
{
    return sim->design_count == 1 && sim->designs->strategist ? &sim->designs->strategist->panel
                                                              : NULL;
}

static bool is_interrupted(ShoalSim *sim)
{
    return lone_panel(sim) && lone_panel(sim)->is_interrupted;
}

static bool take_steps(ShoalSim *sim, uint64_t steps, ShoalError *error)
{
    if (!check_steps(sim, steps, error) || !sim_check_sound(sim, error))
        return false;
    while (steps > 0 && !is_interrupted(sim)) {
        double seconds = -clock_seconds();
        const uint64_t stride = needs_each_step(sim) ? 1 : steps;
        if (!act(sim, error) || !advance(sim, stride, &seconds, error) || !think(sim, error))
            return false;
        sim->mind_seconds += seconds + clock_seconds();
        steps -= stride;
    }
    return sim_check_sound(sim, error);
}

/* However the stepping went, no tank is left waiting. */
static bool finish(ShoalSim *sim, bool ok, ShoalError *error)
{
    return (!lone_panel(sim) || panel_end_waits(lone_panel(sim), ok ? error : NULL)) && ok;
}

bool shoal_sim_step(ShoalSim *sim, uint64_t steps, ShoalError *error)
{
    return finish(sim, take_steps(sim, steps, error), error);
}

ShoalPanel *shoal_sim_panel(ShoalSim *sim, ShoalError *error)
{
    if (!lone_panel(sim))
        error_set(error, SHOAL_BAD_INPUT,
                  "this needs a simulation of one scene, with an \"assembly\"");
    return lone_panel(sim);
}

bool shoal_sim_step_until_woken(ShoalSim *sim, uint64_t most_steps, ShoalError *error)
{
    ShoalPanel *panel = shoal_sim_panel(sim, error);
    if (!panel)
        return false;
    if (!panel->takes_orders || needs_each_step(sim))
        return BAD_INPUT(error,
                         "only tanks with the strategy \"manual\" or one in Lua, and with no "
                         "script or behaviour, can stop at their news");
    panel->holds = true;
    const bool ok = shoal_sim_step(sim, most_steps, error);
    panel->holds = false;
    return ok;
}

bool shoal_sim_step_up_to(ShoalSim *sim, uint64_t most_steps, uint64_t last_step, ShoalError *error)
{
    ShoalPanel *panel = shoal_sim_panel(sim, error);
    bool ok = panel;
    for (uint64_t steps = most_steps; ok && steps > 0 && !panel->is_interrupted;) {
        steps = most_steps;
        ok = panel_hold_from(panel, last_step, &steps, error) && sim_note_failures(sim, error) &&
             take_steps(sim, steps, error);
        most_steps -= steps;
    }
    return finish(sim, ok, error);
}
