/* The files of a results folder. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "features/assembly/assembly.h"
#include "io/shapes/shape_text.h"
#include "io/text/csv.h"
#include "io/text/json_writer.h"
#include "shoal/shoal.h"

enum {
    RESULTS_VERSION = 1
};

typedef bool Composer(const ShoalAssembly *assembly, Text *text, ShoalError *error);

static void append_field(Text *csv, double value)
{
    csv_append_number(csv, value);
    text_append(csv, ",", 1);
}

static bool compose_runs(const ShoalAssembly *assembly, Text *csv, ShoalError *error)
{
    text_printf(csv, "run,seed,end,placed,steps,completion,seconds_per_cube,simulated_seconds,"
                     "mean_kinetic_energy,peak_penetration,state_hash,released,faults,faults_left,"
                     "clearings,last_lock_seconds,cut_off\n");
    for (uint32_t i = 0; i < assembly->options.runs; i++) {
        ShoalRun run;
        ShoalRepairs repairs;
        ShoalGrowth growth;
        if (!shoal_assembly_run(assembly, i, &run, error) ||
            !shoal_assembly_growth(assembly, i, &growth, error) ||
            !shoal_assembly_repairs(assembly, i, &repairs, error))
            return false;
        text_printf(csv, "%u,%" PRIu64 ",%s,%u,%" PRIu64 ",", i, run.seed,
                    shoal_run_end_name(run.end), run.placed, run.steps);
        append_field(csv, run.completion);
        append_field(csv, run.seconds_per_cube);
        append_field(csv, run.simulated_seconds);
        append_field(csv, run.mean_kinetic_energy);
        append_field(csv, run.peak_penetration);
        text_printf(csv, "%016" PRIx64 ",%u,%u,%u,%u,", run.state_hash, repairs.released,
                    repairs.faults, repairs.faults_left, repairs.clearings);
        append_field(csv, growth.last_lock_seconds);
        text_printf(csv, "%d\n", growth.is_cut_off);
    }
    return true;
}

static bool compose_locks(const ShoalAssembly *assembly, Text *csv, ShoalError *error)
{
    ShoalLock *locks = allocate(assembly->shape->cubes, sizeof *locks, error);
    bool is_read = locks != NULL;
    text_printf(csv, "run,placed,seconds,x,y,z\n");
    for (uint32_t run = 0; is_read && run < assembly->options.runs; run++) {
        is_read = shoal_assembly_read_locks(assembly, run, locks, error);
        for (uint32_t i = 0; is_read && i < run_tank(assembly, run)->correct; i++) {
            text_printf(csv, "%u,%u,", run, i + 1);
            append_field(csv, locks[i].seconds);
            text_printf(csv, "%d,%d,%d\n", locks[i].cell[0], locks[i].cell[1], locks[i].cell[2]);
        }
    }
    free(locks);
    return is_read;
}

static void write_device(JsonWriter *json, const ShoalDeviceInfo *device)
{
    json_begin_object(json, "device");
    json_string(json, "name", device->name);
    json_string(json, "platform", device->platform);
    json_string(json, "driver", device->driver);
    json_integer(json, "vector_width", device->vector_width);
    json_end_object(json);
}

static bool compose_parameters(const ShoalAssembly *assembly, Text *text, ShoalError *error)
{
    JsonWriter json = json_begin(text);
    json_integer(&json, "version", RESULTS_VERSION);
    json_string(&json, "shoal_version", SHOAL_VERSION);
    json_string(&json, "shape", assembly->shape->name);
    if (assembly->blueprint.stage_count > 1)
        json_string(&json, "from", assembly->blueprint.stages[0].shape->name);
    json_string(&json, "strategy", assembly->options.strategy);
    json_string(&json, "preset", assembly->tank.preset);
    json_integer(&json, "runs", assembly->options.runs);
    json_integer(&json, "seed", assembly->options.seed);
    json_number(&json, "duration", assembly->options.duration);
    json_integer(&json, "target_cubes", assembly->shape->cubes);
    json_integer(&json, "free_cubes", assembly->free_cubes);
    write_device(&json, shoal_device_info(assembly->batch->storage.device));
    json_begin_object(&json, "tank");
    for (size_t i = 0; i < tank_parameters.count; i++) {
        const Parameter *parameter = &tank_parameters.rows[i];
        double value;
        if (!tank_uses_key(&assembly->tank, parameter->offset))
            continue;
        if (!shoal_tank_get(&assembly->tank, parameter->about.name, &value, error))
            return false;
        if (parameter->type == PARAMETER_SWITCH)
            json_bool(&json, parameter->about.name, value != 0.0);
        else
            json_number(&json, parameter->about.name, value);
    }
    json_end_object(&json);
    json_end(&json);
    return true;
}

static bool compose_target(const ShoalAssembly *assembly, Text *text, ShoalError *error)
{
    shape_text_write(assembly->shape, text);
    return text_check(text, error);
}

static bool compose_first(const ShoalAssembly *assembly, Text *text, ShoalError *error)
{
    shape_text_write(assembly->blueprint.stages[0].shape, text);
    return text_check(text, error);
}

static bool save_file(const ShoalAssembly *assembly, const char *directory, const char *name,
                      Composer *compose, ShoalError *error)
{
    Text path = {0}, text = {0};
    text_printf(&path, "%s/%s", directory, name);
    const bool is_saved = text_check(&path, error) && compose(assembly, &text, error) &&
                          text_save(&text, path.data, error);
    text_free(&path);
    text_free(&text);
    return is_saved;
}

bool shoal_assembly_save(const ShoalAssembly *assembly, const char *directory, ShoalError *error)
{
    return directory_make(directory, error) &&
           save_file(assembly, directory, "runs.csv", compose_runs, error) &&
           save_file(assembly, directory, "locks.csv", compose_locks, error) &&
           save_file(assembly, directory, "target.txt", compose_target, error) &&
           (assembly->blueprint.stage_count == 1 ||
            save_file(assembly, directory, "from.txt", compose_first, error)) &&
           save_file(assembly, directory, "parameters.json", compose_parameters, error);
}
