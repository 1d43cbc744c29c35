/* Writes the scene that an assembly's first tank is. */
#include <string.h>

#include "base/file.h"
#include "features/assembly/assembly_json.h"
#include "io/shapes/shape_text.h"
#include "io/text/json_writer.h"

/* For a run that ends when it stalls. */
#define LONG_DURATION_STEPS 2e9

static void write_rows(JsonWriter *json, const char *key, const ShoalShape *shape)
{
    Text rows = {0};
    shape_text_write(shape, &rows);
    json->text->failed |= rows.failed;
    json_begin_list(json, key);
    for (char *row = rows.data, *end; !rows.failed && (end = strchr(row, '\n')); row = end + 1) {
        *end = '\0';
        json_string(json, NULL, row);
    }
    json_end_list(json);
    text_free(&rows);
}

static void write_surroundings(JsonWriter *json, const ShoalTank *tank)
{
    const Container vessel = tank_container(tank);
    json_begin_object(json, "container");
    if (vessel.radius > 0) {
        json_number(json, "radius", vessel.radius);
    } else {
        json_number(json, "length", vessel.length);
        json_number(json, "width", vessel.width);
    }
    json_number(json, "height", vessel.height);
    json_number(json, "friction", vessel.material.friction);
    json_number(json, "restitution", vessel.material.restitution);
    json_end_object(json);
    json_begin_object(json, "fluid");
    json_number(json, "density", tank->fluid_density);
    json_number(json, "viscosity", tank->viscosity);
    json_number(json, "agitation", tank->agitation);
    json_number(json, "agitation_torque", tank->agitation_torque);
    json_end_object(json);
}

/* Keys that were not given are left out, so that they go on following the size of the parts. */
static void write_assembly(JsonWriter *json, const ShoalAssembly *assembly, const char *strategy)
{
    Parameter rows[PARAMETER_MAX_ROWS];
    const ParameterTable table = assembly_parameters(rows);
    ShoalTank tank = assembly->tank;
    tank.given = assembly->given;
    json_begin_object(json, "assembly");
    json_string(json, "strategy", strategy);
    json_string(json, "preset", tank.preset);
    json_bool(json, "stop_when_stalled", assembly->can_stall);
    for (const Parameter *row = rows; row < rows + table.count; row++) {
        const double value = parameter_load(row, &tank);
        if (!tank_is_given(&tank, row->offset) ||
            (value == 0 && strcmp(row->about.default_text, PARAMETER_AUTO) == 0))
            continue;
        if (row->type == PARAMETER_SWITCH)
            json_bool(json, row->about.name, value != 0);
        else
            json_number(json, row->about.name, value);
    }
    if (assembly->blueprint.stage_count > 1)
        write_rows(json, "from", assembly->blueprint.stages[0].shape);
    write_rows(json, "target", assembly->shape);
    json_end_object(json);
}

bool shoal_assembly_save_scene(const ShoalAssembly *assembly, const char *path, ShoalError *error)
{
    const ShoalTank *tank = &assembly->tank;
    const Parameter *seed = parameter_table_find(&scene_parameters, "seed", error),
                    *duration = parameter_table_find(&scene_parameters, "duration", error);
    if (!parameter_check(seed, (double)assembly->options.seed, error)) {
        error_prefix(error, "%s: the seed of a scene", path);
        return false;
    }
    char strategy[PATH_MAX]; /* The scene may be saved anywhere. */
    if (assembly->file && !file_resolve(assembly->file->path, strategy, error))
        return false;
    Text text = {0};
    JsonWriter json = json_begin(&text);
    json_integer(&json, "version", 1);
    json_integer(&json, "seed", assembly->options.seed);
    json_number(&json, "duration",
                assembly->can_stall ? fmin(LONG_DURATION_STEPS * tank->timestep, duration->high)
                                    : assembly->last_step * tank->timestep);
    json_number(&json, "timestep", tank->timestep);
    if (tank->substeps > 0)
        json_integer(&json, "substeps", (uint64_t)tank->substeps);
    json_number(&json, "tolerance", 0);
    write_surroundings(&json, tank);
    write_assembly(&json, assembly, assembly->file ? strategy : assembly->options.strategy);
    json_end(&json);
    const bool ok = text_save(&text, path, error);
    text_free(&text);
    return ok;
}

bool shoal_tank_save_scene(const ShoalShape *first, const ShoalShape *shape, const ShoalTank *tank,
                           const ShoalAssemblyOptions *options, const char *path, ShoalError *error)
{
    ShoalAssembly assembly = {.is_trial = true};
    const bool ok = assembly_prepare(&assembly, first, shape, tank, options, error) &&
                    shoal_assembly_save_scene(&assembly, path, error);
    assembly_forget(&assembly);
    return ok;
}
