/* Checkpoints of replicate tanks. */
#include "io/checkpoint/checkpoint.h"

#include <math.h>

#include "features/assembly/assembly.h"
#include "io/checkpoint/checkpoint_file.h"
#include "model/identity.h"

void assembly_describe(const ShoalAssembly *assembly, uint64_t seed, Text *identity)
{
    identity_of_tank(identity, &assembly->tank, assembly->shape, assembly->options.strategy, seed);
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
    Text identity = {0};
    const bool ok = describe(assembly, &identity, error) &&
                    checkpoint_save(assembly->batch, identity.data, NULL, path, error);
    text_free(&identity);
    return ok;
}

static bool load(ShoalAssembly *assembly, const char *path, ShoalError *error)
{
    Text identity = {0};
    const bool ok = describe(assembly, &identity, error) &&
                    checkpoint_load(assembly->batch, identity.data, NULL, path, error) &&
                    assembly_read_tanks(assembly, error);
    text_free(&identity);
    return ok;
}

/* NaN unless the file can be read, and its step was automatic. */
static double saved_automatic_timestep(const char *path)
{
    CheckpointReader reader;
    const char *identity =
        checkpoint_open(&reader, path, NULL) ? checkpoint_identity(&reader) : NULL;
    const double timestep = identity ? identity_default(identity, "timestep") : NAN;
    checkpoint_close(&reader);
    return timestep;
}

static bool change_timestep(ShoalAssembly *assembly, double timestep, ShoalError *error)
{
    ShoalTank *tank = &assembly->tank;
    tank->timestep = timestep;
    return assembly_set_duration(assembly, assembly->options.duration, error) &&
           assembly_retune(assembly, tank, assembly->strategy, error);
}

/* A run counts its time in steps, so it keeps the automatic step of the release that began it. */
bool shoal_assembly_load_checkpoint(ShoalAssembly *assembly, const char *path, ShoalError *error)
{
    if (load(assembly, path, error))
        return true;
    const double own = assembly->tank.timestep;
    const double saved = assembly->has_automatic_timestep && !assembly->batch->is_broken
                             ? saved_automatic_timestep(path)
                             : NAN;
    if (!exceeds(saved, own))
        return false;
    if (change_timestep(assembly, saved, NULL) && load(assembly, path, error))
        return true;
    change_timestep(assembly, own, NULL);
    return false;
}
