/* Cubes leaving the structure. The sinks must be reopened afterwards. */
#include "features/assembly/locks.cl"

INLINE void empty_cell(const State *s, uint world, uint cell, bool is_repaired)
{
    __global uint *own = cells_of(s, world) + cell;
    const uint word = PEEK(own);
    toggle_cell(s, world, cell, word & CELL_DEAD);
    group_add(&s->tanks[world].setback, (word & CELL_TARGET) != 0);
    group_xor(own, (word & (CELL_LEAK | CELL_DONE | CELL_CONDEMNED)) |
                       (is_repaired ? ~word & CELL_REPAIRED : 0));
}

INLINE __global uint *word_of_lock(const State *s, uint world, uint lock)
{
    return cells_of(s, world) + locks_of(s, world)[lock].cell;
}

SHARED_TASK(pardon_condemned)
{
    FOR_TASK_ITEMS (i, 0, s->tanks[world].placed)
        *word_of_lock(s, world, i) &= ~CELL_CONDEMNED;
}

SHARED_TASK(sift_condemned)
{
    FOR_SIFTED_ITEMS (i, sieve, s->tanks[world].placed)
        if (*word_of_lock(s, world, i) & CELL_CONDEMNED)
            keep_word(s, world, &sieve, locks_of(s, world)[i].cell);
}

/* Each is free again, where it stood. There must be an absent cube's slot for each. */
SHARED_TASK(float_sifted)
{
    const uint first = first_body(s, world);
    FOR_TASK_ITEMS (i, 0, agenda_of(s, world)->count) {
        const uint cell = sifted_of(s, world)[i], word = PEEK(cells_of(s, world) + cell);
        empty_cell(s, world, cell, word & CELL_TARGET);
        const uint cube = s->absent_cubes[first + s->tanks[world].absent_cubes - 1 - i];
        float_cube(s, numbered_body(s, world, cube), cell_centre(s, world, cell),
                   (float4)(0.0f, 0.0f, 0.0f, 1.0f), word & CELL_DEAD ? HEALTH_DEAD : HEALTH_SOUND);
    }
}

LED_TASK(count_released)
{
    s->tanks[world].absent_cubes -= agenda_of(s, world)->count;
    s->tanks[world].released += agenda_of(s, world)->count;
}

/* Drops those of the cells that have been emptied. */
SHARED_TASK(sift_locks)
{
    FOR_SIFTED_ITEMS (i, sieve, s->tanks[world].placed)
        if (*word_of_lock(s, world, i) & CELL_FILLED) {
            keep_word(s, world, &sieve, locks_of(s, world)[i].cell);
            keep_word(s, world, &sieve, locks_of(s, world)[i].step);
        }
}

SHARED_TASK(adopt_locks)
{
    adopt_sifted(s, world, (__global uint *)locks_of(s, world), sizeof(Lock) / sizeof(uint),
                 &s->tanks[world].placed);
}

/* Condemns all but the cubes of the target that others of it join to a seed, and leaves in `count`
 * how many stand condemned. The search is breadth first, and lists its cells in `sifted`. */
LED_TASK(condemn_unanchored)
{
    agenda_of(s, world)->count = 0;
    then(anchor_seeds, 0);
    then(widen_anchoring, 0);
}

INLINE void anchor_if_wanted(const State *s, uint world, uint cell, uint also_wanted)
{
    const uint wanted = CELL_TARGET | CELL_FILLED | also_wanted;
    __global uint *word = cells_of(s, world) + cell;
    if ((PEEK(word) & (wanted | CELL_ANCHORED | CELL_CONDEMNED)) == wanted &&
        !(shared_or(word, CELL_ANCHORED) & CELL_ANCHORED))
        sifted_of(s, world)[group_add(&agenda_of(s, world)->count, 1)] = cell;
}

SHARED_TASK(anchor_seeds)
{
    FOR_TASK_ITEMS (cell, 0, 1u << s->layout.lattice_shift_z)
        anchor_if_wanted(s, world, cell, CELL_SEED);
}

/* Given where the newest of the listed cells begin. */
LED_TASK(widen_anchoring)
{
    __global Agenda *agenda = agenda_of(s, world);
    agenda->most = agenda->count;
    if (given < agenda->count) {
        then(anchor_neighbours, given);
        then(widen_anchoring, agenda->count);
    } else {
        agenda->count = 0;
        then(condemn_loose_cubes, 0);
    }
}

SHARED_TASK(anchor_neighbours)
{
    FOR_TASK_ITEMS (i, FACE_COUNT * given, FACE_COUNT * agenda_of(s, world)->most) {
        const uint cell = neighbour(s, sifted_of(s, world)[i / FACE_COUNT], i % FACE_COUNT);
        if (cell != NO_CELL)
            anchor_if_wanted(s, world, cell, 0);
    }
}

SHARED_TASK(condemn_loose_cubes)
{
    uint condemned = 0;
    FOR_TASK_ITEMS (i, 0, s->tanks[world].placed) {
        __global uint *word = word_of_lock(s, world, i);
        const bool is_loose = (*word & (CELL_FILLED | CELL_ANCHORED)) == CELL_FILLED;
        *word = (*word & ~CELL_ANCHORED) | (is_loose ? CELL_CONDEMNED : 0);
        condemned += is_loose;
    }
    group_add(&agenda_of(s, world)->count, condemned);
}
