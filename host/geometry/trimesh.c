/* From loose triangles to a mesh that knows how they join. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "geometry/box_tree.h"
#include "geometry/terrain.h"

/* In radians. Triangles that fold back on each other to within this are one, given twice. */
#define DOUBLED_ANGLE 1e-3
/* Of a triangle's height to its length. */
#define LEAST_ASPECT 1e-5

enum {
    MOST_AT_AN_EDGE = 16 /* Any more triangles are taken not to be joined there. */
};

typedef struct Welded {
    Float4 *vertices;
    uint32_t (*triangles)[3];
    uint32_t *slots; /* A hash table of vertices, plus one. */
    size_t slot_mask;
    size_t vertex_count, triangle_count;
} Welded;

/* One side of one triangle, listed under one of its two vertices. */
typedef struct Side {
    uint32_t other_vertex;
    uint32_t place; /* Three times the triangle, plus the corner that it starts at. */
} Side;

static Vector point_of(Float4 corner)
{
    return (Vector){{corner.x, corner.y, corner.z}};
}

/* The device must be able to square it, and to find its normal. */
static bool has_area(const Triangle *triangle)
{
    Vector edges[2];
    for (int k = 0; k < 6; k++)
        edges[k / 3].at[k % 3] =
            (double)triangle->corners[1 + k / 3][k % 3] - triangle->corners[0][k % 3];
    const double longest = fmax(vector_length(edges[0]), vector_length(edges[1]));
    return vector_length(vector_cross(edges[0], edges[1])) >
           fmax(1e-16, LEAST_ASPECT * longest * longest);
}

static uint32_t vertex_at(Welded *welded, const float corner[3])
{
    const Float4 point = {corner[0] + 0.0f, corner[1] + 0.0f, corner[2] + 0.0f, 0};
    unsigned char bytes[sizeof(float[3])];
    memcpy(bytes, &point, sizeof bytes);
    size_t slot = (size_t)(hash_bytes(HASH_START, bytes, sizeof bytes) >> 24);
    for (; welded->slots[slot &= welded->slot_mask]; slot++) {
        const Float4 *known = &welded->vertices[welded->slots[slot] - 1];
        if (known->x == point.x && known->y == point.y && known->z == point.z)
            return welded->slots[slot] - 1;
    }
    welded->vertices[welded->vertex_count++] = point;
    welded->slots[slot] = (uint32_t)welded->vertex_count;
    return welded->slots[slot] - 1;
}

static bool weld(Welded *welded, const Triangle *triangles, size_t count, ShoalError *error)
{
    size_t slots = 4;
    while (slots < 4 * count)
        slots *= 2;
    welded->slot_mask = slots - 1;
    if (!(welded->vertices = allocate(3 * count, sizeof *welded->vertices, error)) ||
        !(welded->triangles = allocate(count, sizeof *welded->triangles, error)) ||
        !(welded->slots = allocate(slots, sizeof *welded->slots, error)))
        return false;
    for (const Triangle *triangle = triangles; triangle < triangles + count; triangle++) {
        if (!has_area(triangle))
            continue;
        for (int i = 0; i < 3; i++)
            welded->triangles[welded->triangle_count][i] = vertex_at(welded, triangle->corners[i]);
        welded->triangle_count++;
    }
    return welded->triangle_count > 0 || BAD_INPUT(error, "has no triangle with any area");
}

static Vector corner_after(const TerrainTriangle *triangles, uint32_t place, uint32_t steps)
{
    return point_of(triangles[place / 3].corner[(place + steps) % 3]);
}

/* With others on both sides of it, or in its plane, a triangle makes no ridge at that edge. */
static void bend_side(TerrainTriangle *triangles, const Side *sides, size_t count, uint32_t place)
{
    double nearest = INFINITY;
    uint32_t partner = UINT32_MAX;
    bool is_between = false, has_earlier_double = false;
    for (const Side *other = sides; other < sides + count; other++) {
        if (other->place == place)
            continue;
        const double angle = terrain_edge_angle(
            corner_after(triangles, place, 0), corner_after(triangles, place, 1),
            corner_after(triangles, place, 2), corner_after(triangles, other->place, 2));
        if (fabs(angle) > M_PI - DOUBLED_ANGLE) {
            has_earlier_double |= other->place < place;
            continue;
        }
        is_between |= isfinite(nearest) && angle * nearest < 0;
        if (fabs(angle) < fabs(nearest)) {
            nearest = angle;
            partner = other->place;
        }
    }
    const float bend = isfinite(nearest) ? (float)tan(0.5 * nearest) : OPEN_BEND;
    const bool is_flat = fabsf(bend) <= FLAT_BEND;
    triangles[place / 3].corner[place % 3].w = is_between && !is_flat ? OPEN_BEND : bend;
    if (!is_flat && !is_between && !has_earlier_double && place < partner)
        triangles[place / 3].marks |= (uint32_t)MARK_RIDGE << place % 3;
}

static int compare_sides(const void *left, const void *right)
{
    const Side *a = left, *b = right;
    if (a->other_vertex != b->other_vertex)
        return a->other_vertex < b->other_vertex ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Lists each side under both its vertices. `starts` holds zeros, and ends up as where each
 * vertex's sides end. */
static void list_sides(const Welded *welded, uint32_t *starts, Side *sides)
{
    const uint32_t places = (uint32_t)(3 * welded->triangle_count);
    for (uint32_t place = 0; place < places; place++)
        starts[welded->triangles[place / 3][place % 3] + 1] += 2;
    for (size_t i = 0; i < welded->vertex_count; i++)
        starts[i + 1] += starts[i];
    for (uint32_t place = 0; place < places; place++) {
        const uint32_t *vertices = welded->triangles[place / 3];
        const uint32_t from = vertices[place % 3], to = vertices[(place + 1) % 3];
        sides[starts[from]++] = (Side){to, place};
        sides[starts[to]++] = (Side){from, place};
    }
}

static Float4 *table_at(Terrain *mesh, uint32_t offset)
{
    return mesh->rows + (offset - TERRAIN_HEAD_ROWS);
}

/* Finds the bends and the rings, and returns the rings' length in all. */
static uint32_t join(Terrain *mesh, const uint32_t *ends, Side *sides)
{
    TerrainTriangle *triangles = (TerrainTriangle *)table_at(mesh, mesh->head.triangles);
    uint32_t *ring_starts = (uint32_t *)table_at(mesh, mesh->head.ring_starts);
    uint32_t *rings = (uint32_t *)table_at(mesh, mesh->head.rings), length = 0;
    for (uint32_t vertex = 0, first = 0; vertex < mesh->vertex_count; vertex++) {
        qsort(sides + first, ends[vertex] - first, sizeof *sides, compare_sides);
        for (uint32_t end = first; first < ends[vertex]; first = end) {
            const uint32_t other = sides[first].other_vertex;
            while (end < ends[vertex] && sides[end].other_vertex == other)
                end++;
            rings[length++] = other;
            for (uint32_t i = first; vertex < other && i < end; i++)
                bend_side(triangles, sides + first,
                          end - first <= MOST_AT_AN_EDGE ? end - first : 0, sides[i].place);
        }
        ring_starts[vertex + 1] = length;
    }
    return length;
}

static void mark_creases(Terrain *mesh, uint32_t *is_creased)
{
    TerrainTriangle *triangles = (TerrainTriangle *)table_at(mesh, mesh->head.triangles);
    memset(is_creased, 0, mesh->vertex_count * sizeof *is_creased);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            TerrainTriangle *triangle = &triangles[i / 3];
            const uint32_t from = triangle->vertex[i % 3], to = triangle->vertex[(i + 1) % 3];
            if (pass == 0 && fabsf(triangle->corner[i % 3].w) > CREASE_BEND)
                is_creased[from] = is_creased[to] = 1;
            if (pass == 1 && (is_creased[from] || is_creased[to]))
                triangle->marks |= (uint32_t)MARK_NEAR_CREASE << i % 3;
        }
}

static uint32_t rows_for(size_t count, size_t item_size)
{
    return (uint32_t)((count * item_size + sizeof(Float4) - 1) / sizeof(Float4));
}

/* With room for the longest rings that there can be. */
static Terrain *lay_out(const Welded *welded, ShoalError *error)
{
    const size_t count = welded->triangle_count;
    TerrainHead head = {.node_count = (uint32_t)box_tree_size(count),
                        .nodes = TERRAIN_HEAD_ROWS + (uint32_t)welded->vertex_count};
    head.triangles = head.nodes + rows_for(head.node_count, sizeof(TerrainNode));
    head.ring_starts = head.triangles + rows_for(count, sizeof(TerrainTriangle));
    head.rings = head.ring_starts + rows_for(welded->vertex_count + 1, sizeof(uint32_t));
    Terrain *mesh = terrain_allocate(head.rings + rows_for(6 * count, sizeof(uint32_t)), error);
    if (!mesh)
        return NULL;
    mesh->head = head;
    mesh->vertex_count = welded->vertex_count;
    mesh->triangle_count = count;
    memcpy(mesh->rows, welded->vertices, welded->vertex_count * sizeof(Float4));
    TerrainTriangle *triangles = (TerrainTriangle *)table_at(mesh, head.triangles);
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t vertex = triangles[i / 3].vertex[i % 3] = welded->triangles[i / 3][i % 3];
        triangles[i / 3].corner[i % 3] = welded->vertices[vertex];
    }
    return mesh;
}

Terrain *trimesh_create(const Triangle *triangles, size_t count, ShoalError *error)
{
    Welded welded = {0};
    uint32_t *ends = NULL;
    Side *sides = NULL;
    Terrain *mesh = NULL;
    if (weld(&welded, triangles, count, error) &&
        (ends = allocate(welded.vertex_count + 1, sizeof *ends, error)) &&
        (sides = allocate(6 * welded.triangle_count, sizeof *sides, error)) &&
        (mesh = lay_out(&welded, error))) {
        list_sides(&welded, ends, sides);
        mesh->device_rows = mesh->head.rings + rows_for(join(mesh, ends, sides), sizeof(uint32_t));
        mark_creases(mesh, ends);
        box_tree_build((TerrainTriangle *)table_at(mesh, mesh->head.triangles),
                       mesh->triangle_count, (TerrainNode *)table_at(mesh, mesh->head.nodes));
        terrain_find_bounds(mesh);
    }
    free(sides);
    free(ends);
    free(welded.slots);
    free(welded.triangles);
    free(welded.vertices);
    return mesh;
}
