#include "io/scene/matter_json.h"

#include <stdio.h>

#include "base/choice.h"
#include "geometry/terrain.h"
#include "io/scene/collider_json.h"
#include "io/text/json_names.h"

enum {
    MOST_PRESETS = 16,
    MOST_DRAINS = 64,
    MOST_PINS = 1024
};

static bool check_zone(const JsonNode *node, const Zone *zone, ShoalError *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (zone->min[axis] > zone->max[axis])
            return JSON_BAD_INPUT(node, error, "\"min\" is above \"max\" along %c; swap them",
                                  "xyz"[axis]);
    return true;
}

static bool read_pin(const JsonNode *node, NameIndex *bodies, const ShoalScene *scene,
                     MatterPin *pin, ShoalError *error)
{
    static const char *const other_keys[] = {"at", "body", NULL};
    JsonObject object;
    if (!json_object_open(&object, node, &zone_parameters, other_keys, error) ||
        !json_object_read(&object, &pin->zone, error))
        return false;
    const JsonNode at = json_object_member(&object, "at"),
                   body = json_object_member(&object, "body");
    pin->is_zone = !at.value;
    if (!object.values[0] == pin->is_zone || !object.values[1] == pin->is_zone)
        return JSON_BAD_INPUT(node, error,
                              "needs either \"at\", a point, or both \"min\" and \"max\"");
    if (!check_zone(node, &pin->zone, error) ||
        (at.value && !json_read_value(&at, zone_parameters.rows, pin->at, error)))
        return false;
    pin->body = WORLD_BODY;
    if (!body.value ||
        (cJSON_IsString(body.value) && choice_matches(body.value->valuestring, "world")))
        return true;
    return name_index_read(bodies, &body, &pin->body, error) &&
           (scene->bodies[pin->body].birth == 0 ||
            JSON_BAD_INPUT(&body, error, "is not in the world at the start; pin to one that is"));
}

static bool read_pins(const JsonNode *list, NameIndex *bodies, ShoalScene *scene, Matter *matter,
                      ShoalError *error)
{
    MatterPin *pins = json_list_records(list, sizeof *pins, scene, &matter->pin_count, error);
    if (!(matter->pins = pins))
        return false;
    if (matter->pin_count > MOST_PINS)
        return JSON_BAD_INPUT(list, error,
                              "holds %d at most; pin many particles with \"min\" and \"max\"",
                              MOST_PINS);
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!read_pin(&item, bodies, scene, &pins[i], error))
            return false;
    return true;
}

static bool read_source(const JsonObject *object, ShoalScene *scene, Matter *matter,
                        ShoalError *error)
{
    const JsonNode emitter = json_object_member(object, "emitter"),
                   shape = json_object_member(object, "shape");
    if (matter->kind == MATTER_CLOTH || matter->kind == MATTER_ROPE)
        return true;
    matter->has_spout = emitter.value;
    if (!emitter.value)
        return collider_json_read(object, scene, &matter->shape, error) &&
               (!collider_is_terrain(&matter->shape) || !terrain_is_field(matter->shape.terrain) ||
                JSON_BAD_INPUT(&shape, error,
                               "a heightfield has no inside to fill; use a closed mesh"));
    if (shape.value)
        return JSON_BAD_INPUT(object->node, error,
                              "has both a shape and an emitter; make them two groups");
    return json_read_record(&emitter, &spout_parameters, &matter->spout, error) &&
           (vector_length(vector_of(matter->velocity)) > 0 ||
            JSON_BAD_INPUT(object->node, error,
                           "an emitter needs a \"velocity\", such as [0, 0, -1]"));
}

static const MatterPreset *read_type(const JsonNode *node, ShoalError *error)
{
    const char *names[MOST_PRESETS] = {NULL};
    for (size_t i = 0; matter_presets[i].name; i++)
        names[i] = matter_presets[i].name;
    JsonNode type = {cJSON_GetObjectItem(node->value, "type"), ""};
    snprintf(type.path, sizeof type.path, "%.80s.type", node->path);
    size_t index = 0;
    return json_expect(node, cJSON_Object, "an object", error) &&
                   json_need_string(&type,
                                    "\"water\", \"oil\", \"goo\", \"sand\", \"debris\", \"cloth\", "
                                    "\"rope\" or \"soft\"",
                                    error) &&
                   json_read_choice(&type, "type of particles", names, &index, error)
               ? &matter_presets[index]
               : NULL;
}

/* The table reads three numbers, but "#rrggbb" serves too, as for a body. */
static bool take_hex_colour(JsonObject *object, Matter *matter, ShoalError *error)
{
    uint32_t colour = 0;
    if (!cJSON_IsString(json_object_member(object, "colour").value))
        return true;
    if (!json_read_colour(object, &colour, error))
        return false;
    for (int i = 0; i < 3; i++)
        matter->colour[i] = (colour >> (16 - 8 * i) & 0xff) / 255.0;
    json_object_drop(object, "colour");
    return true;
}

static bool read_group(const JsonNode *node, size_t index, NameIndex *bodies, ShoalScene *scene,
                       ShoalError *error)
{
    static const char *const other_keys[MATTER_KINDS][5] = {
        [MATTER_CLOTH] = {"name", "type", "pins"},
        [MATTER_ROPE] = {"name", "type", "pins"},
        [MATTER_SOFT] = {"name", "type", "pins", "shape"},
        [MATTER_LIQUID] = {"name", "type", "shape", "emitter"},
        [MATTER_GRANULAR] = {"name", "type", "shape", "emitter"}};
    const MatterPreset *preset = read_type(node, error);
    if (!preset)
        return false;
    Matter *matter = &scene->particles.groups[index];
    const ParameterTable *table = &matter_parameters[matter->kind = preset->kind];
    JsonObject object;
    bool ok = json_object_open(&object, node, table, other_keys[matter->kind], error) &&
              parameter_table_set_defaults(table, matter, error);
    for (size_t i = 0; ok && preset->settings[i][0]; i++)
        ok = parameter_table_set(table, matter, preset->settings[i][0], preset->settings[i][1],
                                 error);
    if (!ok || !take_hex_colour(&object, matter, error) ||
        !json_object_read(&object, matter, error))
        return false;
    const double span =
        vector_length(vector_sub(vector_of(matter->to), vector_of(matter->position)));
    if (matter->kind == MATTER_ROPE && span < SCENE_LEAST_SIZE)
        return JSON_BAD_INPUT(node, error, "a rope's ends, \"position\" and \"to\", must be apart");
    const JsonNode name = json_object_member(&object, "name"),
                   pins = json_object_member(&object, "pins");
    return json_read_name(&name, preset->name, index, scene, &matter->name, error) &&
           read_source(&object, scene, matter, error) &&
           read_pins(&pins, bodies, scene, matter, error);
}

static bool read_lists(const JsonNode *groups, const JsonNode *drains, NameIndex *bodies,
                       ShoalScene *scene, ShoalError *error)
{
    FOR_EACH_JSON_ITEM (item, i, groups)
        if (!read_group(&item, i, bodies, scene, error))
            return false;
    FOR_EACH_JSON_ITEM (item, i, drains)
        if (!json_read_record(&item, &zone_parameters, &scene->particles.drains[i], error) ||
            !check_zone(&item, &scene->particles.drains[i], error))
            return false;
    return true;
}

bool matter_json_read(const JsonObject *top, ShoalScene *scene, ShoalError *error)
{
    Particles *all = &scene->particles;
    const JsonNode groups = json_object_member(top, "particles"),
                   drains = json_object_member(top, "drains");
    if (cJSON_GetArraySize(groups.value) > MATTER_MAX_GROUPS ||
        cJSON_GetArraySize(drains.value) > MOST_DRAINS)
        return BAD_INPUT(error, "a scene holds %d groups of particles and %d drains at most",
                         MATTER_MAX_GROUPS, MOST_DRAINS);
    if (!(all->groups =
              json_list_records(&groups, sizeof *all->groups, scene, &all->group_count, error)) ||
        !(all->drains =
              json_list_records(&drains, sizeof *all->drains, scene, &all->drain_count, error)))
        return false;
    NameIndex bodies = NAME_INDEX("body", scene->bodies, scene->body_count);
    NameIndex names = NAME_INDEX("group", all->groups, all->group_count);
    const bool ok = read_lists(&groups, &drains, &bodies, scene, error) &&
                    name_index_check_unique(&names, &groups, error);
    name_index_free(&bodies);
    name_index_free(&names);
    return ok;
}
