/* What a simulation says of its worlds between steps. */
#include "base/error.h"
#include "engine/readout.h"
#include "features/bonds/bonds.h"
#include "shoal/worlds.h"
#include "simulation/sim.h"

static size_t module_count(const Design *design)
{
    return design->controllers.teams ? design->scene.population.module_count : 0;
}

ShoalModule *shoal_sim_module(ShoalSim *sim, uint32_t world, size_t number, ShoalError *error)
{
    if (!sim_check_world(sim, world, error))
        return NULL;
    const size_t count = module_count(sim->worlds[world].design);
    if (number >= count) {
        error_set(error, SHOAL_BAD_INPUT,
                  count ? "there is no module %zu"
                        : "there is no module %zu, since the scene has no joints, "
                          "robots, particles or script",
                  number);
        return NULL;
    }
    Team *team = world_team(&sim->worlds[world]);
    return team_muster(team, error) ? &team->modules[number] : NULL;
}

ShoalSimInfo shoal_sim_world_info(const ShoalSim *sim, uint32_t world)
{
    if (!sim_check_world(sim, world, NULL))
        return (ShoalSimInfo){0};
    const SimWorld *own = &sim->worlds[world];
    const WorldState *state = world_state(own);
    const Judgement judgement =
        sim->scripts[world] ? script_judgement(sim->scripts[world]) : (Judgement){0};
    double seconds = sim->mind_seconds;
    for (size_t i = 0; i < sim->batch_count; i++)
        seconds += sim->batches[i]->wall_seconds;
    return (ShoalSimInfo){
        .steps = state->step,
        .substeps = own->design->batch->stepping.substeps,
        .wall_seconds = seconds,
        .max_penetration = float_from_bits(state->last_overlap),
        .peak_penetration = float_from_bits(state->peak_overlap),
        .max_joint_gap = float_from_bits(state->last_gap),
        .peak_joint_gap = float_from_bits(state->peak_gap),
        .modules = module_count(own->design) ? module_count(own->design) - 1 : 0,
        .has_goal = judgement.has_goal,
        .goal_reached = judgement.goal_reached,
        .has_score = judgement.has_score,
        .score = judgement.score,
        .has_ended = state->end != END_NONE,
        .particles = world_swarm(own) ? world_swarm(own)->particle_count : 0,
    };
}

ShoalSimInfo shoal_sim_info(const ShoalSim *sim)
{
    return shoal_sim_world_info(sim, 0);
}

uint32_t shoal_sim_world_count(const ShoalSim *sim)
{
    return sim->world_count;
}

size_t shoal_sim_most_bodies(const ShoalSim *sim)
{
    return sim->most_bodies;
}

void shoal_sim_read_status(const ShoalSim *sim, ShoalWorldStatus *statuses)
{
    for (uint32_t i = 0; i < sim->world_count; i++) {
        const SimWorld *world = &sim->worlds[i];
        const Judgement judgement =
            sim->scripts[i] ? script_judgement(sim->scripts[i]) : (Judgement){0};
        statuses[i] = (ShoalWorldStatus){.steps = world_state(world)->step,
                                         .score = judgement.has_score ? judgement.score : NAN,
                                         .seed = world->seed,
                                         .has_ended = world_state(world)->end != END_NONE,
                                         .has_failed = world->failure != NULL,
                                         .goal_reached = judgement.goal_reached};
    }
}

static bool check_measurable(const ShoalSim *sim, uint32_t world, ShoalError *error)
{
    return sim_check_world(sim, world, error) && sim_check_sound(sim, error);
}

bool shoal_sim_most_substeps(const ShoalSim *sim, uint32_t world, uint32_t *substeps,
                             ShoalError *error)
{
    if (!check_measurable(sim, world, error))
        return false;
    Batch *batch = sim->worlds[world].design->batch;
    const Gauge *gauges = storage_fetch(&batch->storage, FIELD_gauges, error);
    const uint32_t refined = gauges && batch->storage.layout.bears_loads
                                 ? gauges[world_place(&sim->worlds[world])].most_substeps
                                 : 0;
    *substeps = refined ? refined : batch->stepping.substeps;
    return gauges;
}

bool shoal_sim_measures(const ShoalSim *sim, uint32_t world, ShoalMeasures *measures,
                        ShoalError *error)
{
    measures->count = 0;
    if (!check_measurable(sim, world, error))
        return false;
    const Survey survey = world_survey(&sim->worlds[world]);
    return !survey.scene || features_measure(&survey, measures, error);
}

bool shoal_sim_cluster_sizes(const ShoalSim *sim, uint32_t world, ShoalClusterSizes *sizes,
                             ShoalError *error)
{
    *sizes = (ShoalClusterSizes){0};
    if (!check_measurable(sim, world, error))
        return false;
    const Survey survey = world_survey(&sim->worlds[world]);
    return !survey.scene || bonds_count_clusters(&survey, sizes, error);
}

bool shoal_sim_read_world(const ShoalSim *sim, uint32_t world, ShoalBodyState *states,
                          ShoalError *error)
{
    if (!sim_check_world(sim, world, error))
        return false;
    const Design *design = sim->worlds[world].design;
    if (!readout_states(&design->batch->storage, world_place(&sim->worlds[world]),
                        design->batch->body_count, false, states, error))
        return false;
    colliders_restore_frames(&design->colliders, 0, design->batch->body_count, states);
    return true;
}

bool shoal_sim_read_worlds(const ShoalSim *sim, const uint32_t *worlds, size_t count,
                           ShoalBodyState *states, ShoalError *error)
{
    static const ShoalBodyState none = {
        {NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    for (size_t i = 0; i < count; i++, states += sim->most_bodies) {
        const uint32_t world = chosen_world(worlds, i);
        if (!shoal_sim_read_world(sim, world, states, error))
            return false;
        for (size_t body = sim->worlds[world].design->batch->body_count; body < sim->most_bodies;
             body++)
            states[body] = none;
    }
    return true;
}

bool shoal_sim_read(const ShoalSim *sim, ShoalBodyState *states, ShoalError *error)
{
    return shoal_sim_read_world(sim, 0, states, error);
}

bool shoal_sim_read_world_particles(const ShoalSim *sim, uint32_t world, ShoalParticleState *states,
                                    ShoalError *error)
{
    if (!sim_check_world(sim, world, error))
        return false;
    const Swarm *swarm = world_swarm(&sim->worlds[world]);
    return !swarm || swarm_read(swarm, states, error);
}

bool shoal_sim_read_particles(const ShoalSim *sim, ShoalParticleState *states, ShoalError *error)
{
    return shoal_sim_read_world_particles(sim, 0, states, error);
}

const ShoalDevice *shoal_sim_device(const ShoalSim *sim)
{
    return sim->batch->storage.device;
}

ShoalUsage shoal_sim_usage(const ShoalSim *sim)
{
    ShoalUsage usage = batch_usage(sim->batch);
    for (size_t i = 1; i < sim->batch_count; i++) {
        const ShoalUsage own = batch_usage(sim->batches[i]);
        usage.device_bytes += own.device_bytes;
        usage.traffic_bytes += own.traffic_bytes;
        usage.pairs += own.pairs;
        usage.contacts += own.contacts;
        usage.sleeping_bodies += own.sleeping_bodies;
        usage.colours = own.colours > usage.colours ? own.colours : usage.colours;
    }
    for (const SimWorld *world = sim->worlds; world < sim->worlds + sim->world_count; world++)
        usage.device_bytes += world_swarm(world) ? swarm_bytes(world_swarm(world)) : 0;
    return usage;
}

bool shoal_sim_world_hash(const ShoalSim *sim, uint32_t world, uint64_t *hash, ShoalError *error)
{
    if (!sim_check_world(sim, world, error))
        return false;
    const SimWorld *own = &sim->worlds[world];
    const Survey survey = world_survey(own);
    return readout_hash(&survey.batch->storage, world_place(own), survey.batch->body_count, hash,
                        error) &&
           (!survey.scene || features_hash(&survey, hash, error)) &&
           (!world_swarm(own) || swarm_hash(world_swarm(own), hash, error));
}

bool shoal_sim_state_hash(const ShoalSim *sim, uint64_t *hash, ShoalError *error)
{
    return shoal_sim_world_hash(sim, 0, hash, error);
}
