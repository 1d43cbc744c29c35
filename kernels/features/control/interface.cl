/* What a strategy sees and sets, whether it is built in or a user's. It is a function of a Tank,
 * which runs on one work-item when the tank has news. docs/strategies.md explains the calls. */
#include "features/assembly/sinks.cl"
#include "features/forces/fluid.cl"

typedef struct Tank {
    uint causes;
    int placed, missing;
    int lock_count; /* Since it was last woken. */
    float time, parameter;
    __global int *memory;

    const State *s;
    uint world;
    uint turns_left; /* For its loops. */
} Tank;

typedef struct TankCell {
    int x, y, z;
    bool exists; /* False past the end of a list. */
    bool is_target, is_filled, is_dead;
    int neighbours;
    uint valves, open; /* A bit for each face. */
    uint rank;

    uint index; /* NO_CELL outside the lattice. */
    uint place; /* In the list that it came from. */
} TankCell;

INLINE uint order_number(const State *s, uint world)
{
    return s->tank_settings[world].first_order + s->tanks[world].stage;
}

/* NO_CELL past the last one. */
INLINE uint cell_in_order(const State *s, uint world, uint place)
{
    const uint length = s->layout.target_cubes;
    return place < length ? s->cell_orders[order_number(s, world) * length + place] : NO_CELL;
}

/* A rank is the place in the order where its cells start. */
INLINE uint rank_of(const State *s, uint world, uint cell)
{
    return cell == NO_CELL ? NO_RANK
                           : s->cell_ranks[order_number(s, world) * s->layout.cell_slots + cell];
}

INLINE Tank tank_woken(const State *s, uint world, uint causes, uint lock_count)
{
    __global const TankSettings *settings = s->tank_settings + world;
    return (Tank){.causes = causes,
                  .placed = s->tanks[world].placed,
                  .missing = s->tanks[world].missing,
                  .lock_count = lock_count,
                  .time = (float)s->worlds[world].step * settings->timestep,
                  .parameter = settings->strategy_parameter,
                  .s = s,
                  .world = world};
}

INLINE int3 target_corner(const Tank *tank)
{
    __global const int *corner = tank->s->tank_settings[tank->world].corner;
    return (int3)(corner[0], corner[1], 0);
}

INLINE uint word_of(const Tank *tank, uint index)
{
    return index == NO_CELL ? 0 : cells_of(tank->s, tank->world)[index];
}

INLINE TankCell described_cell(const Tank *tank, uint index, int3 at)
{
    const uint word = word_of(tank, index);
    return (TankCell){.x = at.x,
                      .y = at.y,
                      .z = at.z,
                      .exists = true,
                      .is_target = word & CELL_TARGET,
                      .is_filled = word & CELL_FILLED,
                      .is_dead = word & CELL_DEAD,
                      .neighbours = popcount(neighbour_faces(word, at.z)),
                      .valves = working_valves(word, at.z),
                      .open = open_faces(word),
                      .rank = word & CELL_TARGET ? rank_of(tank->s, tank->world, index) : NO_RANK,
                      .index = index};
}

INLINE TankCell listed_cell(const Tank *tank, uint index, uint place)
{
    TankCell cell =
        described_cell(tank, index, cell_coordinates(tank->s, index) - target_corner(tank));
    cell.exists = index != NO_CELL;
    cell.place = place;
    return cell;
}

INLINE uint index_at(const Tank *tank, int x, int y, int z)
{
    const int3 at = (int3)(x, y, z) + target_corner(tank);
    return any((at < 0) | (at >= lattice_size(tank->s))) ? NO_CELL
                                                         : cell_at(tank->s, at.x, at.y, at.z);
}

INLINE TankCell tank_cell(const Tank *tank, int x, int y, int z)
{
    return described_cell(tank, index_at(tank, x, y, z), (int3)(x, y, z));
}

INLINE TankCell tank_neighbour(const Tank *tank, TankCell cell, uint face)
{
    const int3 way = outward(face);
    return tank_cell(tank, cell.x + way.x, cell.y + way.y, cell.z + way.z);
}

/* Of those since it was last woken, oldest first. */
INLINE TankCell tank_lock(const Tank *tank, int number)
{
    const bool exists = number >= 0 && number < tank->lock_count;
    __global const Lock *end = locks_of(tank->s, tank->world) + tank->placed;
    return listed_cell(tank, exists ? end[number - tank->lock_count].cell : NO_CELL, number);
}

INLINE TankCell frontier_from(const Tank *tank, uint place)
{
    uint index;
    ROLLED
    while ((index = cell_in_order(tank->s, tank->world, place)) != NO_CELL &&
           !useful_faces(tank->s, tank->world, index))
        place++;
    return listed_cell(tank, index, place);
}

/* The cells that a valve could draw a cube into. */
INLINE TankCell tank_frontier(const Tank *tank)
{
    return frontier_from(tank, 0);
}

INLINE TankCell tank_next(const Tank *tank, TankCell cell)
{
    return frontier_from(tank, cell.place + 1);
}

/* Ends the run at its first slip, and returns whether there has been none. */
INLINE bool note_slip(const State *s, uint world, uint slip, uint line, int3 at)
{
    if (!WITH_CONTROLS)
        return true;
    __global Controls *controls = s->controls + world;
    if (slip && !controls->slip) {
        controls->slip = slip;
        controls->slip_line = line;
        vstore3(at, 0, controls->slip_cell);
        s->worlds[world].end = END_OWN_FAULT;
    }
    return !controls->slip;
}

INLINE bool is_allowed(const Tank *tank, uint slip, TankCell cell, uint line)
{
    return note_slip(tank->s, tank->world, slip, line, (int3)(cell.x, cell.y, cell.z));
}

/* A cell may be one that was read before the structure changed, so only its place is trusted. */
INLINE void set_faces_at_line(const Tank *tank, TankCell cell, uint faces, bool takes_all,
                              uint line)
{
    const uint index = index_at(tank, cell.x, cell.y, cell.z), word = word_of(tank, index);
    const uint valves = working_valves(word, cell.z), wanted = takes_all ? valves : faces;
    const uint slip = wanted || takes_all ? slip_in_opening(word, valves, wanted) : SLIP_NONE;
    if (is_allowed(tank, slip, cell, line) && is_gap(word))
        set_valves(tank->s, tank->world, index, wanted);
}
#define tank_open(tank, cell) set_faces_at_line(tank, cell, 0, true, __LINE__)
#define tank_set_valves(tank, cell, faces) set_faces_at_line(tank, cell, faces, false, __LINE__)
#define tank_close(tank, cell) tank_set_valves(tank, cell, 0)

INLINE void tank_close_all(const Tank *tank)
{
    ROLLED
    for (TankCell cell = tank_frontier(tank); cell.exists; cell = tank_next(tank, cell))
        close_cell(tank->s, tank->world, cell.index);
}

INLINE void condemn_by_order(const State *s, uint world, uint index)
{
    cells_of(s, world)[index] |= CELL_CONDEMNED;
    s->controls[world].releases = true;
}

INLINE void release_at_line(const Tank *tank, TankCell cell, uint line)
{
    const uint index = index_at(tank, cell.x, cell.y, cell.z);
    const uint spare = tank->s->tank_settings[tank->world].spare_cubes;
    if (is_allowed(tank, slip_in_releasing(word_of(tank, index), spare), cell, line))
        condemn_by_order(tank->s, tank->world, index);
    __global Controls *controls = tank->s->controls + tank->world;
    /* There may turn out to be no room for it. */
    controls->slip_line = controls->slip ? controls->slip_line : line;
}
#define tank_release(tank, cell) release_at_line(tank, cell, __LINE__)

INLINE void set_at_line(const Tank *tank, uint setting, float value, uint line)
{
    __global Controls *controls = tank->s->controls + tank->world;
    if (!note_slip(tank->s, tank->world, slip_in_setting(setting, value), line, (int3)(0)))
        return;
    controls->settings |= setting;
    *(setting == SETS_PUMP       ? &controls->pump
      : setting == SETS_STIRRING ? &controls->stirring
                                 : &controls->wait) = value;
}
#define tank_pump(tank, share) set_at_line(tank, SETS_PUMP, share, __LINE__)
#define tank_stir(tank, share) set_at_line(tank, SETS_STIRRING, share, __LINE__)
#define tank_wake_after(tank, seconds) set_at_line(tank, SETS_TIMER, seconds, __LINE__)

/* From 0 to 1, by the run's seed. */
INLINE float tank_random(const Tank *tank)
{
    const uint count = tank->s->controls[tank->world].draws++;
    const Draw draw = fluid_draw(tank->s, tank->world, STREAM_FAULTS, count, 1);
    const Reals drawn = {unit_random(draw.word[0])};
    return drawn.lane[0];
}

/* Every loop of a user's asks this first. */
INLINE bool tank_allows_turn(Tank *tank, uint line)
{
    return (tank->turns_left && tank->turns_left--) ||
           note_slip(tank->s, tank->world, SLIP_ENDLESS, line, (int3)(0));
}
