/* The "forces" of a scene's or a module's file. */
#include <string.h>

#include "base/file.h"
#include "features/forces/forces.h"
#include "features/forces/own_law.h"
#include "io/text/json_names.h"

#define KEY(...) PARAMETER_ROW(SceneForce, __VA_ARGS__)

static const Parameter rows[] = {
    KEY(strength, NUMBER, "", "1", -1e6, 1e6, "Factor on all that it does"),
    KEY(start, NUMBER, "s", "0", 0, 1e9, "When it begins"),
    KEY(stop, NUMBER, "s", PARAMETER_UNLIMITED, 0, 1e15, "When it ends"),
    KEY(period, NUMBER, "s", "0", 0, 1e6,
        "Of a sine wave or of pulses, from the start; 0 is steady"),
    KEY(phase, NUMBER, "", "0", -1e6, 1e6, "Periods that it starts ahead"),
    KEY(duty, NUMBER, "", "0%", 0, 1,
        "First part of each period, in which it is on; 0 gives the sine"),
};
const ParameterTable force_parameters = {rows, COUNT_OF(rows)};

static bool read_law(const JsonNode *node, ShoalScene *owner, SceneForce *force, ShoalError *error)
{
    const char *names[PARAMETER_MAX_ROWS] = {NULL};
    for (size_t i = 0; force_laws[i]; i++)
        names[i] = force_laws[i]->name;
    const JsonNode type = json_member(node, cJSON_GetObjectItem(node->value, "type"), "type"),
                   keys = json_member(node, cJSON_GetObjectItem(node->value, "keys"), "keys");
    if (cJSON_IsString(type.value) && path_ends_with(type.value->valuestring, OWN_LAW_ENDING))
        return own_law_read(&type, &keys, owner, force, error);
    size_t index = 0;
    const bool ok = json_expect(node, cJSON_Object, "an object", error) &&
                    json_need_string(&type, "\"thruster\"", error) &&
                    json_read_choice(&type, "type of force", names, &index, error);
    force->law = force_laws[index];
    return ok;
}

/* The law's keys, as members of a SceneForce, and then those that all laws have. */
static ParameterTable join_keys(const ForceLaw *law, Parameter *joined)
{
    for (size_t i = 0; i < law->keys.count; i++) {
        joined[i] = law->keys.rows[i];
        joined[i].offset += offsetof(SceneForce, keys);
    }
    memcpy(joined + law->keys.count, rows, sizeof rows);
    return (ParameterTable){joined, law->keys.count + COUNT_OF(rows)};
}

typedef struct Reader {
    ShoalScene *owner;
    NameIndex bodies, connectors;
    bool is_module;
} Reader;

/* False unless the name is a module's, a dot, and one of that module's connectors. */
static bool mount_on_module(const Reader *reader, const char *name, SceneForce *force)
{
    const Population *all = &reader->owner->population;
    for (size_t m = 1; name && m < all->module_count; m++) {
        const SceneModule *module = &all->modules[m];
        const Mechanism *own = module_mechanism(module);
        const size_t length = strlen(module->name);
        for (uint32_t i = 0; !strncmp(name, module->name, length) && name[length] == '.' &&
                             i < own->connector_count;
             i++)
            if (strcmp(name + length + 1, own->connectors[i].name) == 0) {
                force->connector = module->first_connector + i - all->modules->first_connector;
                force->body = module_body(module, own->connectors[i].mounting.body);
                force->frame = own->connectors[i].mounting.pose;
                return true;
            }
    }
    return false;
}

static bool read_mount(const JsonObject *object, Reader *reader, SceneForce *force,
                       ShoalError *error)
{
    const JsonNode body = json_object_member(object, "body"),
                   connector = json_object_member(object, "connector");
    force->body = force->connector = WORLD_BODY;
    force->frame = POSE_IDENTITY;
    if (body.value && connector.value)
        return JSON_BAD_INPUT(object->node, error,
                              "has both a \"body\" and a \"connector\"; keep one");
    if (mount_on_module(reader, cJSON_GetStringValue(connector.value), force))
        return true;
    if (connector.value) {
        if (!name_index_read(&reader->connectors, &connector, &force->connector, error))
            return false;
        const Mounting *face = &reader->owner->mechanism.connectors[force->connector].mounting;
        force->body = face->body;
        force->frame = face->pose;
        return true;
    }
    const bool needs_body = force->law->needs_body || reader->is_module;
    if (!body.value && needs_body && reader->bodies.count == 1)
        force->body = 0;
    return !(body.value || (needs_body && force->body != 0)) ||
           name_index_read(&reader->bodies, &body, &force->body, error);
}

static bool read_force(const JsonNode *node, size_t index, Reader *reader, SceneForce *force,
                       ShoalError *error)
{
    static const char *const other_keys[] = {"keys", "type", "name", "body", "connector", NULL};
    Parameter joined[FORCE_KEY_SLOTS + COUNT_OF(rows)];
    JsonObject object;
    if (!read_law(node, reader->owner, force, error))
        return false;
    const ParameterTable table = force->law->own ? force_parameters : join_keys(force->law, joined);
    if (!json_read_settings(&object, node, &table, other_keys + !force->law->own, force, error))
        return false;
    const JsonNode name = json_object_member(&object, "name");
    if (!json_read_name(&name, force->law->name, index, reader->owner, &force->name, error) ||
        !read_mount(&object, reader, force, error))
        return false;
    if (force->duty > 0 && force->period == 0)
        return JSON_BAD_INPUT(node, error, "has a \"duty\" but no \"period\"; add one");
    if (force->stop <= force->start)
        return JSON_BAD_INPUT(node, error, "its \"stop\" must come after its \"start\"");
    if (!force->law->settle || force->law->settle(reader->owner, force, error))
        return true;
    json_locate_error(node, error);
    return false;
}

static bool read_list(const JsonNode *list, Reader *reader, ShoalError *error)
{
    SceneForces *own = scene_add_record(reader->owner, &forces_feature, sizeof *own, error);
    if (!own || !(own->given = json_list_records(list, sizeof *own->given, reader->owner,
                                                 &own->given_count, error)))
        return false;
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!read_force(&item, i, reader, &own->given[i], error))
            return false;
    NameIndex names = NAME_INDEX("force", own->given, own->given_count);
    const bool ok = name_index_check_unique(&names, list, error);
    name_index_free(&names);
    return ok;
}

bool forces_read(const JsonNode *list, ShoalScene *scene, ShoalError *error)
{
    const Mechanism *own = &scene->mechanism;
    Reader reader = {scene, NAME_INDEX("body", scene->bodies, scene->body_count),
                     NAME_INDEX("connector", own->connectors, own->connector_count),
                     scene->population.module_count == 0};
    const bool ok = !list->value || read_list(list, &reader, error);
    name_index_free(&reader.bodies);
    name_index_free(&reader.connectors);
    return ok && (reader.is_module || forces_place(scene, error));
}
