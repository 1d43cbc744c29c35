#include "tools/viewer/window/tank_panel.h"

#include <string.h>

#include "base/units.h"
#include "features/assembly/assembly.h"
#include "features/assembly/growth.h"

#define LABEL_WIDTH 128.0f
/* A slider reaches this many times the value that it started with, and as many times less. */
#define REACH 20.0
/* Over the usual automatic stall_time. */
#define STALL_REACH 4.0

static void show_strategy(Viewer *viewer)
{
    const char *names[STRATEGY_COUNT + 1], *file = viewer_snapshot(viewer)->strategy_file;
    const int count = STRATEGY_COUNT + (file != NULL);
    int choice = 0;
    for (int i = 0; i < count; i++) {
        names[i] = i < STRATEGY_COUNT ? assembly_strategy_name((size_t)i) : file;
        choice = strcmp(names[i], viewer_snapshot(viewer)->strategy) == 0 ? i : choice;
    }
    gui_label("strategy", LABEL_WIDTH);
    const int before = choice;
    /* Picking the file again reads it again. */
    if (gui_pick("strategy", &choice, names, count, 0) &&
        (choice != before || choice == STRATEGY_COUNT))
        player_order(viewer->player, (Order){.kind = ORDER_STRATEGY, .index = (uint64_t)choice});
}

/* The table's limits span too many decades to drag through. In SI units. */
static GuiRange range_of(const Parameter *parameter, const ShoalTank *start)
{
    const double value = parameter_load(parameter, start);
    const char *unit = parameter->about.unit;
    if (value > 0 && (*unit || parameter->low > 0))
        return (GuiRange){fmax(value / REACH, parameter->low), fmin(value * REACH, parameter->high),
                          true, NULL};
    if (parameter->offset == offsetof(ShoalTank, stall_time))
        return (GuiRange){0, STALL_REACH * usual_stall_steps(start, 0) * start->timestep, false,
                          NULL};
    const bool is_extent = parameter->offset == offsetof(ShoalTank, tank_length) ||
                           parameter->offset == offsetof(ShoalTank, tank_width);
    const double usual = parameter->offset == offsetof(ShoalTank, free_cubes)
                             ? 4 * tank_free_cubes(start)
                         : parameter->type == PARAMETER_INTEGER ? 16
                         : is_extent                            ? 4 * start->tank_radius
                         : strcmp(unit, "m") == 0               ? start->cube_size
                         : strcmp(unit, "s") == 0               ? 200
                                                                : 2;
    return (GuiRange){parameter->low, fmin(fmax(usual, 2 * value), parameter->high), false, NULL};
}

/* In the unit that the parameter's default is written in. */
static void show_slider(Viewer *viewer, size_t index, const ShoalTank *tank)
{
    const Parameter *parameter = &tank_parameters.rows[index];
    const ShoalParameter *about = &parameter->about;
    const ShoalTank start = tank_resolved(&viewer->request->subject.tank);
    const Unit *written = units_written_in(about->default_text, about->unit);
    const double unit = written ? written->in_si : 1;
    const char *symbol = written ? written->symbol : about->unit;
    GuiRange range = range_of(parameter, &start);
    range.low /= unit;
    range.high /= unit;
    /* ImGui rounds to the decimals shown. */
    const double finest = range.is_logarithmic ? range.low : range.high / 10;
    const int decimals =
        parameter->type == PARAMETER_INTEGER ? 0 : (int)fmax(1 - floor(log10(finest)), 0);
    const Phrase format = phrase("%%.%df %s", decimals, strcmp(symbol, "%") == 0 ? "%%" : symbol);
    range.format = format.text;
    double value = parameter_load(parameter, tank) / unit;
    const GuiEdit edit = viewer_slider(viewer, about->name, &value, range, 0);
    if (edit == GUI_MOVED || edit == GUI_RELEASED)
        player_order(viewer->player, (Order){.kind = edit == GUI_MOVED ? ORDER_TRY : ORDER_SET,
                                             .index = index,
                                             .value = value * unit});
}

void tank_panel_show(Viewer *viewer)
{
    const ShoalTank tank = tank_resolved(&viewer_snapshot(viewer)->tank);
    show_strategy(viewer);
    for (size_t i = 0; i < tank_parameters.count; i++) {
        const Parameter *parameter = &tank_parameters.rows[i];
        bool is_on = parameter_load(parameter, &tank) != 0;
        gui_label(parameter->about.name, LABEL_WIDTH);
        gui_tip(parameter->about.help);
        if (parameter->type != PARAMETER_SWITCH)
            show_slider(viewer, i, &tank);
        else if (gui_checkbox(phrase("##%s", parameter->about.name).text, &is_on))
            player_order(viewer->player, (Order){.kind = ORDER_SET, .index = i, .value = is_on});
    }
    gui_text(INK_FAINT_TEXT, "A new size, density or number of cubes starts the run again.");
}
