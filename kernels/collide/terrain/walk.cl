/* A walk over the triangles that may reach into a box. A heightfield is solid, so its triangles
 * above the box count too. */
#include "collide/terrain/surface.cl"

typedef struct Walk {
    float3 low, high;
    int2 first, last, cell; /* Of a heightfield. */
    uint node, next, end;   /* Of a mesh; the last two are triangles. `next` also counts halves. */
} Walk;

INLINE Walk begin_walk(const Surface *surface, float3 low, float3 high)
{
    Walk walk = {low, high};
    if (is_field(surface)) {
        walk.cell = walk.first = nearest_cell(surface, place_in_grid(surface, low.xy));
        walk.last = nearest_cell(surface, place_in_grid(surface, high.xy));
    }
    return walk;
}

INLINE bool cell_reaches(const Surface *field, int2 cell, float height)
{
    const float top = height + field->origin.z;
    return sample_at(field, cell).x >= top || sample_at(field, cell + (int2)(1, 0)).x >= top ||
           sample_at(field, cell + (int2)(0, 1)).x >= top || sample_at(field, cell + 1).x >= top;
}

INLINE bool walk_field(const Surface *field, Walk *walk, TerrainTriangle *triangle)
{
    for (; walk->cell.y <= walk->last.y; walk->cell = (int2)(walk->first.x, walk->cell.y + 1))
        for (; walk->cell.x <= walk->last.x; walk->cell.x++, walk->next = 0)
            if (walk->next == 1 ||
                (walk->next == 0 && cell_reaches(field, walk->cell, walk->low.z))) {
                *triangle = half_of_cell(field, walk->cell, walk->next++);
                return true;
            }
    return false;
}

INLINE bool walk_mesh(const Surface *mesh, Walk *walk, TerrainTriangle *triangle)
{
    while (walk->next == walk->end) {
        if (walk->node == mesh->head->node_count)
            return false;
        const TerrainNode node = node_at(mesh, walk->node);
        const int3 meets =
            (low_corner(mesh, &node) <= walk->high) & (high_corner(mesh, &node) >= walk->low);
        const bool is_near = meets.x & meets.y & meets.z;
        walk->node = is_near || node.count ? walk->node + 1 : node.link;
        walk->next = node.link;
        walk->end = node.link + (is_near ? node.count : 0);
    }
    *triangle = mesh_triangle(mesh, walk->next++);
    return true;
}

INLINE bool walk_on(const Surface *surface, Walk *walk, TerrainTriangle *triangle)
{
    return is_field(surface) ? walk_field(surface, walk, triangle)
                             : walk_mesh(surface, walk, triangle);
}
