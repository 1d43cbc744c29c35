#include "support/rig.h"

#include <stdlib.h>

#include "base/text.h"
#include "support/shared_device.h"

Rig *rig_in_space(void)
{
    Rig *rig = calloc(1, sizeof *rig);
    if (!rig)
        abort();
    rig->timestep = 0.01;
    return rig;
}

Rig *rig_on_ground(void)
{
    Rig *rig = rig_in_space();
    rig->gravity.z = -GRAVITY;
    rig->has_ground = true;
    rig->ground_friction = 0.5;
    return rig;
}

void rig_free(Rig *rig)
{
    shoal_sim_free(rig->sim);
    free(rig);
}

Solid *rig_add(Rig *rig, Solid solid)
{
    assert_true(rig->count < RIG_CAPACITY && !rig->sim);
    rig->bodies[rig->count] = solid;
    return &rig->bodies[rig->count++];
}

Solid *rig_add_static(Rig *rig, Solid solid)
{
    solid.is_static = true;
    return rig_add(rig, solid);
}

static void write_vec(Text *json, const char *key, Vec v, const char *after)
{
    text_printf(json, "\"%s\": [%.17g, %.17g, %.17g]%s", key, v.x, v.y, v.z, after);
}

static void write_body(Text *json, const Solid *body)
{
    const Quat q = body->orientation;
    text_printf(json, "{\"shape\": {");
    if (body->radius > 0)
        text_printf(json, "\"sphere\": %.17g}, ", body->radius);
    else
        write_vec(json, "box", body->edges, "}, ");
    write_vec(json, "position", body->position, ", ");
    write_vec(json, "velocity", body->velocity, ", ");
    write_vec(json, "angular_velocity", body->spin, ", ");
    text_printf(json, "\"orientation\": [%.17g, %.17g, %.17g, %.17g], ", q.w, q.v.x, q.v.y, q.v.z);
    text_printf(json,
                "\"mass\": %.17g, \"friction\": %.17g, \"restitution\": %.17g, \"static\": %s}",
                body->mass, body->friction, body->restitution, body->is_static ? "true" : "false");
}

static void write_scene(Text *json, const Rig *rig)
{
    text_printf(json,
                "{\"timestep\": %.17g, \"linear_damping\": %.17g, \"angular_damping\": %.17g, ",
                rig->timestep, rig->linear_damping, rig->angular_damping);
    write_vec(json, "gravity", rig->gravity, ", ");
    if (rig->has_ground)
        text_printf(json, "\"ground\": {\"friction\": %.17g, \"restitution\": %.17g}, ",
                    rig->ground_friction, rig->ground_restitution);
    text_printf(json, "\"bodies\": [");
    for (size_t i = 0; i < rig->count; i++) {
        text_printf(json, "%s\n", i ? "," : "");
        write_body(json, &rig->bodies[i]);
    }
    text_printf(json, "]}");
}

static void start(Rig *rig)
{
    ShoalError error;
    Text json = {0};
    write_scene(&json, rig);
    ShoalScene *scene = shoal_scene_parse(json.data, "rig", &error);
    text_free(&json);
    rig->sim = scene ? shoal_sim_create(scene, shared_device(), &error) : NULL;
    shoal_scene_free(scene);
    assert_succeeds(rig->sim != NULL, error);
}

void rig_step(Rig *rig, uint64_t steps)
{
    if (!rig->sim)
        start(rig);
    ShoalError error;
    ShoalBodyState states[RIG_CAPACITY];
    assert_succeeds(shoal_sim_step(rig->sim, steps, &error), error);
    assert_succeeds(shoal_sim_read(rig->sim, states, &error), error);
    for (size_t i = 0; i < rig->count; i++)
        solid_take_state(&rig->bodies[i], &states[i]);
}

void rig_run(Rig *rig, double seconds)
{
    rig_step(rig, (uint64_t)llround(seconds / rig->timestep));
}

uint64_t rig_hash(const Rig *rig)
{
    ShoalError error;
    uint64_t hash;
    assert_succeeds(shoal_sim_state_hash(rig->sim, &hash, &error), error);
    return hash;
}

double rig_top_speed(const Rig *rig)
{
    double speed = 0;
    for (size_t i = 0; i < rig->count; i++)
        speed = fmax(speed, length(rig->bodies[i].velocity));
    return speed;
}

double rig_deepest_overlap(const Rig *rig)
{
    double deepest = 0;
    for (const Solid *a = rig->bodies; a < rig->bodies + rig->count; a++) {
        if (rig->has_ground && !a->is_static)
            deepest = fmax(deepest, solid_reach(a, basis(2)) - a->position.z);
        for (const Solid *b = rig->bodies; b < a; b++)
            if (!a->is_static || !b->is_static)
                deepest = fmax(deepest, solid_overlap(a, b));
    }
    return deepest;
}
