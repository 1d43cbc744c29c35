#include "tools/viewer/render/mesh.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"

/* An inset for a surface with no edge. */
#define NO_EDGE 1e6f
/* Terrain is shaded smoothly through a vertex whose faces all agree this well with their mean. */
#define SMOOTH_COSINE 0.92

enum {
    MOST_SEGMENTS = 64,
    FEWEST_SEGMENTS = 8,
    TRIANGLE_BUDGET = 2000000, /* For a group. */
    FIRST_ATTRIBUTE = 4
};

typedef struct Corner {
    float at[3]; /* For a capsule, the end of its core. */
    float normal[3];
    float inset[2]; /* From the nearest edges. */
} Corner;

typedef struct Builder {
    ARRAY_OF(Corner) corners;
    ARRAY_OF(uint32_t) indices;
} Builder;

static int add_corner(Builder *builder, Vector at, Vector normal, float inset, float other)
{
    const Float4 a = float4_of(at, 0), n = float4_of(normal, 0);
    const Corner corner = {{a.x, a.y, a.z}, {n.x, n.y, n.z}, {inset, other}};
    ARRAY_ADD(&builder->corners, corner);
    return (int)(builder->corners.count - 1);
}

static void add_triangle(Builder *builder, int a, int b, int c)
{
    const uint32_t indices[3] = {(uint32_t)a, (uint32_t)b, (uint32_t)c};
    ARRAY_APPEND(&builder->indices, indices, 3);
}

/* The three faces at one corner. A triangle takes its normal from its last vertex, which is the
 * one that its face shares with no other. */
static void build_box(Builder *builder)
{
    const Vector near = {{1, 1, 1}};
    add_corner(builder, near, (Vector){{0}}, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        const Vector along = vector_axis(axis);
        const int beside = add_corner(builder, vector_add_scaled(near, along, -2), along, 0, 0);
        const int far = add_corner(builder, vector_sub(vector_scale(along, 2), near), along, 0, 0);
        add_triangle(builder, 0, (beside + 2) % 6, far);
        add_triangle(builder, (beside + 4) % 6, 0, far);
    }
}

/* A circle of corners, whose radius and height are x and z of `at`. */
static void add_ring(Builder *builder, int segments, Corner profile, bool joins_last)
{
    for (int i = 0; i < segments; i++) {
        const double c = cos(2 * M_PI * i / segments), s = sin(2 * M_PI * i / segments);
        const float *at = profile.at, *normal = profile.normal;
        const int own = add_corner(builder, (Vector){{c * at[0], s * at[0], at[2]}},
                                   (Vector){{c * normal[0], s * normal[0], normal[2]}},
                                   profile.inset[0], profile.inset[1]);
        const int next = own - i + (i + 1) % segments;
        if (joins_last) {
            add_triangle(builder, own - segments, next - segments, next);
            add_triangle(builder, own - segments, next, own);
        }
    }
}

static void build_cylinder(Builder *builder, int segments)
{
    static const Corner profile[] = {
        {{0, 0, -1}, {0, 0, -1}, {1, NO_EDGE}}, {{1, 0, -1}, {0, 0, -1}, {0, NO_EDGE}},
        {{1, 0, -1}, {1, 0, 0}, {0, 2}},        {{1, 0, 1}, {1, 0, 0}, {2, 0}},
        {{1, 0, 1}, {0, 0, 1}, {0, NO_EDGE}},   {{0, 0, 1}, {0, 0, 1}, {1, NO_EDGE}}};
    for (size_t i = 0; i < COUNT_OF(profile); i++)
        add_ring(builder, segments, profile[i], i % 2 == 1);
}

static void build_capsule(Builder *builder, int segments)
{
    const int quarter = segments / 4;
    for (int ring = 0; ring <= 2 * quarter + 1; ring++) {
        const double angle = M_PI_2 * (ring - (ring > quarter)) / quarter;
        const Corner profile = {{0, 0, ring > quarter ? 1 : -1},
                                {(float)sin(angle), 0, (float)-cos(angle)},
                                {NO_EDGE, NO_EDGE}};
        add_ring(builder, segments, profile, ring > 0);
    }
}

/* A triangle from each edge to its face's middle, so that the inset is linear across it. */
static void build_hull(Builder *builder, const Hull *hull)
{
    const double scale = 1 / hull_radius(hull);
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        Vector points[HULL_MAX_VERTICES], middle = {{0}};
        const size_t count = face->corner_count;
        for (size_t i = 0; i < count; i++) {
            const Vector vertex = hull->vertices[hull->corners[face->first_corner + i]];
            points[i] = vector_scale(vector_sub(vertex, hull->moments.centre), scale);
            middle = vector_add_scaled(middle, points[i], 1 / (double)count);
        }
        for (size_t i = 0; i < count; i++) {
            const Vector from = points[i], to = points[(i + 1) % count];
            const double inset = vector_length(
                vector_cross(vector_direction(vector_sub(to, from)), vector_sub(middle, from)));
            const int first = add_corner(builder, from, face->normal, 0, NO_EDGE);
            add_corner(builder, to, face->normal, 0, NO_EDGE);
            add_corner(builder, middle, face->normal, (float)inset, NO_EDGE);
            add_triangle(builder, first, first + 1, first + 2);
        }
    }
}

static Vector normal_of(const Terrain *terrain, const uint32_t vertices[3])
{
    const Vector first = terrain_vertex(terrain, vertices[0]);
    return vector_direction(vector_cross(vector_sub(terrain_vertex(terrain, vertices[1]), first),
                                         vector_sub(terrain_vertex(terrain, vertices[2]), first)));
}

/* The mean normal at each vertex, or zero where it is on a crease. */
static void find_smooth_normals(const Terrain *terrain, Vector *normals)
{
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < terrain->triangle_count; i++) {
            uint32_t vertices[3];
            terrain_triangle(terrain, i, vertices);
            const Vector own = normal_of(terrain, vertices);
            for (int k = 0; k < 3; k++) {
                Vector *mean = &normals[vertices[k]];
                if (pass == 0)
                    *mean = vector_add(*mean, own);
                else if (vector_dot(*mean, own) > SMOOTH_COSINE * vector_length(*mean))
                    *mean = vector_direction(*mean);
                else
                    *mean = (Vector){{0}};
            }
        }
}

static int add_terrain_corner(Builder *builder, const Terrain *terrain, size_t vertex,
                              Vector normal)
{
    const Vector offset = vector_sub(terrain_vertex(terrain, vertex), terrain->centre);
    return add_corner(builder, vector_scale(offset, 1 / vector_length(terrain->half_edges)), normal,
                      NO_EDGE, NO_EDGE);
}

static void add_terrain(Builder *builder, const Terrain *terrain, const Vector *normals)
{
    for (size_t i = 0; i < terrain->vertex_count; i++)
        add_terrain_corner(builder, terrain, i, normals[i]);
    for (size_t i = 0; i < terrain->triangle_count; i++) {
        uint32_t vertices[3];
        int corners[3];
        terrain_triangle(terrain, i, vertices);
        for (int k = 0; k < 3; k++)
            corners[k] = vector_length(normals[vertices[k]]) > 0
                             ? (int)vertices[k]
                             : add_terrain_corner(builder, terrain, vertices[k],
                                                  normal_of(terrain, vertices));
        add_triangle(builder, corners[0], corners[1], corners[2]);
    }
}

static void build_terrain(Builder *builder, const Terrain *whole)
{
    Terrain *likeness = whole->triangle_count > TRIANGLE_BUDGET
                            ? terrain_coarsened(whole, TRIANGLE_BUDGET, NULL)
                            : NULL;
    if (likeness) {
        likeness->centre = whole->centre;
        likeness->half_edges = whole->half_edges;
    }
    const Terrain *terrain = likeness ? likeness : whole;
    Vector *normals = calloc(terrain->vertex_count, sizeof *normals);
    builder->corners.any.failed |= !normals;
    if (normals) {
        find_smooth_normals(terrain, normals);
        add_terrain(builder, terrain, normals);
    }
    free(normals);
    free(likeness);
}

static void upload(Mesh *mesh, const Builder *builder)
{
    glGenVertexArrays(1, &mesh->array);
    glGenBuffers(2, mesh->buffers);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(builder->corners.count * sizeof(Corner)),
                 builder->corners.items, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(builder->indices.count * sizeof(uint32_t)),
                 builder->indices.items, GL_STATIC_DRAW);
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(FIRST_ATTRIBUTE + i);
        glVertexAttribPointer(FIRST_ATTRIBUTE + i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE,
                              sizeof(Corner), buffer_offset(i * sizeof(float[3])));
    }
    mesh->index_count = (GLsizei)(builder->indices.count);
}

static GLsizei add_mesh(Meshes *meshes, Mesh mesh)
{
    Builder builder = {0};
    if (mesh.solid == SOLID_BOX)
        build_box(&builder);
    else if (mesh.solid == SOLID_HULL)
        build_hull(&builder, mesh.geometry);
    else if (mesh.solid == SOLID_TERRAIN)
        build_terrain(&builder, mesh.geometry);
    else
        (mesh.solid == SOLID_CAPSULE ? build_capsule : build_cylinder)(&builder, mesh.segments);
    if (!builder.corners.any.failed && !builder.indices.any.failed) {
        upload(&mesh, &builder);
        ARRAY_ADD(&meshes->list, mesh);
    }
    array_free(&builder.corners.any);
    array_free(&builder.indices.any);
    return mesh.index_count;
}

static int segments_for(const PieceGroup *group)
{
    if (group->solid != SOLID_CAPSULE && group->solid != SOLID_CYLINDER)
        return 0;
    int segments = MOST_SEGMENTS;
    while (segments > FEWEST_SEGMENTS &&
           (double)group->count * segments * (group->solid == SOLID_CAPSULE ? segments : 6) >
               TRIANGLE_BUDGET)
        segments /= 2;
    return segments;
}

GLsizei meshes_bind(Meshes *meshes, const PieceGroup *group)
{
    const Mesh wanted = {
        .solid = group->solid, .geometry = group->geometry, .segments = segments_for(group)};
    const size_t count = meshes->list.count;
    for (size_t tried = 0; tried < count; tried++, meshes->last = (meshes->last + 1) % count) {
        const Mesh *mesh = meshes->list.items + meshes->last;
        if (mesh->solid == wanted.solid && mesh->geometry == wanted.geometry &&
            mesh->segments == wanted.segments) {
            glBindVertexArray(mesh->array);
            return mesh->index_count;
        }
    }
    return add_mesh(meshes, wanted);
}

void meshes_free(Meshes *meshes)
{
    const Mesh *list = meshes->list.items;
    for (size_t i = 0; i < meshes->list.count; i++) {
        glDeleteVertexArrays(1, &list[i].array);
        glDeleteBuffers(2, list[i].buffers);
    }
    array_free(&meshes->list.any);
}
