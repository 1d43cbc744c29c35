/* Numbered items, listed in the cells of a uniform grid over a box. */
#ifndef SHOAL_MODEL_CELL_LISTS_H
#define SHOAL_MODEL_CELL_LISTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "geometry/space.h"
#include "shoal/error.h"

typedef struct CellLink {
    uint32_t item;
    uint32_t next;
} CellLink;

/* Cells are numbered with x fastest, then y, then z. Link 0 ends a list. */
typedef struct CellLists {
    Vector origin;
    Vector density; /* Cells per metre. */
    size_t size[3];
    size_t cell_count;
    uint32_t *first;
    CellLink *links;
    uint32_t link_count;
    uint32_t link_capacity;
} CellLists;

/* A walk over the cells that a box meets. */
typedef struct CellWalk {
    size_t low[3], high[3], at[3];
} CellWalk;

/* Cells are at least `least_edge` wide, and as many as `most_cells` allows. */
bool cell_lists_create(CellLists *lists, Vector low, Vector high, double least_edge,
                       size_t most_cells, ShoalError *error);
void cell_lists_free(CellLists *lists);

CellWalk cell_lists_walk(const CellLists *lists, Vector centre, Vector half_edges);
bool cell_lists_next(const CellLists *lists, CellWalk *walk, size_t *cell);

/* Lists the item in every cell that the box meets. */
bool cell_lists_add(CellLists *lists, uint32_t item, Vector centre, Vector half_edges,
                    ShoalError *error);

#endif
