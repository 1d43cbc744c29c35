/* A wanted structure, and which clusters are copies of it. */
#ifndef SHOAL_BONDS_STRUCTURE_H
#define SHOAL_BONDS_STRUCTURE_H

#include "features/bonds/clusters.h"

typedef struct LatticeCell {
    int at[3];
} LatticeCell;

typedef struct Structure {
    size_t size;        /* In parts; 0 if none is wanted. */
    LatticeCell *cells; /* Sorted, or NULL if any cluster of that size will do. */
} Structure;

bool structure_read(const JsonNode *node, ShoalScene *scene, Structure *structure,
                    ShoalError *error);
void structure_sort_cells(LatticeCell *cells, size_t count);
bool structure_count_copies(const Structure *wanted, const Clusters *all, size_t *copies,
                            ShoalError *error);

#endif
