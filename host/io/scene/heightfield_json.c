/* A heightfield in a scene file: listed, from a picture, or generated. */
#include <stdlib.h>

#include "base/file.h"
#include "io/mesh/height_png.h"
#include "io/scene/terrain_json.h"
#include "model/terrain_settings.h"

enum {
    MAX_PICTURE_BYTES = 256 << 20,
    SAMPLES_PER_WAVELENGTH = 16
};

static const Parameter height_parameter = {
    {"height", "m", "", "Of one sample"}, PARAMETER_NUMBER, -SCENE_MAX_SIZE, SCENE_MAX_SIZE, 0};

/* A list of `least` to `most` values of one key. */
static bool read_list(const JsonObject *object, const char *key, int least, int most,
                      const char *example, double *values, ShoalError *error)
{
    const JsonNode list = json_object_member(object, key);
    const int count = cJSON_IsArray(list.value) ? cJSON_GetArraySize(list.value) : 0;
    if (count < least || count > most)
        return JSON_BAD_INPUT(&list, error, "%s a list such as %s",
                              list.value ? "expected" : "missing; give", example);
    const Parameter *row = parameter_table_find(&heightfield_parameters, key, error);
    for (int i = 0; i < count; i++) {
        const JsonNode item = json_item(&list, cJSON_GetArrayItem(list.value, i), (size_t)i);
        FieldSettings settings;
        if (!json_read_value(&item, row, &settings, error))
            return false;
        values[i] = parameter_load(row, &settings);
    }
    return true;
}

static bool make_room(const JsonNode *node, HeightGrid *grid, double columns, double rows,
                      ShoalError *error)
{
    if (!heightfield_check_samples((size_t)columns, (size_t)rows, error)) {
        json_locate_error(node, error);
        return false;
    }
    grid->columns = (uint32_t)columns;
    grid->rows = (uint32_t)rows;
    return (grid->heights = allocate((size_t)(columns * rows), sizeof(float), error)) != NULL;
}

static bool read_heights(const JsonNode *list, HeightGrid *grid, ShoalError *error)
{
    if (!cJSON_IsArray(list->value) || !cJSON_IsArray(list->value->child))
        return JSON_BAD_INPUT(list, error, "expected a list of rows, such as [[0, 0.1], [0, 0.2]]");
    if (!make_room(list, grid, cJSON_GetArraySize(list->value->child),
                   cJSON_GetArraySize(list->value), error))
        return false;
    size_t y = 0;
    for (const cJSON *row = list->value->child; row; row = row->next, y++) {
        const JsonNode row_node = json_item(list, row, y);
        if (!cJSON_IsArray(row) || cJSON_GetArraySize(row) != (int)grid->columns)
            return JSON_BAD_INPUT(&row_node, error,
                                  "expected a list of %u heights, like the first row",
                                  grid->columns);
        size_t x = 0;
        for (const cJSON *item = row->child; item; item = item->next, x++) {
            const JsonNode node = json_item(&row_node, item, x);
            double height;
            if (!json_read_value(&node, &height_parameter, &height, error))
                return false;
            grid->heights[y * grid->columns + x] = (float)height;
        }
    }
    return true;
}

static bool read_picture(const JsonNode *node, ShoalScene *scene, HeightGrid *grid,
                         ShoalError *error)
{
    const char *path = json_read_path(node, scene, error);
    if (!path)
        return false;
    size_t size;
    char *bytes = file_read(path, MAX_PICTURE_BYTES, &size, error);
    const bool ok = bytes && height_png_parse(bytes, size, grid, error);
    if (!ok && bytes)
        error_prefix(error, "%s", path);
    if (!ok)
        json_locate_error(node, error);
    free(bytes);
    return ok;
}

static bool generate(JsonObject *object, double height, HeightGrid *grid, ShoalError *error)
{
    double samples[2] = {0};
    FieldSettings settings = {0};
    const cJSON *listed = json_object_member(object, "samples").value;
    if (listed && !cJSON_IsString(listed) &&
        !read_list(object, "samples", 2, 2, "[257, 65]", samples, error))
        return false;
    json_object_drop(object, "size");
    if (!cJSON_IsString(listed))
        json_object_drop(object, "samples");
    const Parameter *seed = parameter_table_find(&heightfield_parameters, "seed", error);
    if (!parameter_table_set(&heightfield_parameters, &settings, "seed", seed->about.default_text,
                             error) ||
        !json_object_read(object, &settings, error))
        return false;
    if (settings.wavelength == 0)
        settings.wavelength = 0.25 * fmin(grid->size[0], grid->size[1]);
    for (int i = 0; i < 2; i++) {
        const double usual = ceil(SAMPLES_PER_WAVELENGTH * grid->size[i] / settings.wavelength) + 1;
        samples[i] = samples[i] > 0 ? samples[i] : settings.samples > 0 ? settings.samples : usual;
    }
    if (!make_room(object->node, grid, samples[0], samples[1], error))
        return false;
    heightfield_raise_hills(grid, height, settings.wavelength, (uint32_t)settings.seed);
    return true;
}

static bool check_one_source(const JsonObject *object, const char *source, ShoalError *error)
{
    static const char *const keys[] = {"file", "samples", "wavelength", "seed", NULL};
    for (const char *const *key = keys; *key; key++) {
        const JsonNode node = json_object_member(object, *key);
        if (node.value && node.value != json_object_member(object, source).value)
            return JSON_BAD_INPUT(&node, error, "has no use beside \"%s\"; keep one", source);
    }
    return true;
}

static bool read_grid(JsonObject *object, ShoalScene *scene, HeightGrid *grid, ShoalError *error)
{
    const JsonNode heights = json_object_member(object, "heights");
    const JsonNode file = json_object_member(object, "file");
    double size[3] = {0, 0, 1};
    if (!read_list(object, "size", heights.value ? 2 : 3, 3,
                   heights.value ? "[20, 4]" : "[20, 4, 0.1], which ends with the height", size,
                   error))
        return false;
    grid->size[0] = size[0];
    grid->size[1] = size[1];
    if (!heights.value && !file.value)
        return generate(object, size[2], grid, error);
    if (!check_one_source(object, heights.value ? "heights" : "file", error) ||
        !(heights.value ? read_heights(&heights, grid, error)
                        : read_picture(&file, scene, grid, error)))
        return false;
    for (size_t i = 0; i < (size_t)grid->columns * grid->rows; i++) {
        grid->heights[i] = (float)(grid->heights[i] * size[2]);
        if (fabsf(grid->heights[i]) > SCENE_MAX_SIZE)
            return JSON_BAD_INPUT(&heights, error, "times the last of \"size\" must be within %g m",
                                  SCENE_MAX_SIZE);
    }
    return true;
}

Terrain *heightfield_json_read(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    static const char *const other_keys[] = {"file", "heights", NULL};
    JsonObject object;
    HeightGrid grid = {.heights = NULL};
    Terrain *field =
        json_expect(node, cJSON_Object, "{\"size\": [20, 4, 0.1]}", error) &&
                json_object_open(&object, node, &heightfield_parameters, other_keys, error) &&
                read_grid(&object, scene, &grid, error)
            ? heightfield_create(&grid, error)
            : NULL;
    free(grid.heights);
    return field;
}
