/* A mesh in a scene file, listed or from a file of its own, and the hull of one. */
#include <stdlib.h>

#include "io/mesh/mesh_file.h"
#include "io/scene/terrain_json.h"
#include "model/terrain_settings.h"

const char *json_read_path(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    const bool is_named = cJSON_IsString(node->value) && *node->value->valuestring;
    return is_named || JSON_BAD_INPUT(node, error, "expected the name of a file")
               ? scene_resolve_path(scene, node->value->valuestring, error)
               : NULL;
}

static bool read_scale(const JsonObject *object, double scale[3], ShoalError *error)
{
    const JsonNode node = json_object_member(object, "scale");
    Parameter row = mesh_parameters.rows[0];
    row.type = cJSON_IsArray(node.value) ? PARAMETER_VECTOR : PARAMETER_NUMBER;
    scale[0] = scale[1] = scale[2] = 1;
    if (node.value && !json_read_value(&node, &row, scale, error))
        return false;
    if (row.type == PARAMETER_NUMBER)
        scale[1] = scale[2] = scale[0];
    return scale[0] * scale[1] * scale[2] != 0 || JSON_BAD_INPUT(&node, error, "must not be zero");
}

static bool read_vertices(const JsonNode *list, const double scale[3], Vector *vertices,
                          ShoalError *error)
{
    Parameter point = hull_point_parameter;
    point.low = -1e9;
    point.high = 1e9;
    size_t index = 0;
    for (const cJSON *item = list->value->child; item; item = item->next, index++) {
        const JsonNode node = json_item(list, item, index);
        if (!json_read_value(&node, &point, vertices[index].at, error))
            return false;
        for (int i = 0; i < 3; i++)
            if (fabs(vertices[index].at[i] *= scale[i]) > SCENE_MAX_SIZE)
                return JSON_BAD_INPUT(&node, error, "lies over %g m from the origin; give a scale",
                                      SCENE_MAX_SIZE);
    }
    return true;
}

static bool read_triangles(const JsonNode *list, const Vector *vertices, size_t vertex_count,
                           Triangle *triangles, ShoalError *error)
{
    size_t index = 0;
    for (const cJSON *item = list->value->child; item; item = item->next, index++) {
        bool is_sound = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 3;
        for (int i = 0; is_sound && i < 3; i++) {
            const double vertex = cJSON_GetNumberValue(cJSON_GetArrayItem(item, i));
            is_sound = vertex >= 0 && vertex < (double)vertex_count && vertex == floor(vertex);
            for (int k = 0; is_sound && k < 3; k++)
                triangles[index].corners[i][k] = (float)vertices[(size_t)vertex].at[k];
        }
        if (!is_sound) {
            const JsonNode node = json_item(list, item, index);
            return JSON_BAD_INPUT(&node, error,
                                  "expected a list of three vertices, numbered from 0 to %zu",
                                  vertex_count - 1);
        }
    }
    return true;
}

static bool count_items(const JsonNode *list, const char *example, size_t *count, ShoalError *error)
{
    *count = cJSON_IsArray(list->value) ? (size_t)cJSON_GetArraySize(list->value) : 0;
    if (*count == 0)
        return JSON_BAD_INPUT(list, error, "expected a list such as %s", example);
    return *count <= MESH_MAX_TRIANGLES ||
           JSON_BAD_INPUT(list, error, "has over %d items; simplify the mesh", MESH_MAX_TRIANGLES);
}

static Terrain *read_listed(const JsonObject *object, const double scale[3], ShoalError *error)
{
    const JsonNode points = json_object_member(object, "vertices");
    const JsonNode faces = json_object_member(object, "triangles");
    size_t vertex_count, count;
    Vector *vertices = NULL;
    Triangle *triangles = NULL;
    Terrain *mesh = NULL;
    if (count_items(&points, "[[0, 0, 0], [1, 0, 0], [0, 1, 0]]", &vertex_count, error) &&
        count_items(&faces, "[[0, 1, 2]]", &count, error) &&
        (vertices = allocate(vertex_count, sizeof *vertices, error)) &&
        (triangles = allocate(count, sizeof *triangles, error)) &&
        read_vertices(&points, scale, vertices, error) &&
        read_triangles(&faces, vertices, vertex_count, triangles, error) &&
        !(mesh = trimesh_create(triangles, count, error)))
        json_locate_error(object->node, error);
    free(triangles);
    free(vertices);
    return mesh;
}

Terrain *mesh_json_read(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    static const char *const other_keys[] = {"file", "vertices", "triangles", NULL};
    JsonObject object;
    double scale[3];
    if (!json_expect(node, cJSON_Object, "{\"file\": \"stairs.obj\"}", error) ||
        !json_object_open(&object, node, &mesh_parameters, other_keys, error) ||
        !read_scale(&object, scale, error))
        return NULL;
    const JsonNode file = json_object_member(&object, "file");
    const bool is_listed = json_object_member(&object, "vertices").value ||
                           json_object_member(&object, "triangles").value;
    if (is_listed == (file.value != NULL)) {
        (void)JSON_BAD_INPUT(node, error,
                             "needs either \"file\", or \"vertices\" and \"triangles\"");
        return NULL;
    }
    if (is_listed)
        return read_listed(&object, scale, error);
    const char *path = json_read_path(&file, scene, error);
    Terrain *mesh = path ? mesh_file_terrain(path, scale, error) : NULL;
    if (path && !mesh)
        json_locate_error(&file, error);
    return mesh;
}

Hull *mesh_json_read_hull(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    static const char *const other_keys[] = {"file", NULL};
    JsonObject object;
    double scale[3];
    if (!json_object_open(&object, node, &mesh_parameters, other_keys, error) ||
        !read_scale(&object, scale, error))
        return NULL;
    const JsonNode file = json_object_member(&object, "file");
    const char *path = json_read_path(&file, scene, error);
    Hull *hull = path ? mesh_file_hull(path, scale, error) : NULL;
    if (path && !hull)
        json_locate_error(&file, error);
    return hull;
}
