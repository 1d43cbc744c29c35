/* All that shoal itself does with a mesh: the checks before Assimp, and the voxeliser after. */
// Seeds: tests/fixtures/shapes/*.stl tests/fixtures/shapes/*.ply tests/fixtures/shapes/*.glb
#include <stdlib.h>

#include "base/count_of.h"
#include "fuzz/support.h"
#include "geometry/voxelise.h"
#include "io/mesh/mesh_tidy.h"
#include "io/mesh/stl.h"

enum {
    LARGEST_SIZE = 12
};

/* The bytes are taken as a binary STL, whatever its header counts. */
static void fuzz_voxeliser(const uint8_t *data, size_t size)
{
    const size_t count = (size - STL_HEADER_BYTES) / STL_TRIANGLE_BYTES;
    Triangle *triangles = allocate(count, sizeof *triangles, NULL);
    for (size_t i = 0; i < count; i++)
        memcpy(&triangles[i], data + STL_HEADER_BYTES + i * STL_TRIANGLE_BYTES + sizeof(float[3]),
               sizeof *triangles);
    const int cubes = 1 + data[0] % LARGEST_SIZE;
    ShoalError error = {0};
    Sketch sketch = {.upright = upright_find(data[1] % 2 ? "z" : "-y", NULL)};
    if (fuzz_check(voxelise(triangles, count, cubes, &sketch, &error), &error)) {
        ShoalShape *shape = sketch_to_shape(&sketch, "mesh", false, NULL);
        fuzz_require(shape && shape->cubes > 0 && shape->size[0] <= cubes &&
                         shape->size[1] <= cubes && shape->size[2] <= cubes,
                     "a mesh has cubes, within the size that was asked for");
        shoal_shape_free(shape);
    }
    sketch_free(&sketch);
    free(triangles);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const formats[] = {"stl", "ply", "glb"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const ShapeInput input = {.bytes = (const char *)data, .size = size, .format = formats[i]};
        ShoalError error = {0};
        Text file = {0};
        fuzz_check(mesh_tidy(&input, &file, &error), &error);
        text_free(&file);
    }
    if (size >= STL_HEADER_BYTES)
        fuzz_voxeliser(data, size);
    return 0;
}
