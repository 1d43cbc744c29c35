/* Checkpoints of replicate tanks. */
#include <math.h>

#include "base/error.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/checkpoint_file.h"
#include "model/identity.h"
#include "simulation/tanks.h"

void assembly_describe(const ShoalAssembly *assembly, uint64_t seed, Text *identity)
{
    identity_of_tank(identity, &assembly->tank, assembly->shape,
                     assembly_strategy_label(assembly).text, seed);
    if (assembly->blueprint.stage_count == 1)
        return;
    const Stage *first = assembly->blueprint.stages, *last = last_stage(&assembly->blueprint);
    identity_of_shape(identity, "first shape", first->shape);
    text_printf(identity, "shift between shapes=%d,%d\n", last->corner[0] - first->corner[0],
                last->corner[1] - first->corner[1]);
}

static bool describe(const ShoalAssembly *assembly, Text *identity, ShoalError *error)
{
    const ShoalAssemblyOptions *options = &assembly->options;
    assembly_describe(assembly, options->seed, identity);
    text_printf(identity, "number of runs=%u\n", options->runs);
    return text_check(identity, error);
}

bool shoal_assembly_inspect_checkpoint(const ShoalAssembly *assembly, const char *path,
                                       ShoalCheckpointInfo *info, ShoalError *error)
{
    Text identity = {0};
    const bool ok = describe(assembly, &identity, error) &&
                    checkpoint_inspect(assembly->batch, identity.data, path, info, error);
    text_free(&identity);
    return ok;
}

bool shoal_assembly_save_checkpoint(const ShoalAssembly *assembly, const char *path,
                                    ShoalError *error)
{
    Text identity = {0}, saved = {0};
    bool ok =
        describe(assembly, &identity, error) && storage_flush(&assembly->batch->storage, error);
    for (uint32_t run = 0; ok && run < assembly->options.runs; run++)
        ok = panel_check_run(&assembly->strategist->panel, run, error) &&
             strategist_save(assembly->strategist, run, &saved, error);
    Array bytes = {.items = saved.data, .count = saved.length};
    const RecordList lists[] = {{strategist_record_type(), &bytes}, {0}};
    ok = ok && checkpoint_save(assembly->batch, identity.data, lists, path, error);
    text_free(&saved);
    text_free(&identity);
    return ok;
}

static bool load(ShoalAssembly *assembly, const char *path, ShoalError *error)
{
    Text identity = {0};
    Array bytes = {0};
    const RecordList lists[] = {{strategist_record_type(), &bytes}, {0}};
    bool ok = describe(assembly, &identity, error) &&
              storage_flush(&assembly->batch->storage, error) &&
              checkpoint_load(assembly->batch, identity.data, lists, path, error) &&
              assembly_read_tanks(assembly, error);
    Cursor cursor = {bytes.items, bytes.count};
    for (uint32_t run = 0; ok && run < assembly->options.runs; run++)
        if (!(ok = strategist_restore(assembly->strategist, run, &cursor, error))) {
            error_prefix(error, "%s", path);
            assembly->batch->is_broken = true;
        }
    array_free(&bytes);
    text_free(&identity);
    return ok;
}

/* With the preset's own values, which earlier releases used for cubes of any size. */
static ShoalTank unfitted(const ShoalAssembly *assembly)
{
    ShoalTank tank = assembly->tank, *preset = shoal_tank_create(tank.preset, NULL);
    for (size_t i = 0; preset && i < tank_parameters.count; i++) {
        const Parameter *row = &tank_parameters.rows[i];
        if (tank_follows_size(row->offset) && !(assembly->given >> i & 1))
            parameter_store(row, &tank, (double[]){parameter_load(row, preset)});
    }
    shoal_tank_free(preset);
    return tank;
}

static bool is_described_by(const ShoalAssembly *assembly, const char *saved)
{
    Text identity = {0};
    const bool is_same =
        describe(assembly, &identity, NULL) && identity_check(saved, identity.data, "", "", NULL);
    text_free(&identity);
    return is_same;
}

/* False if the file has no other defaults than `tank`. Automatic steps have only become shorter. */
static bool take_saved_defaults(const ShoalAssembly *assembly, const char *path, ShoalTank *tank)
{
    CheckpointReader reader;
    const char *saved = checkpoint_open(&reader, path, NULL) ? checkpoint_identity(&reader) : NULL;
    const double timestep =
        saved && assembly->has_automatic_timestep ? identity_default(saved, "timestep") : NAN;
    ShoalAssembly earlier = *assembly;
    earlier.tank = unfitted(assembly);
    earlier.tank.timestep = timestep > 0 ? timestep : tank->timestep;
    const bool is_earlier =
        saved && is_described_by(&earlier, saved) && !is_described_by(assembly, saved);
    const bool was_longer = exceeds(timestep, tank->timestep);
    checkpoint_close(&reader);
    *tank = is_earlier ? earlier.tank : *tank;
    tank->timestep = earlier.tank.timestep;
    return is_earlier || was_longer;
}

/* A run keeps the defaults of the release that began it: its time is counted in its steps, and its
 * cubes are where its tank and its stirring put them. */
bool shoal_assembly_load_checkpoint(ShoalAssembly *assembly, const char *path, ShoalError *error)
{
    ShoalTank tank = assembly->tank;
    if (load(assembly, path, error))
        return true;
    if (assembly->batch->is_broken || !take_saved_defaults(assembly, path, &tank))
        return false;
    ShoalAssembly earlier = *assembly;
    earlier.batch = NULL;
    earlier.scene = NULL;
    earlier.tanks = NULL;
    earlier.strategist = NULL;
    const bool ok = assembly_configure(&earlier, &tank, &assembly->options, NULL) &&
                    assembly_start(&earlier, assembly->batch->storage.device, error) &&
                    load(&earlier, path, error);
    assembly_stop(ok ? assembly : &earlier);
    if (ok)
        *assembly = earlier;
    return ok;
}
