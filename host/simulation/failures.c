/* Worlds that have failed, each with its cause. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/readout.h"
#include "shoal/worlds.h"
#include "simulation/sim.h"

bool sim_check_whole(const ShoalSim *sim, ShoalError *error)
{
    for (size_t i = 0; i < sim->batch_count; i++)
        if (!batch_check_sound(sim->batches[i], error))
            return false;
    if (sim->fault.status != SHOAL_OK)
        error_set(error, sim->fault.status, "%s", sim->fault.message);
    return sim->fault.status == SHOAL_OK;
}

bool sim_check_sound(const ShoalSim *sim, ShoalError *error)
{
    if (!sim_check_whole(sim, error))
        return false;
    if (sim->options.flags_failures || sim->failure_count == 0)
        return true;
    const SimWorld *first = sim->worlds;
    while (!first->failure)
        first++;
    error_set(error, first->failure->status, "%s", first->failure->message);
    return false;
}

bool sim_fail_world(ShoalSim *sim, uint32_t world, const ShoalError *cause, ShoalError *error)
{
    SimWorld *own = &sim->worlds[world];
    if (own->failure)
        return true;
    if (!(own->failure = allocate(1, sizeof *own->failure, error)))
        return false;
    *own->failure = *cause;
    sim->failure_count++;
    return batch_halt(own->design->batch, own->run, END_OWN_FAULT, error);
}

void sim_clear_failure(ShoalSim *sim, uint32_t world)
{
    sim->failure_count -= sim->worlds[world].failure != NULL;
    free(sim->worlds[world].failure);
    sim->worlds[world].failure = NULL;
}

/* Only a world that is not refined can burst. */
static bool check_end(const ShoalSim *sim, uint32_t world, ShoalError *cause)
{
    const SimWorld *own = &sim->worlds[world];
    const WorldState *state = world_state(own);
    if (state->end == END_BURST)
        return FAILURE(cause,
                       "world %u burst: bodies overlapped by %.2g mm after %u steps; use a "
                       "shorter timestep, or a tolerance",
                       world, 1e3 * float_from_bits(state->peak_overlap), state->step);
    Strategist *strategist = own->design->strategist;
    const Survey survey = world_survey(own);
    if ((state->end == END_OWN_FAULT && survey.scene && !features_check(&survey, cause)) ||
        (strategist && !panel_check_run(&strategist->panel, own->run, cause)))
        error_prefix(cause, "step %u", state->step);
    else if (state->end == END_OWN_FAULT)
        error_set(cause, SHOAL_BAD_INPUT, "a strategy, a force law or a rule failed after step %u",
                  state->step);
    else if (batch_check_run(own->design->batch, own->run, cause))
        return true;
    if (sim->world_count > 1)
        error_prefix(cause, "world %u", world);
    return false;
}

bool sim_note_failures(ShoalSim *sim, ShoalError *error)
{
    ShoalError cause;
    for (uint32_t world = 0; world < sim->world_count; world++)
        if (!sim->worlds[world].failure && !check_end(sim, world, &cause) &&
            !sim_fail_world(sim, world, &cause, error))
            return false;
    return true;
}

uint32_t shoal_sim_failure_count(const ShoalSim *sim)
{
    return sim->failure_count;
}

const ShoalError *shoal_sim_failure(const ShoalSim *sim, uint32_t world)
{
    return world < sim->world_count ? sim->worlds[world].failure : NULL;
}
