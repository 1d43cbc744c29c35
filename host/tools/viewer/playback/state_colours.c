#include "tools/viewer/playback/state_colours.h"

#include <stdlib.h>

#include "features/rules/rules.h"

bool state_colours_update(StateColours *colours, const ShoalSim *sim, const ShoalScene *scene,
                          bool *has_changed, ShoalError *error)
{
    const Rules *rules = rules_of(scene);
    *has_changed = false;
    if (!rules)
        return true;
    uint32_t *fresh = allocate(rules->module_count, sizeof *fresh, error);
    if (!fresh || !shoal_sim_read_states(sim, 0, fresh, error)) {
        free(fresh);
        return false;
    }
    for (size_t i = 0; i < rules->module_count; i++) {
        fresh[i] = fresh[i] < rules->state_count ? rules->states[fresh[i]].colour : 0;
        *has_changed |= fresh[i] != (colours->of_module ? colours->of_module[i] : 0);
    }
    free(colours->of_module);
    colours->of_module = fresh;
    return true;
}

uint32_t state_colour_of_body(const StateColours *colours, const ShoalScene *scene, size_t body)
{
    const size_t module =
        colours->of_module ? MODULE_WITH(&scene->population, body, (uint32_t)body) : 0;
    return module ? colours->of_module[module - 1] : 0;
}

void state_colours_free(StateColours *colours)
{
    free(colours->of_module);
}
