/* The controller that opens every reachable cell of the lowest rank that has one. Ranks make it
 * greedy (all equal), a raster (all different), or anything between. */
#include "features/control/interface.cl"

/* From a place in the order on. The rank is the tank's `open_rank`. */
INLINE void then_set_rank(const State *s, uint world, uint place, bool opens)
{
    if (s->tanks[world].open_rank == NO_RANK)
        return;
    then(seek_change_in_rank, 2 * place + opens);
    then(set_found_of_rank, opens);
}

/* Or the end of the rank. */
SHARED_TASK(seek_change_in_rank)
{
    FOR_SOUGHT_ITEMS (place, given / 2, s->layout.target_cubes + 1) {
        const uint cell = cell_in_order(s, world, place);
        if (rank_of(s, world, cell) != s->tanks[world].open_rank ||
            defers_valves(s, world, cell, given % 2 ? useful_faces(s, world, cell) : 0))
            report_found(s, world, place);
    }
}

LED_TASK(set_found_of_rank)
{
    const uint place = agenda_of(s, world)->found, cell = cell_in_order(s, world, place);
    if (rank_of(s, world, cell) != s->tanks[world].open_rank)
        return;
    set_valves(s, world, cell, given ? useful_faces(s, world, cell) : 0);
    then_set_rank(s, world, place + 1, given);
}

LED_TASK(open_lowest_rank)
{
    agenda_of(s, world)->least = NOT_FOUND;
    then(seek_reachable_cell, 0);
    then(open_found_rank, 0);
}

/* Or the end of the order. Leaves the first gap in `least`. */
SHARED_TASK(seek_reachable_cell)
{
    uint first_gap = NOT_FOUND;
    FOR_SOUGHT_ITEMS (place, s->tanks[world].first_gap, s->layout.target_cubes + 1) {
        const uint cell = cell_in_order(s, world, place);
        if (cell == NO_CELL || is_gap(cells_of(s, world)[cell]))
            first_gap = min(first_gap, place);
        if (cell == NO_CELL || useful_faces(s, world, cell))
            report_found(s, world, place);
    }
    group_min(&agenda_of(s, world)->least, first_gap);
}

LED_TASK(open_found_rank)
{
    __global TankState *tank = s->tanks + world;
    tank->first_gap = agenda_of(s, world)->least;
    tank->open_rank = rank_of(s, world, cell_in_order(s, world, agenda_of(s, world)->found));
    then_set_rank(s, world, tank->open_rank, true);
}

INLINE void open_rank_after_lock(const Tank *tank)
{
    const State *s = tank->s;
    const uint world = tank->world, open_rank = s->tanks[world].open_rank;
    bool is_outranked = false;
    ROLLED
    for (uint face = 0; face < FACE_COUNT; face++) {
        const TankCell cell = tank_neighbour(tank, tank_lock(tank, 0), face);
        if (!cell.valves)
            continue;
        is_outranked |= cell.rank < open_rank;
        if (cell.rank == open_rank)
            tank_open(tank, cell);
    }
    if (is_outranked)
        then_set_rank(s, world, open_rank, false);
    if (is_outranked || sink_total(s, world) == 0)
        then(open_lowest_rank, 0);
}

INLINE void wake_ranks(const Tank *tank)
{
    if (tank->causes != WOKEN_BY_LOCK)
        post_task(tank->s, tank->world, TASK_open_lowest_rank, 0);
    else if (tank_lock(tank, 0).is_target)
        open_rank_after_lock(tank);
}
