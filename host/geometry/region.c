#include "geometry/region.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/pose.h"
#include "geometry/terrain.h"

static double beyond_box(double x, double y, double z)
{
    const double widest = fmax(fmax(x, y), z);
    return widest > 0 ? vector_length((Vector){{fmax(x, 0), fmax(y, 0), fmax(z, 0)}}) : widest;
}

static double convex_distance(const Collider *convex, Vector point)
{
    const Vector far = vector_magnitudes(point);
    const double off_axis = hypot(far.at[0], far.at[1]);
    double distance = -INFINITY;
    switch (convex->kind) {
    case COLLIDER_BOX:
        return beyond_box(far.at[0] - convex->size[0] / 2, far.at[1] - convex->size[1] / 2,
                          far.at[2] - convex->size[2] / 2);
    case COLLIDER_SPHERE:
        return vector_length(point) - convex->radius;
    case COLLIDER_CAPSULE:
        return hypot(off_axis, fmax(far.at[2] - convex->length / 2, 0)) - convex->radius;
    case COLLIDER_CYLINDER:
        return beyond_box(off_axis - convex->radius, -INFINITY, far.at[2] - convex->length / 2);
    default:
        for (size_t i = 0; i < convex->hull->face_count; i++)
            distance = fmax(distance, vector_dot(convex->hull->faces[i].normal, point) -
                                          convex->hull->faces[i].offset);
        return distance;
    }
}

static double height_over(const Terrain *field, Vector point)
{
    const TerrainHead *head = &field->head;
    const double x = (point.at[0] - head->grid.x) / head->grid.z,
                 y = (point.at[1] - head->grid.y) / head->grid.w;
    if (!(x >= 0 && y >= 0 && x < head->columns - 1 && y < head->rows - 1))
        return INFINITY;
    const size_t first = (size_t)y * head->columns + (size_t)x;
    const double u = x - floor(x), v = y - floor(y);
    const double start = terrain_vertex(field, first).at[2],
                 end = terrain_vertex(field, first + head->columns + 1).at[2];
    const double side = terrain_vertex(field, first + (u > v ? 1 : head->columns)).at[2];
    return point.at[2] - (start + fmax(u, v) * (side - start) + fmin(u, v) * (end - side));
}

double collider_distance(const Collider *collider, Vector point)
{
    if (collider_is_terrain(collider))
        return terrain_is_field(collider->terrain) ? height_over(collider->terrain, point)
                                                   : INFINITY;
    if (collider->kind != COLLIDER_COMPOUND)
        return convex_distance(collider, point);
    double distance = INFINITY;
    for (size_t i = 0; i < collider->compound->part_count; i++) {
        const CompoundPart *part = &collider->compound->parts[i];
        distance =
            fmin(distance,
                 convex_distance(
                     &part->collider,
                     pose_apply(pose_inverse(pose_of(part->position, part->orientation)), point)));
    }
    return distance;
}

/* A ray that comes out of a closed mesh as often as it went in. */
static bool fill_cells(Region *region, ShoalError *error)
{
    const size_t length = (size_t)region->grid.size[0];
    const size_t rays = (size_t)region->grid.size[1] * (size_t)region->grid.size[2];
    Gap *gaps = allocate(rays * (length + 1), sizeof *gaps, error);
    if (!gaps || !(region->is_inside = allocate(rays * length, sizeof(bool), error))) {
        free(gaps);
        return false;
    }
    crossings_find(&region->grid, 0, gaps);
    bool is_closed = true;
    for (size_t ray = 0; ray < rays; ray++) {
        uint32_t crossed = 0;
        for (size_t i = 0; i < length; i++)
            region->is_inside[ray * length + i] =
                (crossed += gaps[ray * (length + 1) + i].count) % 2;
        is_closed &= (crossed + gaps[ray * (length + 1) + length].count) % 2 == 0;
    }
    free(gaps);
    return is_closed ||
           BAD_INPUT(error,
                     "the mesh has holes, so it has no inside; close them, or use a \"hull\"");
}

bool region_open(Region *region, const Collider *collider, double detail, ShoalError *error)
{
    *region = (Region){.collider = collider};
    if (!collider_is_terrain(collider))
        return true;
    const Terrain *mesh = collider->terrain;
    Triangle *triangles = allocate(mesh->triangle_count, sizeof *triangles, error);
    for (size_t i = 0; triangles && i < mesh->triangle_count; i++) {
        uint32_t vertices[3];
        terrain_triangle(mesh, i, vertices);
        for (int k = 0; k < 9; k++)
            triangles[i].corners[k / 3][k % 3] =
                (float)terrain_vertex(mesh, vertices[k / 3]).at[k % 3];
    }
    const double longest =
        2 * fmax(fmax(mesh->half_edges.at[0], mesh->half_edges.at[1]), mesh->half_edges.at[2]);
    const bool ok = triangles &&
                    mesh_grid_fit(&region->grid, triangles, mesh->triangle_count,
                                  (int)fmin(ceil(longest / detail), VOXELISE_MAX_SIZE), error) &&
                    fill_cells(region, error);
    free(triangles);
    return ok;
}

bool region_contains(const Region *region, Vector point)
{
    if (!region->is_inside)
        return collider_distance(region->collider, point) < 0;
    const MeshGrid *grid = &region->grid;
    size_t cell = 0;
    for (int axis = 3; axis-- > 0;) {
        const double place =
            (point.at[axis] - grid->middle[axis]) * grid->cells_per_unit + 0.5 * grid->size[axis];
        if (!(place >= 0 && place < grid->size[axis]))
            return false;
        cell = cell * (size_t)grid->size[axis] + (size_t)place;
    }
    return region->is_inside[cell];
}

void region_free(Region *region)
{
    free(region->is_inside);
}
