#include "tools/viewer/playback/handling.h"

#include "engine/transfer.h"

bool handling_inspect(const Probe *probe, const Wishes *wishes, Inspection *inspection,
                      ShoalError *error)
{
    const Batch *batch = probe->batch;
    const Storage *storage = &batch->storage;
    if (wishes->inspected >= batch->run_count * batch->body_count)
        return true;
    const uint32_t run = wishes->inspected / batch->body_count;
    const uint32_t body = wishes->inspected % batch->body_count, world = batch_world(batch, run);
    const size_t id = (size_t)world * storage->layout.body_slots + body;
    int32_t role;
    Float4 position, orientation, velocity, spin, mobility;
    if (!transfer_read_body(storage, FIELD_role, id, &role, error) ||
        !transfer_read_body(storage, FIELD_position, id, &position, error) ||
        !transfer_read_body(storage, FIELD_orientation, id, &orientation, error) ||
        !transfer_read_body(storage, FIELD_velocity, id, &velocity, error) ||
        !transfer_read_body(storage, FIELD_spin, id, &spin, error) ||
        !transfer_read_body(storage, FIELD_mobility, id, &mobility, error))
        return false;
    if (role == ROLE_ABSENT || role == ROLE_UNBORN)
        return true;
    const Spring *spring = &batch->worlds[world].spring;
    const Vector grip = {{spring->grip[0], spring->grip[1], spring->grip[2]}};
    const Vector centre =
        vector_add(backdrop_place(&probe->backdrop, run), vector_of_float4(position));
    *inspection = (Inspection){
        .body = wishes->inspected,
        .guise = role == ROLE_STATIC   ? GUISE_STATIC
                 : role == ROLE_ASLEEP ? GUISE_ASLEEP
                                       : GUISE_AWAKE,
        .mass = mobility.w > 0 ? 1.0 / mobility.w : NAN,
        .position = vector_of_float4(position),
        .velocity = vector_of_float4(velocity),
        .spin = vector_of_float4(spin),
        .is_held = spring->body == body + 1,
        .grip = vector_add(centre, rotation_apply(rotation_of_float4(orientation), grip)),
    };
    return true;
}

static bool pull(const Probe *probe, uint32_t run, Spring spring, Vector point, ShoalError *error)
{
    for (int axis = 0; axis < 3; axis++)
        spring.goal[axis] =
            (float)(point.at[axis] - backdrop_place(&probe->backdrop, run).at[axis]);
    return batch_set_spring(probe->batch, run, spring, error);
}

static bool grab(const Probe *probe, const Order *order, ShoalError *error)
{
    if (order->index >= probe->pieces.count)
        return true;
    const Instance *piece = &probe->pieces.instances[order->index];
    const Vector arm = rotation_apply(rotation_of_float4(piece->orientation), order->grip);
    const Float4 grip = float4_of(vector_add(vector_of_float4(piece->position), arm), 0);
    const uint32_t bodies = probe->batch->body_count;
    const Spring spring = {.body = piece->tag % bodies + 1, .grip = {grip.x, grip.y, grip.z}};
    return pull(probe, piece->tag / bodies, spring, order->point, error);
}

/* The device lets go by itself of a cube that locks, so it is asked what is held. */
bool handling_obey(const Probe *probe, const Order *order, ShoalError *error)
{
    if (order->kind == ORDER_GRAB)
        return grab(probe, order, error);
    if (order->kind != ORDER_PULL && order->kind != ORDER_LET_GO)
        return true;
    for (uint32_t run = 0; run < probe->batch->run_count; run++) {
        const Spring spring = probe->batch->worlds[batch_world(probe->batch, run)].spring;
        if (spring.body)
            return order->kind == ORDER_PULL
                       ? pull(probe, run, spring, order->point, error)
                       : batch_set_spring(probe->batch, run, (Spring){0}, error);
    }
    return true;
}
