#include "control/modules/controllers.h"

#include <Random123/philox.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

bool controllers_create(Controllers *controllers, const ShoalScene *scene,
                        const Colliders *colliders, Batch *batch, uint32_t first_run,
                        uint32_t run_count, ShoalError *error)
{
    *controllers = (Controllers){.batch = batch,
                                 .colliders = colliders,
                                 .scene = scene_share(scene),
                                 .timestep = scene->timestep,
                                 .signalling = scene->signalling,
                                 .teams = allocate(run_count, sizeof(Team), error),
                                 .stamp = 1};
    for (uint32_t i = 0; controllers->teams && i < run_count; i++)
        controllers->teams[controllers->team_count++] =
            (Team){.controllers = controllers, .world = batch_world(batch, first_run + i)};
    return controllers->teams;
}

static void free_team(Team *team)
{
    for (size_t i = 0; team->modules && i < team_population(team)->module_count; i++) {
        free(team->modules[i].memory);
        free(team->modules[i].actions);
    }
    post_free(&team->post);
    free(team->touches);
    free(team->modules);
}

void controllers_free(Controllers *controllers)
{
    for (uint32_t i = 0; i < controllers->team_count; i++)
        free_team(&controllers->teams[i]);
    free(controllers->teams);
    rangefinders_free(&controllers->rangefinders);
    shoal_scene_free(controllers->scene);
}

bool controllers_flush(Controllers *controllers, ShoalError *error)
{
    return !controllers->batch || storage_flush(&controllers->batch->storage, error);
}

bool team_muster(Team *team, ShoalError *error)
{
    const Population *all = team_population(team);
    if (team->modules)
        return true;
    team->modules = allocate(all->module_count, sizeof *team->modules, error);
    for (size_t i = 0; team->modules && i < all->module_count; i++)
        team->modules[i] = (ShoalModule){.team = team, .plan = &all->modules[i]};
    return team->modules;
}

bool team_is_awake(const Team *team)
{
    return team->behaviour_count || team->busy_count || team->post.count;
}

bool team_act(Team *team, ShoalError *error)
{
    for (size_t i = 0; team->busy_count && i < team_population(team)->module_count; i++)
        if (!module_run_actions(&team->modules[i], error))
            return false;
    return true;
}

void team_forget(Team *team)
{
    post_free(&team->post);
    team->unchecked_parts = 0;
    team->controllers->stamp++;
    for (size_t i = 0; team->modules && i < team_population(team)->module_count; i++) {
        shoal_module_cancel(&team->modules[i]);
        if (team->modules[i].memory_size)
            memset(team->modules[i].memory, 0, team->modules[i].memory_size);
    }
}

bool team_think(Team *team, ShoalError *error)
{
    if (!post_deliver(team, error))
        return false;
    for (size_t i = 0; team->behaviour_count && i < team_population(team)->module_count; i++) {
        ShoalModule *module = &team->modules[i];
        ShoalError own = {SHOAL_FAILURE, "its behaviour failed"};
        if (module->behaviour &&
            !module->behaviour(module, module->memory, module->context, &own)) {
            error_set(error, own.status, "module \"%s\": %s", module->plan->name, own.message);
            return false;
        }
    }
    return true;
}

const void *team_fetch(const Team *team, Field field, ShoalError *error)
{
    return storage_fetch_world(&team->controllers->batch->storage, field, team->world, error);
}

void *team_edit(const Team *team, Field field, ShoalError *error)
{
    return storage_change_world(&team->controllers->batch->storage, field, team->world, error);
}

uint64_t team_step(const Team *team)
{
    return team->controllers->batch->worlds[team->world].step;
}

double team_chance(const Team *team, Chance stream, uint64_t count, uint32_t item)
{
    const philox4x32_key_t key = {{team->seed, 1}};
    const philox4x32_ctr_t counter = {{(uint32_t)count, (uint32_t)(count >> 32), item, stream}};
    const philox4x32_ctr_t bits = philox4x32(counter, key);
    return ((double)((uint64_t)bits.v[0] << 20 | bits.v[1] >> 12) + 0.5) * 0x1p-52;
}
