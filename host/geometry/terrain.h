/* Ground that nothing pushes: a heightfield or a mesh of triangles. */
#ifndef SHOAL_GEOMETRY_TERRAIN_H
#define SHOAL_GEOMETRY_TERRAIN_H

#include "geometry/collider.h"
#include "geometry/space.h"
#include "geometry/triangle.h"
#include "shared/terrain.h"
#include "shoal/error.h"

enum {
    HEIGHTFIELD_MAX_SIDE = 16385,
    HEIGHTFIELD_MAX_SAMPLES = 4097 * 4097,
    MESH_MAX_TRIANGLES = 5000000
};

/* One block of memory, for free(). From `head` on it is as the device has it. */
struct Terrain {
    Vector centre, half_edges; /* Of the box round it. */
    size_t vertex_count, triangle_count;
    const Terrain *as_given; /* Before its seams were joined, if it had any. */
    size_t device_rows;      /* Float4s. */
    TerrainHead head;
    Float4 rows[];
};

/* Heights at the points of a grid that is centred on the origin. */
typedef struct HeightGrid {
    double size[2];
    uint32_t columns, rows; /* At least 2 each. */
    float *heights;         /* Row by row, from the least x and y. */
} HeightGrid;

bool heightfield_check_samples(size_t columns, size_t rows, ShoalError *error);
Terrain *heightfield_create(const HeightGrid *grid, ShoalError *error);
/* Sets the heights to smooth hills from 0 to `height`, about `wavelength` apart. */
void heightfield_raise_hills(const HeightGrid *grid, double height, double wavelength,
                             uint32_t seed);

/* Joins corners that are in the very same place, and leaves out triangles with next to no area. */
Terrain *trimesh_create(const Triangle *triangles, size_t count, ShoalError *error);

static inline bool terrain_is_field(const Terrain *terrain)
{
    return terrain->head.columns > 0;
}

Vector terrain_vertex(const Terrain *terrain, size_t index);
/* Anticlockwise from the front, which is up for a heightfield. */
void terrain_triangle(const Terrain *terrain, size_t index, uint32_t vertices[3]);

/* A likeness of the same kind with no more than that many triangles, from 128 up, for pictures. */
Terrain *terrain_coarsened(const Terrain *terrain, size_t most_triangles, ShoalError *error);

/* For the two builders. The first leaves all but the rows' count zeroed. */
Terrain *terrain_allocate(size_t rows, ShoalError *error);
void terrain_find_bounds(Terrain *terrain);
/* The angle at the edge from `start` to `end`, between the triangle whose third corner is `own` and
 * the one whose third is `other`. It is positive for a ridge, seen from the first one's front. */
double terrain_edge_angle(Vector start, Vector end, Vector own, Vector other);

#endif
