/* What a strategy on the host sets. The device carries it out, in features/control/own.cl. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "control/strategies/cells.h"

bool slip_explain(uint32_t slip, const int at[3], ShoalError *error)
{
    static const char *const causes[] = {
        [SLIP_NOT_OF_TARGET] =
            "has no valve, since it is not of the target; open only cells of the frontier",
        [SLIP_FILLED] = "has no valve, since it is filled; open only cells of the frontier",
        [SLIP_NO_VALVE] = "has no such valve; there is one beyond each face with a working cube, "
                          "and under a seed",
        [SLIP_NO_CUBE] = "has no cube to release",
        [SLIP_KEEPS_PARTS] =
            "cannot be released, since the parts are modules or of several species",
        [SLIP_NO_SLOTS] = "a release would set more cubes adrift than the tank has slots for; "
                          "raise release_slots",
        [SLIP_PUMP] = "the pump takes a share from -1 to 1; the tank's flow is the most",
        [SLIP_STIRRING] =
            "the stirring takes a share from 0 to 1; the tank's agitation is the most",
        [SLIP_TIMER] = "a timer takes 0 seconds or more",
        [SLIP_ENDLESS] = "stopped after a million turns of its loops, and a thousand for each "
                         "cube; is there one that never ends?"};
    if (slip < SLIP_NO_SLOTS)
        return BAD_INPUT(error, "the cell %d,%d,%d %s", at[0], at[1], at[2], causes[slip]);
    return BAD_INPUT(error, "%s", slip <= SLIP_ENDLESS ? causes[slip] : "the strategy failed");
}

static bool check_slip(uint32_t slip, const int at[3], ShoalError *error)
{
    return slip == SLIP_NONE || slip_explain(slip, at, error);
}

static Controls *begin_order(const ShoalController *tank, Cells *cells, ShoalError *error)
{
    if (tank->panel->takes_orders)
        return cells_fetch(tank, cells, error) && controller_change(tank, FIELD_wishes, error)
                   ? controller_change(tank, FIELD_controls, error)
                   : NULL;
    error_set(error, SHOAL_BAD_INPUT,
              "these tanks follow a strategy of their own; make them with \"manual\"");
    return NULL;
}

/* A wish for what is so already would cost the device a search. */
static void wish_valves(const Cells *cells, Controls *controls, uint32_t index, uint32_t faces)
{
    if (!cells_valves(cells, index))
        return;
    const bool is_change = faces != (cells->words[index] >> CELL_OPEN_SHIFT & ALL_FACES);
    cells->wishes[index] = (uint8_t)(is_change ? WISH_VALVES | faces : 0);
    controls->settings |= is_change ? SETS_CELLS : 0;
}

static bool set_faces(ShoalController *tank, const int at[3], const uint32_t *faces,
                      ShoalError *error)
{
    Cells cells;
    Controls *controls = begin_order(tank, &cells, error);
    if (!controls)
        return false;
    const uint32_t index = cells_index(&cells, at), valves = cells_valves(&cells, index);
    const uint32_t wanted = faces ? *faces : valves;
    if ((wanted || !faces) &&
        !check_slip(slip_in_opening(cells_word(&cells, index), valves, wanted), at, error))
        return false;
    wish_valves(&cells, controls, index, wanted);
    return true;
}

bool shoal_controller_open(ShoalController *tank, const int at[3], ShoalError *error)
{
    return set_faces(tank, at, NULL, error);
}

bool shoal_controller_set_valves(ShoalController *tank, const int at[3], uint32_t faces,
                                 ShoalError *error)
{
    return set_faces(tank, at, &faces, error);
}

bool shoal_controller_close_all(ShoalController *tank, ShoalError *error)
{
    Cells cells;
    Controls *controls = begin_order(tank, &cells, error);
    for (uint32_t place = 0; controls && place < cells.layout->target_cubes; place++)
        wish_valves(&cells, controls, cells.order[place], 0);
    return controls;
}

static bool note_place(ShoalController *tank, const char *place, ShoalError *error)
{
    free(tank->place);
    tank->place = place ? strdup(place) : NULL;
    return !place || tank->place || FAILURE(error, "out of memory");
}

bool shoal_controller_release(ShoalController *tank, const int at[3], const char *place,
                              ShoalError *error)
{
    Cells cells;
    Controls *controls = begin_order(tank, &cells, error);
    if (!controls)
        return false;
    const uint32_t index = cells_index(&cells, at);
    if (!check_slip(slip_in_releasing(cells_word(&cells, index), cells.settings->spare_cubes), at,
                    error) ||
        !note_place(tank, place, error))
        return false;
    cells.wishes[index] = WISH_RELEASE;
    controls->settings |= SETS_CELLS;
    return true;
}

static bool set(ShoalController *tank, uint32_t setting, double wanted, ShoalError *error)
{
    Cells cells;
    Controls *controls = begin_order(tank, &cells, error);
    const float value = (float)(fabs(wanted) > FLT_MAX ? copysign(INFINITY, wanted) : wanted);
    if (!controls || !check_slip(slip_in_setting(setting, value), (int[3]){0}, error))
        return false;
    controls->settings |= setting;
    *(setting == SETS_PUMP       ? &controls->pump
      : setting == SETS_STIRRING ? &controls->stirring
                                 : &controls->wait) = value;
    return true;
}

bool shoal_controller_pump(ShoalController *tank, double share, ShoalError *error)
{
    return set(tank, SETS_PUMP, share, error);
}

bool shoal_controller_stir(ShoalController *tank, double share, ShoalError *error)
{
    return set(tank, SETS_STIRRING, share, error);
}

bool shoal_controller_wake_after(ShoalController *tank, double seconds, ShoalError *error)
{
    return set(tank, SETS_TIMER, seconds, error);
}

/* Once to check, and once to act. */
static bool open_cells(ShoalPanel *panel, const uint8_t *opens, bool acts, ShoalError *error)
{
    for (uint32_t run = 0; run < panel->batch->run_count; run++) {
        Cells cells;
        Controls *controls = begin_order(&panel->controllers[run], &cells, error);
        if (!controls)
            return false;
        FOR_EACH_CELL(at, panel->size)
        {
            const uint32_t index = cells_index(&cells, at), valves = cells_valves(&cells, index);
            const bool is_open = *opens++;
            if (acts) {
                wish_valves(&cells, controls, index, is_open ? valves : 0);
            } else if (is_open && !valves) {
                slip_explain(slip_in_opening(cells.words[index], 0, 0), at, error);
                error_prefix(error, "run %u", run);
                return false;
            }
        }
    }
    return true;
}

bool shoal_panel_open_cells(ShoalPanel *panel, const uint8_t *opens, ShoalError *error)
{
    return open_cells(panel, opens, false, error) && open_cells(panel, opens, true, error);
}
