#include "geometry/mesh_search.h"

const TerrainTriangle *mesh_triangles(const Terrain *mesh)
{
    return (const TerrainTriangle *)(mesh->rows + (mesh->head.triangles - TERRAIN_HEAD_ROWS));
}

MeshSearch mesh_search_near(const Terrain *mesh, Vector point, double reach)
{
    const Vector half = {{reach, reach, reach}};
    return (MeshSearch){
        .mesh = mesh, .low = vector_sub(point, half), .high = vector_add(point, half)};
}

const TerrainTriangle *mesh_search_next(MeshSearch *search)
{
    const Terrain *mesh = search->mesh;
    const TerrainNode *nodes =
        (const TerrainNode *)(mesh->rows + (mesh->head.nodes - TERRAIN_HEAD_ROWS));
    while (search->next == search->end) {
        if (search->node >= mesh->head.node_count)
            return NULL;
        const TerrainNode *node = &nodes[search->node];
        bool meets = true;
        for (int i = 0; i < 3; i++)
            meets &= node->low[i] <= search->high.at[i] && node->high[i] >= search->low.at[i];
        search->node = meets || node->count ? search->node + 1 : node->link;
        search->next = node->link;
        search->end = node->link + (meets ? node->count : 0);
    }
    return mesh_triangles(mesh) + search->next++;
}

static double triangle_distance(const TerrainTriangle *triangle, Vector point)
{
    const Vector first = mesh_corner(triangle, 0);
    const Vector normal = vector_cross(vector_sub(mesh_corner(triangle, 1), first),
                                       vector_sub(mesh_corner(triangle, 2), first));
    double nearest = INFINITY;
    for (int i = 0; i < 3; i++) {
        const Vector edge = vector_sub(mesh_corner(triangle, i + 1), mesh_corner(triangle, i));
        const Vector offset = vector_sub(point, mesh_corner(triangle, i));
        const double share = fmax(0, fmin(1, vector_dot(offset, edge) / vector_dot(edge, edge)));
        if (vector_dot(vector_cross(edge, offset), normal) < 0)
            nearest = fmin(nearest, vector_length(vector_add_scaled(offset, edge, -share)));
    }
    return isfinite(nearest) ? nearest
                             : fabs(vector_dot(vector_sub(point, first), vector_direction(normal)));
}

double mesh_distance(const Terrain *mesh, Vector point, double guess)
{
    for (double nearest = INFINITY;; guess *= 2) {
        MeshSearch search = mesh_search_near(mesh, point, guess);
        for (const TerrainTriangle *triangle; (triangle = mesh_search_next(&search));)
            nearest = fmin(nearest, triangle_distance(triangle, point));
        if (nearest <= guess || !isfinite(guess))
            return nearest;
    }
}
