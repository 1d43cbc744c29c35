#include "geometry/thin_walls.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/surface_cells.h"

enum {
    NEIGHBOURHOOD = 27,
    MIDDLE = 13,
    OUTSIDE = -1
};

typedef struct Voxels {
    MeshGrid grid;
    uint8_t *contents;
    bool *is_on_surface;
} Voxels;

/* What one of the cells around `at` holds, and where it is. */
static int neighbour(const Voxels *voxels, const int at[3], int which, int next[3])
{
    const int *size = voxels->grid.size;
    bool is_within = true;
    for (int axis = 0; axis < 3; axis++, which /= 3) {
        next[axis] = at[axis] + which % 3 - 1;
        is_within = is_within && next[axis] >= 0 && next[axis] < size[axis];
    }
    return is_within ? voxels->contents[shape_index(size, next[0], next[1], next[2])] : OUTSIDE;
}

/* Among the cells around it that are at most `steps` moves along axes away. */
static bool is_near(const Voxels *voxels, size_t cell, int steps, int content)
{
    int at[3], next[3];
    shape_coordinates(voxels->grid.size, cell, at);
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (neighbour(voxels, at, i, next) == content &&
            abs(next[0] - at[0]) + abs(next[1] - at[1]) + abs(next[2] - at[2]) <= steps)
            return true;
    return false;
}

/* The empty cells of a neighbourhood that a walk from face to face reaches, as bits. */
static uint32_t flood(uint32_t reached, uint32_t empty)
{
    for (uint32_t before = 0; before != reached;) {
        before = reached;
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            for (int stride = 1; (reached >> i & 1) && stride < NEIGHBOURHOOD; stride *= 3) {
                reached |= i / stride % 3 > 0 ? 1u << (i - stride) & empty : 0;
                reached |= i / stride % 3 < 2 ? 1u << (i + stride) & empty : 0;
            }
    }
    return reached;
}

/* Whether it parts empty cells beside it that have no short way round it. The space beyond the grid
 * is empty along one axis at a time, so that the way over a wall's rim does not count. */
static bool closes_hole(const Voxels *voxels, size_t cell)
{
    int at[3], next[3];
    shape_coordinates(voxels->grid.size, cell, at);
    for (int axis = 0; axis < 3; axis++) {
        uint32_t empty = 0, beside = 0;
        for (int i = 0; i < NEIGHBOURHOOD; i++) {
            const int content = neighbour(voxels, at, i, next);
            const bool is_beyond = next[axis] < 0 || next[axis] == voxels->grid.size[axis];
            empty |= (uint32_t)(content == 0 || is_beyond) << i;
        }
        for (int stride = 1; stride < NEIGHBOURHOOD; stride *= 3)
            beside |= (1u << (MIDDLE - stride) | 1u << (MIDDLE + stride)) & empty;
        if (beside & ~flood(beside & -beside, empty))
            return true;
    }
    return false;
}

/* A hole is looked for twice: before any go, or a wall would unravel from its rim, and as each
 * goes, or both layers of a double wall might. */
static void drop_mere_corners(Voxels *voxels)
{
    uint8_t *contents = voxels->contents;
    const size_t volume = shape_volume(voxels->grid.size);
    for (size_t i = 0; i < volume; i++)
        if (contents[i] == VOXEL_THIN && !is_near(voxels, i, 1, VOXEL_SOLID))
            contents[i] = VOXEL_THIN_FREE;
    for (size_t i = 0; i < volume; i++)
        if (contents[i] == VOXEL_THIN && !is_near(voxels, i, 3, VOXEL_THIN_FREE) &&
            !closes_hole(voxels, i))
            contents[i] = VOXEL_CORNER;
    for (size_t i = 0; i < volume; i++)
        if (contents[i] == VOXEL_CORNER)
            contents[i] = closes_hole(voxels, i) ? VOXEL_THIN : 0;
}

/* Fills the way, from a cell to one that it touches, that lacks the fewest cubes. Between two solid
 * cubes it must follow the surface, for they may be meant to share only an edge. */
static void link_cells(Voxels *voxels, const int from[3], const int to[3], bool must_follow)
{
    size_t best[3] = {0};
    int fewest = 4;
    for (int order = 0; order < 6 && fewest > 0; order++) {
        size_t way[3];
        int at[3] = {from[0], from[1], from[2]}, empty = 0;
        bool strays = false;
        for (int i = 0; i < 3; i++) {
            const int axis = (order + (order < 3 ? i : 2 * i)) % 3;
            at[axis] = to[axis];
            way[i] = shape_index(voxels->grid.size, at[0], at[1], at[2]);
            empty += !voxels->contents[way[i]] && (i == 0 || way[i] != way[i - 1]);
            strays |= !voxels->contents[way[i]] && !voxels->is_on_surface[way[i]];
        }
        if (empty < fewest && !(must_follow && strays)) {
            fewest = empty;
            memcpy(best, way, sizeof best);
        }
    }
    for (int i = 0; fewest < 4 && i < 3; i++)
        if (!voxels->contents[best[i]])
            voxels->contents[best[i]] = VOXEL_LINK;
}

/* The cubes of a thin slanting wall touch only at their edges, and could not be assembled. */
static void link_cubes(Voxels *voxels)
{
    const int *size = voxels->grid.size;
    for (size_t cell = 0; cell < shape_volume(size); cell++) {
        const bool is_solid = voxels->contents[cell] == VOXEL_SOLID;
        if (voxels->contents[cell] <= VOXEL_LINK || (is_solid && !voxels->is_on_surface[cell]))
            continue;
        int at[3], next[3];
        shape_coordinates(size, cell, at);
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            if (neighbour(voxels, at, i, next) > VOXEL_LINK)
                link_cells(voxels, at, next, is_solid);
    }
}

static void add_rods(Voxels *voxels)
{
    for (size_t cell = 0; cell < shape_volume(voxels->grid.size); cell++) {
        if (voxels->contents[cell] || !voxels->is_on_surface[cell])
            continue;
        int at[3], next[3], i = 0;
        shape_coordinates(voxels->grid.size, cell, at);
        while (i < NEIGHBOURHOOD && neighbour(voxels, at, i, next) <= VOXEL_ROD)
            i++;
        voxels->contents[cell] = i == NEIGHBOURHOOD ? VOXEL_ROD : 0;
    }
}

static bool has_area(const MeshGrid *grid, const Triangle *triangle)
{
    const Vector a = mesh_grid_place(grid, triangle->corners[0]),
                 b = mesh_grid_place(grid, triangle->corners[1]),
                 c = mesh_grid_place(grid, triangle->corners[2]);
    return vector_length(vector_cross(vector_sub(b, a), vector_sub(c, a))) > 0;
}

static void mark(void *is_on_surface, size_t cell)
{
    ((bool *)is_on_surface)[cell] = true;
}

bool thin_walls_settle(const MeshGrid *grid, uint8_t *contents, ShoalError *error)
{
    Voxels voxels = {*grid, contents, allocate(shape_volume(grid->size), sizeof(bool), error)};
    if (!voxels.is_on_surface)
        return false;
    drop_mere_corners(&voxels);
    for (size_t i = 0; i < grid->triangle_count; i++)
        if (has_area(grid, &grid->triangles[i]))
            surface_visit_cells(grid, contents, &grid->triangles[i], mark, voxels.is_on_surface);
    add_rods(&voxels);
    link_cubes(&voxels);
    free(voxels.is_on_surface);
    return true;
}
