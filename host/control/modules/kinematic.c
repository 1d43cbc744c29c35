/* Steering a kinematic body from a script. */
#include <string.h>

#include "base/error.h"
#include "control/modules/controllers.h"

static bool set_motion(const Team *team, Field field, size_t body, const double *wanted,
                       ShoalError *error)
{
    if (!wanted)
        return true;
    Float4 *values = team_edit(team, field, error);
    if (values)
        values[body] =
            (Float4){(float)wanted[0], (float)wanted[1], (float)wanted[2], values[body].w};
    return values;
}

static bool is_in_range(const double *motion)
{
    return !motion || vector_length(vector_of(motion)) <= SCENE_TOP_SPEED;
}

bool team_steer(Team *team, const char *name, const double *velocity, const double *spin,
                ShoalError *error)
{
    const ShoalScene *scene = team->controllers->scene;
    size_t body = 0;
    while (body < scene->body_count && strcmp(scene->bodies[body].name, name) != 0)
        body++;
    if (body == scene->body_count)
        return BAD_INPUT(error, "there is no body named \"%.255s\"", name);
    if (!scene->bodies[body].is_kinematic)
        return BAD_INPUT(error, "\"%s\" cannot be steered; give it \"kinematic\": true", name);
    if (!is_in_range(velocity) || !is_in_range(spin))
        return BAD_INPUT(error, "a velocity or a spin must be finite and at most %g",
                         SCENE_TOP_SPEED);
    team->controllers->stamp++;
    return set_motion(team, FIELD_velocity, body, velocity, error) &&
           set_motion(team, FIELD_spin, body, spin, error);
}
