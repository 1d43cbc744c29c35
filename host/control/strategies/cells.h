/* One tank's lattice, as a controller knows it. */
#ifndef SHOAL_STRATEGIES_CELLS_H
#define SHOAL_STRATEGIES_CELLS_H

#include "control/strategies/panel.h"

/* Valid until the next step. */
typedef struct Cells {
    const Layout *layout;
    const TankSettings *settings;
    const TankState *state;
    const uint32_t *words;
    const uint32_t *order, *ranks;
    uint8_t *wishes; /* NULL unless it takes orders. */
} Cells;

/* In the order of the panel's arrays. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define FOR_EACH_CELL(at, size)                                                                    \
    for (int at[3] = {0}; at[0] < (size)[0]; at[0]++)                                              \
        for (at[1] = 0; at[1] < (size)[1]; at[1]++)                                                \
            for (at[2] = 0; at[2] < (size)[2]; at[2]++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool cells_fetch(const ShoalController *tank, Cells *cells, ShoalError *error);
/* NO_CELL outside the lattice, whose word is 0. */
uint32_t cells_index(const Cells *cells, const int at[3]);
uint32_t cells_word(const Cells *cells, uint32_t index);
uint32_t cells_valves(const Cells *cells, uint32_t index);
/* With the wishes that the device has yet to grant. */
uint32_t cells_open_faces(const Cells *cells, uint32_t index);

#endif
