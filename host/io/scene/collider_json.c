#include "io/scene/collider_json.h"

#include <stdlib.h>

#include "geometry/hull.h"
#include "io/scene/terrain_json.h"
#include "model/looks.h"

static const char shape_example[] = "{\"box\": [1, 1, 1]} or {\"sphere\": 0.5}";

/* The kinds after those of collider_parameters, in the order of ColliderKind. */
static const char *const other_kinds[] = {"capsule",     "cylinder", "hull", "compound",
                                          "heightfield", "mesh",     NULL};

/* `node` becomes the value of the shape's one key. */
static bool open_shape(const JsonObject *owner, ColliderKind *kind, JsonNode *node,
                       ShoalError *error)
{
    const JsonNode whole = json_object_member(owner, "shape");
    if (!whole.value)
        return JSON_BAD_INPUT(&whole, error, "missing; give one such as %s", shape_example);
    JsonObject shape;
    if (!json_expect(&whole, cJSON_Object, shape_example, error) ||
        !json_object_open(&shape, &whole, &collider_parameters, other_kinds, error))
        return false;
    if (cJSON_GetArraySize(whole.value) != 1)
        return JSON_BAD_INPUT(&whole, error, "expected exactly one key, as in %s", shape_example);
    for (*kind = 0; !shape.values[*kind];)
        ++*kind;
    *node = json_object_member(&shape, shape.keys[*kind]);
    return true;
}

static bool count_items(const JsonNode *list, const char *what, size_t least, size_t most,
                        size_t *count, ShoalError *error)
{
    if (!cJSON_IsArray(list->value))
        return JSON_BAD_INPUT(list, error, "expected a list of %s", what);
    *count = (size_t)cJSON_GetArraySize(list->value);
    return (*count >= least && *count <= most) ||
           JSON_BAD_INPUT(list, error, "needs %zu to %zu %s, got %zu", least, most, what, *count);
}

static bool read_points(const JsonNode *list, Vector *points, ShoalError *error)
{
    size_t index = 0;
    for (const cJSON *item = list->value->child; item; item = item->next, index++) {
        const JsonNode node = json_item(list, item, index);
        if (!json_read_value(&node, &hull_point_parameter, points[index].at, error))
            return false;
    }
    return true;
}

static Hull *read_listed_hull(const JsonNode *list, ShoalError *error)
{
    size_t count;
    if (!count_items(list, "points [x, y, z]", 4, HULL_MAX_POINTS, &count, error))
        return NULL;
    Vector *points = allocate(count, sizeof *points, error);
    Hull *hull = NULL;
    if (points && read_points(list, points, error) && !(hull = hull_create(points, count, error)))
        json_locate_error(list, error);
    free(points);
    return hull;
}

static bool read_hull(const JsonNode *node, ShoalScene *scene, Collider *collider,
                      ShoalError *error)
{
    Hull *hull = cJSON_IsObject(node->value) ? mesh_json_read_hull(node, scene, error)
                                             : read_listed_hull(node, error);
    if (!hull || !scene_adopt(scene, hull, error))
        return false;
    collider->hull = hull;
    return 4 * hull->inner_radius >= SCENE_LEAST_SIZE ||
           JSON_BAD_INPUT(node, error, "is too thin; make it at least %g m thick",
                          SCENE_LEAST_SIZE);
}

static bool read_terrain(const JsonNode *node, ShoalScene *scene, Collider *collider,
                         ShoalError *error)
{
    Terrain *terrain = collider->kind == COLLIDER_MESH ? mesh_json_read(node, scene, error)
                                                       : heightfield_json_read(node, scene, error);
    collider->terrain = terrain;
    return terrain && scene_adopt(scene, terrain, error);
}

static bool read_convex(const JsonNode *node, ShoalScene *scene, Collider *collider,
                        ShoalError *error)
{
    switch (collider->kind) {
    case COLLIDER_BOX:
    case COLLIDER_SPHERE:
        return json_read_value(node, &collider_parameters.rows[collider->kind], collider, error);
    case COLLIDER_CAPSULE:
    case COLLIDER_CYLINDER:
        return json_expect(node, cJSON_Object, "{\"radius\": 0.5, \"length\": 2}", error) &&
               json_read_record(node, &rod_parameters, collider, error);
    case COLLIDER_HULL:
        return read_hull(node, scene, collider, error);
    case COLLIDER_HEIGHTFIELD:
    case COLLIDER_MESH:
        return JSON_BAD_INPUT(node, error,
                              "cannot be a part; make it a body of its own, or use a \"hull\"");
    default:
        return JSON_BAD_INPUT(node, error,
                              "cannot be a part; list its parts in the outer compound");
    }
}

static bool read_part(const JsonNode *node, ShoalScene *scene, CompoundPart *part,
                      ShoalError *error)
{
    static const char *const other_keys[] = {"shape", NULL};
    JsonObject object;
    JsonNode shape;
    return json_object_open(&object, node, &part_parameters, other_keys, error) &&
           parameter_table_set_defaults(&part_parameters, part, error) &&
           json_object_read(&object, part, error) &&
           open_shape(&object, &part->collider.kind, &shape, error) &&
           read_convex(&shape, scene, &part->collider, error);
}

static bool read_compound(const JsonNode *list, ShoalScene *scene, Collider *collider,
                          ShoalError *error)
{
    size_t count;
    if (!count_items(list, "parts", 1, COMPOUND_MAX_PARTS, &count, error))
        return false;
    Compound *compound =
        scene_allocate(scene, sizeof *compound + count * sizeof(CompoundPart), error);
    if (!compound)
        return false;
    collider->compound = compound;
    for (const cJSON *item = list->value->child; item; item = item->next) {
        const JsonNode node = json_item(list, item, compound->part_count);
        if (!read_part(&node, scene, &compound->parts[compound->part_count++], error))
            return false;
    }
    return compound_settle_solid(compound, scene, error);
}

bool collider_json_read(const JsonObject *owner, ShoalScene *scene, Collider *collider,
                        ShoalError *error)
{
    JsonNode node;
    if (!open_shape(owner, &collider->kind, &node, error))
        return false;
    if (collider_is_terrain(collider))
        return read_terrain(&node, scene, collider, error);
    return collider->kind == COLLIDER_COMPOUND ? read_compound(&node, scene, collider, error)
                                               : read_convex(&node, scene, collider, error);
}
