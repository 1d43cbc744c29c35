#include "structure.h"

#include <math.h>

#include "common/allocate.h"
#include "control/planner/skeleton.h"

enum {
    FACES = 6
};

static size_t flat_index(const Structure *structure, const int index[3])
{
    const int *size = structure->info.size;
    return ((size_t)index[2] * (size_t)size[1] + (size_t)index[1]) * (size_t)size[0] +
           (size_t)index[0];
}

static ShoalCell target_at(const Structure *structure, const int index[3])
{
    return shoal_shape_cell(structure->shape, index[0], index[1], index[2]);
}

static bool is_filled(const Structure *structure, const int index[3])
{
    return target_at(structure, index) != SHOAL_CELL_EMPTY &&
           structure->filled[flat_index(structure, index)];
}

/* Whether a placed cube, or a seed's floor, faces the cell along the given normal. */
static bool has_sink(const Structure *structure, const int index[3], int axis, int sign)
{
    int behind[3] = {index[0], index[1], index[2]};
    behind[axis] -= sign;
    if (behind[2] < 0)
        return target_at(structure, index) == SHOAL_CELL_SEED;
    return is_filled(structure, behind);
}

static uint64_t *ticket_of(const Structure *structure, const int index[3], int axis, int sign)
{
    return &structure
                ->tickets[FACES * flat_index(structure, index) + (size_t)(2 * axis + (sign > 0))];
}

static void add_sinks(Structure *structure, const OpenCell *cell)
{
    for (int face = 0; face < FACES; face++) {
        const int axis = face / 2;
        const int sign = face % 2 ? -1 : 1;
        if (!has_sink(structure, cell->index, axis, sign))
            continue;
        Sink sink = {.centre = {cell->centre[0], cell->centre[1], cell->centre[2]},
                     .axis = axis,
                     .sign = sign,
                     .cell = structure->open_count,
                     .ticket = ticket_of(structure, cell->index, axis, sign)};
        sink.centre[axis] -= 0.5 * sign * structure->cube_size;
        structure->sinks[structure->sink_count++] = sink;
    }
}

static void open_if_touching(Structure *structure, int x, int y, int z)
{
    const int *size = structure->info.size;
    const double edge = structure->cube_size;
    const OpenCell cell = {.index = {x, y, z},
                           .centre = {(x + 0.5 - 0.5 * size[0]) * edge,
                                      (y + 0.5 - 0.5 * size[1]) * edge, (z + 0.5) * edge}};
    if (target_at(structure, cell.index) == SHOAL_CELL_EMPTY || is_filled(structure, cell.index))
        return;
    const size_t sinks_before = structure->sink_count;
    add_sinks(structure, &cell);
    if (structure->sink_count == sinks_before)
        return;
    structure->open[structure->open_count++] = cell;
    for (int axis = 0; axis < 3; axis++) {
        structure->open_min[axis] = fmin(structure->open_min[axis], cell.centre[axis]);
        structure->open_max[axis] = fmax(structure->open_max[axis], cell.centre[axis]);
    }
}

static void open_matching(Structure *structure, const uint8_t *wanted, size_t most)
{
    const int *size = structure->info.size;
    structure->open_count = 0;
    structure->sink_count = 0;
    for (int axis = 0; axis < 3; axis++) {
        structure->open_min[axis] = INFINITY;
        structure->open_max[axis] = -INFINITY;
    }
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++) {
                if (!wanted || wanted[flat_index(structure, (int[]){x, y, z})])
                    open_if_touching(structure, x, y, z);
                if (structure->open_count == most)
                    return;
            }
}

/* The floor's sinks have ticket 0, and the first of equals wins. */
static void keep_oldest_sink(Structure *structure)
{
    Sink oldest = structure->sinks[0];
    for (size_t i = 1; i < structure->sink_count; i++)
        if (*structure->sinks[i].ticket < *oldest.ticket)
            oldest = structure->sinks[i];
    structure->open[0] = structure->open[oldest.cell];
    oldest.cell = 0;
    structure->sinks[0] = oldest;
    structure->open_count = structure->sink_count = 1;
}

static void open_cells(Structure *structure)
{
    if (structure->is_skeleton)
        open_matching(structure, structure->is_skeleton, 1);
    if (!structure->is_skeleton || structure->open_count == 0)
        open_matching(structure, NULL, structure->strategy == STRATEGY_RASTER ? 1 : SIZE_MAX);
    if (structure->strategy == STRATEGY_CYCLING && structure->sink_count > 0)
        keep_oldest_sink(structure);
}

Structure structure_create(const ShoalShape *shape, Strategy strategy, double cube_size)
{
    const ShoalShapeInfo info = shoal_shape_info(shape);
    const size_t cells = (size_t)info.size[0] * (size_t)info.size[1] * (size_t)info.size[2];
    Structure structure = {.shape = shape,
                           .info = info,
                           .strategy = strategy,
                           .cube_size = cube_size,
                           .filled = allocate_zeroed(cells, sizeof(bool)),
                           .is_skeleton =
                               strategy == STRATEGY_SKELETON ? skeleton_of(shape, NULL) : NULL,
                           .tickets = allocate_zeroed(FACES * cells, sizeof(uint64_t)),
                           .open = allocate_zeroed(info.cubes, sizeof(OpenCell)),
                           .sinks = allocate_zeroed(FACES * info.cubes, sizeof(Sink))};
    open_cells(&structure);
    return structure;
}

void structure_free(Structure *structure)
{
    free(structure->filled);
    free(structure->is_skeleton);
    free(structure->tickets);
    free(structure->open);
    free(structure->sinks);
}

void structure_fill(Structure *structure, size_t open_cell)
{
    const int *index = structure->open[open_cell].index;
    structure->filled[flat_index(structure, index)] = true;
    structure->placed++;
    for (int face = 0; face < FACES; face++) {
        const int sign = face % 2 ? 1 : -1;
        int next[3] = {index[0], index[1], index[2]};
        next[face / 2] += sign;
        if (target_at(structure, next) != SHOAL_CELL_EMPTY)
            *ticket_of(structure, next, face / 2, sign) = ++structure->last_ticket;
    }
    open_cells(structure);
}

void structure_time_out(Structure *structure)
{
    *structure->sinks[0].ticket = ++structure->last_ticket;
    open_cells(structure);
}
