#include "simulation/host_state.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "simulation/properties.h"

#define WORLD_MEMBERS(M) M(number) M(seed) M(failure) M(message_size) M(properties)
#define PROPERTY_MEMBERS(M) M(property) M(item) M(value)

DEFINE_RECORD_TYPE(world_type, SavedWorld, "altered", WORLD_MEMBERS)
DEFINE_RECORD_TYPE(message_type, char, "altered.message", WHOLE_RECORD)
DEFINE_RECORD_TYPE(property_type, SavedProperty, "property", PROPERTY_MEMBERS)
DEFINE_RECORD_TYPE(scripts_type, char, "scripts", WHOLE_RECORD)

void host_list_state(HostState *state, RecordList lists[HOST_LISTS])
{
    *lists++ = (RecordList){world_type(), &state->worlds.any};
    *lists++ = (RecordList){message_type(), &state->messages.any};
    *lists++ = (RecordList){property_type(), &state->properties.any};
    *lists++ = (RecordList){scripts_type(), &state->scripts.any};
    *lists++ = (RecordList){strategist_record_type(), &state->strategies.any};
    minds_list_saved(&state->minds, lists);
    swarm_list_saved(&state->swarms, lists + MINDS_LISTS);
}

void host_free_state(HostState *state)
{
    RecordList lists[HOST_LISTS];
    host_list_state(state, lists);
    for (size_t i = 0; i < HOST_LISTS; i++)
        array_free(lists[i].records);
}

static bool check_state(HostState *state, ShoalError *error)
{
    RecordList lists[HOST_LISTS];
    host_list_state(state, lists);
    for (size_t i = 0; i < HOST_LISTS; i++)
        if (!array_check(lists[i].records, error))
            return false;
    return true;
}

static void save_alterations(const SimWorld *world, uint32_t number, HostState *state)
{
    SavedWorld saved = {number, world->seed, .failure = SHOAL_OK};
    if (world->failure) {
        saved.failure = world->failure->status;
        saved.message_size = (uint32_t)strlen(world->failure->message);
        ARRAY_APPEND(&state->messages, world->failure->message, saved.message_size);
    }
    for (ShoalProperty property = 0; world->properties && property < PROPERTY_COUNT; property++)
        for (uint32_t item = 0; item < property_items(world->design, property); item++) {
            const double value = world->properties[property_index(world->design, property, item)];
            if (isnan(value))
                continue;
            ARRAY_ADD(&state->properties, (SavedProperty){property, item, value});
            saved.properties++;
        }
    if (saved.failure || saved.properties || saved.seed != world_usual_seed(world))
        ARRAY_ADD(&state->worlds, saved);
}

static bool save_script(Script *script, Bytes *bytes, ShoalError *error)
{
    Text packed = {0};
    const bool ok = script_save(script, &packed, error) && text_check(&packed, error);
    ARRAY_APPEND(bytes, packed.data, packed.length);
    text_free(&packed);
    return ok;
}

static bool save_strategy(const SimWorld *world, Bytes *bytes, ShoalError *error)
{
    Text packed = {0};
    const bool ok = !world->design->strategist ||
                    strategist_save(world->design->strategist, world->run, &packed, error);
    ARRAY_APPEND(bytes, packed.data, packed.length);
    text_free(&packed);
    return ok;
}

/* A script that has failed may be in no state to be saved, and will never run again. */
bool host_save(const ShoalSim *sim, uint32_t world, HostState *state, ShoalError *error)
{
    const SimWorld *own = &sim->worlds[world];
    save_alterations(own, world, state);
    if (world_team(own))
        minds_save(world_team(own), &state->minds);
    return (!sim->scripts[world] || own->failure ||
            save_script(sim->scripts[world], &state->scripts, error)) &&
           (!world_swarm(own) || swarm_save(world_swarm(own), &state->swarms, error)) &&
           save_strategy(own, &state->strategies, error) && check_state(state, error);
}

HostReading host_start_reading(HostState *state)
{
    return (HostReading){state, .messages = {state->messages.items, state->messages.count},
                         .scripts = {state->scripts.items, state->scripts.count},
                         .strategies = {state->strategies.items, state->strategies.count},
                         .minds = minds_start_reading(&state->minds)};
}

static bool refuse(ShoalError *error)
{
    return BAD_INPUT(error, "the checkpoint's worlds do not fit this run; use an earlier one");
}

bool host_check_all_read(const HostReading *reading, ShoalError *error)
{
    return (reading->worlds == reading->state->worlds.count || refuse(error)) &&
           minds_check_all_read(&reading->minds, error) &&
           swarms_check_all_taken(&reading->state->swarms, reading->swarms, error);
}

static bool restore_properties(SimWorld *world, uint32_t count, HostReading *reading,
                               ShoalError *error)
{
    const HostState *state = reading->state;
    properties_replace(world, NULL, NULL);
    if (count > state->properties.count - reading->properties)
        return refuse(error);
    if (count && !(world->properties = properties_copy(world, error)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const SavedProperty own = state->properties.items[reading->properties++];
        if (own.property >= PROPERTY_COUNT ||
            own.item >= property_items(world->design, own.property) ||
            !property_check(world->design, own.property, own.item, own.value, NULL))
            return refuse(error);
        world->properties[property_index(world->design, own.property, own.item)] = own.value;
    }
    return true;
}

static void drop_script(ShoalSim *sim, uint32_t world)
{
    script_free(sim->scripts[world]);
    sim->scripts[world] = NULL;
}

static bool restore_failure(ShoalSim *sim, uint32_t world, SavedWorld saved, HostReading *reading,
                            ShoalError *error)
{
    if (sim->worlds[world].failure)
        drop_script(sim, world);
    sim_clear_failure(sim, world);
    if (saved.failure == SHOAL_OK)
        return true;
    ShoalError cause = {saved.failure == SHOAL_BAD_INPUT ? SHOAL_BAD_INPUT : SHOAL_FAILURE, ""};
    return saved.message_size < sizeof cause.message &&
                   cursor_read(&reading->messages, cause.message, saved.message_size)
               ? sim_fail_world(sim, world, &cause, error)
               : refuse(error);
}

static void brief_team(ShoalSim *sim, uint32_t world)
{
    const SimWorld *own = &sim->worlds[world];
    Team *team = world_team(own);
    if (!team)
        return;
    team->run = world;
    team->seed = own->seed;
    team->gravity = properties_gravity(own);
}

static bool reseed_particles(const SimWorld *world, ShoalError *error)
{
    Design *design = world->design;
    const SwarmOrigin origin = {&design->scene, &design->colliders, design->batch, world->run,
                                (int)world->seed};
    return !world_swarm(world) || swarms_restart(&design->swarms, origin, error);
}

static bool start_script(ShoalSim *sim, uint32_t world, ShoalError *error)
{
    Team *team = world_team(&sim->worlds[world]);
    drop_script(sim, world);
    return !team || !team_population(team)->behaviours ||
           (team_muster(team, error) &&
            (sim->scripts[world] = script_start(team, sim_script_options(sim), error)));
}

/* A world that had failed gets a new script to restore into, whose first orders are undone. */
static bool revive_script(ShoalSim *sim, uint32_t world, ShoalError *error)
{
    const SimWorld *own = &sim->worlds[world];
    if (sim->scripts[world] || !world_team(own) || !own->design->scene.population.behaviours)
        return true;
    RunImage kept = {own->run, NULL};
    const bool ok = batch_capture(own->design->batch, &kept, 1, error) &&
                    start_script(sim, world, error) &&
                    batch_replace(own->design->batch, &kept, 1, error);
    free(kept.image);
    return ok;
}

bool host_restore(ShoalSim *sim, uint32_t world, uint32_t source, HostReading *reading,
                  ShoalError *error)
{
    SimWorld *own = &sim->worlds[world];
    HostState *state = reading->state;
    SavedWorld saved = {source, world_usual_seed(&sim->worlds[source]), .failure = SHOAL_OK};
    if (reading->worlds < state->worlds.count &&
        state->worlds.items[reading->worlds].number == source)
        saved = state->worlds.items[reading->worlds++];
    if (saved.seed > MOST_SEED)
        return refuse(error);
    const bool is_reseeded = saved.seed != own->seed;
    own->seed = saved.seed;
    if (!restore_properties(own, saved.properties, reading, error) ||
        !restore_failure(sim, world, saved, reading, error))
        return false;
    brief_team(sim, world);
    return (own->failure || revive_script(sim, world, error)) &&
           (!world_team(own) || minds_restore(world_team(own), source, &reading->minds, error)) &&
           (!own->design->strategist ||
            strategist_restore(own->design->strategist, own->run, &reading->strategies, error)) &&
           (!is_reseeded || reseed_particles(own, error)) &&
           (!world_swarm(own) ||
            swarm_restore(world_swarm(own), &state->swarms, reading->swarms, error)) &&
           (!sim->scripts[world] || own->failure ||
            script_restore(sim->scripts[world], &reading->scripts, error));
}

bool host_restart(ShoalSim *sim, uint32_t world, ShoalError *error)
{
    const SimWorld *own = &sim->worlds[world];
    const bool is_new = !sim->batch; /* Its particles have only just been made. */
    sim_clear_failure(sim, world);
    brief_team(sim, world);
    if (world_team(own))
        team_forget(world_team(own));
    return (is_new || reseed_particles(own, error)) && start_script(sim, world, error);
}
