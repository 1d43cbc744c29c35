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

static float *corner_at(const Triangles *triangles, size_t index)
{
    return triangles->items[index / 3].corners[index % 3];
}

static bool scale_triangles(Triangles *triangles, const double scale[3], ShoalError *error)
{
    if (triangles->count == 0)
        return BAD_INPUT(error, "holds no triangles; export the mesh with its faces");
    for (size_t i = 0; i < 9 * triangles->count; i++) {
        float *number = &corner_at(triangles, i / 3)[i % 3];
        const double scaled = *number * scale[i % 3];
        if (!isfinite(scaled))
            return BAD_INPUT(error, "a corner is not a finite number; export the mesh again");
        if (fabs(scaled) > SCENE_MAX_SIZE)
            return BAD_INPUT(error,
                             "a corner lies %g m from the origin, and the limit is %g m; give a "
                             "scale, such as 0.001 for millimetres",
                             fabs(scaled), SCENE_MAX_SIZE);
        *number = (float)scaled;
    }
    return true;
}

static void turn_y_to_z(Triangles *triangles)
{
    for (size_t i = 0; i < 3 * triangles->count; i++) {
        float *corner = corner_at(triangles, i);
        const float up = corner[1];
        corner[1] = -corner[2];
        corner[2] = up;
    }
}

static bool read_triangles(const char *path, bool is_y_up, const double scale[3],
                           Triangles *triangles, ShoalError *error)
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
    Triangles triangles = {0};
    Terrain *mesh = NULL;
    if (read_triangles(path, is_y_up, scale, &triangles, error) &&
        !(mesh = trimesh_create(triangles.items, triangles.count, error)))
        error_prefix(error, "%s", path);
    array_free(&triangles.any);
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

static Hull *hull_of_corners(const Triangles *triangles, ShoalError *error)
{
    const size_t count = 3 * triangles->count;
    Vector *points = allocate(count, sizeof *points, error);
    if (!points)
        return NULL;
    for (size_t i = 0; i < 3 * count; i++)
        points[i / 3].at[i % 3] = corner_at(triangles, i / 3)[i % 3];
    Hull *hull = hull_create_thinned(points, count, error);
    free(points);
    return hull;
}

Hull *mesh_file_hull(const char *path, const double scale[3], ShoalError *error)
{
    Triangles triangles = {0};
    Hull *hull = NULL;
    if (read_triangles(path, false, scale, &triangles, error) &&
        !(hull = hull_of_corners(&triangles, error)))
        error_prefix(error, "%s", path);
    array_free(&triangles.any);
    return hull;
}
