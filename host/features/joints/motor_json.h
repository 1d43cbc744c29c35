/* A joint's motor, and what it is told to do. */
#ifndef SHOAL_JOINTS_MOTOR_JSON_H
#define SHOAL_JOINTS_MOTOR_JSON_H

#include "io/text/json_names.h"

bool motor_json_read(const JsonNode *node, ShoalScene *scene, SceneJoint *joint, ShoalError *error);
/* The keys without the ratings, or "off". */
bool motor_json_read_command(const JsonNode *node, ShoalScene *scene, const SceneJoint *joint,
                             MotorCommand *command, ShoalError *error);

#endif
