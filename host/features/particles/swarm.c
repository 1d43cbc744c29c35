#include "features/particles/swarm.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "engine/draft.h"

/* Shares of the table's size, as for bodies in kernels/collide/levels.cl. */
#define PITCH_Y 0.7548777
#define PITCH_Z 0.5698403
#define GIB 1073741824.0

enum {
    GPU_GROUP_SIZE = 64,
    SMALLEST_TABLE_KEYS = 1024,
    PARTICLES_PER_KEY = 2,
    KEYS_PER_KNOT = 1, /* More, since most cells round a thread or a sheet are empty. */
    FIRST_LIQUID_SLOTS = 52,
    FIRST_GRAIN_SLOTS = 20,
    FIRST_BRUSH_SLOTS = 4,
    FIRST_SNAG_SLOTS = 4,
    MOST_FOR_ONE_GROUP = 512, /* Which presses snags as it moves, and so saves a launch. */
    LEAST_SHARE = 8           /* Times a group's share of bodies, since a particle is less work. */
};

#define FIELD_LIST(name, binds) static const Field name##_fields[] = {binds(FIELD_ID)};
SWARM_KERNELS(FIELD_LIST)

#define KERNEL_ROW(name, binds) {"particles_" #name, name##_fields, COUNT_OF(name##_fields)},
static const struct {
    const char *name;
    const Field *fields;
    size_t field_count;
} kernels[SWARM_KERNEL_COUNT] = {SWARM_KERNELS(KERNEL_ROW)};

bool swarm_fit(Swarm *swarm, ShoalError *error)
{
    const SwarmPlan *plan = &swarm->plan;
    const Storage *storage = &swarm->batch->storage;
    const size_t pin_count = swarm->pin_count, group_count = swarm->group_count,
                 link_tiles = swarm->link_tiles, body_slots = storage->layout.body_slots;
#define FIELD_SIZE(type, name, items) sizeof(type) * (items),
    const size_t sizes[SWARM_FIELD_COUNT] = {SWARM_FIELDS(FIELD_SIZE)};
    uint64_t total = storage_bytes(storage), largest = 0;
    for (size_t i = 0; i < SWARM_FIELD_COUNT; i++) {
        total += sizes[i];
        largest = sizes[i] > largest ? sizes[i] : largest;
    }
    const ShoalDeviceInfo *info = shoal_device_info(storage->device);
    if (total > info->memory_bytes || largest > device_limits(storage->device)->largest_buffer)
        return FAILURE(error,
                       "the particles need %.1f GiB of device memory, %.1f GiB of it in one array, "
                       "which is more than %s allows; "
                       "try a larger particle_spacing",
                       (double)total / GIB, (double)largest / GIB, info->name);
    for (size_t i = 0; i < SWARM_FIELD_COUNT; i++)
        if (!swarm->buffers[i].handle || swarm->buffers[i].size != sizes[i]) {
            buffer_free(&swarm->buffers[i]);
            if (!buffer_create(storage->device, sizes[i], &swarm->buffers[i], error))
                return false;
        }
    return true;
}

static bool bind_arrays(void *context, ShoalError *error)
{
    static void *const null = NULL;
    const Swarm *swarm = context;
    KernelArgument arguments[SWARM_FIELD_COUNT + 2] = {VALUE_ARGUMENT(swarm->batch->stepping)};
    for (size_t i = 0; i < SWARM_FIELD_COUNT; i++)
        arguments[i + 1] =
            swarm->buffers[i].size ? BUFFER_ARGUMENT(swarm->buffers[i]) : VALUE_ARGUMENT(null);
    arguments[SWARM_FIELD_COUNT + 1] = VALUE_ARGUMENT(swarm->plan);
    for (size_t i = 0; i < SWARM_KERNEL_COUNT; i++)
        if (!storage_bind(&swarm->batch->storage, swarm->kernels[i], kernels[i].fields,
                          kernels[i].field_count, error) ||
            !kernel_bind(swarm->kernels[i], kernels[i].field_count + 1, arguments,
                         COUNT_OF(arguments), error))
            return false;
    return true;
}

static bool launch(const Swarm *swarm, SwarmKernel which, uint32_t substep, ShoalError *error)
{
    const Storage *storage = &swarm->batch->storage;
    const size_t groups = which == SWARM_judge_drive || which == SWARM_close_slice ? 1
                          : which == SWARM_kick_bodies ? storage->group_count
                                                       : swarm->group_count;
    return kernel_bind(swarm->kernels[which], kernels[which].field_count + SWARM_FIELD_COUNT + 3,
                       &VALUE_ARGUMENT(substep), 1, error) &&
           kernel_launch(storage->device, swarm->kernels[which], groups, error);
}

static bool queue(void *context, Moment moment, uint32_t substep, ShoalError *error)
{
    const Swarm *swarm = context;
    const bool has_liquid = swarm->plan.slots[LIST_OF_LIQUID];
    const bool has_threads = swarm->plan.slots[LIST_OF_SNAGS];
    if (moment == MOMENT_CLOSED)
        return launch(swarm, SWARM_close_slice, substep, error);
    if (moment == MOMENT_JUDGED)
        return launch(swarm, SWARM_judge_drive, substep, error);
    if (moment == MOMENT_SOLVED)
        return (!has_liquid || launch(swarm, SWARM_sum_debts, substep, error)) &&
               launch(swarm, SWARM_settle, substep, error);
    const SwarmKernel last = has_threads ? SWARM_list_snags : SWARM_make_lists;
    for (SwarmKernel i = SWARM_clear_cells; substep % swarm->listing_interval == 0 && i <= last;
         i++)
        if (!launch(swarm, i, substep, error))
            return false;
    return (!has_liquid || launch(swarm, SWARM_find_pressures, substep, error)) &&
           (!swarm->plan.has_menisci || launch(swarm, SWARM_find_normals, substep, error)) &&
           (!swarm->plan.has_sheets || launch(swarm, SWARM_find_facings, substep, error)) &&
           (!has_threads || swarm->group_count == 1 ||
            launch(swarm, SWARM_press_snags, substep, error)) &&
           launch(swarm, SWARM_move, substep, error) &&
           (swarm->batch->grid.companion.moves_alone ||
            launch(swarm, SWARM_kick_bodies, substep, error));
}

static bool make_room(void *context, ShoalError *error)
{
    Swarm *swarm = context;
    Buffer *buffer = &swarm->buffers[SWARM_FIELD_longest];
    uint32_t longest[PARTICLE_LISTS];
    if (!buffer_read(swarm->batch->storage.device, *buffer, longest, sizeof longest, error))
        return false;
    for (size_t i = 0; i < PARTICLE_LISTS; i++)
        if (longest[i])
            swarm->plan.slots[i] = longest[i] + longest[i] / (i == LIST_OF_SNAGS ? 2 : 8) + 1;
    buffer_free(buffer);
    return swarm_fit(swarm, error);
}

static void lay_out(Swarm *swarm, const Seeding *seeding)
{
    const Particles *all = &seeding->scene->particles;
    SwarmPlan *plan = &swarm->plan;
    size_t liquids = 0, cloths = 0;
    for (size_t i = 0; i < all->group_count; i++) {
        liquids += all->groups[i].kind == MATTER_LIQUID;
        cloths += all->groups[i].kind == MATTER_CLOTH;
    }
    uint32_t keys = SMALLEST_TABLE_KEYS;
    while (keys < seed_count(seeding) / PARTICLES_PER_KEY + KEYS_PER_KNOT * knot_count(seeding))
        keys *= 2;
    const bool has_solids = liquids < all->group_count;
    *plan = (SwarmPlan){
        .gravity = scaled_vector(seeding->scene->gravity, 1),
        .origin = scaled_vector(seeding->origin.at, 1),
        .count = (seed_count(seeding) + ROW_TILE - 1) / ROW_TILE * ROW_TILE,
        .linked_count = (knot_count(seeding) + ROW_TILE - 1) / ROW_TILE * ROW_TILE,
        .slots = {liquids ? FIRST_LIQUID_SLOTS : 0, has_solids ? FIRST_GRAIN_SLOTS : 0,
                  FIRST_BRUSH_SLOTS, knot_count(seeding) ? FIRST_SNAG_SLOTS : 0},
        .drain_count = (uint32_t)all->drain_count,
        .has_solids = has_solids,
        .has_mixture = liquids > 1,
        .has_sheets = cloths > 0 && cloths < all->group_count,
        .key_mask = keys - 1,
        .pitch_y = (uint32_t)(PITCH_Y * keys) | 1,
        .pitch_z = (uint32_t)(PITCH_Z * keys) | 1,
        .cell_count = (uint32_t)(seeding->cells.length / sizeof(Cell)),
        .spacing = (float)all->spacing,
        .knot_count = knot_count(seeding),
    };
    for (uint32_t i = 0; i < knot_count(seeding); i++)
        plan->link_slots = knot_at(seeding, i)->link_count > plan->link_slots
                               ? knot_at(seeding, i)->link_count
                               : plan->link_slots;
    swarm->particle_count = seed_count(seeding);
    swarm->pin_count = (uint32_t)(seeding->pins.length / sizeof(Pin));
    swarm->group_count = grid_group_count(swarm->batch->storage.device, plan->count / LEAST_SHARE);
    if (device_limits(swarm->batch->storage.device)->fixed_group != 1)
        swarm->group_count = grid_group_count(swarm->batch->storage.device, plan->count);
    else if (plan->knot_count && plan->count <= MOST_FOR_ONE_GROUP)
        swarm->group_count = 1;
}

static bool describe_groups(Swarm *swarm, Seeding *seeding, ShoalError *error)
{
    const Particles *all = &seeding->scene->particles;
    swarm->triangles = seeding->triangles;
    seeding->triangles = (Text){0};
    if (!(swarm->groups = allocate(all->group_count, sizeof *swarm->groups, error)))
        return false;
    for (const Matter *matter = all->groups; matter < all->groups + all->group_count; matter++) {
        SwarmGroup *group = &swarm->groups[swarm->matter_count];
        *group = (SwarmGroup){seeding->groups[swarm->matter_count++],
                              matter->kind,
                              string_copy(matter->name, error),
                              {matter->colour[0], matter->colour[1], matter->colour[2]}};
        if (!group->name)
            return false;
    }
    return true;
}

static bool build_kernels(Swarm *swarm, ShoalError *error)
{
    ShoalDevice *device = swarm->batch->storage.device;
    const DeviceLimits *limits = device_limits(device);
    uint32_t size = limits->fixed_group ? limits->fixed_group : GPU_GROUP_SIZE;
    while (size > limits->largest_group)
        size /= 2;
    bool ok = program_build(
        device, "#define HAS_CONVEX\n#define HAS_JOINTS\n#include \"schedule/particles.cl\"", size,
        &swarm->program, error);
    for (size_t i = 0; ok && i < SWARM_KERNEL_COUNT; i++)
        ok = kernel_create(device, swarm->program, kernels[i].name, &swarm->kernels[i], error);
    return ok &&
           kernel_create(device, swarm->program, "particles_shorten_rays", &swarm->sighting, error);
}

static bool fill_arrays(Swarm *swarm, const Seeding *seeding, const Colliders *colliders,
                        ShoalError *error)
{
    Weaves weaves;
    bool ok = weaves_create(&weaves, seeding, &swarm->plan, error);
    swarm->link_tiles = weaves.links.length / sizeof(LinkTile);
    ok = ok && swarm_fit(swarm, error) && swarm_upload(swarm, seeding, &weaves, colliders, error);
    weaves_free(&weaves);
    return ok;
}

bool swarm_start(Swarm *swarm, Seeding *seeding, const Pace *pace, Batch *batch,
                 const Colliders *colliders, ShoalError *error)
{
    const ShoalScene *scene = seeding->scene;
    *swarm = (Swarm){.batch = batch};
    lay_out(swarm, seeding);
    swarm->listing_interval =
        pace_apply(pace, scene->timestep, batch->stepping.substeps, &swarm->plan);
    if (!describe_groups(swarm, seeding, error) || !fill_arrays(swarm, seeding, colliders, error) ||
        !build_kernels(swarm, error))
        return false;
    batch->grid.companion = (Companion){
        swarm, bind_arrays, queue, make_room, true, swarm_add_touches, swarm_shorten_rays};
    for (size_t i = 0; i < scene->body_count; i++)
        batch->grid.companion.moves_alone &= body_stays_put(&scene->bodies[i]);
    /* As batch_start does, so that a driver which compiles on first use does so now. */
    bool ok = bind_arrays(swarm, error);
    for (SwarmKernel i = 0; ok && i < SWARM_KERNEL_COUNT; i++)
        ok = launch(swarm, i, 0, error);
    return ok && device_finish(batch->storage.device, error);
}

void swarm_free(Swarm *swarm)
{
    for (size_t i = 0; i < SWARM_KERNEL_COUNT; i++)
        kernel_free(&swarm->kernels[i]);
    kernel_free(&swarm->sighting);
    program_free(&swarm->program);
    for (size_t i = 0; i < SWARM_FIELD_COUNT; i++)
        buffer_free(&swarm->buffers[i]);
    for (size_t i = 0; i < swarm->matter_count; i++)
        free(swarm->groups[i].name);
    free(swarm->groups);
    text_free(&swarm->triangles);
}

uint64_t swarm_bytes(const Swarm *swarm)
{
    uint64_t total = 0;
    for (size_t i = 0; i < SWARM_FIELD_COUNT; i++)
        total += swarm->buffers[i].size;
    return total;
}
