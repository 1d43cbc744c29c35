#include "features/joints/motor_json.h"

#include "base/choice.h"

enum {
    MOST_GAIT_POINTS = 65536
};

static const char *const wave_keys[] = {"amplitude", "table", "off", NULL};

/* The first rows of the table are those of the modes, in their order. */
static bool read_mode(const JsonObject *object, MotorCommand *command, ShoalError *error)
{
    command->mode = MOTOR_POSITION;
    command->holds_start = true;
    for (enum MotorMode mode = MOTOR_POSITION; mode <= MOTOR_EFFORT; mode++) {
        const cJSON *value = object->values[mode - MOTOR_POSITION];
        if (!value || (cJSON_IsString(value) && choice_matches(value->valuestring, PARAMETER_AUTO)))
            continue;
        if (!command->holds_start)
            return JSON_BAD_INPUT(object->node, error, "has both a %s and a %s; keep one",
                                  object->keys[command->mode - MOTOR_POSITION],
                                  object->keys[mode - MOTOR_POSITION]);
        command->mode = mode;
        command->holds_start = false;
    }
    return true;
}

/* `target` is the row of the mode, whose unit they have. */
static bool read_table(const JsonNode *list, Parameter target, ShoalScene *scene,
                       MotorCommand *command, ShoalError *error)
{
    double *points = json_list_records(list, sizeof *points, scene, &command->point_count, error);
    if (!points)
        return false;
    if (command->point_count < 1 || command->point_count > MOST_GAIT_POINTS)
        return JSON_BAD_INPUT(list, error, "needs 1 to %d targets, got %zu", MOST_GAIT_POINTS,
                              command->point_count);
    command->points = points;
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!json_read_value(&item, &target, &points[i], error))
            return false;
    return true;
}

static bool read_command(const JsonObject *object, ShoalScene *scene, MotorCommand *command,
                         ShoalError *error)
{
    if (!read_mode(object, command, error))
        return false;
    const JsonNode table = json_object_member(object, "table"),
                   off = json_object_member(object, "off");
    const JsonNode amplitude = json_object_member(object, "amplitude");
    Parameter target = object->table->rows[command->mode - MOTOR_POSITION];
    target.offset = 0;
    if (off.value && !json_expect(&off, cJSON_True | cJSON_False, "true or false", error))
        return false;
    if (cJSON_IsTrue(off.value))
        command->mode = MOTOR_OFF;
    if (table.value) {
        command->amplitude = 1;
        command->holds_start = false;
        if (!read_table(&table, target, scene, command, error))
            return false;
        target.about.unit = "";
    }
    return !amplitude.value || json_read_value(&amplitude, &target, &command->amplitude, error);
}

/* A target a whole turn beyond a limit was surely meant in degrees. */
static bool check_radians(const JsonNode *node, const SceneJoint *joint,
                          const MotorCommand *command, ShoalError *error)
{
    if (joint->kind != JOINT_HINGE || command->mode != MOTOR_POSITION)
        return true;
    for (size_t i = 0; i < (command->points ? command->point_count : 2); i++) {
        const double wave = command->points ? command->points[i] : i ? -1 : 1;
        const double target = command->value + command->amplitude * wave;
        if (target > joint->upper + 2 * M_PI || target < joint->lower - 2 * M_PI)
            return JSON_BAD_INPUT(
                node, error,
                "aims at %g rad, far beyond the joint's limits; for degrees write \"%gdeg\"",
                target, target);
    }
    return true;
}

static bool check_no_rating(const JsonNode *node, const SceneJoint *joint, ShoalError *error)
{
    const ParameterTable *all = &motor_parameters[joint->kind == JOINT_SLIDER];
    for (size_t i = command_parameters[joint->kind == JOINT_SLIDER].count; i < all->count; i++)
        if (cJSON_GetObjectItem(node->value, all->rows[i].about.name))
            return JSON_BAD_INPUT(
                node, error, "\"%s\" belongs to the module; set it in a copy of the module's file",
                all->rows[i].about.name);
    return true;
}

bool motor_json_read(const JsonNode *node, ShoalScene *scene, SceneJoint *joint, ShoalError *error)
{
    JsonObject object;
    joint->has_motor = true;
    return json_read_settings(&object, node, &motor_parameters[joint->kind == JOINT_SLIDER],
                              wave_keys, &joint->motor, error) &&
           read_command(&object, scene, &joint->motor.command, error) &&
           check_radians(node, joint, &joint->motor.command, error);
}

bool motor_json_read_command(const JsonNode *node, ShoalScene *scene, const SceneJoint *joint,
                             MotorCommand *command, ShoalError *error)
{
    *command = (MotorCommand){.mode = MOTOR_OFF, .period = 1};
    if (!joint->has_motor)
        return JSON_BAD_INPUT(node, error, "this joint has no motor");
    if (cJSON_IsString(node->value) && choice_matches(node->value->valuestring, "off"))
        return true;
    JsonObject object;
    return json_expect(node, cJSON_Object,
                       "\"off\", or an object such as {\"position\": \"45deg\"}", error) &&
           check_no_rating(node, joint, error) &&
           json_read_settings(&object, node, &command_parameters[joint->kind == JOINT_SLIDER],
                              wave_keys, command, error) &&
           read_command(&object, scene, command, error) &&
           check_radians(node, joint, command, error);
}
