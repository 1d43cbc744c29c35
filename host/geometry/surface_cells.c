/* A triangle is cut into slabs along x, those along y, and those along z. */
#include "geometry/surface_cells.h"

/* Of a cell: more than a file's rounding. */
#define MARGIN 1e-3

enum {
    MOST_CORNERS = 12 /* Each of four cuts adds one, but rounding may add more. */
};

typedef struct Polygon {
    Vector corners[MOST_CORNERS];
    int count;
} Polygon;

typedef struct Slicing {
    const int *size;
    double reach; /* From a cell's centre to its sides. */
} Slicing;

/* The part on which `side` times the coordinate is at most `side` times the limit. */
static Polygon cut(const Polygon *whole, int axis, double side, double limit)
{
    Polygon part = {.count = 0};
    for (int i = 0; i < whole->count && part.count + 2 <= MOST_CORNERS; i++) {
        const Vector from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        const double start = side * (from.at[axis] - limit), end = side * (to.at[axis] - limit);
        if (start <= 0)
            part.corners[part.count++] = from;
        if ((start <= 0) != (end <= 0))
            part.corners[part.count++] =
                vector_add_scaled(from, vector_sub(to, from), start / (start - end));
    }
    return part;
}

/* The outermost slabs take in what sticks out of the grid. */
static Polygon slab_of(const Slicing *slicing, const Polygon *whole, int axis, int slab)
{
    const Polygon part = slab > 0 ? cut(whole, axis, -1, slab - slicing->reach) : *whole;
    return slab + 1 < slicing->size[axis] ? cut(&part, axis, 1, slab + slicing->reach) : part;
}

typedef struct Span {
    int first, last;
} Span;

static Span span_of(const Slicing *slicing, const Polygon *polygon, int axis)
{
    if (polygon->count == 0)
        return (Span){0, -1};
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < polygon->count; i++) {
        low = fmin(low, polygon->corners[i].at[axis]);
        high = fmax(high, polygon->corners[i].at[axis]);
    }
    const double last = slicing->size[axis] - 1;
    return (Span){(int)fmin(fmax(ceil(low - slicing->reach), 0), last),
                  (int)fmin(fmax(floor(high + slicing->reach), 0), last)};
}

/* The axis across which it lies between two layers, or -1. */
static int axis_between_layers(const Polygon *triangle)
{
    for (int axis = 0; axis < 3; axis++) {
        const double plane = floor(triangle->corners[0].at[axis]) + 0.5;
        if (fabs(triangle->corners[0].at[axis] - plane) < MARGIN &&
            fabs(triangle->corners[1].at[axis] - plane) < MARGIN &&
            fabs(triangle->corners[2].at[axis] - plane) < MARGIN)
            return axis;
    }
    return -1;
}

static size_t side_with_cube(const int size[3], const uint8_t *cubes, const int cell[3], int axis)
{
    const size_t own = shape_index(size, cell[0], cell[1], cell[2]);
    if (axis < 0 || cubes[own] || cell[axis] + 1 == size[axis])
        return own;
    const size_t next =
        shape_index(size, cell[0] + (axis == 0), cell[1] + (axis == 1), cell[2] + (axis == 2));
    return cubes[next] ? next : own;
}

void surface_visit_cells(const MeshGrid *grid, const uint8_t *cubes, const Triangle *triangle,
                         CellVisitor *visit, void *context)
{
    Polygon whole = {.count = 3};
    for (int i = 0; i < 3; i++)
        whole.corners[i] = mesh_grid_place(grid, triangle->corners[i]);
    const int between = axis_between_layers(&whole);
    for (int i = 0; between >= 0 && i < 3; i++)
        whole.corners[i].at[between] = floor(whole.corners[i].at[between]);
    const Slicing slicing = {grid->size, between < 0 ? 0.5 + MARGIN : 0.5 - MARGIN};
    const Span xs = span_of(&slicing, &whole, 0);
    for (int x = xs.first; x <= xs.last; x++) {
        const Polygon slab = slab_of(&slicing, &whole, 0, x);
        const Span ys = span_of(&slicing, &slab, 1);
        for (int y = ys.first; y <= ys.last; y++) {
            const Polygon column = slab_of(&slicing, &slab, 1, y);
            const Span zs = span_of(&slicing, &column, 2);
            for (int z = zs.first; z <= zs.last; z++)
                visit(context, side_with_cube(grid->size, cubes, (int[3]){x, y, z}, between));
        }
    }
}
