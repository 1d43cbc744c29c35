/* The controller that opens one sink at a time, the one that has waited longest. An entry of its
 * queue is a cell and a face. */
#include "features/control/ranks.cl"

#define ENTRY_FACE_BITS 3

INLINE __global uint *queue_of(const State *s, uint world)
{
    return s->sink_queue + 3 * world * s->layout.target_cubes;
}

INLINE uint cell_of_entry(uint entry)
{
    return entry >> ENTRY_FACE_BITS;
}

/* NO_CELL unless that face of the cell could draw a cube. */
INLINE uint entry_for(const State *s, uint world, uint cell, uint face)
{
    return cell != NO_CELL && useful_faces(s, world, cell) >> face & 1
               ? cell << ENTRY_FACE_BITS | face
               : NO_CELL;
}

INLINE uint entry_beside(const State *s, uint world, uint filled_cell, uint face)
{
    return entry_for(s, world, neighbour(s, filled_cell, face), opposite(face));
}

INLINE void queue_faces_of_cube(const State *s, uint world, uint filled_cell)
{
    ROLLED
    for (uint face = 0; face < FACE_COUNT; face++) {
        const uint entry = entry_beside(s, world, filled_cell, face);
        if (entry != NO_CELL)
            queue_of(s, world)[s->tanks[world].queue_length++] = entry;
    }
}

/* The floor's, and then the cubes' by age, as if each had joined the queue on locking. */
SHARED_TASK(sift_all_sinks)
{
    const uint floor = 1u << s->layout.lattice_shift_z;
    FOR_SIFTED_ITEMS (i, sieve, floor + FACE_COUNT * s->tanks[world].placed) {
        const uint entry =
            i >= floor ? entry_beside(s, world, locks_of(s, world)[(i - floor) / FACE_COUNT].cell,
                                      (i - floor) % FACE_COUNT)
            : cells_of(s, world)[i] & CELL_SEED ? entry_for(s, world, i, FACE_BELOW)
                                                : NO_CELL;
        if (entry != NO_CELL)
            keep_word(s, world, &sieve, entry);
    }
}

/* Given the words in an entry. */
SHARED_TASK(adopt_queue)
{
    adopt_sifted(s, world, queue_of(s, world), given, &s->tanks[world].queue_length);
}

INLINE void then_rebuild_queue(const State *s, uint world)
{
    then_sift(sift_all_sinks, 0);
    then(adopt_queue, 1);
}

/* Of the lowest rank. Given whether the open one is first sent to the back. */
LED_TASK(open_oldest_sink)
{
    if (given)
        close_cell(s, world, cell_of_entry(queue_of(s, world)[s->tanks[world].open_entry]));
    agenda_of(s, world)->least = NO_RANK;
    then_sift(sift_queue, given);
    then(adopt_queue, 1);
    then(seek_lowest_entry, 0);
    then(open_found_entry, 0);
}

/* Drops the entries of filled cells, and leaves the lowest rank of the others in `least`. */
SHARED_TASK(sift_queue)
{
    const uint length = s->tanks[world].queue_length;
    const uint moved = GIVEN_TO_SIEVE ? s->tanks[world].open_entry : length;
    uint lowest = NO_RANK;
    FOR_SIFTED_ITEMS (i, sieve, length) {
        const uint entry = queue_of(s, world)[i < moved ? i : i + 1 < length ? i + 1 : moved];
        if (!is_gap(cells_of(s, world)[cell_of_entry(entry)]))
            continue;
        lowest = min(lowest, rank_of(s, world, cell_of_entry(entry)));
        keep_word(s, world, &sieve, entry);
    }
    group_min(&agenda_of(s, world)->least, lowest);
}

SHARED_TASK(seek_lowest_entry)
{
    FOR_SOUGHT_ITEMS (i, 0, s->tanks[world].queue_length)
        if (rank_of(s, world, cell_of_entry(queue_of(s, world)[i])) == agenda_of(s, world)->least)
            report_found(s, world, i);
}

LED_TASK(open_found_entry)
{
    __global TankState *tank = s->tanks + world;
    tank->opened_step = s->worlds[world].step;
    if (!tank->queue_length)
        return;
    tank->open_entry = agenda_of(s, world)->found;
    const uint entry = queue_of(s, world)[tank->open_entry];
    set_valves(s, world, cell_of_entry(entry), 1u << (entry & ((1u << ENTRY_FACE_BITS) - 1)));
}

INLINE bool is_sink_overdue(const State *s, uint world)
{
    const uint period = s->tank_settings[world].cycle_steps;
    return period && s->tanks[world].queue_length &&
           s->worlds[world].step - s->tanks[world].opened_step >= period;
}

INLINE void wake_cycling(const Tank *tank)
{
    const State *s = tank->s;
    const uint world = tank->world;
    if (tank->causes == WOKEN_BY_LOCK) {
        if (!tank_lock(tank, 0).is_target)
            return;
        queue_faces_of_cube(s, world, tank_lock(tank, 0).index);
    } else if (tank->causes != WOKEN_BY_TIMER) {
        then_rebuild_queue(s, world);
    }
    then(open_oldest_sink, tank->causes == WOKEN_BY_TIMER);
}
