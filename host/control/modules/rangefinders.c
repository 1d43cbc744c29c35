#include "control/modules/rangefinders.h"

#include <stdlib.h>

#include "base/error.h"
#include "control/modules/controllers.h"
#include "engine/draft.h"

static uint32_t rays_before(const Mechanism *own, size_t sensor)
{
    uint32_t count = 0;
    for (size_t i = 0; i < sensor; i++)
        count += own->sensors[i].kind == SENSOR_RANGE;
    return count;
}

static SensorRay ray_of(const Controllers *controllers, const SceneModule *module,
                        const SceneSensor *sensor)
{
    const uint32_t body = module_body(module, sensor->mounting.body);
    const Pose pose =
        pose_within(colliders_frame(controllers->colliders, body), sensor->mounting.pose);
    const bool is_scene = module->setup->type == controllers->scene;
    SensorRay ray = {scaled_vector(pose.at.at, 1),
                     scaled_vector(pose_axis(pose, 2).at, 1),
                     body,
                     is_scene ? body : module->first_body,
                     is_scene ? body + 1
                              : module->first_body + (uint32_t)module->setup->type->body_count,
                     0};
    ray.origin.w = (float)sensor->range;
    return ray;
}

static bool set_up(Controllers *controllers, ShoalError *error)
{
    Rangefinders *own = &controllers->rangefinders;
    const Population *all = &controllers->scene->population;
    ARRAY_OF(SensorRay) rays = {0};
    own->first_ray = allocate(all->module_count, sizeof(uint32_t), error);
    for (size_t m = 0; own->first_ray && m < all->module_count; m++) {
        const Mechanism *mechanism = module_mechanism(&all->modules[m]);
        own->first_ray[m] = (uint32_t)rays.count;
        for (size_t i = 0; i < mechanism->sensor_count; i++)
            if (mechanism->sensors[i].kind == SENSOR_RANGE)
                ARRAY_ADD(&rays, ray_of(controllers, &all->modules[m], &mechanism->sensors[i]));
    }
    const uint32_t first = controllers->teams->world,
                   last = controllers->teams[controllers->team_count - 1].world;
    const Volley volley = {(uint32_t)rays.count, 0, first, last + 1 - first};
    const bool ok = own->first_ray && array_check(&rays.any, error) &&
                    caster_load(&own->caster, controllers->batch, volley, rays.items, error);
    array_free(&rays.any);
    if (!ok)
        rangefinders_free(own);
    return ok;
}

bool rangefinders_read(const ShoalModule *module, uint32_t sensor, double *distance,
                       ShoalError *error)
{
    Controllers *controllers = module->team->controllers;
    Rangefinders *own = &controllers->rangefinders;
    if ((!own->first_ray && !set_up(controllers, error)) ||
        (own->stamp != controllers->stamp && !caster_cast(&own->caster, controllers->batch, error)))
        return false;
    own->stamp = controllers->stamp;
    const uint32_t ray =
        own->first_ray[module_number(module)] + rays_before(module_mechanism(module->plan), sensor);
    *distance = caster_hit(&own->caster, module->team->world, ray).distance;
    return true;
}

void rangefinders_free(Rangefinders *rangefinders)
{
    caster_free(&rangefinders->caster);
    free(rangefinders->first_ray);
    *rangefinders = (Rangefinders){0};
}
