#include "control/modules/controllers.h"

#include <Random123/philox.h>
#include <stdlib.h>

#include "base/error.h"

bool controllers_create(Controllers *controllers, const ShoalScene *scene, Batch *batch,
                        const Colliders *colliders, ShoalError *error)
{
    *controllers =
        (Controllers){.batch = batch,
                      .colliders = colliders,
                      .scene = scene_share(scene),
                      .gravity = {scene->gravity[0], scene->gravity[1], scene->gravity[2]},
                      .timestep = scene->timestep,
                      .signalling = scene->signalling,
                      .seed = (uint32_t)scene->seed,
                      .stamp = 1};
    return (controllers->teams = allocate(batch->run_count, sizeof(Team *), error));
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
    free(team);
}

void controllers_free(Controllers *controllers)
{
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++)
        if (controllers->teams[run])
            free_team(controllers->teams[run]);
    free(controllers->teams);
    rangefinders_free(&controllers->rangefinders);
    shoal_scene_free(controllers->scene);
}

Team *controllers_team(Controllers *controllers, uint32_t run, ShoalError *error)
{
    if (controllers->teams[run])
        return controllers->teams[run];
    const Population *all = &controllers->scene->population;
    Team *team = allocate(1, sizeof *team, error);
    if (!team)
        return NULL;
    *team = (Team){
        .controllers = controllers, .run = run, .world = batch_world(controllers->batch, run)};
    if (!(team->modules = allocate(all->module_count, sizeof *team->modules, error))) {
        free(team);
        return NULL;
    }
    for (size_t i = 0; i < all->module_count; i++)
        team->modules[i] = (ShoalModule){.team = team, .plan = &all->modules[i]};
    return controllers->teams[run] = team;
}

bool controllers_are_awake(const Controllers *controllers)
{
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++) {
        const Team *team = controllers->teams[run];
        if (team && (team->behaviour_count || team->busy_count || team->post.count))
            return true;
    }
    return false;
}

bool controllers_act(Controllers *controllers, ShoalError *error)
{
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++) {
        Team *team = controllers->teams[run];
        for (size_t i = 0; team && team->busy_count && i < team_population(team)->module_count; i++)
            if (!module_run_actions(&team->modules[i], error))
                return false;
    }
    return true;
}

bool controllers_flush(Controllers *controllers, ShoalError *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (controllers->is_edited[field] &&
            !storage_send(&controllers->batch->storage, field, error))
            return false;
        controllers->is_edited[field] = false;
    }
    return true;
}

static bool think(Team *team, ShoalError *error)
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

bool controllers_think(Controllers *controllers, ShoalError *error)
{
    controllers->stamp++;
    for (uint32_t run = 0; controllers->teams && run < controllers->batch->run_count; run++)
        if (controllers->teams[run] && !think(controllers->teams[run], error))
            return false;
    return true;
}

static void *world_part(const Team *team, Field field, ShoalError *error)
{
    Storage *storage = &team->controllers->batch->storage;
    char *array = storage_edit(storage, field, error);
    const size_t row = field_info[field].extent == PER_TABLE
                           ? 0
                           : storage->buffers[field].size / storage->world_count;
    return array ? array + team->world * row : NULL;
}

const void *team_fetch(const Team *team, Field field, ShoalError *error)
{
    return world_part(team, field, error);
}

void *team_edit(const Team *team, Field field, ShoalError *error)
{
    void *part = world_part(team, field, error);
    team->controllers->is_edited[field] |= part != NULL;
    return part;
}

uint64_t team_step(const Team *team)
{
    return team->controllers->batch->worlds[team->world].step;
}

double team_chance(const Team *team, Chance stream, uint64_t count, uint32_t item)
{
    const philox4x32_key_t key = {{team->controllers->seed + team->run, 1}};
    const philox4x32_ctr_t counter = {{(uint32_t)count, (uint32_t)(count >> 32), item, stream}};
    const philox4x32_ctr_t bits = philox4x32(counter, key);
    return ((double)((uint64_t)bits.v[0] << 20 | bits.v[1] >> 12) + 0.5) * 0x1p-52;
}
