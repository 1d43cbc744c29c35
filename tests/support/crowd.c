#include "support/crowd.h"

#include <stdlib.h>
#include <string.h>

#include "support/shared_device.h"

void force_schedule(const char *schedule)
{
    static bool is_forced;
    static char before[16];
    const char *current = getenv("SHOAL_SCHEDULE");
    if (!is_forced)
        strncpy(before, current ? current : "", sizeof before - 1);
    is_forced = schedule != NULL;
    setenv("SHOAL_SCHEDULE", schedule ? schedule : before, 1);
}

static Vec vec_of(const double v[3])
{
    return vec(v[0], v[1], v[2]);
}

Crowd crowd_start(ShoalScene *scene, const char *schedule)
{
    ShoalError error;
    force_schedule(schedule);
    Crowd crowd = {scene, shoal_sim_create(scene, shared_device(), &error), scene->body_count,
                   calloc(scene->body_count, sizeof(Solid))};
    force_schedule(NULL);
    assert_succeeds(crowd.sim != NULL, error);
    if (schedule)
        assert_string_equal(shoal_sim_usage(crowd.sim).schedule, schedule);
    for (size_t i = 0; i < crowd.count; i++) {
        const SceneBody *body = &scene->bodies[i];
        crowd.bodies[i] = body->collider.kind == COLLIDER_SPHERE
                              ? solid_ball(body->collider.radius, vec(0, 0, 0))
                              : solid_box(vec_of(body->collider.size), vec(0, 0, 0));
        crowd.bodies[i].mass = body->mass;
        crowd.bodies[i].is_static = body->is_static;
    }
    crowd_step(&crowd, 0);
    return crowd;
}

void crowd_free(Crowd *crowd)
{
    shoal_sim_free(crowd->sim);
    shoal_scene_free(crowd->scene);
    free(crowd->bodies);
}

void crowd_step(Crowd *crowd, uint64_t steps)
{
    ShoalError error;
    ShoalBodyState *states = calloc(crowd->count, sizeof *states);
    assert_succeeds(shoal_sim_step(crowd->sim, steps, &error) &&
                        shoal_sim_read(crowd->sim, states, &error),
                    error);
    for (size_t i = 0; i < crowd->count; i++)
        solid_take_state(crowd->bodies + i, states + i);
    free(states);
}

double crowd_run(Crowd *crowd, double seconds)
{
    const double steps = fmax(1, round(seconds / crowd->scene->timestep));
    crowd_step(crowd, (uint64_t)steps);
    return steps * crowd->scene->timestep;
}

uint64_t crowd_hash(const Crowd *crowd)
{
    ShoalError error;
    uint64_t hash = 0;
    assert_succeeds(shoal_sim_state_hash(crowd->sim, &hash, &error), error);
    return hash;
}

double crowd_top_speed(const Crowd *crowd)
{
    double top = 0;
    for (size_t i = 0; i < crowd->count; i++)
        top = fmax(top, length(crowd->bodies[i].velocity));
    return top;
}

double crowd_deepest_overlap(const Crowd *crowd)
{
    double deepest = 0;
    for (const Solid *a = crowd->bodies; a < crowd->bodies + crowd->count; a++) {
        const double reach = length(a->edges) / 2 + a->radius;
        for (const Solid *b = crowd->bodies; b < a; b++)
            if (!(a->is_static && b->is_static) &&
                distance(a->position, b->position) < reach + length(b->edges) / 2 + b->radius)
                deepest = fmax(deepest, solid_overlap(a, b));
    }
    return deepest;
}

ShoalScene *busy_scene(size_t which)
{
    static const char *const scenes[BUSY_SCENES] = {
        /* Enough bodies that skins adapt and colours get launches of their own. */
        "{'ground': {}, 'generators': [{'grid': {'count': [12, 12, 5], 'spacing': [1.8, 1.8, "
        "1.8]}, "
        "'random_orientation': true, 'body': {'shape': {'box': [1, 1, 1]}, 'position': [0, 0, "
        "1]}}]}",

        "{'ground': {}, 'bodies': [{'shape': {'box': [9, 9, 0.5]}, 'position': [3, 3, 0.5]}, "
        "{'shape': {'box': [0.02, 9, 9]}, 'position': [8, 3, 4], 'static': true}, "
        "{'shape': {'box': [0.3, 0.2, 0.4]}, 'position': [-20, 3, 3], 'velocity': [100, 0, 0]}], "
        "'generators': [{'grid': {'count': [7, 7, 1], 'spacing': [1, 1, 1]}, 'size_spread': 0.3, "
        "'body': {'shape': {'sphere': 0.3}, 'restitution': 0.4, 'position': [0, 0, 1.3]}}]}",

        "{'ground': {}, 'sleep': true, 'bodies': [{'shape': {'sphere': 0.5}, 'position': [0, 0, "
        "9]}], "
        "'generators': [{'grid': {'count': [3, 3, 3], 'spacing': [1.5, 1.5, 1]}, "
        "'body': {'shape': {'box': [1, 1, 1]}, 'position': [0, 0, 0.5]}}]}",

        "{'ground': {}, 'generators': [{'emitter': {'count': 80, 'rate': 50, 'radius': 1.5}, "
        "'body': {'shape': {'box': [0.3, 0.3, 0.3]}, 'position': [0, 0, 2], 'velocity': [0, 0, "
        "-3]}}]}",

        /* More contacts on a body than there are bits for colours. */
        "{'gravity': [0, 0, 0], 'generators': [{'grid': {'count': [5, 5, 5], 'spacing': [0.4, 0.4, "
        "0.4], "
        "'jitter': 0.1}, 'random_orientation': true, 'body': {'shape': {'box': [1, 1, 1]}}}]}",
    };
    return scene_printf("%s", scenes[which]);
}
