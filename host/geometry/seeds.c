#include "geometry/seeds.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/topology.h"

/* The cubes that one part has in the bottom layer. */
typedef struct Footprint {
    int64_t count, sum_x, sum_y;
    int64_t nearest, least;
} Footprint;

/* In integers, so a tie always goes to the first. With no `parts`, all cubes are in part 0. */
static void find_middles(const ShoalShape *shape, const uint32_t *parts, Footprint *footprints)
{
    const int64_t width = shape->size[0], area = width * shape->size[1];
    for (int64_t i = 0; i < area; i++) {
        Footprint *foot = &footprints[parts ? parts[i] : 0];
        if (shape->cells[i])
            *foot = (Footprint){foot->count + 1, foot->sum_x + i % width, foot->sum_y + i / width,
                                0, INT64_MAX};
    }
    for (int64_t i = 0; i < area; i++) {
        Footprint *foot = &footprints[parts ? parts[i] : 0];
        const int64_t dx = i % width * foot->count - foot->sum_x,
                      dy = i / width * foot->count - foot->sum_y;
        if (shape->cells[i] && dx * dx + dy * dy < foot->least) {
            foot->least = dx * dx + dy * dy;
            foot->nearest = i;
        }
    }
}

static void plant(ShoalShape *shape, const Footprint *footprints, size_t count)
{
    for (int i = 0; i < shape->size[0] * shape->size[1]; i++)
        if (shape->cells[i])
            shape->cells[i] = SHOAL_CELL_CUBE;
    shape->seeds = 0;
    for (size_t part = 0; part < count; part++)
        if (footprints[part].count > 0) {
            shape->cells[footprints[part].nearest] = SHOAL_CELL_SEED;
            shape->seeds++;
        }
}

bool shape_choose_seeds(ShoalShape *shape, bool for_each_part, ShoalError *error)
{
    size_t count = 0;
    uint32_t *parts = NULL;
    if (for_each_part && shape->components > 1 &&
        !(parts = shape_label_parts(shape, &count, error)))
        return false;
    /* The parts on the floor have the lowest numbers. */
    const size_t area = (size_t)shape->size[0] * (size_t)shape->size[1];
    count = 1 + (count < area ? count : area);
    Footprint *footprints = allocate(count, sizeof *footprints, error);
    const bool ok = footprints != NULL;
    if (ok) {
        find_middles(shape, parts, footprints);
        plant(shape, footprints, count);
    }
    free(footprints);
    free(parts);
    return ok;
}
