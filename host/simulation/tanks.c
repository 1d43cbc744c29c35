#include "simulation/tanks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "features/assembly/tank_scene.h"

bool assembly_start(ShoalAssembly *assembly, ShoalDevice *device, ShoalError *error)
{
    const ShoalAssemblyOptions *given = &assembly->options;
    const ScriptOptions options = {given->log, given->log_context, given->needs_checkpoints};
    if (!strategist_check_file(assembly->file, error) || !tanks_create(assembly, device, error) ||
        !(assembly->strategist = strategist_create(assembly, assembly->batch, options, error)))
        return false;
    assembly->strategist->panel.stops_at_fault = true;
    return (assembly->tanks =
                allocate(assembly->batch->storage.world_count, sizeof *assembly->tanks, error)) &&
           assembly_read_tanks(assembly, error);
}

void assembly_stop(ShoalAssembly *assembly)
{
    strategist_free(assembly->strategist);
    batch_free(assembly->batch);
    shoal_scene_free(assembly->scene);
    free(assembly->tanks);
}

ShoalAssembly *shoal_assembly_create_from(const ShoalShape *first, const ShoalShape *shape,
                                          const ShoalTank *tank,
                                          const ShoalAssemblyOptions *options, ShoalDevice *device,
                                          ShoalError *error)
{
    ShoalAssembly *assembly = allocate(1, sizeof *assembly, error);
    if (assembly && assembly_prepare(assembly, first, shape, tank, options, error) &&
        assembly_start(assembly, device, error))
        return assembly;
    shoal_assembly_free(assembly);
    return NULL;
}

ShoalAssembly *shoal_assembly_create(const ShoalShape *shape, const ShoalTank *tank,
                                     const ShoalAssemblyOptions *options, ShoalDevice *device,
                                     ShoalError *error)
{
    return shoal_assembly_create_from(NULL, shape, tank, options, device, error);
}

void shoal_assembly_free(ShoalAssembly *assembly)
{
    if (!assembly)
        return;
    assembly_stop(assembly);
    assembly_forget(assembly);
    free(assembly);
}

ShoalPanel *shoal_assembly_panel(ShoalAssembly *assembly)
{
    return &assembly->strategist->panel;
}

static bool check_strategy(ShoalAssembly *assembly, ShoalError *error)
{
    ShoalPanel *panel = shoal_assembly_panel(assembly);
    for (uint32_t run = 0; run < assembly->options.runs; run++) {
        ShoalError own;
        ShoalControllerInfo info;
        if (panel_check_run(panel, run, &own))
            continue;
        if (shoal_controller_info(&panel->controllers[run], &info, error))
            error_set(error, own.status, "%.900s (seed %" PRIu64 ", after %g s)", own.message,
                      info.seed, info.seconds);
        return false;
    }
    return true;
}

bool shoal_assembly_step(ShoalAssembly *assembly, uint64_t steps, ShoalError *error)
{
    ShoalPanel *panel = shoal_assembly_panel(assembly);
    panel->timestep = assembly->tank.timestep;
    const bool stepped = check_strategy(assembly, error) &&
                         batch_step(assembly->batch, steps, error) &&
                         panel_end_waits(panel, error) && check_strategy(assembly, error);
    return assembly_read_tanks(assembly, stepped ? error : NULL) && stepped;
}
