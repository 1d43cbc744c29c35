/* All that the host keeps of a world: its seed, properties and failure, and the state of its minds,
 * scripts, strategy and particles. Checkpoints, snapshots and resets all go through the three calls
 * here. */
#ifndef SHOAL_SIMULATION_HOST_STATE_H
#define SHOAL_SIMULATION_HOST_STATE_H

#include "control/modules/saved_minds.h"
#include "features/particles/saved_swarm.h"
#include "simulation/sim.h"

typedef ARRAY_OF(char) Bytes;

/* It has the next so many bytes of messages, and properties. */
typedef struct SavedWorld {
    uint32_t number, seed;
    uint32_t failure, message_size; /* The first is a ShoalStatus. */
    uint32_t properties;
} SavedWorld;

typedef struct SavedProperty {
    uint32_t property, item;
    double value;
} SavedProperty;

/* Of one world after another. Starts zeroed. */
typedef struct HostState {
    ARRAY_OF(SavedWorld) worlds; /* Those that are just as they were made are left out. */
    Bytes messages;
    ARRAY_OF(SavedProperty) properties;
    Bytes scripts, strategies;
    SavedMinds minds;
    SavedSwarms swarms;
} HostState;

enum {
    HOST_LISTS = 5 + MINDS_LISTS + SWARM_LISTS
};

void host_list_state(HostState *state, RecordList lists[HOST_LISTS]);
void host_free_state(HostState *state);

/* How much of it has been restored. */
typedef struct HostReading {
    HostState *state;
    size_t worlds, properties;
    Cursor messages, scripts, strategies;
    MindsReading minds;
    size_t swarms[SWARM_LISTS];
} HostReading;

HostReading host_start_reading(HostState *state);
bool host_check_all_read(const HostReading *reading, ShoalError *error);

/* Appends a world. */
bool host_save(const ShoalSim *sim, uint32_t world, HostState *state, ShoalError *error);
/* Gives a world the next state, which was saved from `source`, once the device has its arrays. */
bool host_restore(ShoalSim *sim, uint32_t world, uint32_t source, HostReading *reading,
                  ShoalError *error);
/* Starts it from its seed, once the device has its arrays. It keeps its properties. */
bool host_restart(ShoalSim *sim, uint32_t world, ShoalError *error);

#endif
