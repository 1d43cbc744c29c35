/* A scene that a test builds from solids and runs through the public interface. */
#ifndef SHOAL_TESTS_RIG_H
#define SHOAL_TESTS_RIG_H

#include "shoal/sim.h"
#include "support/check.h"
#include "support/solid.h"

enum {
    RIG_CAPACITY = 256
};

/* The settings and bodies may be changed until the first step. After each, `bodies` is current. */
typedef struct Rig {
    Vec gravity;
    double timestep;
    double linear_damping;
    double angular_damping;
    bool has_ground;
    double ground_friction;
    double ground_restitution;
    size_t count;
    Solid bodies[RIG_CAPACITY];
    ShoalSim *sim;
} Rig;

/* Both have a scene's default timestep. Space has neither gravity nor ground. */
Rig *rig_in_space(void);
Rig *rig_on_ground(void);
void rig_free(Rig *rig);

Solid *rig_add(Rig *rig, Solid solid);
Solid *rig_add_static(Rig *rig, Solid solid);

void rig_step(Rig *rig, uint64_t steps);
void rig_run(Rig *rig, double seconds);

uint64_t rig_hash(const Rig *rig);
double rig_top_speed(const Rig *rig);
/* By brute force, over the ground and every pair that has a moving body. */
double rig_deepest_overlap(const Rig *rig);

#endif
