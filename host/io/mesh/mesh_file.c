#include "io/mesh/mesh_file.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "io/mesh/mesh_import.h"
#include "io/shapes/shape_file.h"
#include "model/scene.h"

enum {
    MAX_FILE_BYTES = 256 << 20
};

static bool scale_triangles(Text *triangles, const double scale[3], ShoalError *error)
{
    if (triangles->length == 0)
        return BAD_INPUT(error, "holds no triangles; export the mesh with its faces");
    float *numbers = (float *)triangles->data;
    for (size_t i = 0; i < triangles->length / sizeof *numbers; i++) {
        const double scaled = numbers[i] * scale[i % 3];
        if (!isfinite(scaled))
            return BAD_INPUT(error, "a corner is not a finite number; export the mesh again");
        if (fabs(scaled) > SCENE_MAX_SIZE)
            return BAD_INPUT(error,
                             "a corner lies %g m from the origin, and the limit is %g m; give a "
                             "scale, such as 0.001 for millimetres",
                             fabs(scaled), SCENE_MAX_SIZE);
        numbers[i] = (float)scaled;
    }
    return true;
}

static void turn_y_to_z(Text *triangles)
{
    float(*corners)[3] = (float(*)[3])triangles->data;
    for (size_t i = 0; i < triangles->length / sizeof *corners; i++) {
        const float up = corners[i][1];
        corners[i][1] = -corners[i][2];
        corners[i][2] = up;
    }
}

static bool read_triangles(const char *path, bool is_y_up, const double scale[3], Text *triangles,
                           ShoalError *error)
{
    if (!shape_file_is_mesh(path))
        return BAD_INPUT(error, "%s: expected a .obj, .stl, .ply, .off, .dae, .gltf or .glb file",
                         path);
    char format[8] = {0};
    const char *extension = strrchr(path, '.') + 1;
    for (size_t i = 0; extension[i] && i + 1 < sizeof format; i++)
        format[i] = (char)tolower((unsigned char)extension[i]);
    ShapeInput input = {.name = path, .format = format};
    char *bytes = file_read(path, MAX_FILE_BYTES, &input.size, error);
    input.bytes = bytes;
    if (!bytes)
        return false;
    const bool ok = mesh_tidy_and_import(input, triangles, error);
    free(bytes);
    if (ok && is_y_up)
        turn_y_to_z(triangles);
    return shape_located(ok && scale_triangles(triangles, scale, error), &input, error);
}

static Terrain *read_terrain(const char *path, bool is_y_up, const double scale[3],
                             ShoalError *error)
{
    Text triangles = {0};
    Terrain *mesh = NULL;
    if (read_triangles(path, is_y_up, scale, &triangles, error) &&
        !(mesh = trimesh_create((const Triangle *)triangles.data,
                                triangles.length / sizeof(Triangle), error)))
        error_prefix(error, "%s", path);
    text_free(&triangles);
    return mesh;
}

Terrain *mesh_file_terrain(const char *path, const double scale[3], ShoalError *error)
{
    return read_terrain(path, false, scale, error);
}

Terrain *mesh_file_terrain_from_y_up(const char *path, const double scale[3], ShoalError *error)
{
    return read_terrain(path, true, scale, error);
}

static Hull *hull_of_corners(const float *numbers, size_t count, ShoalError *error)
{
    Vector *points = allocate(count, sizeof *points, error);
    if (!points)
        return NULL;
    for (size_t i = 0; i < 3 * count; i++)
        points[i / 3].at[i % 3] = numbers[i];
    Hull *hull = hull_create_thinned(points, count, error);
    free(points);
    return hull;
}

Hull *mesh_file_hull(const char *path, const double scale[3], ShoalError *error)
{
    Text triangles = {0};
    Hull *hull = NULL;
    if (read_triangles(path, false, scale, &triangles, error) &&
        !(hull = hull_of_corners((const float *)triangles.data, triangles.length / sizeof(float[3]),
                                 error)))
        error_prefix(error, "%s", path);
    text_free(&triangles);
    return hull;
}
