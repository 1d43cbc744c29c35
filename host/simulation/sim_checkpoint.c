/* Checkpoints of a scene: the device's arrays, and the state of its minds, scripts and particles.
 */
#include "base/error.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/recentre.h"
#include "io/checkpoint/version1_host.h"
#include "simulation/sim.h"

typedef ARRAY_OF(char) Bytes;

enum {
    OWN_LISTS = 4
};

/* Starts zeroed. */
typedef struct HostState {
    SavedMinds minds;
    SavedSwarms swarms;
    Bytes scripts;
    Bytes unions;                   /* Only says that what parts share was counted once. */
    Bytes old_minds, old_particles; /* As format version 1 has them. */
    RecordList lists[OWN_LISTS + MINDS_LISTS + SWARM_LISTS + 1];
} HostState;

DEFINE_RECORD_TYPE(scripts_type, char, "scripts", WHOLE_RECORD)
DEFINE_RECORD_TYPE(unions_type, char, "unions", WHOLE_RECORD)
DEFINE_RECORD_TYPE(old_minds_type, char, "minds", WHOLE_RECORD)
DEFINE_RECORD_TYPE(old_particles_type, char, "particles", WHOLE_RECORD)

static const RecordList *list_state(HostState *state)
{
    state->lists[0] = (RecordList){scripts_type(), &state->scripts.any};
    state->lists[1] = (RecordList){unions_type(), &state->unions.any};
    state->lists[2] = (RecordList){old_minds_type(), &state->old_minds.any};
    state->lists[3] = (RecordList){old_particles_type(), &state->old_particles.any};
    minds_list_saved(&state->minds, state->lists + OWN_LISTS);
    swarm_list_saved(&state->swarms, state->lists + OWN_LISTS + MINDS_LISTS);
    return state->lists;
}

static void free_state(HostState *state)
{
    for (const RecordList *list = list_state(state); list->type; list++)
        array_free(list->records);
}

static bool save_scripts(const ShoalSim *sim, Bytes *bytes, ShoalError *error)
{
    Text packed = {0};
    bool ok = true;
    for (uint32_t run = 0; ok && sim->scripts && run < sim->batch->run_count; run++)
        ok = script_save(sim->scripts[run], &packed, error);
    ok = ok && text_check(&packed, error);
    ARRAY_APPEND(bytes, packed.data, packed.length);
    text_free(&packed);
    return ok;
}

bool shoal_sim_save_checkpoint(const ShoalSim *sim, const char *path, ShoalError *error)
{
    HostState state = {0};
    bool ok = sim_check_minds(sim, error) && controllers_flush(sim->controllers, error) &&
              save_scripts(sim, &state.scripts, error);
    minds_save(sim->controllers, &state.minds);
    if (sim->colliders.has_unions)
        ARRAY_ADD(&state.unions, '1');
    ok = ok && swarms_save(&sim->swarms, &state.swarms, error) &&
         checkpoint_save(sim->batch, sim->identity.data, list_state(&state), path, error);
    free_state(&state);
    return ok;
}

static Cursor cursor_on(const Bytes *bytes)
{
    return (Cursor){bytes->items, bytes->count};
}

static bool migrate(const ShoalSim *sim, HostState *state, ShoalError *error)
{
    if (!version1_read_minds(cursor_on(&state->old_minds), &state->minds))
        return BAD_INPUT(error, "the checkpoint's minds do not fit this run; use an earlier one");
    return !sim->swarm || state->old_particles.count == 0 ||
           version1_read_particles(cursor_on(&state->old_particles), sim->swarm, &state->swarms) ||
           BAD_INPUT(error, "the checkpoint's particles do not fit this run; use an earlier one");
}

/* The bodies have been replaced by now, so a failure here is a fault. */
static bool restore(ShoalSim *sim, HostState *state, const char *path, ShoalError *error)
{
    sim->fault.status = SHOAL_OK;
    Cursor scripts = cursor_on(&state->scripts);
    bool ok = migrate(sim, state, &sim->fault) &&
              minds_restore(sim->controllers, &state->minds, &sim->fault) &&
              swarms_restore(&sim->swarms, &state->swarms, &sim->fault);
    for (uint32_t run = 0; ok && sim->scripts && run < sim->batch->run_count; run++)
        ok = script_restore(sim->scripts[run], &scripts, &sim->fault);
    if (!ok)
        error_prefix(&sim->fault, "%s", path);
    return sim_check_minds(sim, error);
}

bool shoal_sim_load_checkpoint(ShoalSim *sim, const char *path, ShoalError *error)
{
    HostState state = {0};
    const bool ok =
        controllers_flush(sim->controllers, error) &&
        checkpoint_load(sim->batch, sim->identity.data, list_state(&state), path, error) &&
        (!sim->colliders.has_unions || state.unions.count > 0 ||
         recentre_batch(sim->batch, &sim->colliders, error)) &&
        restore(sim, &state, path, error);
    free_state(&state);
    return ok;
}

bool shoal_sim_inspect_checkpoint(const ShoalSim *sim, const char *path, ShoalCheckpointInfo *info,
                                  ShoalError *error)
{
    return checkpoint_inspect(sim->batch, sim->identity.data, path, info, error);
}
