#include "io/scene/surface_json.h"

#include <stdio.h>

#include "model/materials.h"

typedef struct LinkReader {
    ShoalScene *scene;
    const ShoalScene *type;
    Material *materials;
    size_t count;
    NameIndex names;
} LinkReader;

static bool read_for_all(const JsonObject *object, const LinkReader *reader, ShoalError *error)
{
    for (size_t i = 0; i < ground_parameters.count; i++) {
        const Parameter *row = &ground_parameters.rows[i];
        const JsonNode node = json_object_member(object, row->about.name);
        for (size_t k = 0; node.value && k < reader->count; k++)
            if (!json_read_value(&node, row, &reader->materials[k], error))
                return false;
    }
    return true;
}

static bool read_link(const JsonNode *node, Material *material, ShoalError *error)
{
    JsonObject object;
    return json_expect(node, cJSON_Object, "an object such as {\"friction\": 1}", error) &&
           json_object_open(&object, node, &ground_parameters, NULL, error) &&
           json_object_read(&object, material, error);
}

static bool read_links(const JsonNode *node, LinkReader *reader, ShoalError *error)
{
    const ShoalScene *type = reader->type;
    if (!json_expect(node, cJSON_Object, "an object with a key for each link", error))
        return false;
    for (const cJSON *item = node->value->child; item; item = item->next) {
        JsonNode entry = {.value = item};
        snprintf(entry.path, sizeof entry.path, "%.60s.%.30s", node->path, item->string);
        uint32_t index;
        if (!name_index_find(&reader->names, item->string, node, &index, error) ||
            !read_link(&entry, &reader->materials[index], error))
            return false;
        if (type->links && type->links[index].part_count == 0)
            scene_warn(reader->scene, "%s: does nothing, as that link has no shape to collide with",
                       entry.path);
    }
    return true;
}

static bool has_keys(const JsonObject *object)
{
    static const char *const keys[] = {SURFACE_KEYS, NULL};
    const char *const *key = keys;
    while (*key && !json_object_member(object, *key).value)
        key++;
    return *key;
}

bool surface_json_read(const JsonObject *object, bool is_of_type, ShoalScene *scene,
                       ModuleSetup *setup, ShoalError *error)
{
    if (!has_keys(object))
        return true;
    const ShoalScene *type = setup->type;
    LinkReader reader = {.scene = scene,
                         .type = type,
                         .count = type->links ? type->link_count : type->body_count,
                         .names = type->links ? NAME_INDEX("link", type->links, type->link_count)
                                              : NAME_INDEX("body", type->bodies, type->body_count)};
    if (!(reader.materials = scene_allocate(scene, reader.count * sizeof(Material), error)))
        return false;
    for (size_t i = 0; i < reader.count; i++)
        reader.materials[i] = setup->materials ? setup->materials[i] : MATERIAL_NOT_SET;
    setup->materials = reader.materials;
    const JsonNode links = json_object_member(object, "links");
    const bool ok = read_for_all(object, &reader, error) &&
                    (!links.value || !is_of_type || read_links(&links, &reader, error));
    name_index_free(&reader.names);
    return ok;
}
