/* The scale scenes of modular robots, as scene files. */
#ifndef SHOAL_BENCH_ROBOT_SCENES_H
#define SHOAL_BENCH_ROBOT_SCENES_H

#include "base/text.h"
#include "tools/bench/testbed.h"

typedef enum Species {
    SPECIES_SUPERBOT,
    SPECIES_SMORES,
    SPECIES_ROOMBOT_HALF,
    SPECIES_COUNT
} Species;

typedef enum Formation {
    FORMATION_SNAKE,
    FORMATION_DOUBLE_SNAKES,
    FORMATION_PILE
} Formation;

typedef struct RobotScene {
    Formation formation;
    size_t modules[SPECIES_COUNT];
    double published_rate; /* Steps a second, or NaN if there is none. */
} RobotScene;

size_t robot_scene_modules(const RobotScene *scene);
/* A pile of that many modules in the same proportions. Snakes have but one size. */
RobotScene robot_scene_resized(const RobotScene *scene, size_t modules);
/* Its `cubes` are all the moving bodies, which follow the static ones in the scene. */
Testbed robot_scene_testbed(const RobotScene *scene);
/* For the robots to land. The file's duration is the time to measure after that. */
double robot_scene_landing_seconds(const RobotScene *scene);
void robot_scene_write(Text *file, const RobotScene *scene);

#endif
