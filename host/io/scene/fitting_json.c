/* One connector or one sensor. */
#include "base/count_of.h"
#include "io/scene/mechanism_json.h"

/* An `up` that is nearer than this sine to the direction does not settle the frame. */
#define LEAST_SINE 1e-3

static Vector part_across(Vector vector, Vector axis)
{
    return vector_add_scaled(vector, axis, -vector_dot(vector, axis));
}

static bool mount(const JsonObject *object, const char *direction_key, MechanismReader *reader,
                  Mounting *mounting, ShoalError *error)
{
    const JsonNode body = json_object_member(object, "body"), up = json_object_member(object, "up");
    if (((body.value || reader->bodies.count != 1) &&
         !name_index_read(&reader->bodies, &body, &mounting->body, error)) ||
        !json_make_direction(object, direction_key, mounting->direction, error) ||
        (up.value && !json_make_direction(object, "up", mounting->up, error)))
        return false;
    const Vector z = vector_of(mounting->direction);
    Vector x = part_across(up.value ? vector_of(mounting->up) : vector_axis(2), z);
    if (vector_length(x) < LEAST_SINE) {
        if (up.value)
            return JSON_BAD_INPUT(&up, error, "must not lie along the %s", direction_key);
        x = part_across(vector_axis(0), z);
    }
    const Pose holder = scene_body_pose(reader->scene, mounting->body);
    const bool has_position = json_object_member(object, "position").value;
    mounting->pose =
        pose_within(holder, (Pose){has_position ? vector_of(mounting->position) : holder.at,
                                   rotation_onto(z, vector_direction(x))});
    return true;
}

/* A hinge docks at any turn about its edge. */
static bool mount_connector(const JsonObject *object, MechanismReader *reader,
                            SceneConnector *connector, ShoalError *error)
{
    static const char *const face_keys[] = {"normal", "symmetry"};
    connector->is_hinged = json_object_member(object, "hinge").value;
    if (!connector->is_hinged)
        return mount(object, "normal", reader, &connector->mounting, error);
    for (size_t i = 0; i < COUNT_OF(face_keys); i++)
        if (json_object_member(object, face_keys[i]).value)
            return JSON_BAD_INPUT(object->node, error,
                                  "has both \"hinge\" and \"%s\", but a hinge docks at any turn "
                                  "about its edge; remove one",
                                  face_keys[i]);
    connector->symmetry = 0;
    vector_store(vector_of(connector->hinge), connector->mounting.direction);
    return mount(object, "hinge", reader, &connector->mounting, error);
}

bool connector_json_read(const JsonNode *node, size_t index, MechanismReader *reader,
                         ShoalError *error)
{
    static const char *const other_keys[] = {"name", "body", "standard", "gender", "code", NULL};
    static const char *const genders[] = {"neutral", "male", "female", NULL};
    ShoalScene *scene = reader->scene;
    SceneConnector *connector = &scene->mechanism.connectors[index];
    JsonObject object;
    if (!json_read_settings(&object, node, &connector_parameters, other_keys, connector, error))
        return false;
    const JsonNode name = json_object_member(&object, "name"),
                   word = json_object_member(&object, "gender");
    const JsonNode standard = json_object_member(&object, "standard"),
                   code = json_object_member(&object, "code");
    size_t gender = GENDER_NEUTRAL;
    connector->standard = "";
    if (!json_read_name(&name, "connector", index, scene, &connector->name, error) ||
        (standard.value && !json_read_name(&standard, "", 0, scene, &connector->standard, error)) ||
        (code.value && !json_read_name(&code, "", 0, scene, &connector->code, error)) ||
        !json_read_choice(&word, "gender", genders, &gender, error) ||
        !mount_connector(&object, reader, connector, error))
        return false;
    connector->gender = (enum Gender)gender;
    if (connector->pull > 0 && connector->pull_range == 0)
        return JSON_BAD_INPUT(node, error, "has a \"pull\" but no \"pull_range\"; add one");
    const SceneBody *body = &scene->bodies[connector->mounting.body];
    return !body->is_ghost ||
           JSON_BAD_INPUT(node, error, "is on \"%s\", a ghost, which meets nothing to dock with",
                          body->name);
}

bool sensor_json_read(const JsonNode *node, size_t index, MechanismReader *reader,
                      ShoalError *error)
{
    static const char *const other_keys[] = {"name", "type", "body", "joint", "connector", NULL};
    static const char *const kinds[] = {"joint", "pose", "imu", "contact", "range", "dock", NULL};
    SceneSensor *sensor = &reader->scene->mechanism.sensors[index];
    JsonObject object;
    if (!json_read_settings(&object, node, &sensor_parameters, other_keys, sensor, error))
        return false;
    const JsonNode name = json_object_member(&object, "name"),
                   type = json_object_member(&object, "type");
    size_t kind = 0;
    if (!json_read_name(&name, "sensor", index, reader->scene, &sensor->name, error) ||
        !json_need_string(&type, "\"joint\", \"pose\", \"imu\", \"contact\", \"range\" or \"dock\"",
                          error) ||
        !json_read_choice(&type, "type of sensor", kinds, &kind, error))
        return false;
    sensor->kind = (SensorKind)kind;
    if (kind != SENSOR_JOINT && kind != SENSOR_DOCK)
        return mount(&object, "direction", reader, &sensor->mounting, error);
    NameIndex *subjects = kind == SENSOR_JOINT ? &reader->joints : &reader->connectors;
    const JsonNode subject = json_object_member(&object, subjects->what);
    return name_index_read(subjects, &subject, &sensor->subject, error);
}
