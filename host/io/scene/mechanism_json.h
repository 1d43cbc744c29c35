/* The joints, gears, connectors and sensors of a scene or a module. */
#ifndef SHOAL_SCENE_MECHANISM_JSON_H
#define SHOAL_SCENE_MECHANISM_JSON_H

#include "io/text/json_names.h"

#define MECHANISM_KEYS "joints", "gears", "connectors", "sensors"

typedef struct MechanismReader {
    ShoalScene *scene;
    bool has_world; /* That joints may hold on to. */
    NameIndex bodies, joints, connectors;
} MechanismReader;

/* Reads those keys of `top`, once the scene has all its bodies. */
bool mechanism_json_read(const JsonObject *top, ShoalScene *scene, bool has_world,
                         ShoalError *error);

/* Its parts: in joint_json.c, */
bool joint_json_read(const JsonNode *node, size_t index, MechanismReader *reader,
                     ShoalError *error);
bool gear_json_read(const JsonNode *node, size_t index, MechanismReader *reader, ShoalError *error);
/* and in fitting_json.c. */
bool connector_json_read(const JsonNode *node, size_t index, MechanismReader *reader,
                         ShoalError *error);
bool sensor_json_read(const JsonNode *node, size_t index, MechanismReader *reader,
                      ShoalError *error);

/* Refuses a vector of no length. */
bool json_make_direction(const JsonObject *object, const char *key, double direction[3],
                         ShoalError *error);

#endif
