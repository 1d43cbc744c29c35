/* Keeps a large world's bodies sorted in space. That changes no result, and the host's copies of
 * the arrays stay in the scene's order. */
#ifndef SHOAL_ENGINE_REORDER_H
#define SHOAL_ENGINE_REORDER_H

#include "engine/storage.h"

typedef struct Reorder {
    Program program;
    Kernel kernel;
    uint32_t bound_fit;
    uint32_t interval; /* In steps; 0 for never. */
    uint32_t steps_left;
} Reorder;

bool reorder_create(Reorder *reorder, const Storage *storage, ShoalError *error);
void reorder_free(Reorder *reorder);
/* Before a launch of so many steps, since it spoils what the last one left in the scratch. */
bool reorder_if_due(Reorder *reorder, Storage *storage, uint32_t steps, ShoalError *error);

#endif
