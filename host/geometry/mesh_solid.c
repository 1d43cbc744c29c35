#include "geometry/mesh_solid.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/columns.h"
#include "geometry/mesh_search.h"

/* Of the cube of its size. A sheet with two faces is closed, but holds less. */
#define LEAST_VOLUME 1e-9

enum {
    RAYS = 46368,
    MOST_CROSSINGS = 1024
};

typedef struct Side {
    uint64_t edge;
    uint32_t triangle;
    int way; /* 1 if it runs from the lower vertex, else -1. */
} Side;

/* For each triangle. A shell is a tree of those that are joined in pairs at their edges. */
typedef struct Facing {
    uint32_t parent;
    int sign;  /* -1 if it is wound against its parent. */
    int size;  /* These two are of a whole shell, at its root. */
    int votes; /* Those that are wound as the root is, less the others. */
} Facing;

typedef struct Crossing {
    double height;
    int step; /* In the winding number, going up. */
} Crossing;

static int compare_sides(const void *left, const void *right)
{
    const Side *a = left, *b = right;
    if (a->edge != b->edge)
        return a->edge < b->edge ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static void list_sides(const Terrain *mesh, Side *sides)
{
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const uint32_t *vertices = mesh_triangles(mesh)[i / 3].vertex;
        const uint64_t from = vertices[i % 3], to = vertices[(i + 1) % 3];
        sides[i] = (Side){from < to ? from << 32 | to : to << 32 | from, (uint32_t)(i / 3),
                          from < to ? 1 : -1};
    }
    qsort(sides, 3 * mesh->triangle_count, sizeof *sides, compare_sides);
}

/* Multiplies `sign` by the triangle's against the root. */
static Facing *root_of(Facing *facings, uint32_t triangle, int *sign)
{
    for (; facings[triangle].parent != triangle; triangle = facings[triangle].parent)
        *sign *= facings[triangle].sign;
    return &facings[triangle];
}

/* Two that are wound alike run along their edge in opposite ways. Returns if that joined two
 * shells. */
static bool join_pair(Facing *facings, const Side pair[2])
{
    int sign = -pair[0].way * pair[1].way;
    Facing *a = root_of(facings, pair[0].triangle, &sign),
           *b = root_of(facings, pair[1].triangle, &sign);
    if (a == b)
        return false;
    Facing *small = a->size < b->size ? a : b, *large = small == a ? b : a;
    small->parent = large->parent;
    small->sign = sign;
    large->size += small->size;
    large->votes += sign * small->votes;
    return true;
}

/* -1 if it is wound against most of its shell. */
static int facing_of(Facing *facings, uint32_t triangle)
{
    int sign = 1;
    const Facing *root = root_of(facings, triangle, &sign);
    return root->votes < 0 ? -sign : sign;
}

static size_t run_length(const Side *sides, size_t first, size_t count)
{
    size_t end = first;
    while (end < count && sides[end].edge == sides[first].edge)
        end++;
    return end - first;
}

static void turn_over(int triangle[3])
{
    const int kept = triangle[1];
    triangle[1] = triangle[2];
    triangle[2] = kept;
}

/* Fills the triangles, and returns the number of shells. */
static size_t wind_alike(MeshSolid *solid, const Side *sides, Facing *facings)
{
    const size_t count = solid->mesh->triangle_count;
    size_t shells = count;
    for (uint32_t i = 0; i < count; i++)
        facings[i] = (Facing){i, 1, 1, 1};
    for (size_t i = 0, run; i < 3 * count; i += run)
        if ((run = run_length(sides, i, 3 * count)) == 2)
            shells -= join_pair(facings, sides + i);
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++)
            solid->triangles[i][k] = (int)mesh_triangles(solid->mesh)[i].vertex[k];
        if (facing_of(facings, i) < 0)
            turn_over(solid->triangles[i]);
    }
    solid->is_closed = true;
    int balance = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        balance += sides[i].way * facing_of(facings, sides[i].triangle);
        if (i + 1 == 3 * count || sides[i + 1].edge != sides[i].edge)
            solid->is_closed &= balance == 0;
    }
    return shells;
}

static Vector corner_of(const MeshSolid *solid, size_t triangle, int index)
{
    return terrain_vertex(solid->mesh, (size_t)solid->triangles[triangle][index % 3]);
}

/* Of the cones from the middle to the triangles that face away from it, and to the others. */
static void weigh_cones(const MeshSolid *solid, Moments sums[2])
{
    const Vector apex = solid->mesh->centre;
    for (size_t i = 0; i < solid->mesh->triangle_count; i++) {
        const Vector a = corner_of(solid, i, 0), b = corner_of(solid, i, 1),
                     c = corner_of(solid, i, 2);
        const Moments cone = tetrahedron_moments((Vector[]){apex, a, b, c});
        const Vector normal = vector_cross(vector_sub(b, a), vector_sub(c, a));
        moments_add(&sums[vector_dot(normal, vector_sub(a, apex)) < 0], &cone);
    }
}

static bool find_crossing(const MeshSolid *solid, size_t triangle, Vector foot, Crossing *crossing)
{
    double total = 0, height = 0;
    int signs = 0;
    for (int i = 0; i < 3; i++) {
        const double weight = vector_cross(vector_sub(corner_of(solid, triangle, i + 1), foot),
                                           vector_sub(corner_of(solid, triangle, i + 2), foot))
                                  .at[2];
        total += weight;
        height += weight * corner_of(solid, triangle, i).at[2];
        signs += (weight > 0) - (weight < 0);
    }
    if (signs != 3 && signs != -3)
        return false;
    *crossing = (Crossing){height / total, -signs / 3};
    return true;
}

static int compare_crossings(const void *left, const void *right)
{
    const Crossing *a = left, *b = right;
    return a->height != b->height ? (a->height > b->height ? 1 : -1) : a->step - b->step;
}

/* The cones count a point as often as the shells wind round it, where it should count once. */
static void correct_column(const MeshSolid *solid, const Columns *columns, Vector foot,
                           Moments sums[2])
{
    Crossing crossings[MOST_CROSSINGS];
    MeshSearch search = {.mesh = solid->mesh, .low = foot, .high = foot};
    search.low.at[2] = -INFINITY;
    search.high.at[2] = INFINITY;
    size_t count = 0;
    int winding = 0;
    for (const TerrainTriangle *near; count < MOST_CROSSINGS && (near = mesh_search_next(&search));)
        if (find_crossing(solid, (size_t)(near - mesh_triangles(solid->mesh)), foot,
                          &crossings[count]))
            winding += crossings[count++].step;
    if (winding != 0) /* It grazed an edge. */
        return;
    qsort(crossings, count, sizeof *crossings, compare_crossings);
    for (size_t i = 0; i + 1 < count; i++) {
        winding += crossings[i].step;
        const int surplus = winding - (winding != 0);
        Moments column =
            column_moments(columns, foot, crossings[i].height, crossings[i + 1].height);
        column.volume *= abs(surplus);
        moments_add(&sums[surplus > 0], &column);
    }
}

static void weigh(MeshSolid *solid, size_t shells)
{
    const Terrain *mesh = solid->mesh;
    Moments sums[2] = {0}; /* To add, and to take away. */
    weigh_cones(solid, sums);
    if (sums[0].volume < sums[1].volume) {
        for (size_t i = 0; i < mesh->triangle_count; i++)
            turn_over(solid->triangles[i]);
        sums[0] = sums[1] = (Moments){0};
        weigh_cones(solid, sums);
    }
    const Columns columns = {vector_sub(mesh->centre, mesh->half_edges),
                             vector_add(mesh->centre, mesh->half_edges), 2, RAYS};
    for (size_t i = 0; shells > 1 && i < RAYS; i++)
        correct_column(solid, &columns, column_foot(&columns, i), sums);
    solid->is_closed = sums[0].volume - sums[1].volume >
                       LEAST_VOLUME * pow(2 * vector_length(mesh->half_edges), 3);
    solid->moments = sums[0];
    sums[1].volume *= -1;
    if (solid->is_closed)
        moments_add(&solid->moments, &sums[1]);
}

bool mesh_solid_find(const Terrain *mesh, MeshSolid *solid, ShoalError *error)
{
    const size_t count = mesh->triangle_count;
    *solid = (MeshSolid){.mesh = mesh};
    Side *sides = allocate(3 * count, sizeof *sides, error);
    Facing *facings = sides ? allocate(count, sizeof *facings, error) : NULL;
    solid->triangles = facings ? allocate(count, sizeof *solid->triangles, error) : NULL;
    if (solid->triangles) {
        list_sides(mesh, sides);
        const size_t shells = wind_alike(solid, sides, facings);
        if (solid->is_closed)
            weigh(solid, shells);
    }
    free(facings);
    free(sides);
    return solid->triangles;
}
