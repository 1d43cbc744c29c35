/* Triangles that share a corner are of one piece. So are pieces that pass through one cell and
 * whose boxes overlap, as solids that were pushed into each other do. */
#include "geometry/mesh_pieces.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/join.h"
#include "geometry/surface_cells.h"
#include "geometry/topology.h"

/* In cells. */
#define ROUNDING 1e-3

typedef struct Box {
    float low[3], high[3];
} Box;

typedef struct Corner {
    float at[3];
    uint32_t triangle;
} Corner;

typedef struct Pieces {
    const MeshGrid *grid;
    const ShoalShape *shape;
    uint32_t *leaders;  /* For each triangle, one of the same piece. */
    uint32_t *next;     /* For each triangle, the next in a ring of those of its piece. */
    Box *boxes;         /* For each triangle that leads a piece. */
    uint32_t *visitors; /* For each cell, 1 + the last piece to pass through it. */
    uint32_t piece;     /* The one in hand. */
    Joiner *joiner;
} Pieces;

static uint32_t leader_of(const Pieces *pieces, uint32_t triangle)
{
    while (pieces->leaders[triangle] != triangle)
        triangle = pieces->leaders[triangle] = pieces->leaders[pieces->leaders[triangle]];
    return triangle;
}

static void widen(Box *box, const float low[3], const float high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = fminf(box->low[axis], low[axis]);
        box->high[axis] = fmaxf(box->high[axis], high[axis]);
    }
}

static bool boxes_meet(const Box *a, const Box *b, double gap)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->low[axis] - b->high[axis] > gap || b->low[axis] - a->high[axis] > gap)
            return false;
    return true;
}

static void unite(Pieces *pieces, uint32_t a, uint32_t b)
{
    if ((a = leader_of(pieces, a)) == (b = leader_of(pieces, b)))
        return;
    const uint32_t after_a = pieces->next[a];
    pieces->next[a] = pieces->next[b];
    pieces->next[b] = after_a;
    pieces->leaders[b] = a;
    widen(&pieces->boxes[a], pieces->boxes[b].low, pieces->boxes[b].high);
}

static int compare_places(const Corner *a, const Corner *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] < b->at[axis] ? -1 : 1;
    return 0;
}

static int compare_corners(const void *left, const void *right)
{
    const Corner *a = left, *b = right;
    const int order = compare_places(a, b);
    return order ? order : (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static bool unite_at_corners(Pieces *pieces, ShoalError *error)
{
    const size_t count = 3 * pieces->grid->triangle_count;
    Corner *corners = allocate(count, sizeof *corners, error);
    if (!corners)
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t t = corners[i].triangle = (uint32_t)(i / 3);
        const Vector at = mesh_grid_place(pieces->grid, pieces->grid->triangles[t].corners[i % 3]);
        for (int axis = 0; axis < 3; axis++)
            corners[i].at[axis] = (float)at.at[axis];
        if (i % 3 == 0)
            pieces->boxes[t] = (Box){{INFINITY, INFINITY, INFINITY}, {-1, -1, -1}};
        widen(&pieces->boxes[t], corners[i].at, corners[i].at);
        pieces->leaders[t] = pieces->next[t] = t;
    }
    qsort(corners, count, sizeof *corners, compare_corners);
    for (size_t i = 1; i < count; i++)
        if (compare_places(&corners[i - 1], &corners[i]) == 0)
            unite(pieces, corners[i - 1].triangle, corners[i].triangle);
    free(corners);
    return true;
}

static void unite_in_cell(void *context, size_t cell)
{
    Pieces *pieces = context;
    const uint32_t own = leader_of(pieces, pieces->piece), visitor = pieces->visitors[cell];
    if (visitor &&
        boxes_meet(&pieces->boxes[own], &pieces->boxes[leader_of(pieces, visitor - 1)], ROUNDING))
        unite(pieces, own, visitor - 1);
    pieces->visitors[cell] = own + 1;
}

/* A cube beyond the piece's box belongs to a neighbour. */
static void admit(Pieces *pieces, size_t cell)
{
    int at[3];
    shape_coordinates(pieces->shape->size, cell, at);
    const Box centre = {{(float)at[0], (float)at[1], (float)at[2]},
                        {(float)at[0], (float)at[1], (float)at[2]}};
    if (!pieces->shape->cells[cell] ||
        boxes_meet(&centre, &pieces->boxes[pieces->piece], 0.5 + 2 * ROUNDING))
        joiner_admit(pieces->joiner, cell);
}

/* The surface of a solid may pass just outside all of its cubes. */
static void admit_with_cubes_beside(void *context, size_t cell)
{
    Pieces *pieces = context;
    size_t beside[CUBE_FACES];
    admit(pieces, cell);
    if (!pieces->shape->cells[cell])
        for (size_t i = shape_neighbours(pieces->shape, cell, beside); i-- > 0;)
            admit(pieces, beside[i]);
}

static void join_each_piece(Pieces *pieces)
{
    const MeshGrid *grid = pieces->grid;
    const uint8_t *cubes = pieces->shape->cells;
    for (pieces->piece = 0; pieces->piece < grid->triangle_count; pieces->piece++)
        surface_visit_cells(grid, cubes, &grid->triangles[pieces->piece], unite_in_cell, pieces);
    for (pieces->piece = 0; pieces->piece < grid->triangle_count; pieces->piece++) {
        if (pieces->leaders[pieces->piece] != pieces->piece)
            continue;
        uint32_t t = pieces->piece;
        do
            surface_visit_cells(grid, cubes, &grid->triangles[t], admit_with_cubes_beside, pieces);
        while ((t = pieces->next[t]) != pieces->piece);
        joiner_bridge(pieces->joiner);
    }
}

bool mesh_pieces_join(const MeshGrid *grid, ShoalShape *shape, ShoalError *error)
{
    const size_t count = grid->triangle_count;
    Pieces pieces = {.grid = grid, .shape = shape, .joiner = joiner_create(shape, error)};
    const bool is_whole = pieces.joiner && shape->components <= 1;
    const bool ok =
        is_whole ||
        (pieces.joiner && (pieces.leaders = allocate(count, sizeof(uint32_t), error)) &&
         (pieces.next = allocate(count, sizeof(uint32_t), error)) &&
         (pieces.boxes = allocate(count, sizeof(Box), error)) &&
         (pieces.visitors = allocate(shape_volume(shape->size), sizeof(uint32_t), error)) &&
         unite_at_corners(&pieces, error));
    if (ok && !is_whole)
        join_each_piece(&pieces);
    joiner_free(pieces.joiner);
    free(pieces.leaders);
    free(pieces.next);
    free(pieces.boxes);
    free(pieces.visitors);
    return ok;
}
