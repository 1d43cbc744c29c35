/* The modules of a running scene: their sensors, motors, docks and messages, and behaviours in C.
 * docs/behaviours.md explains them, with the same calls in Lua. */
#ifndef SHOAL_MODULE_H
#define SHOAL_MODULE_H

#include "shoal/sim.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Lives as long as its simulation. */
typedef struct ShoalModule ShoalModule;

/* Modules are numbered from 1. Module 0 is the scene itself, with its own joints and all bodies. */
ShoalModule *shoal_sim_module(ShoalSim *sim, uint32_t world, size_t number, ShoalError *error);

typedef enum ShoalPart {
    SHOAL_BODY,
    SHOAL_JOINT,
    SHOAL_CONNECTOR,
    SHOAL_SENSOR
} ShoalPart;

typedef struct ShoalModuleInfo {
    const char *name;
    const char *type;
    size_t number;
    size_t place; /* In its robot, from 0. */
    uint64_t steps;
    double seconds;
    size_t queued_actions;
    size_t messages; /* That arrived with the last step. */
} ShoalModuleInfo;

ShoalModuleInfo shoal_module_info(const ShoalModule *module);
/* NULL past the last one. */
const char *shoal_module_part_name(const ShoalModule *module, ShoalPart part, size_t index);
bool shoal_module_find(const ShoalModule *module, ShoalPart part, const char *name, size_t *index,
                       ShoalError *error);

typedef struct ShoalJointState {
    double position, velocity;
    double effort;        /* The motor's mean torque or force over the last step. */
    double force, torque; /* All that the joint bore, likewise. */
    bool is_broken;
} ShoalJointState;

typedef enum ShoalDockKind {
    SHOAL_UNDOCKED,
    SHOAL_DOCKED,         /* To a connector. */
    SHOAL_DOCKED_TO_BODY, /* To the surface of one. */
    SHOAL_DOCKED_TO_WORLD
} ShoalDockKind;

typedef struct ShoalConnectorState {
    double position[3], normal[3], up[3];
    ShoalDockKind dock;
    size_t module; /* That it is docked to. */
    size_t part;   /* The connector or the body of that module. */
    double force, torque;
} ShoalConnectorState;

enum {
    SHOAL_SENSOR_VALUES = 7
};

/* These three are exact. */
bool shoal_module_body(ShoalModule *module, size_t body, ShoalBodyState *state, ShoalError *error);
bool shoal_module_joint(ShoalModule *module, size_t joint, ShoalJointState *state,
                        ShoalError *error);
bool shoal_module_connector(ShoalModule *module, size_t connector, ShoalConnectorState *state,
                            ShoalError *error);
/* Returns how many values the sensor gives, with its noise; 0 is a failure. */
size_t shoal_module_sense(ShoalModule *module, size_t sensor, double values[SHOAL_SENSOR_VALUES],
                          ShoalError *error);

typedef enum ShoalMotorMode {
    SHOAL_MOTOR_OFF,
    SHOAL_MOTOR_POSITION,
    SHOAL_MOTOR_VELOCITY,
    SHOAL_MOTOR_EFFORT
} ShoalMotorMode;

/* The target is value + amplitude * wave(time / period + phase). The wave is the table that the
 * scene gave the motor, or else a sine. The device works it out, with no call on any step. */
typedef struct ShoalDrive {
    ShoalMotorMode mode;
    double value;
    double amplitude, period, phase;
} ShoalDrive;

typedef enum ShoalDocking {
    SHOAL_DOCKING_OFF, /* Lets go, too. */
    SHOAL_DOCKING_ON,
    SHOAL_DOCKING_GRAB /* Also takes hold of whatever it is laid flat on. */
} ShoalDocking;

bool shoal_module_drive(ShoalModule *module, size_t joint, ShoalDrive drive, ShoalError *error);
bool shoal_module_set_docking(ShoalModule *module, size_t connector, ShoalDocking docking,
                              ShoalError *error);

/* Along the world's axes, and about the centre of mass. */
typedef struct ShoalPush {
    double force[3], torque[3];
} ShoalPush;

/* Holds it on the body until it is given another, or the world is reset. */
bool shoal_module_push(ShoalModule *module, size_t body, ShoalPush push, ShoalError *error);

/* Sets "strength", or a key of its law, for one of the module's own forces. `values` are one number
 * or three, in SI. */
bool shoal_module_set_force(ShoalModule *module, const char *name, const char *key,
                            const double *values, size_t count, ShoalError *error);
/* Has the fluid of the module's world stirred with this share of its agitation, from 0 to 1. */
bool shoal_module_stir(ShoalModule *module, double share, ShoalError *error);

typedef enum ShoalActionKind {
    SHOAL_ACTION_WAIT,
    SHOAL_ACTION_MOVE, /* Eases a joint's target to `value`. */
    SHOAL_ACTION_DOCK, /* Ends when the connector has docked. So does the next. */
    SHOAL_ACTION_GRAB,
    SHOAL_ACTION_RELEASE
} ShoalActionKind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what is mostly left out comes last. */
typedef struct ShoalAction {
    ShoalActionKind kind;
    size_t part; /* The joint or the connector. */
    double value;
    double seconds;
    bool with_next; /* Starts together with the next action, and the queue waits for both. */
} ShoalAction;

bool shoal_module_queue(ShoalModule *module, ShoalAction action, ShoalError *error);
void shoal_module_cancel(ShoalModule *module);

/* In place of a connector. */
#define SHOAL_RADIO ((size_t)-1)
enum {
    SHOAL_MESSAGE_BYTES = 4096
};

typedef struct ShoalMessage {
    const void *data; /* Valid until the next step. */
    size_t size;
    size_t connector; /* That it came through, or SHOAL_RADIO. */
    size_t sender;
    bool is_packed; /* A Lua value other than a string, in a form that only Lua reads. */
} ShoalMessage;

/* A message through a connector that is not docked to another goes nowhere. */
bool shoal_module_send(ShoalModule *module, size_t connector, const void *data, size_t size,
                       ShoalError *error);
/* One of those that arrived with the last step. False past the last. */
bool shoal_module_message(const ShoalModule *module, size_t index, ShoalMessage *message);

/* Called after each step. To stop the run, fill `error` and return false. `memory` starts as zeros
 * and goes into checkpoints, so it must hold no pointers. */
typedef bool ShoalBehaviour(ShoalModule *module, void *memory, void *context, ShoalError *error);
/* Memory of the same size is kept. A NULL behaviour removes it. */
bool shoal_module_set_behaviour(ShoalModule *module, ShoalBehaviour *behaviour, size_t memory_size,
                                void *context, ShoalError *error);

/* Where a connector is wanted. A direction of zeros is left free. */
typedef struct ShoalReachGoal {
    size_t module, connector;
    double position[3], normal[3], up[3];
} ShoalReachGoal;

typedef struct ShoalJointTarget {
    size_t module, joint;
    double position;
} ShoalJointTarget;

enum {
    SHOAL_REACH_GOALS = 16,
    SHOAL_REACH_JOINTS = 128
};

typedef struct ShoalReach {
    double miss; /* The worst goal's distance, plus its angles times a link's length. */
    size_t target_count;
    ShoalJointTarget targets[SHOAL_REACH_JOINTS];
} ShoalReach;

/* Inverse kinematics through the present joints and docks, with one body held where it is. It keeps
 * to the joints' limits, knows nothing of collisions, and moves nothing. */
bool shoal_module_reach(ShoalModule *module, size_t base_body, const ShoalReachGoal *goals,
                        size_t goal_count, ShoalReach *reach, ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
