/* What a plan's controller does when growth goes wrong: it clears cells that are stuck, and
 * condemns the cubes that must go. */
#include "features/assembly/unlock.cl"
#include "features/control/planned.cl"

#define CLEARINGS_BEFORE_RELEASE 5

INLINE void then_close_watches(const State *s, uint world, uint first)
{
    then(seek_watch_to_close, first);
    then(close_found_watch, 0);
}

SHARED_TASK(seek_watch_to_close)
{
    FOR_SOUGHT_ITEMS (i, given, s->tanks[world].queue_length)
        if (defers_valves(s, world, watches_of(s, world)[i].cell, 0))
            report_found(s, world, i);
}

LED_TASK(close_found_watch)
{
    const uint found = agenda_of(s, world)->found;
    if (found == NOT_FOUND)
        return;
    close_cell(s, world, watches_of(s, world)[found].cell);
    then_close_watches(s, world, found + 1);
}

/* The whole pump blows through the given cell's valves, and the others are shut meanwhile. If that
 * cell has lost its neighbours, it blows through all the others, and for long enough that the cubes
 * which were released can leave. */
LED_TASK(begin_clearing)
{
    if (useful_faces(s, world, given))
        then_close_watches(s, world, 0);
    then(blow_through_cell, given);
}

LED_TASK(blow_through_cell)
{
    __global TankState *tank = s->tanks + world;
    const uint length = useful_faces(s, world, given) ? 1 : LONG_CLEARING;
    open_cell(s, world, given);
    tank->open_entry = given + 1;
    tank->next_review = s->worlds[world].step + 1 + s->tank_settings[world].clearing_steps * length;
    tank->clearings++;
}

INLINE bool is_clearing(const State *s, uint world)
{
    return s->tanks[world].open_entry != 0;
}

INLINE void end_clearing(const State *s, uint world)
{
    close_cell(s, world, s->tanks[world].open_entry - 1);
    s->tanks[world].open_entry = 0;
}

/* A cube that no flow shifts is wedged against the cell's neighbours, so they must go. */
INLINE void condemn_neighbours(const State *s, uint world, uint cell)
{
    ROLLED
    for (uint face = 0; face < FACE_COUNT; face++) {
        const uint next = neighbour(s, cell, face);
        if (next != NO_CELL && cells_of(s, world)[next] & CELL_FILLED)
            cells_of(s, world)[next] |= CELL_CONDEMNED;
    }
}

/* The most overdue. */
SHARED_TASK(seek_overdue_watch)
{
    FOR_SOUGHT_ITEMS (i, 0, s->tanks[world].queue_length)
        if (overdue_step(s, world, watches_of(s, world)[i]) == s->tanks[world].next_review)
            report_found(s, world, i);
}

LED_TASK(review_found_watch)
{
    __global Agenda *agenda = agenda_of(s, world);
    if (agenda->found == NOT_FOUND)
        return;
    __global Watch *stuck = watches_of(s, world) + agenda->found;
    if (stuck->clearings++ < CLEARINGS_BEFORE_RELEASE) {
        then(begin_clearing, stuck->cell);
        return;
    }
    condemn_neighbours(s, world, stuck->cell);
    agenda->troubled = stuck->cell;
}

INLINE void then_review_plan(const State *s, uint world)
{
    if (is_clearing(s, world)) {
        end_clearing(s, world);
        then(follow_plan, 0);
        return;
    }
    s->tanks[world].next_review = NEVER;
    then(time_review, 0);
    then(seek_overdue_watch, 0);
    then(review_found_watch, 0);
}

/* A plan tries one of each new cube's valves, and sees at the pump whether it draws any flow. */
INLINE void wake_planned(const Tank *tank)
{
    const State *s = tank->s;
    const uint world = tank->world;
    if (tank->causes == WOKEN_BY_TIMER) {
        then_review_plan(s, world);
        return;
    }
    if (tank->causes == WOKEN_BY_LOCK) {
        const TankCell cell = tank_lock(tank, 0);
        if (cell.is_dead || !cell.is_target) {
            agenda_of(s, world)->troubled = cell.index;
            return;
        }
        cells_of(s, world)[cell.index] |= CELL_DONE;
    }
    then(follow_plan, 0);
}

SHARED_TASK(abandon_scaffolds)
{
    FOR_TASK_ITEMS (i, 0, s->tanks[world].placed) {
        __global uint *word = word_of_lock(s, world, i);
        if (!(*word & CELL_SCAFFOLD))
            continue;
        *word &= ~(CELL_TARGET | CELL_SEED | CELL_SCAFFOLD);
        group_max(&agenda_of(s, world)->drops_scaffolds, 1);
    }
}

/* Finds which cells are done. A cube is condemned if it is dead, or if it stands in the way of one
 * that is missing. */
LED_TASK(condemn_out_of_turn)
{
    then(mark_sound_cells, 0);
    then(undo_dependants, 0);
    then(spread_undone, 0);
}

INLINE uint as_undone(uint word)
{
    return (word & ~CELL_DONE) | (word & CELL_FILLED ? CELL_CONDEMNED : 0);
}

SHARED_TASK(mark_sound_cells)
{
    FOR_TASK_ITEMS (place, 0, s->layout.target_cubes) {
        const uint cell = cell_in_order(s, world, place);
        if (cell == NO_CELL)
            break;
        const uint word = cells_of(s, world)[cell];
        const bool is_sound = !(word & CELL_TARGET) ||
                              (word & (CELL_FILLED | CELL_DEAD | CELL_CONDEMNED)) == CELL_FILLED;
        cells_of(s, world)[cell] = is_sound ? word | CELL_DONE : as_undone(word);
    }
}

/* Reports any change. Each run of the order is settled once those before it are. */
SHARED_TASK(undo_dependants)
{
    const Span run = run_of_items(s->layout.target_cubes, GROUP_SIZE);
    for (uint place = run.begin, cell;
         place < run.end && (cell = cell_in_order(s, world, place)) != NO_CELL; place++) {
        __global uint *own = cells_of(s, world) + cell;
        const uint word = PEEK(own);
        const bool is_needed = word & CELL_TARGET || rule_of(s, world, cell) & RULE_PASSAGE;
        if (word & CELL_DONE && is_needed && !are_prerequisites_done(s, world, cell, true)) {
            group_xor(own, word ^ as_undone(word));
            report_found(s, world, place);
        }
    }
}

LED_TASK(spread_undone)
{
    if (agenda_of(s, world)->found == NOT_FOUND)
        return;
    then(undo_dependants, 0);
    then(spread_undone, 0);
}

/* The least that must go for the plan to be followed from here. Goes on until `count`, which is how
 * many cubes that is, stays at what it is given. */
LED_TASK(condemn_for_plan)
{
    const uint count = agenda_of(s, world)->count;
    if (count == given)
        return;
    then(condemn_out_of_turn, 0);
    then(condemn_unanchored, 0);
    then(condemn_for_plan, count);
}
