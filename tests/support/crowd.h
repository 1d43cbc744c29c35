/* A scene of any size on a chosen schedule, run through the public interface. */
#ifndef SHOAL_TESTS_CROWD_H
#define SHOAL_TESTS_CROWD_H

#include "model/scene.h"
#include "shoal/sim.h"
#include "support/scene_text.h"
#include "support/solid.h"

typedef struct Crowd {
    ShoalScene *scene;
    ShoalSim *sim;
    size_t count;
    Solid *bodies; /* Current after each call below. The shapes are right for boxes and spheres. */
} Crowd;

/* Takes over the scene. `schedule` is "resident", "grid", or NULL for the usual choice. */
Crowd crowd_start(ShoalScene *scene, const char *schedule);
#define CROWD(...) crowd_start(scene_printf(__VA_ARGS__), NULL)
void crowd_free(Crowd *crowd);
void crowd_step(Crowd *crowd, uint64_t steps);
/* For the nearest whole number of steps, and at least one. Returns the time that they span. */
double crowd_run(Crowd *crowd, double seconds);

uint64_t crowd_hash(const Crowd *crowd);
double crowd_top_speed(const Crowd *crowd);
/* By brute force, over every pair that has a moving body. */
double crowd_deepest_overlap(const Crowd *crowd);

/* Makes later simulations in this process, and its children, use a schedule. NULL undoes that. */
void force_schedule(const char *schedule);

/* Small scenes that between them use every stage: piles, a split hub, sleep, births and a jam. */
enum {
    BUSY_SCENES = 5
};
ShoalScene *busy_scene(size_t which);

#endif
