/* Changing a force, or the stirring, between steps. */
#include <string.h>

#include "base/plural.h"
#include "control/modules/controllers.h"
#include "features/forces/fluid.h"
#include "features/forces/forces.h"

static const PlacedForce *find_force(const ShoalScene *scene, size_t module, const char *name,
                                     ShoalError *error)
{
    const SceneForces *all = scene_record(scene, &forces_feature);
    for (size_t i = 0; all && *name && i < all->placed_count; i++)
        if (all->placed[i].module == module && strcmp(all->placed[i].given->name, name) == 0)
            return &all->placed[i];
    error_set(error, SHOAL_BAD_INPUT,
              "\"%s\" has no force named \"%.60s\"; give one of its \"forces\" that \"name\"",
              scene->population.modules[module].name, name);
    return NULL;
}

static bool check_values(const Parameter *key, const double *values, size_t count,
                         ShoalError *error)
{
    bool ok = count == parameter_components(key) ||
              BAD_INPUT(error, "takes %zu number%s, got %zu", parameter_components(key),
                        plural(parameter_components(key)), count);
    for (size_t i = 0; ok && i < count; i++)
        ok = parameter_check(key, values[i], error);
    if (!ok)
        error_prefix(error, "%s", key->about.name);
    return ok;
}

bool scene_check_strength(const ShoalScene *scene, size_t module, const char *name, double strength,
                          ShoalError *error)
{
    return find_force(scene, module, name, error) &&
           check_values(force_parameters.rows, &strength, 1, error);
}

bool shoal_module_set_force(ShoalModule *module, const char *name, const char *key,
                            const double *values, size_t count, ShoalError *error)
{
    const SceneForces *all = scene_record(module->team->controllers->scene, &forces_feature);
    const PlacedForce *force =
        find_force(module->team->controllers->scene, module_number(module), name, error);
    if (!force)
        return false;
    /* In the order of their slots. */
    const ParameterTable *own = &force->given->law->keys;
    Parameter rows[FORCE_KEY_SLOTS] = {force_parameters.rows[0]};
    memcpy(rows + 1, own->rows, own->count * sizeof *rows);
    const Parameter *row =
        parameter_table_find(&(ParameterTable){rows, own->count + 1}, key, error);
    Float4 *slots = row && check_values(row, values, count, error)
                        ? team_edit(module->team, FIELD_force_keys, error)
                        : NULL;
    if (slots)
        slots[(force - all->placed) * FORCE_KEY_SLOTS + (row - rows)] =
            count == 1 ? (Float4){.x = (float)*values} : scaled_vector(values, 1);
    return slots;
}

bool shoal_module_stir(ShoalModule *module, double share, ShoalError *error)
{
    const SceneFluid *fluid = scene_fluid(module->team->controllers->scene);
    if (!fluid || fluid->agitation == 0)
        return BAD_INPUT(error, "stirring needs a \"fluid\" with an \"agitation\"");
    if (!(share >= 0 && share <= 1))
        return BAD_INPUT(
            error, "stirring must be from 0 to 1, got %g; the fluid's \"agitation\" is the most",
            share);
    float *stirring = team_edit(module->team, FIELD_stirring, error);
    if (stirring)
        *stirring = (float)sqrt(share);
    return stirring;
}
