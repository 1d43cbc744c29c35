#include "geometry/terrain.h"

#include <stdlib.h>

#include "base/error.h"

Terrain *terrain_allocate(size_t rows, ShoalError *error)
{
    Terrain *terrain = allocate(1, sizeof *terrain + rows * sizeof(Float4), error);
    if (terrain)
        terrain->device_rows = TERRAIN_HEAD_ROWS + rows;
    return terrain;
}

Vector terrain_vertex(const Terrain *terrain, size_t index)
{
    const Float4 row = terrain->rows[index], grid = terrain->head.grid;
    if (!terrain_is_field(terrain))
        return (Vector){{row.x, row.y, row.z}};
    const size_t x = index % terrain->head.columns, y = index / terrain->head.columns;
    return (Vector){{grid.x + (double)x * grid.z, grid.y + (double)y * grid.w, row.x}};
}

void terrain_triangle(const Terrain *terrain, size_t index, uint32_t vertices[3])
{
    const uint32_t columns = terrain->head.columns;
    if (terrain_is_field(terrain)) {
        const uint32_t cell = (uint32_t)(index / 2), first = cell + cell / (columns - 1);
        vertices[0] = first;
        vertices[1] = index % 2 ? first + columns + 1 : first + 1;
        vertices[2] = index % 2 ? first + columns : first + columns + 1;
        return;
    }
    const Float4 *table = terrain->rows + (terrain->head.triangles - TERRAIN_HEAD_ROWS);
    for (int i = 0; i < 3; i++)
        vertices[i] = ((const TerrainTriangle *)table)[index].vertex[i];
}

void terrain_find_bounds(Terrain *terrain)
{
    Vector low = terrain_vertex(terrain, 0), high = low;
    for (size_t i = 1; i < terrain->vertex_count; i++) {
        const Vector vertex = terrain_vertex(terrain, i);
        for (int k = 0; k < 3; k++) {
            low.at[k] = fmin(low.at[k], vertex.at[k]);
            high.at[k] = fmax(high.at[k], vertex.at[k]);
        }
    }
    terrain->centre = vector_scale(vector_add(high, low), 0.5);
    terrain->half_edges = vector_scale(vector_sub(high, low), 0.5);
}

double terrain_edge_angle(Vector start, Vector end, Vector own, Vector other)
{
    const Vector along = vector_direction(vector_sub(end, start));
    const Vector front = vector_cross(along, vector_sub(own, start));
    const Vector wing = vector_sub(other, start);
    return atan2(-vector_dot(wing, front), vector_dot(wing, vector_cross(along, front)));
}

static Terrain *coarser_field(const Terrain *field, size_t most_triangles, ShoalError *error)
{
    const TerrainHead *head = &field->head;
    HeightGrid grid = {.size = {-2.0 * head->grid.x, -2.0 * head->grid.y},
                       .columns = head->columns,
                       .rows = head->rows};
    while (2 * (size_t)(grid.columns - 1) * (grid.rows - 1) > most_triangles) {
        grid.columns = grid.columns / 2 + 1;
        grid.rows = grid.rows / 2 + 1;
    }
    if (!(grid.heights = allocate((size_t)grid.columns * grid.rows, sizeof(float), error)))
        return NULL;
    for (size_t y = 0; y < grid.rows; y++)
        for (size_t x = 0; x < grid.columns; x++)
            grid.heights[y * grid.columns + x] =
                field
                    ->rows[y * (head->rows - 1) / (grid.rows - 1) * head->columns +
                           x * (head->columns - 1) / (grid.columns - 1)]
                    .x;
    Terrain *coarser = heightfield_create(&grid, error);
    free(grid.heights);
    return coarser;
}

/* Moves corners to a lattice, unless its pitch is 0, and counts the triangles that keep all three.
 */
static size_t snap_triangles(const Terrain *mesh, double pitch, Triangle *snapped)
{
    size_t count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t vertices[3];
        Vector at[3];
        terrain_triangle(mesh, i, vertices);
        for (int k = 0; k < 9; k++) {
            const double exact = terrain_vertex(mesh, vertices[k / 3]).at[k % 3];
            at[k / 3].at[k % 3] = pitch > 0 ? pitch * round(exact / pitch) : exact;
            snapped[count].corners[k / 3][k % 3] = (float)at[k / 3].at[k % 3];
        }
        count +=
            vector_length(vector_cross(vector_sub(at[1], at[0]), vector_sub(at[2], at[0]))) > 0;
    }
    return count;
}

static Terrain *coarser_mesh(const Terrain *mesh, size_t most_triangles, ShoalError *error)
{
    Triangle *snapped = allocate(mesh->triangle_count, sizeof *snapped, error);
    if (!snapped)
        return NULL;
    double pitch = vector_length(mesh->half_edges) / sqrt((double)most_triangles);
    size_t count = snap_triangles(mesh, 0, snapped);
    while (count > most_triangles) {
        pitch *= 1.5;
        count = snap_triangles(mesh, pitch, snapped);
    }
    /* A dust of tiny triangles can vanish altogether. Some of it is then the best likeness. */
    if (count == 0 && snap_triangles(mesh, 0, snapped))
        count = most_triangles;
    Terrain *coarser = trimesh_create(snapped, count, error);
    free(snapped);
    return coarser;
}

Terrain *terrain_coarsened(const Terrain *terrain, size_t most_triangles, ShoalError *error)
{
    return (terrain_is_field(terrain) ? coarser_field : coarser_mesh)(terrain, most_triangles,
                                                                      error);
}
