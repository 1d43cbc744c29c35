#include "io/scene/mechanism_json.h"

typedef bool ItemReader(const JsonNode *node, size_t index, MechanismReader *reader,
                        ShoalError *error);

bool json_make_direction(const JsonObject *object, const char *key, double direction[3],
                         ShoalError *error)
{
    const JsonNode node = json_object_member(object, key);
    if (!isnormal(vector_length(vector_of(direction))))
        return JSON_BAD_INPUT(&node, error, "must not be zero; give a direction such as [0, 0, 1]");
    vector_store(vector_direction(vector_of(direction)), direction);
    return true;
}

static bool read_each(const JsonNode *list, ItemReader *read, MechanismReader *reader,
                      ShoalError *error)
{
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!read(&item, i, reader, error))
            return false;
    return true;
}

static bool check_ghosts(const ShoalScene *scene, ShoalError *error)
{
    const bool has_joints = scene->mechanism.joint_count + scene->population.joint_count > 0;
    for (size_t i = 0; !has_joints && i < scene->body_count; i++)
        if (scene->bodies[i].is_ghost)
            return BAD_INPUT(
                error, "\"%s\" is a ghost, but there is no joint to hold it; remove \"ghost\"",
                scene->bodies[i].name);
    return true;
}

bool mechanism_json_read(const JsonObject *top, ShoalScene *scene, bool has_world,
                         ShoalError *error)
{
    Mechanism *own = &scene->mechanism;
    const JsonNode joints = json_object_member(top, "joints"),
                   gears = json_object_member(top, "gears");
    const JsonNode connectors = json_object_member(top, "connectors");
    const JsonNode sensors = json_object_member(top, "sensors");
    if (!(own->joints =
              json_list_records(&joints, sizeof *own->joints, scene, &own->joint_count, error)) ||
        !(own->gears =
              json_list_records(&gears, sizeof *own->gears, scene, &own->gear_count, error)) ||
        !(own->connectors = json_list_records(&connectors, sizeof *own->connectors, scene,
                                              &own->connector_count, error)) ||
        !(own->sensors =
              json_list_records(&sensors, sizeof *own->sensors, scene, &own->sensor_count, error)))
        return false;
    MechanismReader reader = {scene, has_world,
                              NAME_INDEX("body", scene->bodies, scene->body_count),
                              NAME_INDEX("joint", own->joints, own->joint_count),
                              NAME_INDEX("connector", own->connectors, own->connector_count)};
    NameIndex sensor_names = NAME_INDEX("sensor", own->sensors, own->sensor_count);
    const bool ok = read_each(&joints, joint_json_read, &reader, error) &&
                    name_index_check_unique(&reader.joints, &joints, error) &&
                    read_each(&gears, gear_json_read, &reader, error) &&
                    read_each(&connectors, connector_json_read, &reader, error) &&
                    name_index_check_unique(&reader.connectors, &connectors, error) &&
                    read_each(&sensors, sensor_json_read, &reader, error) &&
                    name_index_check_unique(&sensor_names, &sensors, error) &&
                    check_ghosts(scene, error);
    name_index_free(&reader.bodies);
    name_index_free(&reader.joints);
    name_index_free(&reader.connectors);
    name_index_free(&sensor_names);
    return ok;
}
