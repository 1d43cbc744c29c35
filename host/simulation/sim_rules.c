#include "shoal/rules.h"

#include "features/rules/rules.h"
#include "simulation/sim.h"

/* A scene that has been forgotten had none. */
static const Rules *rules_of_world(const SimWorld *world)
{
    return world->design->shared ? rules_of(&world->design->scene) : NULL;
}

const char *shoal_sim_state_name(const ShoalSim *sim, uint32_t world, size_t state)
{
    const Rules *rules = world < sim->world_count ? rules_of_world(&sim->worlds[world]) : NULL;
    return rules && state < rules->state_count ? rules->states[state].name : NULL;
}

bool shoal_sim_read_states(const ShoalSim *sim, uint32_t world, uint32_t *states, ShoalError *error)
{
    if (!sim_check_world(sim, world, error))
        return false;
    const SimWorld *own = &sim->worlds[world];
    const Survey survey = world_survey(own);
    const Rules *rules = rules_of_world(own);
    if (!rules)
        return BAD_INPUT(error, "the scene has no \"rules\", so its modules have no states");
    const RuleState *now = rules_fetch_states(&survey, error);
    for (size_t i = 0; now && i < rules->module_count; i++)
        states[i] = now[i].state;
    return now;
}
