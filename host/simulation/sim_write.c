/* Setting the poses and speeds of a running scene's bodies. */
#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "control/modules/rejoin.h"
#include "engine/readout.h"
#include "shoal/worlds.h"
#include "simulation/sim.h"

static bool are_equal(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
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

static Placement placement_for(const Design *design, uint32_t body, const ShoalBodyState *now,
                               const ShoalBodyState *state)
{
    const double length = length_of(state->orientation);
    const Rotation turn = {state->orientation[0] / length,
                           vector_scale(vector_of(state->orientation + 1), 1 / length)};
    const bool is_moved = !are_equal(state->position, now->position, 3) ||
                          !are_equal(state->orientation, now->orientation, 4);
    return (Placement){pose_product((Pose){vector_of(state->position), turn},
                                    colliders_frame(&design->colliders, body)),
                       vector_of(state->velocity), vector_of(state->angular_velocity),
                       is_moved || !are_equal(state->velocity, now->velocity, 3) ||
                           !are_equal(state->angular_velocity, now->angular_velocity, 3),
                       is_moved};
}

/* Room for one world's bodies. */
typedef struct Writing {
    ShoalBodyState *now;
    Placement *placements;
    Relocation move;
    bool has_changed;
} Writing;

static bool compare_world(const ShoalSim *sim, uint32_t world, const ShoalBodyState *states,
                          Writing *writing, ShoalError *error)
{
    const SimWorld *own = &sim->worlds[world];
    const Design *design = own->design;
    writing->move = (Relocation){
        design->batch,       &design->scene, world_place(own), 0, design->batch->body_count,
        writing->placements, false};
    writing->has_changed = false;
    if (!shoal_sim_read_world(sim, world, writing->now, error))
        return false;
    for (uint32_t body = 0; body < design->batch->body_count; body++) {
        writing->placements[body] = placement_for(design, body, &writing->now[body], &states[body]);
        writing->has_changed |= writing->placements[body].is_changed;
    }
    return true;
}

static bool check_world(const ShoalSim *sim, uint32_t world, const ShoalBodyState *states,
                        const Writing *writing, ShoalError *error)
{
    const SimWorld *own = &sim->worlds[world];
    const int32_t *roles = storage_world_draft(&own->design->batch->storage, world_place(own)).role;
    if (own->failure)
        return BAD_INPUT(error, "world %u has failed; reset or restore it first", world);
    for (uint32_t body = 0; body < writing->move.body_count; body++) {
        if (writing->placements[body].is_changed &&
            !check_state(own->design->is_kinematic[body], roles[body], &states[body], error)) {
            error_prefix(error, "body %u of world %u", body, world);
            return false;
        }
    }
    if (relocation_check(&writing->move, error))
        return true;
    error_prefix(error, "world %u", world);
    return false;
}

/* All sleepers wake, since any may have been resting on a body that has gone. */
static bool write_world(const SimWorld *world, const Writing *writing, ShoalError *error)
{
    static const Field sleep_fields[] = {FIELD_role, FIELD_rest_steps, FIELD_is_held};
    Batch *batch = world->design->batch;
    Storage *storage = &batch->storage;
    bool ok =
        relocation_apply(&writing->move, error) && storage_fetch(storage, FIELD_mobility, error);
    for (size_t i = 0; ok && storage->layout.can_sleep && i < COUNT_OF(sleep_fields); i++)
        ok = storage_change(storage, sleep_fields[i], error);
    if (!ok)
        return false;
    const Draft draft = storage_world_draft(storage, world_place(world));
    draft_wake_sleepers(&draft);
    draft.worlds->is_jammed =
        true; /* A body that was put inside another is eased out, not thrown. */
    batch->worlds[world_place(world)] = *draft.worlds;
    world->design->controllers.stamp++;
    return true;
}

bool shoal_sim_write_chosen(ShoalSim *sim, const uint32_t *worlds, size_t count,
                            const ShoalBodyState *states, ShoalError *error)
{
    Writing writing = {0};
    bool ok = sim_check_worlds(sim, worlds, count, error) && sim_check_sound(sim, error) &&
              (writing.now = allocate(sim->most_bodies, sizeof *writing.now, error)) &&
              (writing.placements = allocate(sim->most_bodies, sizeof *writing.placements, error));
    /* Every world is checked before any changes. */
    for (size_t i = 0; ok && i < 2 * count; i++) {
        const uint32_t world = chosen_world(worlds, i % count);
        const ShoalBodyState *own = states + i % count * sim->most_bodies;
        ok = compare_world(sim, world, own, &writing, error) &&
             (!writing.has_changed ||
              (i < count ? check_world(sim, world, own, &writing, error)
                         : write_world(&sim->worlds[world], &writing, error)));
    }
    free(writing.now);
    free(writing.placements);
    return ok && sim_flush(sim, error);
}

bool shoal_sim_write_worlds(ShoalSim *sim, uint32_t first, uint32_t count,
                            const ShoalBodyState *states, ShoalError *error)
{
    if (first > sim->world_count || count > sim->world_count - first)
        return sim_check_world(sim, first > sim->world_count ? first : sim->world_count, error);
    uint32_t *worlds = allocate(count, sizeof *worlds, error);
    for (uint32_t i = 0; worlds && i < count; i++)
        worlds[i] = first + i;
    const bool ok = worlds && shoal_sim_write_chosen(sim, worlds, count, states, error);
    free(worlds);
    return ok;
}
