/* The modules of a scene. A type of module is a scene of its own, which is never run. */
#ifndef SHOAL_MODEL_MODULE_H
#define SHOAL_MODEL_MODULE_H

#include "model/lua_files.h"
#include "model/mechanism.h"
#include "shoal/scene.h"

/* How modules start; many may share one. Each list has an entry for each joint, connector or body
 * of the type, or is NULL for the type's own. */
typedef struct ModuleSetup {
    const ShoalScene *type;
    const double *coordinates;
    const Pose *posture; /* Of the bodies in the module's frame, at those coordinates. */
    const MotorCommand *commands;
    const enum Docking *docking;
    const char *const *codes;         /* An entry is NULL for none. */
    const struct Material *materials; /* By link, or else by body. Negative values are not set. */
    const Behaviour *behaviour;
    const char
        *parameters; /* For the behaviour: a JSON list of objects, or NULL. Later ones win. */
} ModuleSetup;

/* Its bodies, joints and connectors follow each other among those of the world. */
typedef struct SceneModule {
    const char *name;
    const ModuleSetup *setup;
    uint32_t robot;
    uint32_t place; /* In the robot, from 0. */
    uint32_t first_body, first_joint, first_connector;
} SceneModule;

/* A dock that holds from the start. */
typedef struct SceneConnection {
    uint32_t a, b; /* Connectors of the world. b is WORLD_BODY if a is fixed where it starts. */
    double twist;
} SceneConnection;

typedef struct SceneRobot {
    const char *name;
    Pose pose;
    uint32_t first_body, body_count;
} SceneRobot;

/* Module 0 is the scene itself, with its own joints and its script. */
typedef struct Population {
    SceneModule *modules;
    SceneRobot *robots;
    SceneConnection *connections;
    size_t module_count, robot_count, connection_count;
    size_t joint_count, connector_count; /* Of all modules. */
    Behaviour *behaviours;               /* The last first. */
} Population;

/* The module that has a body, a joint or a connector of the world. `first` is the offset of the
 * matching member, such as offsetof(SceneModule, first_body). */
size_t population_owner(const Population *population, size_t first, uint32_t item);
#define MODULE_WITH(population, member, item)                                                      \
    population_owner(population, offsetof(SceneModule, first_##member), item)

/* Modules that follow each other mostly share their setup, and so whatever follows from it. */
static inline bool population_starts_setup(const Population *population, size_t module)
{
    return module == 0 ||
           population->modules[module].setup != population->modules[module - 1].setup;
}

const Mechanism *module_mechanism(const SceneModule *module);
double module_coordinate(const ModuleSetup *setup, size_t joint);
MotorCommand module_command(const SceneModule *module, size_t joint);
/* NULL for none. */
const char *module_code(const SceneModule *module, size_t connector);
/* Of the world, from one of the module's type. */
uint32_t module_body(const SceneModule *module, uint32_t body);
/* The body of the world that a connector of the world is on. */
uint32_t population_connector_body(const Population *population, uint32_t connector);
/* The way from one docked connector's frame to the other's. */
Pose dock_travel(double twist);

/* Where a type's bodies are, with the first kept in place. `coordinates` may be NULL for zeros.
 * Fails if a body is not joined to the first. */
bool module_posture(const ShoalScene *type, const double *coordinates, Pose *posture,
                    ShoalError *error);

#endif
