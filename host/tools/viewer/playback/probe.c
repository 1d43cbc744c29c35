#include "tools/viewer/playback/probe.h"

#include <stdlib.h>

#include "base/error.h"

enum {
    GPU_GROUP_SIZE = 64,
    MOST_GROUPS = 256, /* Each work-item's census is read back. */
    MOST_MARKS = 1 << 20,
    FLOW_LINES = 72,       /* In a tank, */
    MOST_FLOW_LINES = 2048 /* or fewer, so that there are this many in all. */
};

static bool build_kernels(Probe *probe, ShoalDevice *device, ShoalError *error)
{
    static const char *const names[PROBE_KERNELS] = {
        "view_poses",  "view_sink_forces", "view_contacts",    "view_flow_lines",
        "view_specks", "view_turn_valve",  "view_reopen_sinks"};
    const DeviceLimits *limits = device_limits(device);
    uint32_t size = limits->fixed_group ? limits->fixed_group : GPU_GROUP_SIZE;
    while (size > limits->largest_group)
        size /= 2;
    bool ok = program_build(device, "#include \"view/view.cl\"", size, &probe->program, error);
    for (size_t i = 0; ok && i < PROBE_KERNELS; i++)
        ok = kernel_create(device, probe->program, names[i], &probe->kernels[i], error);
    return ok;
}

static bool upload(ShoalDevice *device, Buffer *buffer, const void *data, size_t size,
                   ShoalError *error)
{
    return data && buffer_create(device, size, buffer, error) &&
           buffer_write(device, *buffer, data, size, error);
}

static bool upload_places(Probe *probe, ShoalDevice *device, ShoalError *error)
{
    const Batch *batch = probe->batch;
    const size_t runs = batch->run_count, world_count = batch->storage.world_count;
    uint32_t *worlds = allocate(runs, sizeof *worlds, error);
    Float4 *places = allocate(world_count, sizeof *places, error);
    for (uint32_t run = 0; worlds && places && run < runs; run++) {
        worlds[run] = batch_world(batch, run);
        places[worlds[run]] = float4_of(backdrop_place(&probe->backdrop, run), 0);
    }
    const bool ok = upload(device, &probe->run_worlds, worlds, runs * sizeof *worlds, error) &&
                    upload(device, &probe->places, places, world_count * sizeof *places, error);
    free(worlds);
    free(places);
    return ok;
}

bool probe_start(Probe *probe, ShoalError *error)
{
    ShoalDevice *device = probe->batch->storage.device;
    if (!build_kernels(probe, device, error))
        return false;
    const uint32_t groups = grid_group_count(device, probe->pieces.count + probe->specks.count);
    probe->group_count = groups < MOST_GROUPS ? groups : MOST_GROUPS;
    const size_t work_items = (size_t)probe->group_count * probe->program.group_size;
    return upload_places(probe, device, error) &&
           upload(device, &probe->device_pieces, probe->pieces.instances,
                  probe->pieces.count * sizeof(Instance), error) &&
           buffer_create(device, sizeof(uint32_t), &probe->mark_count, error) &&
           buffer_create(device, work_items * sizeof(Census), &probe->censuses, error) &&
           buffer_create(device, work_items * sizeof(Census), &probe->speck_censuses, error) &&
           (probe->host_censuses = allocate(work_items, sizeof(Census), error));
}

bool probe_repaint(Probe *probe, FigureAt *figure_at, void *context, ShoalError *error)
{
    pieces_free(&probe->pieces);
    return pieces_create(&probe->pieces, figure_at, context, probe->batch->body_count, error) &&
           buffer_write(probe->batch->storage.device, probe->device_pieces, probe->pieces.instances,
                        probe->device_pieces.size, error);
}

void probe_free(Probe *probe)
{
    for (size_t i = 0; i < PROBE_KERNELS; i++)
        kernel_free(&probe->kernels[i]);
    program_free(&probe->program);
    buffer_free(&probe->run_worlds);
    buffer_free(&probe->places);
    buffer_free(&probe->device_pieces);
    buffer_free(&probe->censuses);
    buffer_free(&probe->speck_censuses);
    buffer_free(&probe->mark_count);
    buffer_free(&probe->staging);
    specks_free(&probe->specks);
    pieces_free(&probe->pieces);
    free(probe->host_censuses);
}

/* The arrays are bound afresh each time, since a step may have grown them. */
static bool launch(const Probe *probe, ProbeKernel which, Query query, const Buffer *buffers,
                   size_t buffer_count, ShoalError *error)
{
    const Batch *batch = probe->batch;
    query.run_count = batch->run_count;
    query.body_count = batch->body_count;
    query.pack_count = batch->storage.pack_count;
    query.response = probe->response;
    KernelArgument arguments[7] = {VALUE_ARGUMENT(batch->stepping), VALUE_ARGUMENT(query),
                                   BUFFER_ARGUMENT(probe->run_worlds),
                                   BUFFER_ARGUMENT(probe->places)};
    for (size_t i = 0; i < buffer_count; i++)
        arguments[4 + i] = BUFFER_ARGUMENT(buffers[i]);
    const Kernel kernel = probe->kernels[which];
    return storage_bind(&batch->storage, kernel, arguments, 4 + buffer_count, error) &&
           kernel_launch(batch->storage.device, kernel, probe->group_count, error);
}

static uint32_t flow_lines_in_a_tank(const Probe *probe)
{
    const uint32_t share = MOST_FLOW_LINES / probe->batch->run_count;
    return share < FLOW_LINES ? share : FLOW_LINES;
}

static uint32_t items_in(const Probe *probe, Channel channel)
{
    const Batch *batch = probe->batch;
    const uint64_t tanks = probe->has_sinks ? batch->run_count : 0;
    if (channel == CHANNEL_BODIES)
        return probe->pieces.count;
    if (channel == CHANNEL_SPECKS)
        return probe->specks.count;
    const uint64_t marks = channel == CHANNEL_CONTACTS ? MAX_POINTS * batch_usage(batch).contacts
                           : channel == CHANNEL_FORCES
                               ? tanks * batch->body_count
                               : tanks * flow_lines_in_a_tank(probe) * FLOW_LINE_MARKS;
    return marks < MOST_MARKS ? (uint32_t)marks : MOST_MARKS;
}

static size_t item_size(Channel channel)
{
    return channel == CHANNEL_BODIES   ? sizeof(Instance)
           : channel == CHANNEL_SPECKS ? sizeof(Speck)
                                       : sizeof(Mark);
}

/* Lowers `count` to the contacts that there were. */
static bool write_channel(const Probe *probe, Channel channel, Buffer target, float lag,
                          uint32_t *count, ShoalError *error)
{
    ShoalDevice *device = probe->batch->storage.device;
    const Query query = {.count = channel == CHANNEL_FLOW ? flow_lines_in_a_tank(probe) : *count,
                         .lag = lag};
    if (channel == CHANNEL_BODIES)
        return launch(probe, PROBE_POSES, query,
                      (Buffer[]){probe->device_pieces, target, probe->censuses}, 3, error);
    if (channel == CHANNEL_SPECKS)
        return specks_bind(&probe->specks, probe->kernels[PROBE_SPECKS], lag, target,
                           probe->speck_censuses, error) &&
               kernel_launch(device, probe->kernels[PROBE_SPECKS], probe->group_count, error);
    if (channel != CHANNEL_CONTACTS)
        return launch(probe, (ProbeKernel)channel, query, &target, 1, error);
    uint32_t found = 0;
    const bool ok =
        buffer_write(device, probe->mark_count, &found, sizeof found, error) &&
        launch(probe, PROBE_CONTACTS, query, (Buffer[]){target, probe->mark_count}, 2, error) &&
        buffer_read(device, probe->mark_count, &found, sizeof found, error);
    *count = found < *count ? found : *count;
    return ok;
}

static bool fill_channel(Probe *probe, Channel channel, float lag, Snapshot *snapshot,
                         ShoalError *error)
{
    ShoalDevice *device = probe->batch->storage.device;
    const Outlet *outlet = &snapshot->outlets[channel];
    uint32_t *count = &snapshot->counts[channel];
    Buffer target;
    if (!outlet_open(device, outlet, &probe->staging, &target, error))
        return false;
    const bool ok = write_channel(probe, channel, target, lag, count, error);
    return outlet_close(device, outlet, target, *count * item_size(channel), ok ? error : NULL) &&
           ok;
}

/* The frame is then taken again by copying, which meets any fault that sharing did not cause. */
static bool give_up_sharing(Outlet *outlet)
{
    outlet->must_copy = outlet->shared.handle != NULL;
    return outlet->must_copy;
}

typedef struct Tally {
    double energy, squared_speeds;
    uint32_t count;
} Tally;

static bool sum_censuses(const Probe *probe, Buffer buffer, Bounds *bounds, Tally *tally,
                         ShoalError *error)
{
    const Census *censuses = probe->host_censuses;
    if (!buffer_read(probe->batch->storage.device, buffer, probe->host_censuses, buffer.size,
                     error))
        return false;
    for (size_t i = 0; i < buffer.size / sizeof(Census); i++) {
        if (censuses[i].low.x < censuses[i].high.x) {
            bounds_include(bounds, vector_of_float4(censuses[i].low), 0);
            bounds_include(bounds, vector_of_float4(censuses[i].high), 0);
        }
        tally->energy += censuses[i].kinetic_energy;
        tally->squared_speeds += censuses[i].squared_speeds;
        tally->count += censuses[i].bodies;
    }
    return true;
}

static bool take_census(const Probe *probe, Snapshot *snapshot, ShoalError *error)
{
    Bounds bounds = NO_BOUNDS;
    Tally bodies = {0}, particles = {0};
    if (!sum_censuses(probe, probe->censuses, &bounds, &bodies, error) ||
        (probe->specks.swarm &&
         !sum_censuses(probe, probe->speck_censuses, &bounds, &particles, error)))
        return false;
    snapshot->moving_bodies = bodies.count;
    snapshot->particles = particles.count;
    snapshot->kinetic_energy = bodies.energy / fmax(bodies.count, 1);
    snapshot->rms_speed = sqrt((bodies.squared_speeds + particles.squared_speeds) /
                               fmax(bodies.count + particles.count, 1));
    backdrop_enclose(&snapshot->backdrop, bounds);
    return true;
}

bool probe_capture(Probe *probe, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    for (Channel channel = 0; channel < CHANNELS; channel++) {
        const bool is_over = snapshot->is_released && channel != CHANNEL_CONTACTS;
        const bool is_wanted = channel == CHANNEL_BODIES || channel == CHANNEL_SPECKS ||
                               (wishes->wants[channel] && !is_over);
        snapshot->counts[channel] = is_wanted ? items_in(probe, channel) : 0;
        snapshot->needs[channel] = snapshot->counts[channel] * item_size(channel);
    }
    if (!snapshot_has_room(snapshot))
        return true;
    snapshot->backdrop = probe->backdrop;
    snapshot->numbers = probe->batch->run_count * probe->batch->body_count;
    ARRAY_APPEND(&snapshot->groups, probe->pieces.groups.items, probe->pieces.groups.count);
    if (probe->specks.swarm)
        specks_describe(&probe->specks, snapshot);
    for (Channel channel = 0; channel < CHANNELS; channel++)
        if (snapshot->counts[channel] > 0 &&
            !fill_channel(probe, channel, (float)wishes->lag, snapshot, error))
            return give_up_sharing(&snapshot->outlets[channel]);
    return take_census(probe, snapshot, error);
}

bool probe_change_valves(Probe *probe, ProbeKernel kernel, Query query, ShoalError *error)
{
    Batch *batch = probe->batch;
    const Buffer worlds = batch->storage.buffers[FIELD_worlds];
    storage_outdate_copies(&batch->storage);
    return launch(probe, kernel, query, NULL, 0, error) &&
           buffer_read(batch->storage.device, worlds, batch->worlds, worlds.size, error);
}
