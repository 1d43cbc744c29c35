#include "control/strategies/cells.h"

#include "base/error.h"
#include "features/assembly/lattice.h"

bool cells_fetch(const ShoalController *tank, Cells *cells, ShoalError *error)
{
    const Layout *layout = &tank->panel->batch->storage.layout;
    *cells = (Cells){.layout = layout};
    if (!(cells->settings = controller_fetch(tank, FIELD_tank_settings, error)) ||
        !(cells->state = controller_fetch(tank, FIELD_tanks, error)) ||
        !(cells->words = controller_fetch(tank, FIELD_cells, error)) ||
        !(cells->order = controller_fetch(tank, FIELD_cell_orders, error)) ||
        !(cells->ranks = controller_fetch(tank, FIELD_cell_ranks, error)))
        return false;
    const size_t number = cells->settings->first_order + cells->state->stage;
    cells->order += number * layout->target_cubes;
    cells->ranks += number * layout->cell_slots;
    return !tank->panel->takes_orders ||
           (cells->wishes = controller_fetch(tank, FIELD_wishes, error));
}

uint32_t cells_index(const Cells *cells, const int at[3])
{
    int within[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t own = (int64_t)at[axis] + (axis < 2 ? cells->settings->corner[axis] : 0);
        if (own < 0 || own >= cells->layout->lattice_size[axis])
            return NO_CELL;
        within[axis] = (int)own;
    }
    return lattice_cell(cells->layout, within);
}

uint32_t cells_word(const Cells *cells, uint32_t index)
{
    return index == NO_CELL ? 0 : cells->words[index];
}

uint32_t cells_valves(const Cells *cells, uint32_t index)
{
    return working_valves(cells_word(cells, index), index >> cells->layout->lattice_shift_z);
}

uint32_t cells_open_faces(const Cells *cells, uint32_t index)
{
    const uint32_t wish = cells->wishes && index != NO_CELL ? cells->wishes[index] : 0;
    return (wish & WISH_VALVES ? wish : cells_word(cells, index) >> CELL_OPEN_SHIFT) & ALL_FACES;
}

static ShoalCellState state_of(const Cells *cells, uint32_t index, const int at[3])
{
    const uint32_t word = cells_word(cells, index);
    return (ShoalCellState){.at = {at[0], at[1], at[2]},
                            .neighbours =
                                __builtin_popcount(neighbour_faces(word, (uint32_t)at[2])),
                            .valves = cells_valves(cells, index),
                            .open = cells_open_faces(cells, index),
                            .rank = word & CELL_TARGET ? cells->ranks[index] : NO_RANK,
                            .is_target = word & CELL_TARGET,
                            .is_filled = word & CELL_FILLED,
                            .is_dead = word & CELL_DEAD};
}

static ShoalCellState listed_state(const Cells *cells, uint32_t index)
{
    int at[3];
    lattice_coordinates(cells->layout, index, at);
    at[0] -= cells->settings->corner[0];
    at[1] -= cells->settings->corner[1];
    return state_of(cells, index, at);
}

bool shoal_controller_info(ShoalController *tank, ShoalControllerInfo *info, ShoalError *error)
{
    const ShoalPanel *panel = tank->panel;
    Cells cells;
    const Fluid *fluid = controller_fetch(tank, FIELD_fluids, error);
    const Controls *controls = NULL;
    if (!fluid || !cells_fetch(tank, &cells, error) ||
        (panel->takes_orders && !(controls = controller_fetch(tank, FIELD_controls, error))))
        return false;
    *info =
        (ShoalControllerInfo){.run = tank->run,
                              .causes = controls ? controls->causes : 0,
                              .placed = cells.state->placed,
                              .missing = cells.state->missing,
                              .locks = controls ? cells.state->placed - controls->locks_seen : 0,
                              .most_cells = cells.layout->target_cubes,
                              .size = {panel->size[0], panel->size[1], panel->size[2]},
                              .seed = (uint64_t)fluid->seed[1] << 32 | fluid->seed[0],
                              .seconds = panel->batch->worlds[tank->world].step * panel->timestep,
                              .parameter = cells.settings->strategy_parameter};
    return true;
}

bool shoal_controller_cell(ShoalController *tank, const int at[3], ShoalCellState *cell,
                           ShoalError *error)
{
    Cells cells;
    if (!cells_fetch(tank, &cells, error))
        return false;
    *cell = state_of(&cells, cells_index(&cells, at), at);
    return true;
}

bool shoal_controller_frontier(ShoalController *tank, ShoalCellState *list, size_t *count,
                               ShoalError *error)
{
    Cells cells;
    if (!cells_fetch(tank, &cells, error))
        return false;
    *count = 0;
    for (uint32_t place = 0; place < cells.layout->target_cubes; place++)
        if (cells_valves(&cells, cells.order[place]))
            list[(*count)++] = listed_state(&cells, cells.order[place]);
    return true;
}

bool shoal_controller_locks(ShoalController *tank, ShoalCellState *list, size_t *count,
                            ShoalError *error)
{
    Cells cells;
    ShoalControllerInfo info;
    const Lock *locks = controller_fetch(tank, FIELD_locks, error);
    if (!locks || !cells_fetch(tank, &cells, error) || !shoal_controller_info(tank, &info, error))
        return false;
    for (*count = 0; *count < info.locks && *count < info.placed; ++*count)
        list[*count] = listed_state(&cells, locks[info.placed - info.locks + *count].cell);
    return true;
}

static uint8_t flags_of(const Cells *cells, uint32_t index)
{
    const uint32_t word = cells->words[index];
    return (uint8_t)((word & CELL_TARGET ? SHOAL_IS_TARGET : 0) |
                     (word & CELL_FILLED ? SHOAL_IS_FILLED : 0) |
                     (cells_valves(cells, index) ? SHOAL_IS_FRONTIER : 0) |
                     (cells_open_faces(cells, index) ? SHOAL_IS_OPEN : 0) |
                     (word & CELL_DEAD ? SHOAL_IS_DEAD : 0));
}

bool shoal_panel_read_cells(ShoalPanel *panel, uint8_t *flags, ShoalError *error)
{
    for (uint32_t run = 0; run < panel->batch->run_count; run++) {
        Cells cells;
        if (!cells_fetch(&panel->controllers[run], &cells, error))
            return false;
        FOR_EACH_CELL(at, panel->size)
        *flags++ = flags_of(&cells, cells_index(&cells, at));
    }
    return true;
}
