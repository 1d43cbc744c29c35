#include "formats/surface_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For each body: which link's entry has set each value. */
typedef const char *Setters[sizeof(Material) / sizeof(double)];

typedef struct LinkReader {
    ShoalScene *scene;
    const ShoalScene *type;
    Material *materials;
    Setters *setters;
    NameIndex names;
} LinkReader;

static bool read_for_all(const JsonObject *object, const LinkReader *reader, ShoalError *error)
{
    for (size_t i = 0; i < ground_parameters.count; i++) {
        const Parameter *row = &ground_parameters.rows[i];
        const JsonNode node = json_object_member(object, row->about.name);
        for (size_t body = 0; node.value && body < reader->type->body_count; body++)
            if (!json_read_value(&node, row, &reader->materials[body], error))
                return false;
    }
    return true;
}

static bool read_link(const JsonNode *node, SceneLink link, const LinkReader *reader,
                      ShoalError *error)
{
    Material *material = &reader->materials[link.body];
    const Material before = *material;
    JsonObject object;
    if (!json_expect(node, cJSON_Object, "an object such as {\"friction\": 1}", error) ||
        !json_object_open(&object, node, &ground_parameters, NULL, error) ||
        !json_object_read(&object, material, error))
        return false;
    for (size_t i = 0; i < ground_parameters.count; i++) {
        const Parameter *row = &ground_parameters.rows[i];
        const char **setter = &reader->setters[link.body][i];
        if (!json_object_member(&object, row->about.name).value)
            continue;
        if (*setter && parameter_load(row, &before) != parameter_load(row, material))
            return JSON_BAD_INPUT(
                node, error,
                "is one body with \"%.100s\", so the two cannot differ in %s; keep one", *setter,
                row->about.name);
        *setter = link.name;
    }
    return true;
}

/* Of a link that is fixed to this one and collides, but has no entry of its own. */
static const char *unlisted_fellow(const cJSON *entries, const ShoalScene *type, uint32_t body)
{
    for (const SceneLink *link = type->links; link < type->links + type->link_count; link++)
        if (link->body == body && link->collides &&
            !cJSON_GetObjectItemCaseSensitive(entries, link->name))
            return link->name;
    return NULL;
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
        if (!name_index_find(&reader->names, item->string, node, &index, error))
            return false;
        const SceneLink link =
            type->links ? type->links[index] : (SceneLink){item->string, index, true};
        if (!read_link(&entry, link, reader, error))
            return false;
        const char *fellow = type->links ? unlisted_fellow(node->value, type, link.body) : NULL;
        if (fellow)
            scene_warn(reader->scene,
                       "%s: applies to \"%s\" too, as fixed joints make them one body", entry.path,
                       fellow);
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
                         .names = type->links ? NAME_INDEX("link", type->links, type->link_count)
                                              : NAME_INDEX("body", type->bodies, type->body_count)};
    if (!(reader.materials = scene_allocate(scene, type->body_count * sizeof(Material), error)))
        return false;
    for (size_t i = 0; i < type->body_count; i++)
        reader.materials[i] = setup->materials ? setup->materials[i] : (Material){-1, -1, -1, -1};
    setup->materials = reader.materials;
    const JsonNode links = json_object_member(object, "links");
    const bool ok = read_for_all(object, &reader, error) &&
                    (!links.value || !is_of_type ||
                     ((reader.setters = allocate(type->body_count, sizeof(Setters), error)) &&
                      read_links(&links, &reader, error)));
    free((void *)reader.setters);
    name_index_free(&reader.names);
    return ok;
}
