#include "tools/viewer/window/readouts.h"

#include <string.h>

#include "tools/viewer/window/input.h"

#define PLOT_HEIGHT 64.0f
#define INK_PLOT_AREA 0xf1f4f8
#define INK_PROFILE_BAR 0xc4dcf2

static void show_row(const char *name, float width, const char *value)
{
    gui_text(INK_FAINT_TEXT, name);
    gui_same_line(width);
    gui_text(INK_TEXT, value);
}

static Phrase phrase_vector(Vector v, const char *unit)
{
    return phrase("%.3g, %.3g, %.3g %s", v.at[0], v.at[1], v.at[2], unit);
}

static void show_body(const Inspection *body)
{
    const float width = 76;
    const char *state = body->guise == GUISE_AWAKE    ? "awake"
                        : body->guise == GUISE_ASLEEP ? "asleep"
                                                      : "static";
    show_row("Name", width, body->name ? body->name : phrase("number %u", body->body).text);
    show_row("State", width, state);
    if (!isnan(body->mass))
        show_row("Mass", width, phrase("%.4g kg", body->mass).text);
    show_row("Position", width, phrase_vector(body->position, "m").text);
    show_row("Speed", width, phrase_quantity(vector_length(body->velocity), "m/s").text);
    show_row("Spin", width, phrase("%.3g rad/s", vector_length(body->spin)).text);
}

static void show_readings(const Text *readings)
{
    for (size_t at = 0; at < readings->length;) {
        const char *name = readings->data + at, *value = name + strlen(name) + 1;
        show_row(name, fmaxf(76, gui_text_width(GUI_BODY, name) + 20), value);
        at += strlen(name) + strlen(value) + 2;
    }
}

static void show_scripts(const Snapshot *snapshot)
{
    const ShoalSimInfo *sim = &snapshot->sim;
    const bool has_words = snapshot->printed.length + snapshot->fault.length > 0;
    if (!(sim->has_goal || sim->has_score || has_words) || !gui_section("Scripts", true))
        return;
    if (sim->has_goal)
        show_row("Goal", 76, sim->goal_reached ? "reached" : "not reached");
    if (sim->has_score)
        show_row("Score", 76, phrase("%.6g", sim->score).text);
    if (snapshot->printed.length > 0)
        gui_text(INK_FAINT_TEXT, snapshot->printed.data);
    if (snapshot->fault.length > 0)
        gui_text(INK_HOLE, snapshot->fault.data);
}

static void show_plot(const History *history, Series series, double top, uint32_t ink,
                      const char *top_label)
{
    const GuiBox space = gui_space(PLOT_HEIGHT + 18);
    const GuiBox area = {space.x, space.y, space.width, PLOT_HEIGHT};
    const double start = history->samples[0].seconds;
    const double end = history->samples[history->count - 1].seconds;
    GuiPoint points[HISTORY_SAMPLES];
    for (size_t i = 0; i < history->count; i++) {
        const HistorySample *sample = &history->samples[i];
        points[i] = (GuiPoint){
            area.x + area.width * (float)((sample->seconds - start) / fmax(end - start, 1e-30)),
            area.y + area.height * (float)(1 - fmin(sample->values[series] / top, 1))};
    }
    gui_fill(area, INK_PLOT_AREA, 1, 2);
    gui_line(points, history->count, ink, 1.5f);
    const float below = area.y + area.height + 2;
    gui_write((GuiPoint){area.x + 3, area.y + 2}, 0, GUI_BODY, INK_FAINT_TEXT, top_label);
    gui_write((GuiPoint){area.x, below}, 0, GUI_BODY, INK_FAINT_TEXT, phrase_seconds(start).text);
    gui_write((GuiPoint){area.x + area.width, below}, 1, GUI_BODY, INK_FAINT_TEXT,
              phrase_seconds(end).text);
}

static void show_plots(const History *history, bool has_completion, bool has_energy)
{
    const double *now = history->samples[history->count - 1].values;
    if (has_completion) {
        gui_text(INK_TEXT, phrase("Completion: %.1f%%", 100 * now[SERIES_COMPLETION]).text);
        show_plot(history, SERIES_COMPLETION, 1, guise_inks[GUISE_PLACED], "100%");
    }
    if (!has_energy)
        return;
    double top = 1e-18;
    for (size_t i = 0; i < history->count; i++)
        top = fmax(top, history->samples[i].values[SERIES_ENERGY]);
    top = round_up_nicely(top);
    gui_text(INK_TEXT,
             phrase("Energy of a body: %s", phrase_quantity(now[SERIES_ENERGY], "J").text).text);
    gui_tip("Translational kinetic energy, averaged over the bodies that can move");
    show_plot(history, SERIES_ENERGY, top, INK_HOLE, phrase_quantity(top, "J").text);
}

static void show_profile(const Viewer *viewer)
{
    const PlayerNews *news = &viewer->news;
    show_row("A step", 110, phrase_quantity(news->step_seconds, "s").text);
    show_row("A transfer", 110, phrase_quantity(news->transfer_seconds, "s").text);
    if (news->profile[0].launches == 0)
        gui_text(INK_FAINT_TEXT, "Play, to time the kernels.");
    for (size_t i = 0; i < PLAYER_PROFILE_ROWS && news->profile[i].launches > 0; i++) {
        const double share = news->profile[i].seconds / fmax(news->profile_seconds, 1e-12);
        const GuiBox row = gui_space(16);
        gui_fill((GuiBox){row.x, row.y, row.width * (float)share, row.height}, INK_PROFILE_BAR, 1,
                 2);
        gui_write((GuiPoint){row.x + 3, row.y + 1}, 0, GUI_BODY, INK_TEXT, news->profile[i].name);
        gui_write((GuiPoint){row.x + row.width - 3, row.y + 1}, 1, GUI_BODY, INK_TEXT,
                  phrase("%.0f%%", 100 * share).text);
    }
}

void readouts_show(Viewer *viewer)
{
    const Snapshot *snapshot = viewer_snapshot(viewer);
    const bool is_simulated = subject_is_simulated(&viewer->request->subject);
    const bool has_target = snapshot->target_cubes > 0;
    const bool has_energy =
        is_simulated && (snapshot->moving_bodies > 0 || snapshot->particle_radius == 0);
    show_scripts(snapshot);
    if (snapshot->inspection.body != NO_BODY && gui_section("Body", true))
        show_body(&snapshot->inspection);
    if (snapshot->readings.length > 0 && gui_section("Joints and docks", true))
        show_readings(&snapshot->readings);
    if ((has_target || has_energy) && viewer->history.count > 0 && gui_section("Plots", true))
        show_plots(&viewer->history, has_target, has_energy);
    const bool profiles = is_simulated && gui_section("Profile", false);
    if (profiles)
        show_profile(viewer);
    if (profiles != viewer->profiles) {
        viewer->profiles = profiles;
        viewer_apply(viewer);
    }
    if (gui_section("Keys", true))
        for (const Binding *binding = input_bindings; binding->keys; binding++)
            show_row(binding->keys, 100, binding->action);
}
