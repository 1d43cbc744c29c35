#include "control/planner/order.h"

#include <stdlib.h>

#include "base/error.h"
#include "control/planner/skeleton.h"

typedef struct Claim {
    bool goes_alone; /* Such cubes come first. */
    int32_t priority;
    uint32_t cell;
} Claim;

static int compare_claims(const void *first, const void *second)
{
    const Claim *a = first, *b = second;
    if (a->goes_alone != b->goes_alone)
        return a->goes_alone ? -1 : 1;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static void rank_claims(Claim *claims, size_t count, RankedCube *order)
{
    qsort(claims, count, sizeof *claims, compare_claims);
    for (uint32_t i = 0; i < count; i++) {
        const bool shares =
            i > 0 && !claims[i - 1].goes_alone && claims[i - 1].priority == claims[i].priority;
        order[i] = (RankedCube){claims[i].cell, shares ? order[i - 1].rank : i};
    }
}

RankedCube *order_of(const ShoalShape *shape, enum Strategy strategy, ShoalError *error)
{
    uint8_t *is_skeleton = NULL;
    if (strategy == STRATEGY_SKELETON && !(is_skeleton = skeleton_of(shape, error)))
        return NULL;
    const int32_t *priorities = shape->marks.priorities;
    Claim *claims = allocate(shape->cubes, sizeof *claims, error);
    RankedCube *order = claims ? allocate(shape->cubes, sizeof *order, error) : NULL;
    for (uint32_t cell = 0, count = 0; order && count < shape->cubes; cell++)
        if (shape->cells[cell] != SHOAL_CELL_EMPTY)
            claims[count++] = (Claim){is_skeleton ? is_skeleton[cell] : strategy == STRATEGY_RASTER,
                                      priorities ? priorities[cell] : 0, cell};
    if (order)
        rank_claims(claims, shape->cubes, order);
    free(claims);
    free(is_skeleton);
    return order;
}
