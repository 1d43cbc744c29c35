#include "simulation/part_names.h"

#include <string.h>

#include "base/error.h"

bool design_find_module(const Design *design, ShoalPartName name, size_t *number, ShoalError *error)
{
    const Population *all = &design->scene.population;
    if (!design_check_scene(design, error))
        return false;
    *number = name.module;
    if (!name.module_name)
        return name.module < all->module_count ||
               BAD_INPUT(error, "there is no module %zu", name.module);
    for (*number = 1; *number < all->module_count; ++*number)
        if (strcmp(all->modules[*number].name, name.module_name) == 0)
            return true;
    return BAD_INPUT(error, "there is no module \"%.255s\"", name.module_name);
}

bool sim_blame_scene(const ShoalSim *sim, uint32_t world, ShoalError *error)
{
    if (sim->design_count > 1)
        error_prefix(error, "world %u", world);
    return false;
}
