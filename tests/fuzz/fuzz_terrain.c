/* Heights from a PNG, and a mesh from any triangles. */
// Seeds: tests/fixtures/hills.png tests/fixtures/shapes/tripod.stl
#include <stdlib.h>

#include "base/error.h"
#include "fuzz/support.h"
#include "io/mesh/height_png.h"

/* Corners on a small lattice, so that many are shared. */
static void fuzz_mesh(const uint8_t *data, size_t count)
{
    Triangle *triangles = allocate(count, sizeof *triangles, NULL);
    for (size_t i = 0; i < 9 * count; i++)
        triangles[i / 9].corners[i / 3 % 3][i % 3] = (float)(data[i / 3] >> 2 * (i % 3) & 3);
    ShoalError error = {0};
    Terrain *mesh = trimesh_create(triangles, count, &error);
    if (fuzz_check(mesh != NULL, &error)) {
        Terrain *likeness = terrain_coarsened(mesh, 128, NULL);
        fuzz_require(likeness && likeness->triangle_count <= 128, "a mesh has a coarse likeness");
        free(likeness);
    }
    free(mesh);
    free(triangles);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ShoalError error = {0};
    HeightGrid grid = {.size = {1, 1}};
    if (fuzz_check(height_png_parse((const char *)data, size, &grid, &error), &error))
        for (size_t i = 0; i < (size_t)grid.columns * grid.rows; i++)
            fuzz_require(grid.heights[i] >= 0 && grid.heights[i] <= 1, "heights are from 0 to 1");
    free(grid.heights);
    fuzz_mesh(data, size / 3);
    return 0;
}
