#include "features/particles/swarms.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"

enum {
    USUAL_SEED = 1
};

#define KERNEL_NAME(name) "particles_" #name,
static const char *const kernel_names[] = {SWARM_KERNELS(KERNEL_NAME)};

static bool bind_swarm(Swarms *swarms, uint32_t world, ShoalError *error)
{
    static void *const null = NULL;
    Swarm *swarm = &swarms->each[world];
    KernelArgument arguments[SWARM_FIELD_COUNT + 3] = {VALUE_ARGUMENT(swarm->batch->stepping)};
    for (size_t i = 0; i < SWARM_FIELD_COUNT; i++)
        arguments[i + 1] =
            swarm->buffers[i].size ? BUFFER_ARGUMENT(swarm->buffers[i]) : VALUE_ARGUMENT(null);
    arguments[SWARM_FIELD_COUNT + 1] = VALUE_ARGUMENT(swarm->plan);
    arguments[SWARM_FIELD_COUNT + 2] = VALUE_ARGUMENT(world);
    swarm->may_be_full = true;
    swarms->bound = swarm;
    for (size_t i = 0; i < SWARM_KERNEL_COUNT; i++)
        if (!storage_bind(&swarm->batch->storage, swarms->kernels[i], arguments,
                          COUNT_OF(arguments), error))
            return false;
    return true;
}

/* A launch steps few of many worlds, so each is bound when its turn comes. */
static bool outdate_binding(void *context, ShoalError *error)
{
    (void)error;
    ((Swarms *)context)->bound = NULL;
    return true;
}

static bool launch(const Swarms *swarms, SwarmKernel which, uint32_t substep, ShoalError *error)
{
    const Storage *storage = &swarms->bound->batch->storage;
    const size_t groups = which == SWARM_judge_drive || which == SWARM_close_slice ? 1
                          : which == SWARM_kick_bodies ? storage->group_count
                                                       : swarms->bound->group_count;
    return kernel_bind(swarms->kernels[which],
                       storage_argument_count(storage) + SWARM_FIELD_COUNT + 3,
                       &VALUE_ARGUMENT(substep), 1, error) &&
           kernel_launch(storage->device, swarms->kernels[which], groups, error);
}

static bool queue(void *context, uint32_t world, Moment moment, uint32_t substep, ShoalError *error)
{
    Swarms *swarms = context;
    const Swarm *swarm = &swarms->each[world];
    if (swarms->bound != swarm && !bind_swarm(swarms, world, error))
        return false;
    const bool has_liquid = swarm->plan.slots[LIST_OF_LIQUID];
    const bool has_threads = swarm->plan.slots[LIST_OF_SNAGS];
    if (moment == MOMENT_CLOSED)
        return launch(swarms, SWARM_close_slice, substep, error);
    if (moment == MOMENT_JUDGED)
        return launch(swarms, SWARM_judge_drive, substep, error);
    if (moment == MOMENT_SOLVED)
        return (!has_liquid || launch(swarms, SWARM_sum_debts, substep, error)) &&
               launch(swarms, SWARM_settle, substep, error);
    const SwarmKernel last = has_threads                ? SWARM_list_snags
                             : swarm->plan.linked_count ? SWARM_find_dents
                                                        : SWARM_make_lists;
    for (SwarmKernel i = SWARM_clear_cells; substep % swarm->listing_interval == 0 && i <= last;
         i++)
        if ((i != SWARM_add_balls || swarm->plan.ball_keys) && !launch(swarms, i, substep, error))
            return false;
    if (substep % swarm->plan.substeps_at_once)
        return true;
    return (!has_liquid || launch(swarms, SWARM_find_pressures, substep, error)) &&
           (!swarm->plan.has_menisci || launch(swarms, SWARM_find_normals, substep, error)) &&
           (!swarm->plan.has_sheets || launch(swarms, SWARM_find_facings, substep, error)) &&
           (!has_threads || swarm->group_count == 1 ||
            launch(swarms, SWARM_press_snags, substep, error)) &&
           launch(swarms, SWARM_move, substep, error) &&
           (swarm->batch->grid.companion.moves_alone ||
            launch(swarms, SWARM_kick_bodies, substep, error));
}

static bool make_room(void *context, ShoalError *error)
{
    const Swarms *swarms = context;
    for (Swarm *swarm = swarms->each; swarm < swarms->each + swarms->count; swarm++) {
        if (swarm->may_be_full && !swarm_make_room(swarm, error))
            return false;
        swarm->may_be_full = false;
    }
    return true;
}

#define IN_FIRST(kernel) 0,
#define IN_SECOND(kernel) 1,
#define IN_THIRD(kernel) 2,
static const size_t program_of_kernel[] = {SWARM_KERNELS_0(IN_FIRST) SWARM_KERNELS_1(IN_SECOND)
                                               SWARM_KERNELS_2(IN_THIRD)};

static bool build_program(Program *program, size_t number, ShoalDevice *device, ShoalError *error)
{
    Text text = {0};
    text_printf(&text,
                "#define PROGRAM %zu\n#define HAS_CONVEX\n#define HAS_JOINTS\n"
                "#include \"schedule/particles.cl\"",
                number);
    const bool ok = text_check(&text, error) &&
                    program_build(device, text.data, swarm_group_size(device), program, error);
    text_free(&text);
    return ok;
}

static bool build_kernels(Swarms *swarms, ShoalDevice *device, ShoalError *error)
{
    const bool is_divided = swarm_group_size(device) > 1;
    for (size_t i = 0; i < SWARM_KERNEL_COUNT; i++) {
        const size_t number = is_divided ? program_of_kernel[i] : 0;
        Program *program = swarms->programs + number;
        if ((!program->handle && !build_program(program, number, device, error)) ||
            !kernel_create(device, *program, kernel_names[i], &swarms->kernels[i], error))
            return false;
    }
    return kernel_create(device, swarms->programs[0], "particles_shorten_rays", &swarms->sighting,
                         error);
}

/* The seed moves particles a little, which must not change what all worlds of a batch share. */
bool swarms_choose_substeps(Swarms *swarms, const ShoalScene *scene, uint32_t *substeps,
                            ShoalError *error)
{
    Pace pace;
    Seeding *seeding = &swarms->seeding;
    if (!seeding_create(seeding, scene, USUAL_SEED, error)) {
        seeding_free(seeding);
        if (scene->seed == USUAL_SEED || !seeding_create(seeding, scene, scene->seed, error))
            return false;
    }
    const bool ok = pace_choose(seeding, &pace, error);
    *substeps = pace.substeps;
    return ok;
}

static bool only_moves_between_listings(const Swarm *swarm)
{
    return swarm->group_count == 1 && !swarm->plan.slots[LIST_OF_LIQUID] && !swarm->plan.has_sheets;
}

static bool seed_swarm(Swarms *swarms, Swarm *swarm, SwarmOrigin origin, ShoalError *error)
{
    Pace pace;
    Seeding *seeding = &swarms->seeding;
    if (!seeding->scene || seeding->noise_seed != origin.seed) {
        seeding_free(seeding);
        if (!seeding_create(seeding, origin.scene, origin.seed, error))
            return false;
    }
    if (!pace_choose(seeding, &pace, error) ||
        !swarm_start(swarm, seeding, &pace, origin.batch, origin.world, origin.colliders, error))
        return false;
    if (origin.batch->grid.companion.moves_alone && only_moves_between_listings(swarm))
        swarm->plan.substeps_at_once = swarm->listing_interval;
    return true;
}

static void forget_seeding(Swarms *swarms)
{
    seeding_free(&swarms->seeding);
    swarms->seeding = (Seeding){0};
}

bool swarms_restart(Swarms *swarms, SwarmOrigin origin, ShoalError *error)
{
    Swarm fresh = {0};
    const bool ok = seed_swarm(swarms, &fresh, origin, error);
    forget_seeding(swarms);
    swarm_free(ok ? &swarms->each[origin.world] : &fresh);
    if (ok)
        swarms->each[origin.world] = fresh;
    swarms->bound = NULL;
    return ok;
}

bool swarms_start(Swarms *swarms, const ShoalScene *scene, Batch *batch, const Colliders *colliders,
                  ShoalError *error)
{
    batch->grid.companion = (Companion){
        swarms, outdate_binding, queue, make_room, true, swarms_add_touches, swarms_shorten_rays};
    for (size_t i = 0; i < scene->body_count; i++)
        batch->grid.companion.moves_alone &= body_stays_put(&scene->bodies[i]);
    bool ok = (swarms->each = allocate(batch->run_count, sizeof *swarms->each, error));
    while (ok && swarms->count < batch->run_count) {
        const uint32_t world = swarms->count++;
        const SwarmOrigin origin = {scene, colliders, batch, world, scene->seed + (int)world};
        ok = seed_swarm(swarms, &swarms->each[world], origin, error);
    }
    forget_seeding(swarms);
    if (!ok || !build_kernels(swarms, batch->storage.device, error))
        return false;
    /* As batch_start does, so that a driver which compiles on first use does so now. */
    ok = bind_swarm(swarms, 0, error);
    for (SwarmKernel i = 0; ok && i < SWARM_KERNEL_COUNT; i++)
        ok = launch(swarms, i, 0, error);
    return ok && device_finish(batch->storage.device, error);
}

void swarms_free(Swarms *swarms)
{
    for (size_t i = 0; i < SWARM_KERNEL_COUNT; i++)
        kernel_free(&swarms->kernels[i]);
    kernel_free(&swarms->sighting);
    for (size_t i = 0; i < SWARM_PROGRAM_COUNT; i++)
        program_free(&swarms->programs[i]);
    for (uint32_t i = 0; i < swarms->count; i++)
        swarm_free(&swarms->each[i]);
    free(swarms->each);
    seeding_free(&swarms->seeding);
}
