/* Only sharp and open edges can be seams, so a smooth surface is left alone however fine it is. */
#include "geometry/seams.h"

#include <float.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/mesh_search.h"

/* The widest gap that is closed is the least of these three, so that no small feature is lost. */
#define SHARE_OF_EDGE 0.01
#define SHARE_OF_MESH 1e-4
#define WIDEST_GAP 1e-3

enum {
    FEW_CORNERS = 4,
    /* Of a side against a box. A tangle of edges in one place would take quadratic time. */
    TESTS_PER_TRIANGLE = 1024,
    FREE_TESTS = 1 << 24
};

typedef struct Box {
    Vector low, high;
} Box;

/* Of vertices, or of sides, which are numbered three to a triangle. */
typedef struct Picks {
    uint32_t *at;
    size_t count;
} Picks;

/* A vertex on the edge between two others. */
typedef struct Split {
    uint32_t low, high, vertex;
    float share; /* Of the way from low to high. */
} Split;

typedef struct Seams {
    const Terrain *mesh;
    float *shortest;  /* For each vertex, of its sharp edges. 0 if it has none. */
    uint32_t *merged; /* An earlier vertex that stands for it, or itself. */
    ARRAY_OF(Split) splits;
    bool has_merged;
    double widest;     /* Gap that is closed. */
    double tests_left; /* Negative once they have run out. */
} Seams;

static bool is_sharp(const TerrainTriangle *triangle, int side)
{
    return fabsf(triangle->corner[side].w) > CREASE_BEND;
}

static Vector edge_of(const TerrainTriangle *triangle, int side)
{
    return vector_sub(mesh_corner(triangle, side + 1), mesh_corner(triangle, side));
}

static void measure_edges(const Seams *seams)
{
    const TerrainTriangle *triangles = mesh_triangles(seams->mesh);
    for (size_t i = 0; i < 3 * seams->mesh->triangle_count; i++) {
        const int side = (int)(i % 3);
        for (int end = 0; end < 2 && is_sharp(&triangles[i / 3], side); end++) {
            float *shortest = &seams->shortest[triangles[i / 3].vertex[(side + end) % 3]];
            const float length = (float)vector_length(edge_of(&triangles[i / 3], side));
            *shortest = *shortest > 0 ? fminf(*shortest, length) : length;
        }
    }
}

static double gap_at(const Seams *seams, uint32_t vertex)
{
    return fmin(seams->widest, SHARE_OF_EDGE * seams->shortest[vertex]);
}

static uint32_t stand_in(const Seams *seams, uint32_t vertex)
{
    while (seams->merged[vertex] != vertex)
        vertex = seams->merged[vertex] = seams->merged[seams->merged[vertex]];
    return vertex;
}

static void merge(Seams *seams, uint32_t a, uint32_t b)
{
    a = stand_in(seams, a);
    b = stand_in(seams, b);
    seams->merged[a > b ? a : b] = a > b ? b : a;
    seams->has_merged = true;
}

static void try_edge(Seams *seams, uint32_t vertex, double gap, uint32_t a, uint32_t b)
{
    const uint32_t low = a < b ? a : b, high = a < b ? b : a;
    const Vector start = terrain_vertex(seams->mesh, low);
    const Vector edge = vector_sub(terrain_vertex(seams->mesh, high), start);
    const Vector offset = vector_sub(terrain_vertex(seams->mesh, vertex), start);
    const double share = vector_dot(offset, edge) / vector_dot(edge, edge);
    gap = fmin(gap, SHARE_OF_EDGE * fminf(seams->shortest[low], seams->shortest[high]));
    if (vector_length(offset) <= gap)
        merge(seams, vertex, low);
    else if (vector_length(vector_sub(offset, edge)) <= gap)
        merge(seams, vertex, high);
    else if (share > 0 && share < 1 &&
             vector_length(vector_add_scaled(offset, edge, -share)) <= gap)
        ARRAY_ADD(&seams->splits, (Split){low, high, vertex, (float)share});
}

static void try_side(Seams *seams, uint32_t vertex, uint32_t side)
{
    const uint32_t *own = mesh_triangles(seams->mesh)[side / 3].vertex;
    if (own[0] != vertex && own[1] != vertex && own[2] != vertex)
        try_edge(seams, vertex, gap_at(seams, vertex), own[side % 3], own[(side + 1) % 3]);
}

/* Round the corners and the gaps that they may close. */
static Box box_round(const Seams *seams, Picks corners)
{
    Box box = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
    for (const uint32_t *vertex = corners.at; vertex < corners.at + corners.count; vertex++) {
        const Vector point = terrain_vertex(seams->mesh, *vertex);
        const double gap = gap_at(seams, *vertex);
        for (int axis = 0; axis < 3; axis++) {
            box.low.at[axis] = fmin(box.low.at[axis], point.at[axis] - gap);
            box.high.at[axis] = fmax(box.high.at[axis], point.at[axis] + gap);
        }
    }
    return box;
}

static bool passes_through(const Terrain *mesh, uint32_t side, Box box)
{
    const TerrainTriangle *triangle = &mesh_triangles(mesh)[side / 3];
    const Vector start = mesh_corner(triangle, (int)(side % 3)),
                 edge = edge_of(triangle, (int)(side % 3));
    double from = 0, to = 1;
    for (int axis = 0; axis < 3 && from <= to; axis++) {
        const double low = box.low.at[axis] - start.at[axis],
                     high = box.high.at[axis] - start.at[axis], way = edge.at[axis];
        if (way != 0) {
            from = fmax(from, (way > 0 ? low : high) / way);
            to = fmin(to, (way > 0 ? high : low) / way);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return from <= to;
}

/* Moves an item to the end of the first `count`, which grow by it. */
static void bring_forward(uint32_t *items, size_t index, size_t *count)
{
    const uint32_t item = items[index];
    items[index] = items[*count];
    items[(*count)++] = item;
}

/* Puts first the corners in the lower half of the box's length, and counts them. */
static size_t halve(const Terrain *mesh, Picks corners, Box box)
{
    const Vector size = vector_sub(box.high, box.low);
    int axis = 0;
    for (int i = 1; i < 3; i++)
        axis = size.at[i] > size.at[axis] ? i : axis;
    size_t lower = 0;
    for (size_t i = 0; i < corners.count; i++)
        if (terrain_vertex(mesh, corners.at[i]).at[axis] < box.low.at[axis] + size.at[axis] / 2)
            bring_forward(corners.at, i, &lower);
    return lower > 0 && lower < corners.count ? lower : corners.count / 2;
}

/* Halves the corners, and keeps for each half the sides that pass through it. The boxes round
 * triangles would not do, as in a fan of slivers each holds most of the others. */
/* NOLINTNEXTLINE(misc-no-recursion): the box or the count halves at each level. */
static void search(Seams *seams, Picks corners, Picks sides)
{
    if (seams->tests_left < (double)sides.count) {
        seams->tests_left = -1;
        return;
    }
    const Box box = box_round(seams, corners);
    Picks near = {sides.at, 0};
    for (size_t i = 0; i < sides.count; i++)
        if (passes_through(seams->mesh, sides.at[i], box))
            bring_forward(sides.at, i, &near.count);
    seams->tests_left -= (double)sides.count;
    if (corners.count > FEW_CORNERS) {
        const size_t lower = halve(seams->mesh, corners, box);
        search(seams, (Picks){corners.at, lower}, near);
        search(seams, (Picks){corners.at + lower, corners.count - lower}, near);
        return;
    }
    for (size_t i = 0; i < corners.count * near.count; i++)
        try_side(seams, corners.at[i / near.count], near.at[i % near.count]);
}

static bool find_seams(Seams *seams, ShoalError *error)
{
    const Terrain *mesh = seams->mesh;
    const double size = 2 * vector_length(mesh->half_edges);
    const double rounding = 2 * FLT_EPSILON * (vector_length(mesh->centre) + size);
    seams->widest = fmax(fmin(SHARE_OF_MESH * size, WIDEST_GAP), rounding);
    seams->tests_left = FREE_TESTS + TESTS_PER_TRIANGLE * (double)mesh->triangle_count;
    uint32_t *items = allocate(mesh->vertex_count + 3 * mesh->triangle_count, sizeof *items, error);
    if (!items)
        return false;
    Picks corners = {items, 0}, sides = {items + mesh->vertex_count, 0};
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (seams->shortest[vertex] > 0)
            corners.at[corners.count++] = vertex;
    for (uint32_t side = 0; side < 3 * mesh->triangle_count; side++)
        if (is_sharp(&mesh_triangles(mesh)[side / 3], (int)(side % 3)))
            sides.at[sides.count++] = side;
    search(seams, corners, sides);
    free(items);
    return array_check(&seams->splits.any, error) &&
           (seams->tests_left >= 0 ||
            BAD_INPUT(error, "has too many sharp or open edges in one place for its seams to be "
                             "found; weld its vertices, or simplify it"));
}

static int compare_splits(const void *left, const void *right)
{
    const Split *a = left, *b = right;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    if (a->high != b->high)
        return a->high < b->high ? -1 : 1;
    if (a->share != b->share)
        return a->share < b->share ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Of the first split that is not before this one. */
static size_t place_of(const Seams *seams, Split split)
{
    size_t first = 0;
    for (size_t end = seams->splits.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (compare_splits(seams->splits.items + middle, &split) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The corners of a triangle and the splits between them, in order. */
typedef ARRAY_OF(Vector) Outline;

static void trace_outline(const Seams *seams, const TerrainTriangle *triangle, Outline *outline)
{
    outline->count = 0;
    for (int side = 0; side < 3; side++) {
        const uint32_t from = triangle->vertex[side], to = triangle->vertex[(side + 1) % 3];
        const uint32_t low = from < to ? from : to, high = from < to ? to : from;
        const size_t first = place_of(seams, (Split){low, high, 0, -1}),
                     count = place_of(seams, (Split){low, high, 0, 2}) - first;
        for (size_t i = 0; i <= count; i++) {
            const uint32_t vertex =
                i == 0 ? from : seams->splits.items[first + (from < to ? i - 1 : count - i)].vertex;
            const Vector point = terrain_vertex(seams->mesh, stand_in(seams, vertex));
            ARRAY_ADD(outline, point);
        }
    }
}

static void add_triangle(Triangles *triangles, Vector a, Vector b, Vector c)
{
    const Vector corners[3] = {a, b, c};
    Triangle triangle;
    for (int i = 0; i < 9; i++)
        triangle.corners[i / 3][i % 3] = (float)corners[i / 3].at[i % 3];
    ARRAY_ADD(triangles, triangle);
}

/* A triangle with splits becomes a fan about its middle. */
static Terrain *rebuild(const Seams *seams, ShoalError *error)
{
    Triangles triangles = {0};
    Outline outline = {0};
    const TerrainTriangle *old = mesh_triangles(seams->mesh);
    for (size_t i = 0; i < seams->mesh->triangle_count && !outline.any.failed; i++) {
        trace_outline(seams, &old[i], &outline);
        const Vector *points = outline.items;
        const size_t count = outline.count;
        const Vector sum = vector_add(vector_add(mesh_corner(&old[i], 0), mesh_corner(&old[i], 1)),
                                      mesh_corner(&old[i], 2));
        if (count == 3)
            add_triangle(&triangles, points[0], points[1], points[2]);
        for (size_t k = 0; count > 3 && k < count; k++)
            add_triangle(&triangles, vector_scale(sum, 1.0 / 3), points[k],
                         points[(k + 1) % count]);
    }
    const size_t count = triangles.count;
    const bool ok =
        array_check(&outline.any, error) && array_check(&triangles.any, error) &&
        (count <= 2 * (size_t)MESH_MAX_TRIANGLES ||
         BAD_INPUT(error, "has over %d triangles once its seams are joined; simplify it",
                   2 * MESH_MAX_TRIANGLES));
    Terrain *mesh = ok ? trimesh_create(triangles.items, count, error) : NULL;
    array_free(&outline.any);
    array_free(&triangles.any);
    return mesh;
}

bool seams_join(const Terrain *mesh, Terrain **joined, ShoalError *error)
{
    Seams seams = {.mesh = mesh};
    *joined = NULL;
    bool ok = (seams.shortest = allocate(mesh->vertex_count, sizeof *seams.shortest, error)) &&
              (seams.merged = allocate(mesh->vertex_count, sizeof *seams.merged, error));
    if (ok) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            seams.merged[i] = i;
        measure_edges(&seams);
        ok = find_seams(&seams, error);
    }
    if (ok && seams.splits.count > 0)
        qsort(seams.splits.items, seams.splits.count, sizeof(Split), compare_splits);
    if (ok && (seams.has_merged || seams.splits.count > 0) &&
        (ok = (*joined = rebuild(&seams, error))))
        (*joined)->as_given = mesh;
    array_free(&seams.splits.any);
    free(seams.merged);
    free(seams.shortest);
    return ok;
}
