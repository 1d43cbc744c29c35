#include "io/checkpoint/recentre.h"

#include "base/count_of.h"
#include "engine/draft_body.h"
#include "engine/readout.h"

static const Field changed_fields[] = {FIELD_worlds,      FIELD_position, FIELD_position_low,
                                       FIELD_orientation, FIELD_velocity, FIELD_last_speeds,
                                       FIELD_joints};

static bool moves_nothing(Pose change)
{
    return vector_length(change.at) + vector_length(change.turn.v) == 0;
}

static void carry_velocity(Float4 *velocity, Float4 spin, Vector arm)
{
    const Vector carried =
        vector_add(unpacked_vector(*velocity), vector_cross(unpacked_vector(spin), arm));
    const float inverse_mass = velocity->w;
    *velocity = scaled_vector(carried.at, 1);
    velocity->w = inverse_mass;
}

static void recentre_body(const Storage *storage, size_t slot, Pose change)
{
    Float4 *position = (Float4 *)storage->copies[FIELD_position] + slot,
           *low = (Float4 *)storage->copies[FIELD_position_low] + slot,
           *orientation = (Float4 *)storage->copies[FIELD_orientation] + slot,
           *velocity = (Float4 *)storage->copies[FIELD_velocity] + slot;
    if (moves_nothing(change))
        return;
    Pose before = unpacked_pose(*position, *orientation);
    before.at = vector_add(before.at, unpacked_vector(*low));
    const Pose after = pose_product(before, change);
    const Vector arm = vector_sub(after.at, before.at);
    *position = scaled_vector(after.at.at, 1);
    *low = low_part(after.at.at);
    *orientation = packed_rotation(after.turn);
    carry_velocity(velocity, ((const Float4 *)storage->copies[FIELD_spin])[slot], arm);
    if (storage->layout.has_accelerometers) {
        Speeds *last = (Speeds *)storage->copies[FIELD_last_speeds] + slot;
        carry_velocity(&last->velocity, last->spin, arm);
    }
}

static void recentre_anchor(Float4 *anchor, Float4 *frame, Pose change)
{
    if (moves_nothing(change))
        return;
    const Pose pose = pose_within(change, unpacked_pose(*anchor, *frame));
    *anchor = scaled_vector(pose.at.at, 1);
    *frame = packed_rotation(pose.turn);
}

static void recentre_joint(Joint *joint, const Colliders *colliders, uint32_t body_count)
{
    if (joint->kind == JOINT_NONE)
        return;
    if (joint->parent < body_count) {
        const Pose change = colliders_recentring(colliders, joint->parent);
        const Vector shift = unpacked_vector(joint->misfit_shift);
        recentre_anchor(&joint->parent_anchor, &joint->parent_frame, change);
        joint->misfit_shift =
            scaled_vector(rotation_apply(rotation_inverse(change.turn), shift).at, 1);
    }
    if (joint->child < body_count)
        recentre_anchor(&joint->child_anchor, &joint->child_frame,
                        colliders_recentring(colliders, joint->child));
}

static void recentre_world(Batch *batch, const Colliders *colliders, size_t world)
{
    const Storage *storage = &batch->storage;
    const Layout *layout = &storage->layout;
    for (uint32_t body = 0; body < batch->body_count; body++)
        recentre_body(storage, world * layout->body_slots + body,
                      colliders_recentring(colliders, body));
    for (uint32_t i = 0; i < layout->joint_slots; i++)
        recentre_joint((Joint *)storage->copies[FIELD_joints] + world * layout->joint_slots + i,
                       colliders, batch->body_count);
    WorldState *state = (WorldState *)storage->copies[FIELD_worlds] + world;
    state->pairs_are_stale = STALE_NOW;
    batch->worlds[world] = *state;
}

bool recentre_batch(Batch *batch, const Colliders *colliders, ShoalError *error)
{
    Storage *storage = &batch->storage;
    bool ok = storage_fetch(storage, FIELD_spin, error);
    for (size_t i = 0; ok && i < COUNT_OF(changed_fields); i++)
        ok = storage_edit(storage, changed_fields[i], error);
    for (uint32_t run = 0; ok && run < batch->run_count; run++)
        recentre_world(batch, colliders, batch_world(batch, run));
    for (size_t i = 0; ok && i < COUNT_OF(changed_fields); i++)
        ok = storage_send(storage, changed_fields[i], error);
    batch->is_broken = !ok;
    return ok;
}
