#include "io/scene/module_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "features/feature.h"
#include "io/scene/body_json.h"
#include "io/scene/mechanism_json.h"
#include "io/scene/named_file.h"
#include "io/text/json_syntax.h"
#include "io/urdf/urdf_file.h"

enum {
    VERSION = 1
};

static const Parameter module_rows[] = {
    PARAMETER_ROW(ShoalScene, self_collision, SWITCH, "", "false", 0, 1,
                  "Let its own bodies collide"),
};

const ParameterTable module_parameters = {module_rows, COUNT_OF(module_rows)};

static bool read_bodies(const JsonObject *top, ShoalScene *type, ShoalError *error)
{
    const JsonNode list = json_object_member(top, "bodies");
    const int count = cJSON_GetArraySize(list.value);
    if (count < 1 || count > MODULE_MAX_BODIES)
        return JSON_BAD_INPUT(&list, error, "needs a list of 1 to %d bodies", MODULE_MAX_BODIES);
    if (!body_json_read_list(&list, BODY_OF_MODULE, type, error))
        return false;
    FOR_EACH_JSON_ITEM (item, i, &list)
        if (type->bodies[i].is_kinematic)
            return JSON_BAD_INPUT(&item, error,
                                  "a module's body cannot be kinematic; drive it with a motor, or "
                                  "join it to a kinematic body of the scene");
    FOR_EACH_JSON_ITEM (item, i, &list)
        if (!type->bodies[i].is_static && !cJSON_GetObjectItem(item.value, "mass") &&
            !cJSON_GetObjectItem(item.value, "density"))
            scene_warn(type, "\"%s\" has no mass; took %.3g kg, as if it were water",
                       type->bodies[i].name, type->bodies[i].mass);
    return true;
}

static bool read_json(const JsonNode *root, ShoalScene *type, ShoalError *error)
{
    static const char *const own_keys[] = {"$schema", "version", "about", "bodies", MECHANISM_KEYS};
    const char *other_keys[COUNT_OF(own_keys) + MOST_FEATURE_KEYS];
    memcpy(other_keys, own_keys, sizeof own_keys);
    features_list_keys(other_keys, COUNT_OF(own_keys), true);
    JsonObject top;
    return json_expect(root, cJSON_Object, "an object such as {\"bodies\": [...]}", error) &&
           json_check_version(root, "module", VERSION, error) &&
           json_read_settings(&top, root, &module_parameters, other_keys, type, error) &&
           read_bodies(&top, type, error) && mechanism_json_read(&top, type, false, error) &&
           features_read(&top, type, true, error);
}

static bool parse_json(const char *bytes, size_t size, ShoalScene *type, ShoalError *error)
{
    cJSON *json = json_parse(bytes, size, type->name, error);
    const bool ok = json && read_json(&(JsonNode){.value = json}, type, error);
    if (json && !ok)
        error_prefix(error, "%s", type->name);
    cJSON_Delete(json);
    return ok;
}

static bool read_file(NamedFile file, ShoalScene *type, ShoalError *error)
{
    size_t size;
    char *bytes = named_file_read(&module_files, file, &size, error);
    const bool ok =
        bytes && scene_enter_folder_of(type, file.path, error) &&
        (urdf_file_is_named(file.path) ? urdf_read : parse_json)(bytes, size, type, error);
    free(bytes);
    return ok;
}

static bool check_one_piece(const ShoalScene *type, ShoalError *error)
{
    Pose *posture = allocate(type->body_count, sizeof *posture, error);
    const bool ok = posture && module_posture(type, NULL, posture, error);
    if (!ok)
        error_prefix(error, "%s", type->name);
    free(posture);
    return ok;
}

static ShoalScene *add_type(ShoalScene *scene, const char *name, ShoalError *error)
{
    ShoalScene *type = scene_create(name, error);
    if (type) {
        type->folder = scene->folder;
        type->next_type = scene->next_type;
        scene->next_type = type;
    }
    return type;
}

/* Neighbours differ, so that a joint shows. */
static void colour_plain_bodies(ShoalScene *type)
{
    static const uint32_t inks[] = {0xf0b030, 0x56b4e9, 0xd9dee5, 0x2bb08c, 0xcc79a7};
    for (size_t i = 0; i < type->body_count; i++)
        if (!type->bodies[i].appearance.colour)
            type->bodies[i].appearance.colour = COLOUR_GIVEN | inks[i % COUNT_OF(inks)];
}

static const ShoalScene *admit(ShoalScene *type, ShoalScene *scene, ShoalError *error)
{
    colour_plain_bodies(type);
    text_printf(&scene->notes, "%s", shoal_scene_notes(type));
    text_printf(&scene->warnings, "%s", type->warnings.length ? type->warnings.data : "");
    scene->notes.failed |= scene->warnings.failed;
    return check_one_piece(type, error) && text_check(&scene->notes, error) ? type : NULL;
}

const ShoalScene *module_type_load(const char *name, ShoalScene *scene, ShoalError *error)
{
    NamedFile file;
    if (!named_file_find(&module_files, name, scene, &file, error))
        return NULL;
    for (const ShoalScene *known = scene->next_type; known; known = known->next_type)
        if (strcmp(known->name, file.path) == 0)
            return known;
    ShoalScene *type = add_type(scene, file.path, error);
    return type && read_file(file, type, error) ? admit(type, scene, error) : NULL;
}

const ShoalScene *module_type_read(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    if (cJSON_IsObject(node->value)) {
        ShoalScene *type = add_type(scene, node->path, error);
        return type && read_json(node, type, error) ? admit(type, scene, error) : NULL;
    }
    if (!json_need_string(node, "a module such as \"superbot\" or \"arm.json\"", error))
        return NULL;
    const ShoalScene *type = module_type_load(node->value->valuestring, scene, error);
    if (!type)
        json_locate_error(node, error);
    return type;
}
