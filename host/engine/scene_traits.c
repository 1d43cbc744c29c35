#include "engine/scene_traits.h"

#include <math.h>

#include "model/materials.h"
#include "shared/stepping.h"

bool scene_has_restitution(const ShoalScene *scene)
{
    bool found = scene->has_ground && scene->ground.restitution > 0.0;
    for (size_t i = 0; i < scene->body_count; i++)
        for (size_t k = 0; k < body_material_count(&scene->bodies[i]); k++)
            found |= body_materials(&scene->bodies[i])[k].restitution > 0.0;
    return found;
}

static bool resists_turning(Material material)
{
    return material.rolling_friction > 0.0 || material.twisting_friction > 0.0;
}

static bool is_conveyor(const SceneBody *body)
{
    return vector_length(vector_of(body_drive(body)->surface_velocity)) > 0.0;
}

static bool is_loose(const ShoalScene *scene, size_t body)
{
    for (size_t i = 0; i < scene->mechanism.joint_count; i++)
        if (scene->mechanism.joints[i].a == body || scene->mechanism.joints[i].b == body)
            return false;
    return true;
}

/* Fewer balls cannot make a heap. */
#define HEAP_BALLS 12

/* Whether a round body could come to rest on one that gives way. A pile wedges its own. */
static bool may_roll_on_give(const ShoalScene *scene)
{
    size_t moving = 0;
    bool has_round = false, has_support = false, has_loose = false;
    for (size_t i = 0; i < scene->body_count && scene->body_count < PILE_BODIES; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (body->is_static)
            continue;
        moving++;
        has_round |= collider_rolling_radius(&body->collider) > 0.0;
        has_support |= body->collider.kind != COLLIDER_SPHERE;
        has_loose = has_loose || is_loose(scene, i);
    }
    return moving > 1 && has_round && has_loose && (has_support || moving >= HEAP_BALLS);
}

bool scene_has_rich_friction(const ShoalScene *scene)
{
    bool found = (scene->has_ground && resists_turning(scene->ground)) || may_roll_on_give(scene);
    for (size_t i = 0; i < scene->body_count; i++) {
        found |= is_conveyor(&scene->bodies[i]);
        for (size_t k = 0; k < body_material_count(&scene->bodies[i]); k++)
            found |= resists_turning(body_materials(&scene->bodies[i])[k]);
    }
    return found;
}

/* A sleeper would not feel a kinematic body that came to it. */
bool scene_can_sleep(const ShoalScene *scene)
{
    bool found = scene->sleep;
    for (size_t i = 0; i < scene->body_count; i++)
        found &= !scene->bodies[i].is_kinematic && !is_conveyor(&scene->bodies[i]);
    return found;
}

/* One that lands has a contact, and those that land on each other have three. They
 * do if there are more of them than could lie side by side on the area that they start over. */
double scene_contacts_once_settled(const ShoalScene *scene)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, footprints = 0.0;
    bool has_floor = scene->has_ground;
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        has_floor |= body->is_static;
        if (body->is_static)
            continue;
        const double side = cbrt(collider_volume(&body->collider));
        footprints += side * side;
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], body->state.position[axis]);
            high[axis] = fmax(high[axis], body->state.position[axis]);
        }
    }
    if (!has_floor || scene->gravity[2] >= 0.0)
        return 0.0;
    return footprints > (high[0] - low[0]) * (high[1] - low[1]) ? 3.0 : 1.0;
}
