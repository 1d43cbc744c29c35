/* A cell is a cube if its centre is inside. Three rays through the centre, one along each axis,
 * vote on that, so a hole in the surface misleads only the rays that pass through it. */
#include "geometry/voxelise.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/plural.h"
#include "geometry/mesh_pieces.h"
#include "geometry/thin_walls.h"
#include "geometry/topology.h"

enum {
    /* A ray's say, by how well it could tell inside from outside. */
    WINDING_VOTE = 4,
    PARITY_VOTE = 2,
    SPAN_VOTE = 1
};

typedef struct Voxels {
    MeshGrid grid;
    Gap *gaps;
    int8_t *votes;
    uint8_t *contents;
    bool is_leaky;
} Voxels;

typedef struct Ray {
    const Gap *gaps; /* One before each centre, and one after the last. */
    int length;
    size_t first_cell, stride;
} Ray;

static void vote(Voxels *voxels, Ray ray)
{
    int64_t total_winding = 0, total = 0, winding = 0, passed = 0;
    for (int i = 0; i <= ray.length; i++) {
        total_winding += ray.gaps[i].winding;
        total += ray.gaps[i].count;
    }
    voxels->is_leaky |= total_winding != 0;
    const int weight = total_winding == 0 ? WINDING_VOTE
                       : total % 2 == 0   ? PARITY_VOTE
                       : total > 1        ? SPAN_VOTE
                                          : 0;
    for (int i = 0; i < ray.length; i++) {
        winding += ray.gaps[i].winding;
        passed += ray.gaps[i].count;
        const bool is_inside = weight == WINDING_VOTE  ? winding != 0
                               : weight == PARITY_VOTE ? passed % 2 != 0
                                                       : passed > 0 && passed < total;
        int8_t *votes = &voxels->votes[ray.first_cell + (size_t)i * ray.stride];
        *votes = (int8_t)(*votes + (is_inside ? weight : -weight));
    }
}

static void find_thin_walls(Voxels *voxels, Ray ray)
{
    for (int i = 0; i <= ray.length; i++) {
        const size_t before = ray.first_cell + (size_t)(i > 0 ? i - 1 : 0) * ray.stride,
                     after = ray.first_cell + (size_t)(i < ray.length ? i : i - 1) * ray.stride;
        if (ray.gaps[i].count > 0 && voxels->votes[before] <= 0 && voxels->votes[after] <= 0)
            voxels->contents[ray.gaps[i].lean < 0 ? before : after] = VOXEL_THIN;
    }
}

static void cast_rays(Voxels *voxels, void (*follow)(Voxels *, Ray))
{
    const int *size = voxels->grid.size;
    const size_t strides[3] = {1, (size_t)size[0], (size_t)size[0] * (size_t)size[1]};
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        crossings_find(&voxels->grid, axis, voxels->gaps);
        const Gap *gaps = voxels->gaps;
        for (size_t j = 0; j < (size_t)size[v]; j++)
            for (size_t i = 0; i < (size_t)size[u]; i++, gaps += size[axis] + 1)
                follow(voxels,
                       (Ray){gaps, size[axis], i * strides[u] + j * strides[v], strides[axis]});
    }
}

/* Returns how many cubes stand for thin walls. */
static size_t paint(const Voxels *voxels, Sketch *sketch)
{
    size_t thin = 0;
    for (size_t i = 0; i < shape_volume(voxels->grid.size); i++) {
        if (!voxels->contents[i])
            continue;
        int at[3];
        shape_coordinates(voxels->grid.size, i, at);
        sketch->cells[sketch_index(sketch, at)] = SHOAL_CELL_CUBE;
        thin += voxels->contents[i] != VOXEL_SOLID;
    }
    return thin;
}

/* Beside parts that rays have met, those that none has are specks, which could not be assembled. */
static bool drop_specks(ShoalShape *shape, ShapeSource *source, ShoalError *error)
{
    size_t count, kept = 0;
    uint32_t *parts = shape_label_parts(shape, &count, error);
    bool *is_met = parts ? allocate(count + 1, sizeof *is_met, error) : NULL;
    const bool ok = is_met != NULL;
    for (size_t i = 0; ok && i < shape_volume(shape->size); i++)
        if (shape->cells[i] > VOXEL_ROD && !is_met[parts[i]]) {
            is_met[parts[i]] = true;
            kept++;
        }
    for (size_t i = 0; kept > 0 && i < shape_volume(shape->size); i++)
        shape->cells[i] = is_met[parts[i]] ? shape->cells[i] : 0;
    if (kept > 0 && kept < count)
        shape_note(source,
                   "Left out %zu loose part%s thinner than a cube; raise --size to keep all.",
                   count - kept, plural(count - kept));
    free(parts);
    free(is_met);
    return ok;
}

static bool keep_in_one_piece(const Voxels *voxels, ShapeSource *source, ShoalError *error)
{
    const int *size = voxels->grid.size;
    ShoalShape shape = {.size = {size[0], size[1], size[2]}, .cells = voxels->contents};
    for (size_t i = 0; i < shape_volume(size); i++)
        shape.cubes += shape.cells[i] != 0;
    return mesh_pieces_join(&voxels->grid, &shape, error) &&
           (shape.components <= 1 || drop_specks(&shape, source, error));
}

static bool fill(Voxels *voxels, Sketch *sketch, ShoalError *error)
{
    cast_rays(voxels, vote);
    cast_rays(voxels, find_thin_walls);
    for (size_t i = 0; i < shape_volume(voxels->grid.size); i++)
        if (voxels->votes[i] > 0)
            voxels->contents[i] = VOXEL_SOLID;
    if (!thin_walls_settle(&voxels->grid, voxels->contents, error) ||
        !keep_in_one_piece(voxels, &sketch->source, error))
        return false;
    const size_t thin = paint(voxels, sketch);
    sketch_forget_origin(sketch);
    if (voxels->is_leaky)
        shape_note(&sketch->source, "The surface has holes, inner walls or flipped faces, so its "
                                    "inside was judged from three directions.");
    if (thin > 0)
        shape_note(&sketch->source, "Where the mesh is thinner than a cube, %zu cube%s for it.",
                   thin, thin == 1 ? " stands" : "s stand");
    return true;
}

bool voxelise(const Triangle *triangles, size_t count, int size, Sketch *sketch, ShoalError *error)
{
    Voxels voxels = {0};
    if (!mesh_grid_fit(&voxels.grid, triangles, count, size, error))
        return false;
    const int *cells = voxels.grid.size;
    const CellBounds bounds = {.high = {cells[0] - 1, cells[1] - 1, cells[2] - 1}, .count = 1};
    const size_t gaps = shape_volume((int[3]){cells[0] + 1, cells[1] + 1, cells[2] + 1});
    sketch->source.triangles = count;
    for (int axis = 0; axis < 3; axis++)
        sketch->source.extent[axis] = voxels.grid.extent[axis];
    const bool ok = sketch_cover(sketch, &bounds, error) &&
                    (voxels.gaps = allocate(gaps, sizeof(Gap), error)) &&
                    (voxels.votes = allocate(shape_volume(cells), 1, error)) &&
                    (voxels.contents = allocate(shape_volume(cells), 1, error)) &&
                    fill(&voxels, sketch, error);
    free(voxels.gaps);
    free(voxels.votes);
    free(voxels.contents);
    return ok && (memchr(sketch->cells, SHOAL_CELL_CUBE, shape_volume(cells)) ||
                  BAD_INPUT(error,
                            "every part of the mesh slips between the cubes at --size %d; try a "
                            "larger size",
                            size));
}
