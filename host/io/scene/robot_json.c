#include "io/scene/robot_json.h"

#include "io/scene/setup_json.h"

typedef struct MemberReader {
    const JsonObject *robot;
    ShoalScene *scene;
    const ModuleSetup *usual; /* Read when a member first needs it. */
} MemberReader;

static bool take_usual_setup(MemberReader *reader, RobotMember *member, ShoalError *error)
{
    if (!reader->usual)
        reader->usual = setup_json_read(reader->robot, NULL, reader->scene, error);
    if (!member->has_pose)
        member->orientation[0] = 1;
    return (member->setup = reader->usual);
}

static bool read_member(const JsonNode *node, MemberReader *reader, RobotMember *member,
                        ShoalError *error)
{
    static const char *const other_keys[] = {"name", SETUP_KEYS, NULL};
    if (cJSON_IsString(node->value))
        return json_read_name(node, "", 0, reader->scene, &member->name, error) &&
               take_usual_setup(reader, member, error);
    JsonObject object;
    if (!json_read_settings(&object, node, &member_parameters, other_keys, member, error))
        return false;
    const JsonNode name = json_object_member(&object, "name");
    member->has_pose = json_object_member(&object, "position").value ||
                       json_object_member(&object, "orientation").value;
    if (name.value && !json_read_name(&name, "", 0, reader->scene, &member->name, error))
        return false;
    if (!setup_json_has_keys(&object))
        return take_usual_setup(reader, member, error);
    return (member->setup = setup_json_read(reader->robot, &object, reader->scene, error));
}

static bool read_members(const JsonObject *object, ShoalScene *scene, Robot *robot,
                         ShoalError *error)
{
    static const Parameter number = {{"modules", "", "1", ""}, PARAMETER_INTEGER, 1, 1 << 21, 0};
    const JsonNode node = json_object_member(object, "modules");
    MemberReader reader = {object, scene, NULL};
    int count = cJSON_IsArray(node.value) ? cJSON_GetArraySize(node.value) : 1;
    if (node.value && !cJSON_IsArray(node.value) && !json_read_value(&node, &number, &count, error))
        return false;
    if (count == 0)
        return JSON_BAD_INPUT(&node, error, "is empty; list a module, or give their number");
    robot->member_count = (size_t)count;
    if (!(robot->members =
              scene_allocate(scene, robot->member_count * sizeof *robot->members, error)))
        return false;
    for (size_t i = 0; !cJSON_IsArray(node.value) && i < robot->member_count; i++)
        if (!take_usual_setup(&reader, &robot->members[i], error))
            return false;
    FOR_EACH_JSON_ITEM (item, i, &node)
        if (!read_member(&item, &reader, &robot->members[i], error))
            return false;
    return true;
}

static bool read_repetition(const JsonObject *object, Robot *robot, ShoalError *error)
{
    const JsonNode node = json_object_member(object, "repeat");
    robot->repeats = node.value;
    robot->repetition.seed = 1;
    if (!node.value)
        return true;
    if (!json_read_record(&node, &repeat_parameters, &robot->repetition, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (robot->repetition.count[axis] != floor(robot->repetition.count[axis]))
            return JSON_BAD_INPUT(&node, error, "\"count\" must be three whole numbers");
    return true;
}

static bool read_robot(const JsonNode *node, size_t index, ShoalScene *scene, Robot *robot,
                       ShoalError *error)
{
    static const char *const other_keys[] = {"name",   "modules",  "connections", "chain",
                                             "repeat", SETUP_KEYS, NULL};
    JsonObject object;
    if (!json_read_settings(&object, node, &robot_parameters, other_keys, robot, error))
        return false;
    const JsonNode name = json_object_member(&object, "name");
    return json_read_name(&name, "robot", index, scene, &robot->name, error) &&
           read_repetition(&object, robot, error) && read_members(&object, scene, robot, error) &&
           link_json_read(&object, scene, robot, error);
}

bool robot_json_read_list(const JsonNode *list, ShoalScene *scene, ShoalError *error)
{
    size_t count, members = 0;
    Robot *robots = json_list_records(list, sizeof *robots, scene, &count, error);
    if (!robots)
        return false;
    FOR_EACH_JSON_ITEM (item, i, list) {
        if (!read_robot(&item, i, scene, &robots[i], error))
            return false;
        if ((members += robots[i].member_count) >= SCENE_MAX_BODIES)
            return JSON_BAD_INPUT(&item, error, "a scene holds fewer than %d modules",
                                  SCENE_MAX_BODIES);
    }
    NameIndex names = NAME_INDEX("robot", robots, count);
    const bool ok =
        name_index_check_unique(&names, list, error) && robots_add(scene, robots, count, error);
    name_index_free(&names);
    return ok;
}
