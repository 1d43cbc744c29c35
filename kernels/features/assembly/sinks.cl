/* The open sinks, kept in a list for each axis, or in a tree if the target is large. The lists are
 * sorted, so that the flow's last bits do not depend on the order in which valves were set. */
#include "features/assembly/sink_tree.cl"
#include "features/control/agenda.cl"

INLINE bool has_sink_tree(const State *s)
{
    return WITH_SINK_TREE && s->layout.tree_slots;
}

INLINE uint sink_key(uint cell, uint face)
{
    return face & 1 ? cell | SINK_LOOKS_BACK : cell;
}

INLINE void open_sink(const State *s, uint world, uint cell, uint face)
{
    uint place = group_add(&s->tanks[world].sink_count[face / 2], 1);
    cells_of(s, world)[cell] |= 1u << (CELL_OPEN_SHIFT + face);
    if (has_sink_tree(s)) {
        change_sink_tree(s, world, cell, face, 1);
        return;
    }
    const float3 in_cells =
        convert_float3(cell_coordinates(s, cell)) + 0.5f * convert_float3(outward(face));
    const float3 at = lattice_origin(s, world) + in_cells * cell_edges(s, world);
    __global Sink *sinks = sinks_of(s, world, face / 2);
    ROLLED
    for (; place > 0 && sinks[place - 1].cell > sink_key(cell, face); place--)
        sinks[place] = sinks[place - 1];
    sinks[place] = (Sink){{at.x, at.y, at.z}, sink_key(cell, face)};
}

INLINE void close_sink(const State *s, uint world, uint cell, uint face)
{
    const uint last = group_add(&s->tanks[world].sink_count[face / 2], -1) - 1;
    cells_of(s, world)[cell] &= ~(1u << (CELL_OPEN_SHIFT + face));
    if (has_sink_tree(s)) {
        change_sink_tree(s, world, cell, face, -1);
        return;
    }
    __global Sink *sinks = sinks_of(s, world, face / 2);
    /* No longer than the sum that each cube makes in every step. */
    ROLLED
    for (uint i = 0, gone = 0; i < last; i++) {
        gone |= sinks[i].cell == sink_key(cell, face);
        sinks[i] = sinks[i + gone];
    }
}

INLINE bool is_gap(uint word)
{
    return (word & (CELL_TARGET | CELL_FILLED)) == CELL_TARGET;
}

/* The valves that could draw a cube into the cell, if the target still lacks it. */
INLINE uint useful_faces(const State *s, uint world, uint cell)
{
    return working_valves(cells_of(s, world)[cell], CELL_Z(s, cell));
}

INLINE uint sink_total(const State *s, uint world)
{
    __global const uint *counts = s->tanks[world].sink_count;
    return counts[0] + counts[1] + counts[2];
}

/* Leaves just these of the cell's faces open. */
STAGE void set_valves(const State *s, uint world, uint cell, uint wanted)
{
    ROLLED
    for (uint changes = wanted ^ open_faces(cells_of(s, world)[cell]); changes;) {
        const uint face = take_bit(&changes);
        if (wanted >> face & 1)
            open_sink(s, world, cell, face);
        else
            close_sink(s, world, cell, face);
        shared_swap(&s->worlds[world].pairs_are_stale, STALE_NOW);
    }
}

INLINE void open_cell(const State *s, uint world, uint cell)
{
    set_valves(s, world, cell, useful_faces(s, world, cell));
}

INLINE void close_cell(const State *s, uint world, uint cell)
{
    set_valves(s, world, cell, 0);
}

/* For a shared task. Returns whether the cell is left to a led one: a tree takes many changes at
 * once, and a list only one. */
INLINE bool defers_valves(const State *s, uint world, uint cell, uint wanted)
{
    if (wanted == open_faces(cells_of(s, world)[cell]))
        return false;
    if (has_sink_tree(s))
        set_valves(s, world, cell, wanted);
    return !has_sink_tree(s);
}

/* A valve that is stuck open stays so, unless its cube or the whole structure has gone. */
INLINE uint stuck_faces(const State *s, uint world, uint cell)
{
    const uint word = cells_of(s, world)[cell];
    return word & CELL_LEAK && !s->tanks[world].release_step
               ? open_faces(word) & covered_faces(word)
               : 0;
}

INLINE void then_close_cells(const State *s, uint world, uint first)
{
    if (!sink_total(s, world))
        return;
    then(seek_cell_to_close, first);
    then(close_found_cell, 0);
}

SHARED_TASK(seek_cell_to_close)
{
    FOR_SOUGHT_ITEMS (cell, given, s->layout.cell_slots)
        if (defers_valves(s, world, cell, stuck_faces(s, world, cell)))
            report_found(s, world, cell);
}

LED_TASK(close_found_cell)
{
    const uint cell = agenda_of(s, world)->found;
    if (cell == NOT_FOUND)
        return;
    set_valves(s, world, cell, stuck_faces(s, world, cell));
    then_close_cells(s, world, cell + 1);
}
