/* A structure is a number of parts, a list of cells, or the name of a shape. */
#include <stdlib.h>
#include <string.h>

#include "features/bonds/structure.h"
#include "geometry/shape.h"
#include "io/shapes/shape_file.h"

/* A list is read as a shape's file is, which allows cells with marks and names its faults. */
static ShoalShape *shape_of_list(const JsonNode *node, ShoalError *error)
{
    char *text = cJSON_PrintUnformatted(node->value);
    if (!text) {
        error_set(error, SHOAL_FAILURE, "out of memory");
        return NULL;
    }
    ShoalShape *shape = shape_read(text, strlen(text), node->path, NULL, error);
    cJSON_free(text);
    return shape;
}

static ShoalShape *shape_of_name(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    const char *name = node->value->valuestring, *path = scene_resolve_path(scene, name, error);
    ShoalShape *shape = path ? shape_import_beside(name, path, NULL, error) : NULL;
    if (!shape)
        json_locate_error(node, error);
    return shape;
}

static bool take_cells(const ShoalShape *shape, ShoalScene *scene, Structure *structure,
                       ShoalError *error)
{
    if (!(structure->cells = scene_allocate(scene, shape->cubes * sizeof(LatticeCell), error)))
        return false;
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        if (shape->cells[i])
            shape_coordinates(shape->size, i, structure->cells[structure->size++].at);
    structure_sort_cells(structure->cells, structure->size);
    return true;
}

bool structure_read(const JsonNode *node, ShoalScene *scene, Structure *structure,
                    ShoalError *error)
{
    static const Parameter number = {
        {"structure", "", "", ""}, PARAMETER_INTEGER, 1, SCENE_MAX_BODIES, 0};
    if (!json_expect(node, cJSON_Number | cJSON_Array | cJSON_String,
                     "a number of parts, a list of cells or a shape", error))
        return false;
    const char *word = cJSON_GetStringValue(node->value);
    if (cJSON_IsNumber(node->value) || (word && !word[strspn(word, "0123456789")])) {
        int size = 0;
        const bool ok = json_read_value(node, &number, &size, error);
        structure->size = (size_t)size;
        return ok;
    }
    ShoalShape *shape = word ? shape_of_name(node, scene, error) : shape_of_list(node, error);
    const bool ok = shape &&
                    (shape->components == 1 ||
                     JSON_BAD_INPUT(node, error,
                                    "is in %zu pieces, but a cluster is in one; join its cells "
                                    "face to face",
                                    shape->components)) &&
                    take_cells(shape, scene, structure, error);
    shoal_shape_free(shape);
    return ok;
}
