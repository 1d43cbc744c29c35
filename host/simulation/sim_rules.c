#include "shoal/rules.h"

#include "features/rules/rules.h"
#include "simulation/sim.h"

const char *shoal_sim_state_name(const ShoalSim *sim, size_t state)
{
    const Rules *rules = rules_of(sim->controllers->scene);
    return rules && state < rules->state_count ? rules->states[state].name : NULL;
}

bool shoal_sim_read_states(const ShoalSim *sim, uint32_t world, uint32_t *states, ShoalError *error)
{
    const Survey survey = {sim->controllers->scene, &sim->colliders, sim->batch, world};
    const Rules *rules = rules_of(survey.scene);
    if (!rules)
        return BAD_INPUT(error, "the scene has no \"rules\", so its modules have no states");
    if (world >= sim->batch->run_count)
        return BAD_INPUT(error, "there is no world %u; they are numbered from 0 to %u", world,
                         sim->batch->run_count - 1);
    const RuleState *now = rules_fetch_states(&survey, error);
    for (size_t i = 0; now && i < rules->module_count; i++)
        states[i] = now[i].state;
    return now;
}
