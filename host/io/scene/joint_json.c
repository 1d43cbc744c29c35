/* One joint or one gear. */
#include <stdio.h>

#include "base/choice.h"
#include "features/joints/motor_json.h"
#include "io/scene/mechanism_json.h"

#define WORD_OF(kind, word) word,
#define KIND_OF(kind, word) kind,

static bool read_kind(const JsonNode *node, SceneJoint *joint, ShoalError *error)
{
    static const char *const words[] = {JOINT_TYPES(WORD_OF) NULL};
    static const enum JointKind kinds[] = {JOINT_TYPES(KIND_OF)};
    JsonNode type = {cJSON_GetObjectItem(node->value, "type"), ""};
    snprintf(type.path, sizeof type.path, "%.80s.type", node->path);
    size_t kind = 0;
    const bool ok =
        json_need_string(&type, "\"hinge\", \"slider\", \"ball\" or \"fixed\"", error) &&
        json_read_choice(&type, "type of joint", words, &kind, error);
    joint->kind = kinds[kind];
    return ok;
}

static bool read_end(const JsonObject *object, const char *key, MechanismReader *reader,
                     uint32_t *body, ShoalError *error)
{
    const JsonNode node = json_object_member(object, key);
    if (!cJSON_IsString(node.value) || !choice_matches(node.value->valuestring, "world"))
        return name_index_read(&reader->bodies, &node, body, error);
    *body = WORLD_BODY;
    return reader->has_world ||
           JSON_BAD_INPUT(&node, error,
                          "a module cannot hold on to the world; make its robot \"fixed\"");
}

static bool moves(const ShoalScene *scene, uint32_t body)
{
    return body != WORLD_BODY && !scene->bodies[body].is_static;
}

static bool join(const JsonObject *object, MechanismReader *reader, SceneJoint *joint,
                 ShoalError *error)
{
    const ShoalScene *scene = reader->scene;
    if (!read_end(object, "a", reader, &joint->a, error) ||
        !read_end(object, "b", reader, &joint->b, error) ||
        !json_make_direction(object, "axis", joint->axis, error))
        return false;
    if (joint->a == joint->b)
        return JSON_BAD_INPUT(object->node, error, "joins a body to itself; a and b must differ");
    if (!moves(scene, joint->a) && !moves(scene, joint->b))
        return JSON_BAD_INPUT(
            object->node, error,
            "neither a nor b can move freely; remove the joint, or a \"static\" or \"kinematic\"");
    const Vector axis = vector_of(joint->axis);
    Pose frame = {vector_of(joint->anchor), rotation_onto(axis, vector_across(axis))};
    if (!json_object_member(object, "anchor").value)
        frame.at = scene_body_pose(scene, joint->b == WORLD_BODY ? joint->a : joint->b).at;
    joint->on_a = pose_within(scene_body_pose(scene, joint->a), frame);
    joint->on_b = pose_within(scene_body_pose(scene, joint->b), frame);
    return true;
}

static bool check_keys_apply(const JsonObject *object, const SceneJoint *joint, ShoalError *error)
{
    static const char *const keys[] = {"upper",     "damping", "friction", "lower",
                                       "stiffness", "rest",    "motor",    NULL};
    const char *const *const not_of_balls = keys + 3;
    const bool is_ball = joint->kind == JOINT_BALL;
    for (const char *const *key = is_ball ? not_of_balls : keys;
         (is_ball || joint->kind == JOINT_FIXED) && *key; key++) {
        const JsonNode node = json_object_member(object, *key);
        if (node.value)
            return JSON_BAD_INPUT(&node, error, "only a hinge%s or a slider has this%s",
                                  key < not_of_balls ? ", a ball" : "",
                                  is_ball ? "; a ball's one limit is \"upper\", on its swing" : "");
    }
    if (is_ball && joint->upper <= 0)
        return JSON_BAD_INPUT(object->node, error, "a ball's \"upper\" must be positive");
    return joint->lower <= joint->upper ||
           JSON_BAD_INPUT(object->node, error, "\"lower\" is above \"upper\"; swap them");
}

bool joint_json_read(const JsonNode *node, size_t index, MechanismReader *reader, ShoalError *error)
{
    static const char *const other_keys[] = {"name", "type", "a", "b", "motor", NULL};
    SceneJoint *joint = &reader->scene->mechanism.joints[index];
    JsonObject object;
    if (!json_expect(node, cJSON_Object, "an object", error) || !read_kind(node, joint, error) ||
        !json_read_settings(&object, node, &joint_parameters[joint->kind == JOINT_SLIDER],
                            other_keys, joint, error))
        return false;
    const JsonNode name = json_object_member(&object, "name"),
                   motor = json_object_member(&object, "motor");
    return json_read_name(&name, "joint", index, reader->scene, &joint->name, error) &&
           check_keys_apply(&object, joint, error) && join(&object, reader, joint, error) &&
           (!motor.value || motor_json_read(&motor, reader->scene, joint, error));
}

static bool read_geared(const JsonObject *object, const char *key, MechanismReader *reader,
                        uint32_t *joint, ShoalError *error)
{
    const JsonNode node = json_object_member(object, key);
    if (!name_index_read(&reader->joints, &node, joint, error))
        return false;
    const enum JointKind kind = reader->scene->mechanism.joints[*joint].kind;
    return kind == JOINT_HINGE || kind == JOINT_SLIDER ||
           JSON_BAD_INPUT(&node, error, "only a hinge or a slider can be geared");
}

bool gear_json_read(const JsonNode *node, size_t index, MechanismReader *reader, ShoalError *error)
{
    static const char *const other_keys[] = {"driver", "driven", NULL};
    SceneGear *gear = &reader->scene->mechanism.gears[index];
    JsonObject object;
    return json_read_settings(&object, node, &gear_parameters, other_keys, gear, error) &&
           read_geared(&object, "driver", reader, &gear->driver, error) &&
           read_geared(&object, "driven", reader, &gear->driven, error) &&
           (gear->driver != gear->driven ||
            JSON_BAD_INPUT(node, error, "gears a joint to itself; name two"));
}
