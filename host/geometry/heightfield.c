/* Heightfields, from given heights or from noise. */
#include <Random123/philox.h>

#include "base/error.h"
#include "geometry/terrain.h"

/* In wavelengths. Gradient noise has its tops about this much further apart than its lattice. */
#define NOISE_PITCH 0.7

/* Of the edge from one sample to another, with the third corners on its left and on its right. */
static float bend_at(const Terrain *field, size_t start, size_t end, size_t left, size_t right)
{
    return (float)tan(
        0.5 * terrain_edge_angle(terrain_vertex(field, start), terrain_vertex(field, end),
                                 terrain_vertex(field, left), terrain_vertex(field, right)));
}

static void find_bends(Terrain *field, size_t x, size_t y)
{
    const size_t columns = field->head.columns, own = y * columns + x;
    const size_t east = own + 1, north = own + columns, across = north + 1;
    const bool has_east = x + 1 < columns, has_north = y + 1 < field->head.rows;
    Float4 *sample = &field->rows[own];
    if (has_east)
        sample->y =
            y > 0 && has_north ? bend_at(field, own, east, across, own - columns) : RIM_BEND;
    if (has_north)
        sample->z = x > 0 && has_east ? bend_at(field, own, north, own - 1, across) : RIM_BEND;
    if (has_east && has_north)
        sample->w = bend_at(field, own, across, north, east);
}

bool heightfield_check_samples(size_t columns, size_t rows, ShoalError *error)
{
    if (columns < 2 || rows < 2)
        return BAD_INPUT(error, "has %zu by %zu samples, and needs at least 2 by 2", columns, rows);
    return (columns <= HEIGHTFIELD_MAX_SIDE && rows <= HEIGHTFIELD_MAX_SIDE &&
            columns * rows <= HEIGHTFIELD_MAX_SAMPLES) ||
           BAD_INPUT(
               error,
               "has %zu by %zu samples; the limits are %d along a side and %d in all, so use fewer",
               columns, rows, HEIGHTFIELD_MAX_SIDE, HEIGHTFIELD_MAX_SAMPLES);
}

Terrain *heightfield_create(const HeightGrid *grid, ShoalError *error)
{
    const size_t samples = (size_t)grid->columns * grid->rows;
    Terrain *field = terrain_allocate(samples, error);
    if (!field)
        return NULL;
    field->vertex_count = samples;
    field->triangle_count = 2 * (size_t)(grid->columns - 1) * (grid->rows - 1);
    field->head.columns = grid->columns;
    field->head.rows = grid->rows;
    field->head.grid = (Float4){(float)(-0.5 * grid->size[0]), (float)(-0.5 * grid->size[1]),
                                (float)(grid->size[0] / (grid->columns - 1)),
                                (float)(grid->size[1] / (grid->rows - 1))};
    for (size_t i = 0; i < samples; i++)
        field->rows[i].x = grid->heights[i] + 0.0f;
    for (size_t y = 0; y < grid->rows; y++)
        for (size_t x = 0; x < grid->columns; x++)
            find_bends(field, x, y);
    terrain_find_bounds(field);
    return field;
}

/* The height at an offset from a point of the lattice, of the random slope that passes through it.
 */
static double slope_from(uint32_t seed, uint32_t x, uint32_t y, double dx, double dy)
{
    const philox4x32_ctr_t counter = {{x, y}};
    const philox4x32_key_t key = {{seed}};
    const philox4x32_ctr_t bits = philox4x32(counter, key);
    const double gx = bits.v[0] - 2147483647.5, gy = bits.v[1] - 2147483647.5;
    return (gx * dx + gy * dy) / sqrt(gx * gx + gy * gy);
}

static double blend(double from, double to, double t)
{
    return from + (to - from) * t * t * t * (10 + t * (6 * t - 15));
}

/* It uses no sines, so that every maths library gives the same hills. */
static double noise_at(uint32_t seed, double x, double y)
{
    const uint32_t i = (uint32_t)x, j = (uint32_t)y;
    const double dx = x - i, dy = y - j;
    return blend(blend(slope_from(seed, i, j, dx, dy), slope_from(seed, i + 1, j, dx - 1, dy), dx),
                 blend(slope_from(seed, i, j + 1, dx, dy - 1),
                       slope_from(seed, i + 1, j + 1, dx - 1, dy - 1), dx),
                 dy);
}

void heightfield_raise_hills(const HeightGrid *grid, double height, double wavelength,
                             uint32_t seed)
{
    const size_t samples = (size_t)grid->columns * grid->rows;
    const double across = grid->size[0] / (grid->columns - 1) / (NOISE_PITCH * wavelength);
    const double along = grid->size[1] / (grid->rows - 1) / (NOISE_PITCH * wavelength);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < samples; i++) {
        const size_t x = i % grid->columns, y = i / grid->columns;
        /* The noise is 0 at the lattice's own points. */
        grid->heights[i] =
            (float)noise_at(seed, 0.37 + across * (double)x, 0.61 + along * (double)y);
        low = fmin(low, grid->heights[i]);
        high = fmax(high, grid->heights[i]);
    }
    for (size_t i = 0; i < samples; i++)
        grid->heights[i] =
            high > low ? (float)(height * (grid->heights[i] - low) / (high - low)) : 0;
}
