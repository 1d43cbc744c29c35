#include "geometry/crossings.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

/* Corners are rounded to this fraction of a cell, so that every test of a side is exact. */
#define STEPS_PER_CELL INT64_C(65536)
#define MAX_RAY_TESTS (UINT64_C(1) << 30)

/* Seen along an axis: u and v lie across it. Whole cells fall on the centres. */
typedef struct Outline {
    int64_t u[3], v[3], depth[3];
    int64_t first[2], last[2]; /* The rays within its box. */
} Outline;

static int64_t snap(const MeshGrid *grid, const float corner[3], int axis)
{
    return llround(mesh_grid_place(grid, corner).at[axis] * (double)STEPS_PER_CELL);
}

/* No corner is a whole cell before the first centre, so division rounds down. */
static void find_rays(const int64_t at[3], int64_t *first, int64_t *last)
{
    int64_t low = at[0], high = at[0];
    for (int i = 1; i < 3; i++) {
        low = at[i] < low ? at[i] : low;
        high = at[i] > high ? at[i] : high;
    }
    *first = (low + STEPS_PER_CELL - 1) / STEPS_PER_CELL;
    *last = (high + STEPS_PER_CELL) / STEPS_PER_CELL - 1;
}

static Outline outline_of(const MeshGrid *grid, const Triangle *triangle, int axis)
{
    Outline outline;
    for (int i = 0; i < 3; i++) {
        outline.u[i] = snap(grid, triangle->corners[i], (axis + 1) % 3);
        outline.v[i] = snap(grid, triangle->corners[i], (axis + 2) % 3);
        outline.depth[i] = snap(grid, triangle->corners[i], axis);
    }
    find_rays(outline.u, &outline.first[0], &outline.last[0]);
    find_rays(outline.v, &outline.first[1], &outline.last[1]);
    return outline;
}

/* Gives 1 or -1, by which way the triangle faces, or 0 for a miss. A ray on an edge is taken to lie
 * a hair further along u, and by far less along v. */
static int cross(const Outline *outline, int64_t u, int64_t v, double *depth)
{
    int64_t areas[3];
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        const int from = (i + 1) % 3, to = (i + 2) % 3;
        const int64_t du = outline->u[to] - outline->u[from],
                      dv = outline->v[to] - outline->v[from];
        areas[i] = du * (v - outline->v[from]) - dv * (u - outline->u[from]);
        const int64_t side = areas[i] ? areas[i] : dv ? -dv : du;
        sides += (side > 0) - (side < 0);
    }
    if (sides != 3 && sides != -3)
        return 0;
    const int64_t *depths = outline->depth;
    const double rise = (double)areas[1] * (double)(depths[1] - depths[0]) +
                        (double)areas[2] * (double)(depths[2] - depths[0]);
    *depth = ((double)depths[0] + rise / (double)(areas[0] + areas[1] + areas[2])) /
             (double)STEPS_PER_CELL;
    return sides / 3;
}

void crossings_find(const MeshGrid *grid, int axis, Gap *gaps)
{
    const int layout[3] = {grid->size[axis] + 1, grid->size[(axis + 1) % 3],
                           grid->size[(axis + 2) % 3]};
    memset(gaps, 0, shape_volume(layout) * sizeof *gaps);
    for (size_t t = 0; t < grid->triangle_count; t++) {
        const Outline outline = outline_of(grid, &grid->triangles[t], axis);
        for (int64_t v = outline.first[1]; v <= outline.last[1]; v++)
            for (int64_t u = outline.first[0]; u <= outline.last[0]; u++) {
                double depth;
                const int facing = cross(&outline, u * STEPS_PER_CELL, v * STEPS_PER_CELL, &depth);
                if (!facing)
                    continue;
                Gap *gap = &gaps[shape_index(layout, (int)ceil(depth), (int)u, (int)v)];
                gap->winding += facing;
                gap->count++;
                gap->lean += (float)(depth - ceil(depth) + 0.5);
            }
    }
}

static bool measure(MeshGrid *grid, ShoalError *error)
{
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < 3 * grid->triangle_count; i++) {
            const double at = grid->triangles[i / 3].corners[i % 3][axis];
            if (!isfinite(at))
                return BAD_INPUT(error,
                                 "triangle %zu has a corner that is not a finite number; export "
                                 "the mesh again",
                                 i / 3 + 1);
            low = fmin(low, at);
            high = fmax(high, at);
        }
        grid->extent[axis] = high - low;
        grid->middle[axis] = (low + high) / 2;
    }
    return true;
}

static bool check_effort(const MeshGrid *grid, ShoalError *error)
{
    uint64_t tests = 0;
    for (size_t i = 0; i < 3 * grid->triangle_count && tests <= MAX_RAY_TESTS; i++) {
        const Outline outline = outline_of(grid, &grid->triangles[i / 3], (int)(i % 3));
        tests += (uint64_t)((outline.last[0] - outline.first[0] + 1) *
                            (outline.last[1] - outline.first[1] + 1));
    }
    return tests <= MAX_RAY_TESTS ||
           BAD_INPUT(error, "the mesh has too many long triangles for so fine a grid; use a "
                            "smaller --size, or simplify the mesh");
}

bool mesh_grid_fit(MeshGrid *grid, const Triangle *triangles, size_t count, int size,
                   ShoalError *error)
{
    *grid = (MeshGrid){.triangles = triangles, .triangle_count = count};
    if (size < 1 || size > VOXELISE_MAX_SIZE)
        return BAD_INPUT(error, "the size must be from 1 to %d cubes, got %d", VOXELISE_MAX_SIZE,
                         size);
    if (count == 0)
        return BAD_INPUT(error, "the mesh has no faces; points and lines enclose nothing");
    if (!measure(grid, error))
        return false;
    const double longest = fmax(grid->extent[0], fmax(grid->extent[1], grid->extent[2]));
    if (longest == 0)
        return BAD_INPUT(error, "every corner of the mesh is at one point; export it again");
    grid->cells_per_unit = size / longest;
    for (int axis = 0; axis < 3; axis++)
        grid->size[axis] = (int)fmax(1, round(grid->extent[axis] * grid->cells_per_unit));
    return check_effort(grid, error);
}
