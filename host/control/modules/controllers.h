/* The minds of the modules in one scene's worlds, and all that they keep outside the device. */
#ifndef SHOAL_MODULES_CONTROLLERS_H
#define SHOAL_MODULES_CONTROLLERS_H

#include "control/modules/post.h"
#include "control/modules/rangefinders.h"
#include "engine/draft_colliders.h"
#include "shoal/module.h"

typedef struct Action {
    uint32_t kind, part;
    uint32_t with_next, has_begun;
    uint64_t steps, first_step;
    double from, to;
} Action;

typedef struct Controllers Controllers;

/* The modules of one world. */
typedef struct Team {
    Controllers *controllers;
    uint32_t run;   /* Its number in the simulation. */
    uint32_t world; /* Its place in the batch's arrays. */
    uint32_t seed;
    Vector gravity;
    ShoalModule *modules;               /* NULL until team_muster. */
    size_t behaviour_count, busy_count; /* Modules with a behaviour in C, and with actions. */
    Post post;
    double *touches;        /* The force on each body's contacts, */
    uint64_t touches_stamp; /* as of this stamp. */
    size_t unchecked_parts; /* Spawned since the last look for a crowd. */
} Team;

struct ShoalModule {
    Team *team;
    const SceneModule *plan;
    ShoalBehaviour *behaviour;
    void *context, *memory;
    size_t memory_size;
    Action *actions;
    size_t first_action, end_action, action_room;
};

struct Controllers {
    Batch *batch;
    const Colliders *colliders;
    ShoalScene *scene; /* Shared. Its settings may change since, so these are copies. */
    double timestep;
    Signalling signalling;
    Team *teams; /* Their worlds follow each other in the batch. NULL if there is nothing for a mind
                    to use. */
    uint32_t team_count;
    uint64_t stamp; /* Changes whenever the bodies may have. */
    Rangefinders rangefinders;
};

/* The caller gives each team its number, seed and gravity. */
bool controllers_create(Controllers *controllers, const ShoalScene *scene,
                        const Colliders *colliders, Batch *batch, uint32_t first_run,
                        uint32_t run_count, ShoalError *error);
void controllers_free(Controllers *controllers);
/* Sends the device what was edited. */
bool controllers_flush(Controllers *controllers, ShoalError *error);

/* Makes its modules, on first use. */
bool team_muster(Team *team, ShoalError *error);
/* Whether any of its minds needs to see the next step. */
bool team_is_awake(const Team *team);
/* Before stepping: runs the queues of actions. */
bool team_act(Team *team, ShoalError *error);
/* After stepping: delivers messages, and calls the behaviours in C. */
bool team_think(Team *team, ShoalError *error);
/* Drops its messages and actions, and zeroes the memory of its behaviours. */
void team_forget(Team *team);

/* The world's own part of a device array, or all of a table. Valid until the next step. */
const void *team_fetch(const Team *team, Field field, ShoalError *error);
void *team_edit(const Team *team, Field field, ShoalError *error);
uint64_t team_step(const Team *team);

typedef enum Chance {
    CHANCE_SENSOR,
    CHANCE_LOSS,
    CHANCE_SCRIPT
} Chance;

/* Strictly between 0 and 1, and set by the world's seed and these arguments alone. */
double team_chance(const Team *team, Chance stream, uint64_t count, uint32_t item);

static inline const Population *team_population(const Team *team)
{
    return &team->controllers->scene->population;
}

static inline size_t module_number(const ShoalModule *module)
{
    return (size_t)(module - module->team->modules);
}

bool module_check_part(const ShoalModule *module, ShoalPart part, size_t index, ShoalError *error);
bool module_check_drive(const ShoalModule *module, size_t joint, ShoalDrive drive,
                        ShoalError *error);
bool module_check_docking(ShoalDocking docking, ShoalError *error);
/* Whether a module has a force of that name, which can take that strength. */
bool scene_check_strength(const ShoalScene *scene, size_t module, const char *name, double strength,
                          ShoalError *error);
uint32_t sensor_value_count(SensorKind kind);
bool module_mounted_pose(ShoalModule *module, const Mounting *mounting, Pose *pose,
                         ShoalError *error);
bool module_append_action(ShoalModule *module, Action action, ShoalError *error);
bool module_run_actions(ShoalModule *module, ShoalError *error);

/* Puts a waiting robot or body into the world. `name` is that of either. */
typedef struct Launching {
    const double *position, *orientation, *velocity; /* NULL for what the scene gave. */
} Launching;
bool team_spawn(Team *team, const char *name, Launching launching, ShoalError *error);

/* Sets a kinematic body's velocity and spin. Either may be NULL, to leave it. */
bool team_steer(Team *team, const char *name, const double *velocity, const double *spin,
                ShoalError *error);

#endif
