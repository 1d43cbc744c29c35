/* Setting the poses and speeds of a running scene's bodies. */
#include <string.h>

#include "base/count_of.h"
#include "base/error.h"
#include "engine/draft_body.h"
#include "engine/readout.h"
#include "simulation/sim.h"

static const Field written_fields[] = {FIELD_worlds,      FIELD_role,     FIELD_position,
                                       FIELD_orientation, FIELD_velocity, FIELD_spin,
                                       FIELD_rest_steps,  FIELD_is_held,  FIELD_position_low};

/* Once the arrays are on the host, where reading them cannot fail. */
static bool is_changed(const ShoalSim *sim, uint32_t world, uint32_t body,
                       const ShoalBodyState *state)
{
    ShoalBodyState now = {.position = {0}};
    readout_body(&sim->batch->storage, world, body, &now, NULL);
    colliders_restore_frames(&sim->colliders, body, 1, &now);
    bool is_same = state->orientation[3] == now.orientation[3];
    for (int i = 0; i < 3; i++)
        is_same &= state->position[i] == now.position[i] &&
                   state->orientation[i] == now.orientation[i] &&
                   state->velocity[i] == now.velocity[i] &&
                   state->angular_velocity[i] == now.angular_velocity[i];
    return !is_same;
}

static bool is_within(const double vector[3], double limit)
{
    return fabs(vector[0]) <= limit && fabs(vector[1]) <= limit && fabs(vector[2]) <= limit;
}

static double length_of(const double quaternion[4])
{
    return hypot(quaternion[0], vector_length(vector_of(quaternion + 1)));
}

static bool check_state(bool is_kinematic, int32_t role, const ShoalBodyState *state,
                        ShoalError *error)
{
    if (!is_kinematic && role != ROLE_DYNAMIC && role != ROLE_ASLEEP)
        return BAD_INPUT(error, "it is %s, so its state must stay as it was read",
                         role == ROLE_STATIC   ? "static"
                         : role == ROLE_ABSENT ? "locked or spare"
                                               : "not yet in the world");
    if (!is_within(state->position, SCENE_MAX_COORDINATE))
        return BAD_INPUT(error, "its position must be finite and within %g m",
                         SCENE_MAX_COORDINATE);
    if (!isnormal(length_of(state->orientation)))
        return BAD_INPUT(error,
                         "its orientation must be finite and not zero; no rotation is 1,0,0,0");
    return (is_within(state->velocity, SCENE_TOP_SPEED) &&
            is_within(state->angular_velocity, SCENE_TOP_SPEED)) ||
           BAD_INPUT(error, "its velocity and spin must be finite and at most %g", SCENE_TOP_SPEED);
}

static bool check_world(const ShoalSim *sim, uint32_t run, const ShoalBodyState *states,
                        ShoalError *error)
{
    const Storage *storage = &sim->batch->storage;
    const uint32_t world = batch_world(sim->batch, run);
    const int32_t *roles = storage->copies[FIELD_role];
    for (uint32_t body = 0; body < sim->batch->body_count; body++) {
        if (is_changed(sim, world, body, &states[body]) &&
            !check_state(sim->is_kinematic[body],
                         roles[(size_t)world * storage->layout.body_slots + body], &states[body],
                         error)) {
            error_prefix(error, "body %u of world %u", body, run);
            return false;
        }
    }
    return true;
}

/* The world's own part of an array's copy. */
static void *part_of(const Storage *storage, Field field, uint32_t world)
{
    return (char *)storage->copies[field] +
           storage->buffers[field].size / storage->world_count * world;
}

/* All of them, since any may have been resting on a body that has gone. */
static void wake_sleepers(const Batch *batch, uint32_t world)
{
    const Storage *storage = &batch->storage;
    WorldState *state = part_of(storage, FIELD_worlds, world);
    int32_t *roles = part_of(storage, FIELD_role, world);
    Float4 *velocities = part_of(storage, FIELD_velocity, world);
    const Float4 *mobilities = part_of(storage, FIELD_mobility, world);
    for (uint32_t body = 0; body < batch->body_count; body++) {
        if (roles[body] == ROLE_ASLEEP) {
            roles[body] = ROLE_DYNAMIC;
            velocities[body].w = mobilities[body].w;
        }
    }
    memset(part_of(storage, FIELD_rest_steps, world), 0,
           storage->buffers[FIELD_rest_steps].size / storage->world_count);
    memset(part_of(storage, FIELD_is_held, world), 0,
           storage->buffers[FIELD_is_held].size / storage->world_count);
    state->sleeper_count = state->held_count = 0;
}

static void set_vector(const Storage *storage, Field field, size_t slot, const double vector[3])
{
    Float4 *packed = (Float4 *)storage->copies[field] + slot;
    *packed = (Float4){(float)vector[0], (float)vector[1], (float)vector[2], packed->w};
}

static void write_body(const ShoalSim *sim, uint32_t world, uint32_t body,
                       const ShoalBodyState *state)
{
    const Storage *storage = &sim->batch->storage;
    const size_t slot = (size_t)world * storage->layout.body_slots + body;
    const double length = length_of(state->orientation);
    const Rotation turn = {state->orientation[0] / length,
                           vector_scale(vector_of(state->orientation + 1), 1 / length)};
    const Pose pose = pose_product((Pose){vector_of(state->position), turn},
                                   colliders_frame(&sim->colliders, body));
    set_vector(storage, FIELD_position, slot, pose.at.at);
    if (storage->layout.has_fine_positions)
        ((Float4 *)storage->copies[FIELD_position_low])[slot] = low_part(pose.at.at);
    ((Float4 *)storage->copies[FIELD_orientation])[slot] = packed_rotation(pose.turn);
    set_vector(storage, FIELD_velocity, slot, state->velocity);
    set_vector(storage, FIELD_spin, slot, state->angular_velocity);
}

static void write_world(const ShoalSim *sim, uint32_t world, const ShoalBodyState *states)
{
    Batch *batch = sim->batch;
    bool has_changed = false;
    for (uint32_t body = 0; body < batch->body_count; body++) {
        if (is_changed(sim, world, body, &states[body])) {
            write_body(sim, world, body, &states[body]);
            has_changed = true;
        }
    }
    if (!has_changed)
        return;
    if (batch->storage.layout.can_sleep)
        wake_sleepers(batch, world);
    WorldState *state = part_of(&batch->storage, FIELD_worlds, world);
    state->pairs_are_stale = STALE_NOW;
    state->is_jammed = true; /* A body that was put inside another is eased out, not thrown. */
    batch->worlds[world] = *state;
}

bool shoal_sim_write_worlds(ShoalSim *sim, uint32_t first, uint32_t count,
                            const ShoalBodyState *states, ShoalError *error)
{
    Batch *batch = sim->batch;
    if (first > batch->run_count || count > batch->run_count - first)
        return BAD_INPUT(error, "there is no world %u; they are numbered from 0 to %u",
                         first > batch->run_count ? first : batch->run_count, batch->run_count - 1);
    bool ok =
        batch_check_sound(batch, error) && storage_fetch(&batch->storage, FIELD_mobility, error);
    for (size_t i = 0; ok && i < COUNT_OF(written_fields); i++)
        ok = storage_edit(&batch->storage, written_fields[i], error);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = check_world(sim, first + i, states + (size_t)i * batch->body_count, error);
    if (!ok)
        return false;
    for (uint32_t i = 0; i < count; i++)
        write_world(sim, batch_world(batch, first + i), states + (size_t)i * batch->body_count);
    for (size_t i = 0; ok && i < COUNT_OF(written_fields); i++)
        ok = storage_send(&batch->storage, written_fields[i], error);
    sim->controllers->stamp++;
    batch->is_broken = !ok;
    return ok;
}
