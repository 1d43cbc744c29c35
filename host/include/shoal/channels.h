/* Orders and readings for many worlds in one call. Lists of worlds are as in shoal/worlds.h, and
 * arrays have an entry for each world of the list. A call that refuses its input changes nothing.
 */
#ifndef SHOAL_CHANNELS_H
#define SHOAL_CHANNELS_H

#include "shoal/module.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The same part in each world. */
typedef struct ShoalPartName {
    size_t module;
    const char *module_name; /* In place of the number, unless it is NULL. */
    const char *part;
} ShoalPartName;

bool shoal_sim_drive(ShoalSim *sim, ShoalPartName joint, const uint32_t *worlds, size_t count,
                     const ShoalDrive *drives, ShoalError *error);
bool shoal_sim_set_docking(ShoalSim *sim, ShoalPartName connector, const uint32_t *worlds,
                           size_t count, const ShoalDocking *modes, ShoalError *error);
bool shoal_sim_read_joints(ShoalSim *sim, ShoalPartName joint, const uint32_t *worlds, size_t count,
                           ShoalJointState *states, ShoalError *error);
bool shoal_sim_read_connectors(ShoalSim *sim, ShoalPartName connector, const uint32_t *worlds,
                               size_t count, ShoalConnectorState *states, ShoalError *error);
/* Each world has SHOAL_SENSOR_VALUES places. `used` gets how many the sensor fills. */
bool shoal_sim_sense(ShoalSim *sim, ShoalPartName sensor, const uint32_t *worlds, size_t count,
                     double *values, size_t *used, ShoalError *error);
/* As shoal_module_push. Each world has shoal_sim_most_bodies of them. */
bool shoal_sim_push(ShoalSim *sim, const uint32_t *worlds, size_t count, const ShoalPush *pushes,
                    ShoalError *error);
bool shoal_sim_read_pushes(ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalPush *pushes,
                           ShoalError *error);

/* Each takes one number unless it says otherwise. Vectors are along the world's axes. */
typedef enum ShoalChannelKind {
    SHOAL_ACT_MOTOR_POSITION,
    SHOAL_ACT_MOTOR_VELOCITY,
    SHOAL_ACT_MOTOR_EFFORT,
    SHOAL_ACT_FORCE, /* Three, on a body. So has the next. */
    SHOAL_ACT_TORQUE,
    SHOAL_ACT_DOCKING,  /* The nearest ShoalDocking. */
    SHOAL_ACT_STRENGTH, /* Of one of a module's named forces. */
    SHOAL_SEE_JOINT_POSITION,
    SHOAL_SEE_JOINT_VELOCITY,
    SHOAL_SEE_JOINT_EFFORT,
    SHOAL_SEE_BODY_POSITION, /* These four are the members of a ShoalBodyState. */
    SHOAL_SEE_BODY_ORIENTATION,
    SHOAL_SEE_BODY_VELOCITY,
    SHOAL_SEE_BODY_ANGULAR_VELOCITY,
    SHOAL_SEE_SENSOR, /* As many as it gives. */
    SHOAL_SEE_DOCKED  /* 1 or 0, of a connector. */
} ShoalChannelKind;

/* In place of a module's number. */
#define SHOAL_EVERY_MODULE ((size_t)-1)

/* A part of NULL means all of the module's that the kind applies to. */
typedef struct ShoalChannel {
    ShoalChannelKind kind;
    ShoalPartName name;
} ShoalChannel;

/* The columns of one array of actions and one of observations, each with a row for every world. */
typedef struct ShoalChannels ShoalChannels;

/* Each kind goes to its own array, in the order of the list. Free the result before or after the
 * simulation, but use it only while that lasts. */
ShoalChannels *shoal_channels_create(ShoalSim *sim, const ShoalChannel *list, size_t count,
                                     ShoalError *error);
void shoal_channels_free(ShoalChannels *channels);

typedef enum ShoalSide {
    SHOAL_ACTIONS,
    SHOAL_OBSERVATIONS
} ShoalSide;

typedef struct ShoalColumn {
    const char *name;
    double low, high; /* An action's limits or ratings in its scene. Otherwise infinite. */
} ShoalColumn;

/* That of the widest world. In the others, the last actions are ignored and observations are 0. */
size_t shoal_channels_width(const ShoalChannels *channels, ShoalSide side);
/* False past the world's last. The name lasts as long as the channels. */
bool shoal_channels_column(const ShoalChannels *channels, ShoalSide side, uint32_t world,
                           size_t index, ShoalColumn *column);
/* Gives the actions, steps, and fills the observations. Either array may be NULL, and `steps` 0.
 * Actions hold until they are changed, and those of a world that has failed are ignored. */
bool shoal_channels_step(ShoalChannels *channels, const double *actions, uint64_t steps,
                         double *observations, ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
