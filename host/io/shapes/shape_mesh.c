/* Meshes as shapes. */
#include "geometry/voxelise.h"
#include "io/mesh/mesh_import.h"
#include "io/mesh/mesh_tidy.h"

enum {
    DEFAULT_SIZE = 8 /* Whatever the mesh, that fits the reference tank. */
};

bool mesh_tidy_and_import(ShapeInput input, Triangles *triangles, ShoalError *error)
{
    Text file = {0};
    bool ok = mesh_tidy(&input, &file, error);
    input.bytes = file.data;
    input.size = file.length;
    ok = ok && mesh_import(&input, triangles, error);
    text_free(&file);
    return ok;
}

bool shape_mesh_read(const ShapeInput *input, Sketch *sketch, ShoalError *error)
{
    if (input->mesh_size == 0)
        shape_note(&sketch->source, "Gave the longest side %d cubes; --size changes that.",
                   DEFAULT_SIZE);
    Triangles triangles = {0};
    const bool ok = mesh_tidy_and_import(*input, &triangles, error) &&
                    voxelise(triangles.items, triangles.count,
                             input->mesh_size ? input->mesh_size : DEFAULT_SIZE, sketch, error);
    array_free(&triangles.any);
    return shape_located(ok, input, error);
}
