/* Checkpoints of a scene: the device's arrays, and a section each for minds, scripts and particles.
 */
#include "base/error.h"
#include "control/modules/saved_minds.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/recentre.h"
#include "simulation/sim.h"

enum {
    ANNEX_MINDS,
    ANNEX_SCRIPTS,
    ANNEX_PARTICLES,
    ANNEX_UNIONS, /* Only says that what parts share was counted once. */
    ANNEX_COUNT
};

#define SCENE_ANNEXES                                                                              \
    {                                                                                              \
        {.name = "minds"}, {.name = "scripts"}, {.name = "particles"},                             \
        {                                                                                          \
            .name = "unions"                                                                       \
        }                                                                                          \
    }

static bool check_all(const Annex *annexes, ShoalError *error)
{
    bool ok = true;
    for (size_t i = 0; i < ANNEX_COUNT; i++)
        ok = ok && text_check(&annexes[i].bytes, error);
    return ok;
}

static void free_all(Annex *annexes)
{
    for (size_t i = 0; i < ANNEX_COUNT; i++)
        text_free(&annexes[i].bytes);
}

bool shoal_sim_save_checkpoint(const ShoalSim *sim, const char *path, ShoalError *error)
{
    Annex annexes[ANNEX_COUNT + 1] = SCENE_ANNEXES;
    bool ok = sim_check_minds(sim, error) && controllers_flush(sim->controllers, error);
    minds_save(sim->controllers, &annexes[ANNEX_MINDS].bytes);
    if (sim->colliders.has_unions)
        text_printf(&annexes[ANNEX_UNIONS].bytes, "1");
    for (uint32_t run = 0; ok && sim->scripts && run < sim->batch->run_count; run++)
        ok = script_save(sim->scripts[run], &annexes[ANNEX_SCRIPTS].bytes, error);
    ok = ok && (!sim->swarm || swarm_save(sim->swarm, &annexes[ANNEX_PARTICLES].bytes, error)) &&
         check_all(annexes, error) &&
         checkpoint_save(sim->batch, sim->identity.data, annexes, path, error);
    free_all(annexes);
    return ok;
}

static Cursor cursor_on(const Annex *annex)
{
    return (Cursor){annex->bytes.data, annex->bytes.length};
}

/* The bodies have been replaced by now, so a failure here is a fault. */
static bool restore_annexes(ShoalSim *sim, const Annex *annexes, const char *path,
                            ShoalError *error)
{
    sim->fault.status = SHOAL_OK;
    Cursor scripts = cursor_on(&annexes[ANNEX_SCRIPTS]);
    bool ok = check_all(annexes, &sim->fault) &&
              minds_restore(sim->controllers, cursor_on(&annexes[ANNEX_MINDS]), &sim->fault) &&
              (!sim->swarm ||
               swarm_restore(sim->swarm, cursor_on(&annexes[ANNEX_PARTICLES]), &sim->fault));
    for (uint32_t run = 0; ok && sim->scripts && run < sim->batch->run_count; run++)
        ok = script_restore(sim->scripts[run], &scripts, &sim->fault);
    if (!ok)
        error_prefix(&sim->fault, "%s", path);
    return sim_check_minds(sim, error);
}

bool shoal_sim_load_checkpoint(ShoalSim *sim, const char *path, ShoalError *error)
{
    Annex annexes[ANNEX_COUNT + 1] = SCENE_ANNEXES;
    const bool ok = controllers_flush(sim->controllers, error) &&
                    checkpoint_load(sim->batch, sim->identity.data, annexes, path, error) &&
                    (!sim->colliders.has_unions || annexes[ANNEX_UNIONS].bytes.length > 0 ||
                     recentre_batch(sim->batch, &sim->colliders, error)) &&
                    restore_annexes(sim, annexes, path, error);
    free_all(annexes);
    return ok;
}

bool shoal_sim_inspect_checkpoint(const ShoalSim *sim, const char *path, ShoalCheckpointInfo *info,
                                  ShoalError *error)
{
    return checkpoint_inspect(sim->batch, sim->identity.data, path, info, error);
}
