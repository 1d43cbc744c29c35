/* The minds of a simulation's modules, and all that they keep outside the device. */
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
    uint32_t run, world;
    ShoalModule *modules;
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
    double gravity[3];
    double timestep;
    Signalling signalling;
    uint32_t seed;
    Team **teams;   /* For each run; made when first asked for. */
    uint64_t stamp; /* Changes whenever the bodies may have. */
    bool is_edited[FIELD_COUNT];
    Rangefinders rangefinders;
};

bool controllers_create(Controllers *controllers, const ShoalScene *scene, Batch *batch,
                        const Colliders *colliders, ShoalError *error);
void controllers_free(Controllers *controllers);
Team *controllers_team(Controllers *controllers, uint32_t run, ShoalError *error);

/* Whether any mind needs to see the next step. */
bool controllers_are_awake(const Controllers *controllers);
/* Before stepping: runs the queues of actions. */
bool controllers_act(Controllers *controllers, ShoalError *error);
/* Sends the device what was edited. */
bool controllers_flush(Controllers *controllers, ShoalError *error);
/* After stepping: delivers messages, and calls the behaviours in C. */
bool controllers_think(Controllers *controllers, ShoalError *error);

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
