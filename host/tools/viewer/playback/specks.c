#include "tools/viewer/playback/specks.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "base/cursor.h"
#include "base/error.h"
#include "features/particles/swarm.h"

static bool upload(const Swarm *swarm, Buffer *buffer, const uint32_t *words, size_t count,
                   ShoalError *error)
{
    ShoalDevice *device = swarm->batch->storage.device;
    return buffer_create(device, count * sizeof *words, buffer, error) &&
           buffer_write(device, *buffer, words, count * sizeof *words, error);
}

/* A counting sort of the triangles' corners, each of which keeps the edge that faces it. */
static bool upload_fans(SpeckSource *source, ShoalError *error)
{
    const Swarm *swarm = source->swarm;
    const uint32_t *corners = swarm->triangles.items;
    const size_t count = swarm->triangles.count, knots = swarm->plan.knot_count;
    uint32_t *starts = allocate(knots + 2, sizeof *starts, error);
    uint32_t *edges = allocate(2 * count + 2, sizeof *edges, error);
    bool ok = starts && edges;
    for (size_t i = 0; ok && i < count; i++)
        starts[corners[i] + 2]++;
    for (size_t i = 0; ok && i < knots; i++)
        starts[i + 2] += starts[i + 1];
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t *edge = edges + 2 * (size_t)starts[corners[i] + 1]++;
        edge[0] = corners[i - i % 3 + (i + 1) % 3];
        edge[1] = corners[i - i % 3 + (i + 2) % 3];
    }
    ok = ok && upload(swarm, &source->starts, starts, knots + 1, error) &&
         upload(swarm, &source->edges, edges, 2 * count + 2, error);
    free(starts);
    free(edges);
    return ok;
}

bool specks_start(SpeckSource *source, const Swarm *swarm, ShoalError *error)
{
    *source = (SpeckSource){.swarm = swarm, .count = swarm->particle_count};
    uint32_t is_soft[MATTER_MAX_GROUPS] = {0};
    for (size_t i = 0; i < swarm->matter_count; i++)
        is_soft[i] = swarm->groups[i].kind == MATTER_SOFT;
    return upload(swarm, &source->is_soft, is_soft, COUNT_OF(is_soft), error) &&
           upload_fans(source, error);
}

void specks_free(SpeckSource *source)
{
    buffer_free(&source->starts);
    buffer_free(&source->edges);
    buffer_free(&source->is_soft);
}

bool specks_bind(const SpeckSource *source, Kernel kernel, float lag, Buffer target,
                 Buffer censuses, ShoalError *error)
{
    const Swarm *swarm = source->swarm;
    const SpeckQuery query = {swarm->plan.origin, source->count, swarm->plan.knot_count,
                              swarm->batch->worlds->step, lag};
    const KernelArgument arguments[] = {VALUE_ARGUMENT(query),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_settled]),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_first_step]),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_traits]),
                                        BUFFER_ARGUMENT(source->starts),
                                        BUFFER_ARGUMENT(source->edges),
                                        BUFFER_ARGUMENT(source->is_soft),
                                        BUFFER_ARGUMENT(target),
                                        BUFFER_ARGUMENT(censuses)};
    return kernel_bind(kernel, 0, arguments, COUNT_OF(arguments), error);
}

void specks_describe(const SpeckSource *source, Snapshot *snapshot)
{
    const Swarm *swarm = source->swarm;
    for (const SwarmGroup *own = swarm->groups; own < swarm->groups + swarm->matter_count; own++) {
        const SpeckGroup group = {.kind = own->kind,
                                  .colour = colour_of_shares(own->colour),
                                  .first = own->place.first,
                                  .count = own->place.count,
                                  .first_triangle = (uint32_t)own->place.first_triangle,
                                  .triangle_count = (uint32_t)own->place.triangle_count};
        ARRAY_ADD(&snapshot->speck_groups, group);
    }
    ARRAY_APPEND(&snapshot->triangles, swarm->triangles.items, swarm->triangles.count);
    snapshot->particle_radius = swarm->plan.spacing / 2;
}
