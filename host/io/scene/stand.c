#include "io/scene/stand.h"

#include <stdlib.h>

#include "base/error.h"

#define GROUND_TOLERANCE 1e-3

/* Of the bodies that move and collide; 0 if there are none. */
static double lowest_point(const ShoalScene *type, const Pose *posture)
{
    double lowest = INFINITY;
    for (size_t i = 0; i < type->body_count; i++) {
        const SceneBody *body = &type->bodies[i];
        const Vector down = rotation_apply(rotation_inverse(posture[i].turn), (Vector){{0, 0, -1}});
        if (!body->is_ghost && !body->is_static)
            lowest = fmin(lowest, posture[i].at.at[2] - collider_reach(&body->collider, down.at));
    }
    return isfinite(lowest) ? lowest : 0;
}

static bool fill(cJSON *scene, const ShoalScene *type, double lowest)
{
    const bool is_fixed = type->bodies[0].is_static;
    cJSON *robots = cJSON_AddArrayToObject(scene, "robots"),
          *robot = robots ? cJSON_CreateObject() : NULL;
    return cJSON_AddItemToArray(robots, robot) && cJSON_AddStringToObject(robot, "name", "robot") &&
           cJSON_AddStringToObject(robot, "type", type->name) &&
           cJSON_AddItemToObject(
               robot, "position",
               cJSON_CreateDoubleArray((double[]){0, 0, is_fixed ? 0 : -lowest}, 3)) &&
           ((is_fixed && lowest < -GROUND_TOLERANCE) || cJSON_AddObjectToObject(scene, "ground"));
}

cJSON *stand_describe(const ShoalScene *type, ShoalError *error)
{
    double *coordinates = allocate(type->mechanism.joint_count, sizeof *coordinates, error);
    Pose *posture = coordinates ? allocate(type->body_count, sizeof *posture, error) : NULL;
    cJSON *scene = cJSON_CreateObject();
    if (posture) {
        mechanism_choose_start(&type->mechanism, coordinates);
        mechanism_follow_mimics(&type->mechanism, coordinates);
    }
    const bool ok = posture && module_posture(type, coordinates, posture, error) &&
                    (fill(scene, type, lowest_point(type, posture)) ||
                     FAILURE(error, "out of memory for a scene"));
    free(posture);
    free(coordinates);
    if (!ok)
        cJSON_Delete(scene);
    return ok ? scene : NULL;
}
