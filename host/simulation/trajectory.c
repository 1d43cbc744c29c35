/* Turns a running scene or tank into the frames of a trajectory. */
#include "shoal/trajectory.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "features/assembly/parts.h"
#include "features/assembly/tank_scene.h"
#include "io/trajectory/trajectory_file.h"
#include "model/identity.h"
#include "simulation/casting.h"
#include "simulation/placed.h"
#include "simulation/sim.h"
#include "simulation/trajectory.h"

struct ShoalTrajectory {
    TrajectoryFile *file;
    double timestep;
    uint32_t run;        /* In its batch. */
    const ShoalSim *sim; /* Either this, with its world and scene, or the assembly. */
    uint32_t world;
    ShoalScene *scene;
    const ShoalAssembly *assembly;
    Casting casting;
};

static const SimWorld *world_of(const ShoalTrajectory *trajectory)
{
    return &trajectory->sim->worlds[trajectory->world];
}

/* An assembly may get another when it loads a checkpoint. */
static Batch *batch_of(const ShoalTrajectory *trajectory)
{
    return trajectory->sim ? world_of(trajectory)->design->batch : trajectory->assembly->batch;
}

bool shoal_trajectory_check_name(const char *path, ShoalError *error)
{
    return trajectory_file_is_named(path, error);
}

static bool open_file(ShoalTrajectory *trajectory, const ShoalScene *scene, const char *identity,
                      const char *path, ShoalTrajectoryMode mode, ShoalError *error)
{
    const Casting *casting = &trajectory->casting;
    const ShoalAssembly *assembly = scene_assembly(scene);
    if (!casting_create(&trajectory->casting, scene, error))
        return false;
    const LegendPlan plan = {.identity = identity,
                             .timestep = trajectory->timestep,
                             .has_ground = trajectory->sim && scene->has_ground,
                             .is_scaled = casting->is_scaled,
                             .is_tank = !trajectory->sim,
                             .container = scene->container,
                             .locked_kinds = casting->locked_kinds,
                             .part_bodies = assembly ? bodies_in_part(assembly, scene) : 1,
                             .kind_count = casting->kind_count,
                             .colliders = casting->colliders,
                             .appearances = casting->appearances,
                             .group_count = casting->group_count,
                             .matters = casting->matters};
    trajectory->file =
        trajectory_file_create(path, &plan, mode == SHOAL_TRAJECTORY_CONTINUE, error);
    return trajectory->file;
}

static ShoalTrajectory *keep_if(bool ok, ShoalTrajectory *trajectory)
{
    if (!ok)
        shoal_trajectory_close(trajectory, NULL);
    return ok ? trajectory : NULL;
}

/* `settled` is the scene with the settings that the simulation has. */
static ShoalTrajectory *open_for_world(const ShoalSim *sim, uint32_t world, const ShoalScene *scene,
                                       const ShoalScene *settled, const char *path,
                                       ShoalTrajectoryMode mode, ShoalError *error)
{
    ShoalTrajectory *trajectory = allocate(1, sizeof *trajectory, error);
    if (!trajectory)
        return NULL;
    *trajectory = (ShoalTrajectory){.timestep = settled->timestep,
                                    .run = sim->worlds[world].run,
                                    .sim = sim,
                                    .world = world,
                                    .scene = scene_share(scene)};
    Text identity = {0};
    text_printf(&identity, "%s", sim->identity.data);
    if (world > 0)
        text_printf(&identity, "world=%u\n", world);
    const bool ok = text_check(&identity, error) &&
                    open_file(trajectory, settled, identity.data, path, mode, error);
    text_free(&identity);
    return keep_if(ok, trajectory);
}

ShoalTrajectory *shoal_trajectory_of_sim(const ShoalSim *sim, const ShoalScene *scene,
                                         const char *path, ShoalTrajectoryMode mode,
                                         ShoalError *error)
{
    Text identity = {0};
    identity_of_scene(&identity, scene);
    /* Other scenes add a line. */
    const size_t length = identity.length + (sim->design_count == 1);
    const bool is_its_scene =
        text_check(&identity, error) &&
        (strncmp(identity.data, sim->identity.data, length) == 0 ||
         BAD_INPUT(error, "%s: the scene is not the one that the simulation was made from", path));
    text_free(&identity);
    return is_its_scene ? open_for_world(sim, 0, scene, scene, path, mode, error) : NULL;
}

ShoalTrajectory *shoal_trajectory_of_world(const ShoalSim *sim, uint32_t world, const char *path,
                                           ShoalTrajectoryMode mode, ShoalError *error)
{
    const Design *design = sim_check_world(sim, world, error) ? sim->worlds[world].design : NULL;
    return design && design_check_scene(design, error)
               ? open_for_world(sim, world, design->shared, &design->scene, path, mode, error)
               : NULL;
}

ShoalTrajectory *shoal_trajectory_of_assembly(const ShoalAssembly *assembly, uint32_t run,
                                              const char *path, ShoalTrajectoryMode mode,
                                              ShoalError *error)
{
    Text identity = {0};
    assembly_describe(assembly, assembly->options.seed + run, &identity);
    ShoalRun exists;
    ShoalTrajectory *trajectory = NULL;
    if (shoal_assembly_run(assembly, run, &exists, error) && text_check(&identity, error) &&
        (trajectory = allocate(1, sizeof *trajectory, error))) {
        *trajectory = (ShoalTrajectory){
            .timestep = assembly->tank.timestep, .run = run, .assembly = assembly};
        trajectory = keep_if(
            open_file(trajectory, assembly->scene, identity.data, path, mode, error), trajectory);
    }
    text_free(&identity);
    return trajectory;
}

static FrameBody body_in(const ShoalBodyState *state, uint32_t id, int32_t role, Likeness likeness)
{
    FrameBody body = {.id = id,
                      .kind = likeness.kind,
                      .status = role == ROLE_STATIC   ? BODY_FIXED
                                : role == ROLE_ASLEEP ? BODY_ASLEEP
                                                      : BODY_MOVING,
                      .scale = likeness.scale,
                      .orientation[3] = (float)state->orientation[3]};
    for (int i = 0; i < 3; i++) {
        body.position[i] = (float)state->position[i];
        body.orientation[i] = (float)state->orientation[i];
        body.velocity[i] = (float)state->velocity[i];
        body.angular_velocity[i] = (float)state->angular_velocity[i];
    }
    return body;
}

/* The scene's bodies, or the tank's free cubes. */
static bool add_bodies(const ShoalTrajectory *trajectory, Frame *frame, ShoalError *error)
{
    Batch *batch = batch_of(trajectory);
    ShoalBodyState *states = allocate(batch->body_count, sizeof *states, error), *next = states;
    const int32_t *roles = states ? storage_fetch(&batch->storage, FIELD_role, error) : NULL;
    const bool ok =
        roles &&
        (trajectory->sim
             ? shoal_sim_read_world(trajectory->sim, trajectory->world, states, error)
             : shoal_assembly_read_cubes(trajectory->assembly, trajectory->run, states, error));
    const size_t first =
        (size_t)batch_world(batch, trajectory->run) * batch->storage.layout.body_slots;
    for (uint32_t id = 0; ok && id < batch->body_count; id++) {
        const bool is_kinematic = trajectory->sim && world_of(trajectory)->design->is_kinematic[id];
        const int32_t role = is_kinematic ? ROLE_DYNAMIC : roles[first + id];
        if (role != ROLE_ABSENT && role != ROLE_UNBORN)
            frame->bodies[frame->count++] =
                body_in(next, id, role,
                        trajectory->sim ? trajectory->casting.likenesses[id] : (Likeness){0, 1});
        next += trajectory->sim || role != ROLE_ABSENT;
    }
    free(states);
    return ok;
}

#define NOT_IN_FRAME UINT32_MAX

/* Those that have all their corners. `places` is by particle. */
static bool add_triangles(const Swarm *swarm, const uint32_t *places, Frame *frame,
                          ShoalError *error)
{
    const uint32_t *corners = swarm->triangles.items;
    const size_t count = swarm->triangles.count / 3;
    if (!(frame->triangles = allocate(count, sizeof *frame->triangles, error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        bool is_whole = true;
        for (size_t k = 0; k < 3; k++) {
            frame->triangles[frame->triangle_count][k] = places[corners[3 * i + k]];
            is_whole &= places[corners[3 * i + k]] != NOT_IN_FRAME;
        }
        frame->triangle_count += is_whole;
    }
    return true;
}

static bool add_particles(const ShoalTrajectory *trajectory, Frame *frame, ShoalError *error)
{
    const Swarm *swarm = world_swarm(world_of(trajectory));
    const Casting *casting = &trajectory->casting;
    ShoalParticleState *states = allocate(swarm->particle_count, sizeof *states, error);
    uint32_t *places = allocate(swarm->particle_count, sizeof *places, error);
    bool ok = states && places && swarm_read(swarm, states, error);
    for (uint32_t i = 0; ok && i < swarm->particle_count; i++) {
        places[i] = states[i].is_present ? (uint32_t)frame->count : NOT_IN_FRAME;
        if (!states[i].is_present)
            continue;
        const size_t kind = casting->kind_count - casting->group_count + states[i].group;
        const Likeness likeness = {(uint32_t)kind, (float)states[i].radius /
                                                       (float)casting->colliders[kind].radius};
        ShoalBodyState state = {.orientation = {1}};
        memcpy(state.position, states[i].position, sizeof state.position);
        memcpy(state.velocity, states[i].velocity, sizeof state.velocity);
        frame->bodies[frame->count++] =
            body_in(&state, batch_of(trajectory)->body_count + i, ROLE_DYNAMIC, likeness);
    }
    ok = ok && add_triangles(swarm, places, frame, error);
    free(states);
    free(places);
    return ok;
}

LockedCubes trajectory_locked_cubes(const ShoalAssembly *assembly, uint32_t run)
{
    return (LockedCubes){run_tank(assembly, run)->placed,
                         assembly->batch->storage.layout.target_cubes};
}

static void add_placed(const Casting *casting, const PlacedBodies *placed, Frame *frame)
{
    const uint32_t first_kind = (uint32_t)(casting->kind_count - casting->locked_kinds);
    FOR_EACH_ITEM (const PlacedBody, body, placed) {
        ShoalBodyState state = {0};
        vector_store(body->pose.at, state.position);
        rotation_store(body->pose.turn, state.orientation);
        frame->bodies[frame->count++] =
            body_in(&state, body->number, ROLE_STATIC, (Likeness){first_kind + body->kind, 1});
    }
}

static bool fill_frame(const ShoalTrajectory *trajectory, Frame *frame, ShoalError *error)
{
    const ShoalSim *sim = trajectory->sim;
    const AssemblyRun run = sim ? assembly_run_of_world(sim, trajectory->world, trajectory->scene)
                                : assembly_run_of_tank(trajectory->assembly, trajectory->run);
    const size_t particles = sim ? shoal_sim_world_info(sim, trajectory->world).particles : 0;
    PlacedBodies placed = {0};
    const bool ok = (!run.assembly || placed_list(&run, &placed, error)) &&
                    (frame->bodies = allocate(run.batch->body_count + placed.count + particles,
                                              sizeof(FrameBody), error)) &&
                    add_bodies(trajectory, frame, error);
    if (ok)
        add_placed(&trajectory->casting, &placed, frame);
    array_free(&placed.any);
    return ok && (particles == 0 || add_particles(trajectory, frame, error));
}

static bool check_sound(const ShoalTrajectory *trajectory, ShoalError *error)
{
    if (!trajectory->sim)
        return batch_check_sound(batch_of(trajectory), error);
    const SimWorld *world = world_of(trajectory);
    return sim_check_whole(trajectory->sim, error) &&
           batch_check_run(world->design->batch, world->run, error);
}

bool shoal_trajectory_record(ShoalTrajectory *trajectory, ShoalError *error)
{
    const Batch *batch = batch_of(trajectory);
    const uint32_t step = batch->worlds[batch_world(batch, trajectory->run)].step;
    const size_t frames = shoal_trajectory_frames(trajectory);
    if (frames > 0 && step <= trajectory_file_step(trajectory->file, frames - 1))
        return true;
    Frame frame = {.step = step, .time = step * trajectory->timestep};
    const bool ok = check_sound(trajectory, error) && fill_frame(trajectory, &frame, error) &&
                    trajectory_file_append(trajectory->file, &frame, error);
    free(frame.triangles);
    free(frame.bodies);
    return ok;
}

uint64_t shoal_trajectory_frames(const ShoalTrajectory *trajectory)
{
    return trajectory_file_contents(trajectory->file).frame_count;
}

bool shoal_trajectory_close(ShoalTrajectory *trajectory, ShoalError *error)
{
    if (!trajectory)
        return true;
    const bool ok = !trajectory->file || trajectory_file_sync(trajectory->file, error);
    trajectory_file_free(trajectory->file);
    shoal_scene_free(trajectory->scene);
    casting_free(&trajectory->casting);
    free(trajectory);
    return ok;
}
