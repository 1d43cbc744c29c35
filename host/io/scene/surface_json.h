/* The friction and restitution that a scene gives a robot, or some of its links. */
#ifndef SHOAL_SCENE_SURFACE_JSON_H
#define SHOAL_SCENE_SURFACE_JSON_H

#include "io/text/json_names.h"

#define SURFACE_KEYS "friction", "restitution", "rolling_friction", "twisting_friction", "links"

/* Lays the object's keys over the setup's materials. `links` counts only if it `is_of_type`. */
bool surface_json_read(const JsonObject *object, bool is_of_type, ShoalScene *scene,
                       ModuleSetup *setup, ShoalError *error);

#endif
