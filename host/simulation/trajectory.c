/* Turns a running scene or tank into the frames of a trajectory. */
#include "shoal/trajectory.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "features/assembly/assembly.h"
#include "features/assembly/lattice.h"
#include "io/trajectory/trajectory_file.h"
#include "model/identity.h"
#include "simulation/casting.h"
#include "simulation/sim.h"
#include "simulation/trajectory.h"

enum CubeKind {
    CUBE_FREE,
    CUBE_LOCKED,
    CUBE_KINDS
};

struct ShoalTrajectory {
    TrajectoryFile *file;
    double timestep;
    uint32_t run;
    const ShoalSim *sim; /* Either this, with its casting, or the assembly. */
    Casting casting;
    const ShoalAssembly *assembly;
};

/* An assembly may get another when it loads a checkpoint. */
static Batch *batch_of(const ShoalTrajectory *trajectory)
{
    return trajectory->sim ? trajectory->sim->batch : trajectory->assembly->batch;
}

bool shoal_trajectory_check_name(const char *path, ShoalError *error)
{
    return trajectory_file_is_named(path, error);
}

static ShoalTrajectory *with_file(ShoalTrajectory *trajectory, const LegendPlan *plan,
                                  const char *path, ShoalTrajectoryMode mode, ShoalError *error)
{
    trajectory->timestep = plan->timestep;
    trajectory->file = trajectory_file_create(path, plan, mode == SHOAL_TRAJECTORY_CONTINUE, error);
    if (trajectory->file)
        return trajectory;
    shoal_trajectory_close(trajectory, NULL);
    return NULL;
}

ShoalTrajectory *shoal_trajectory_of_sim(const ShoalSim *sim, const ShoalScene *scene,
                                         const char *path, ShoalTrajectoryMode mode,
                                         ShoalError *error)
{
    Text identity = {0};
    identity_of_scene(&identity, scene);
    const bool is_its_scene =
        text_check(&identity, error) &&
        (strcmp(identity.data, sim->identity.data) == 0 ||
         BAD_INPUT(error, "%s: the scene is not the one that the simulation was made from", path));
    text_free(&identity);
    ShoalTrajectory *trajectory = is_its_scene ? allocate(1, sizeof *trajectory, error) : NULL;
    if (!trajectory || !casting_create(&trajectory->casting, scene, error)) {
        shoal_trajectory_close(trajectory, NULL);
        return NULL;
    }
    trajectory->sim = sim;
    const LegendPlan plan = {.identity = sim->identity.data,
                             .timestep = scene->timestep,
                             .has_ground = scene->has_ground,
                             .is_scaled = trajectory->casting.is_scaled,
                             .kind_count = trajectory->casting.kind_count,
                             .colliders = trajectory->casting.colliders,
                             .appearances = trajectory->casting.appearances,
                             .group_count = trajectory->casting.group_count,
                             .matters = trajectory->casting.matters};
    return with_file(trajectory, &plan, path, mode, error);
}

ShoalTrajectory *shoal_trajectory_of_assembly(const ShoalAssembly *assembly, uint32_t run,
                                              const char *path, ShoalTrajectoryMode mode,
                                              ShoalError *error)
{
    static const char *const names[CUBE_KINDS] = {[CUBE_FREE] = "free", [CUBE_LOCKED] = "locked"};
    const ShoalTank *tank = &assembly->tank;
    const Collider cube = {COLLIDER_BOX, {{tank->cube_size, tank->cube_size, tank->cube_size}}};
    const Collider colliders[CUBE_KINDS] = {cube, cube};
    Text identity = {0};
    assembly_describe(assembly, assembly->options.seed + run, &identity);
    const LegendPlan plan = {.identity = identity.data,
                             .timestep = tank->timestep,
                             .tank_radius = tank->tank_radius,
                             .tank_height = tank->tank_height,
                             .kind_count = CUBE_KINDS,
                             .colliders = colliders,
                             .names = names};
    ShoalRun exists;
    ShoalTrajectory *trajectory = NULL;
    if (shoal_assembly_run(assembly, run, &exists, error) && text_check(&identity, error) &&
        (trajectory = allocate(1, sizeof *trajectory, error))) {
        *trajectory = (ShoalTrajectory){.run = run, .assembly = assembly};
        trajectory = with_file(trajectory, &plan, path, mode, error);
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
        roles && (trajectory->sim ? shoal_sim_read(trajectory->sim, states, error)
                                  : shoal_assembly_read_cubes(trajectory->assembly, trajectory->run,
                                                              states, error));
    const size_t first =
        (size_t)batch_world(batch, trajectory->run) * batch->storage.layout.body_slots;
    for (uint32_t id = 0; ok && id < batch->body_count; id++) {
        const bool is_kinematic = trajectory->sim && trajectory->sim->is_kinematic[id];
        const int32_t role = is_kinematic ? ROLE_DYNAMIC : roles[first + id];
        if (role != ROLE_ABSENT && role != ROLE_UNBORN)
            frame->bodies[frame->count++] = body_in(
                next, id, role,
                trajectory->sim ? trajectory->casting.likenesses[id] : (Likeness){CUBE_FREE, 1});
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
    const uint32_t *corners = (const uint32_t *)swarm->triangles.data;
    const size_t count = swarm->triangles.length / sizeof *frame->triangles;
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
    const Swarm *swarm = trajectory->sim->swarm;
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

static bool add_locked_cubes(const ShoalAssembly *assembly, uint32_t run, uint32_t placed,
                             Frame *frame, ShoalError *error)
{
    Storage *storage = &assembly->batch->storage;
    const Float4 origin = lattice_origin(&assembly->blueprint, &assembly->tank);
    const double edge = assembly->tank.cube_size;
    const Lock *locks = storage_fetch(storage, FIELD_locks, error);
    const size_t first = (size_t)world_of_run(assembly, run) * storage->layout.target_cubes;
    for (uint32_t i = 0; locks && i < placed; i++) {
        int cell[3];
        lattice_coordinates(&storage->layout, locks[first + i].cell, cell);
        const ShoalBodyState state = {.position = {origin.x + cell[0] * edge,
                                                   origin.y + cell[1] * edge,
                                                   origin.z + cell[2] * edge},
                                      .orientation = {1}};
        frame->bodies[frame->count++] = body_in(&state, assembly->batch->body_count + i,
                                                ROLE_STATIC, (Likeness){CUBE_LOCKED, 1});
    }
    return locks != NULL;
}

bool shoal_trajectory_record(ShoalTrajectory *trajectory, ShoalError *error)
{
    const Batch *batch = batch_of(trajectory);
    const ShoalAssembly *assembly = trajectory->assembly;
    const uint32_t step = batch->worlds[batch_world(batch, trajectory->run)].step;
    const size_t frames = shoal_trajectory_frames(trajectory);
    if (frames > 0 && step <= trajectory_file_step(trajectory->file, frames - 1))
        return true;
    const uint32_t placed = assembly ? run_tank(assembly, trajectory->run)->placed : 0;
    const size_t particles = assembly ? 0 : shoal_sim_info(trajectory->sim).particles;
    Frame frame = {.step = step,
                   .time = step * trajectory->timestep,
                   .bodies = allocate((size_t)batch->body_count + placed + particles,
                                      sizeof(FrameBody), error)};
    const bool ok =
        frame.bodies && batch_check_sound(batch, error) && add_bodies(trajectory, &frame, error) &&
        (!assembly || add_locked_cubes(assembly, trajectory->run, placed, &frame, error)) &&
        (particles == 0 || add_particles(trajectory, &frame, error)) &&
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
    casting_free(&trajectory->casting);
    free(trajectory);
    return ok;
}
