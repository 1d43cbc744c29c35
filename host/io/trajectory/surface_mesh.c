#include "io/trajectory/surface_mesh.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"

enum {
    ROUND_SIDES = 16,
    CAP_RINGS = 4 /* From a ball's equator to short of its pole. */
};

/* A skin with no arrays only counts. Indices count from the part's first point. */
typedef struct Builder {
    SurfaceMesh *mesh;
    CompoundPart part;
    uint32_t first_point;
} Builder;

static void add_point(const Builder *builder, Vector point)
{
    SurfaceMesh *mesh = builder->mesh;
    if (mesh->points)
        mesh->points[mesh->point_count] =
            vector_add(vector_of(builder->part.position),
                       rotation_apply(rotation_of(builder->part.orientation), point));
    mesh->point_count++;
}

static void add_triangle(const Builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    SurfaceMesh *mesh = builder->mesh;
    const uint32_t corners[3] = {a, b, c};
    for (int i = 0; mesh->triangles && i < 3; i++)
        mesh->triangles[mesh->triangle_count][i] = builder->first_point + corners[i];
    mesh->triangle_count++;
}

/* Joins rings of points, listed from the bottom up, and closes both ends. */
static void join_rings(const Builder *builder, uint32_t rings, uint32_t sides)
{
    const uint32_t top = (rings - 1) * sides;
    for (uint32_t at = 0; at < top; at++) {
        const uint32_t next = at - at % sides + (at + 1) % sides;
        add_triangle(builder, at, next, next + sides);
        add_triangle(builder, at, next + sides, at + sides);
    }
    for (uint32_t i = 1; i + 1 < sides; i++) {
        add_triangle(builder, 0, i + 1, i);
        add_triangle(builder, top, top + i, top + i + 1);
    }
}

static void add_box(const Builder *builder, const double size[3])
{
    for (int i = 0; i < 8; i++)
        add_point(builder, (Vector){{(i + 1) & 2 ? size[0] / 2 : -size[0] / 2,
                                     i & 2 ? size[1] / 2 : -size[1] / 2,
                                     i & 4 ? size[2] / 2 : -size[2] / 2}});
    join_rings(builder, 2, 4);
}

/* A ball, a capsule or a cylinder. */
static void add_round(const Builder *builder, const Collider *round)
{
    const int per_end = round->kind == COLLIDER_CYLINDER ? 1 : CAP_RINGS;
    const double half = round->kind == COLLIDER_SPHERE ? 0 : round->length / 2;
    uint32_t rings = 0;
    for (int ring = -per_end; ring < per_end; ring++) {
        if (ring == 0 && round->kind == COLLIDER_SPHERE)
            continue;
        const double latitude = (ring < 0 ? ring + 1 : ring) * M_PI / (2 * CAP_RINGS - 1);
        const double radius = round->radius * cos(latitude);
        const double z = round->radius * sin(latitude) + (ring < 0 ? -half : half);
        for (int side = 0; side < ROUND_SIDES; side++) {
            const double angle = 2 * M_PI * side / ROUND_SIDES;
            add_point(builder, (Vector){{radius * cos(angle), radius * sin(angle), z}});
        }
        rings++;
    }
    join_rings(builder, rings, ROUND_SIDES);
}

static void add_hull(const Builder *builder, const Hull *hull)
{
    for (size_t i = 0; i < hull->vertex_count; i++)
        add_point(builder, hull->vertices[i]);
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint16_t *corners = hull->corners + face->first_corner;
        for (size_t i = 1; i + 1 < face->corner_count; i++)
            add_triangle(builder, corners[0], corners[i], corners[i + 1]);
    }
}

static void add_terrain(const Builder *builder, const Terrain *terrain)
{
    for (size_t i = 0; i < terrain->vertex_count; i++)
        add_point(builder, terrain_vertex(terrain, i));
    for (size_t i = 0; i < terrain->triangle_count; i++) {
        uint32_t corners[3];
        terrain_triangle(terrain, i, corners);
        add_triangle(builder, corners[0], corners[1], corners[2]);
    }
}

static void build(SurfaceMesh *mesh, const Collider *collider)
{
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const Builder builder = {mesh, collider_part(collider, i), (uint32_t)mesh->point_count};
        const Collider *convex = &builder.part.collider;
        if (convex->kind == COLLIDER_BOX)
            add_box(&builder, convex->size);
        else if (convex->kind == COLLIDER_HULL)
            add_hull(&builder, convex->hull);
        else if (collider_is_terrain(convex))
            add_terrain(&builder, convex->terrain);
        else
            add_round(&builder, convex);
    }
}

bool surface_mesh_create(SurfaceMesh *mesh, const Collider *collider, ShoalError *error)
{
    SurfaceMesh size = {0};
    build(&size, collider);
    *mesh =
        (SurfaceMesh){.points = allocate(size.point_count, sizeof *mesh->points, error),
                      .triangles = allocate(size.triangle_count, sizeof *mesh->triangles, error)};
    if (!mesh->points || !mesh->triangles)
        return false;
    build(mesh, collider);
    return true;
}

void surface_mesh_free(SurfaceMesh *mesh)
{
    free(mesh->points);
    free(mesh->triangles);
}
