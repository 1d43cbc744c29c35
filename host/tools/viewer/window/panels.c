#include "tools/viewer/window/panels.h"

#include "base/clock.h"
#include "tools/viewer/window/readouts.h"
#include "tools/viewer/window/tank_panel.h"

/* In points. */
#define LEFT_PANEL 280.0f
#define RIGHT_PANEL 260.0f
/* A side panel gives way rather than leave the picture less than this. */
#define NARROWEST_PICTURE 240.0f

GuiBox panels_picture_box(const Viewer *viewer)
{
    const GuiBox whole = viewer->whole;
    if (viewer->hides_panels)
        return whole;
    const bool has_left = viewer->request->subject.kind == SUBJECT_TANKS &&
                          whole.width >= LEFT_PANEL + NARROWEST_PICTURE;
    const float left = has_left ? LEFT_PANEL : 0;
    const float right = whole.width >= left + RIGHT_PANEL + NARROWEST_PICTURE ? RIGHT_PANEL : 0;
    return (GuiBox){left, TOP_BAR, whole.width - left - right, whole.height - TOP_BAR - BOTTOM_BAR};
}

static void show_scrub_bar(Viewer *viewer)
{
    const SessionClock *clock = &viewer_snapshot(viewer)->clock;
    const GuiRange range = {(double)clock->first_step * clock->timestep,
                            (double)clock->last_step * clock->timestep, false, "%.3f s"};
    double seconds = clock->seconds;
    gui_same_line(0);
    if (viewer_slider(viewer, "scrub", &seconds, range, 0) != GUI_MOVED)
        return;
    const double step = round(fmin(fmax(seconds, range.low), range.high) / clock->timestep);
    player_play(viewer->player, false);
    player_order(viewer->player,
                 (Order){.kind = ORDER_SEEK, .index = (uint64_t)fmin(step, 0x1p63)});
}

static void show_transport(Viewer *viewer)
{
    const struct {
        const char *label;
        void (*act)(Viewer *viewer);
    } buttons[] = {
        {player_is_playing(viewer->player) ? "Pause###play" : "Play###play", viewer_toggle_play},
        {"Step", viewer_step},
        {"Reset", viewer_reset},
        {"Frame all", viewer_frame_all}};
    for (size_t i = 0; i < sizeof buttons / sizeof *buttons; i++) {
        if (gui_button(buttons[i].label, 72))
            buttons[i].act(viewer);
        gui_same_line(0);
    }
    const GuiRange speeds = {SLOWEST_SPEED, FASTEST_SPEED, true,
                             viewer->speed < 10 ? "%.2f × real time" : "%.1f × real time"};
    if (gui_slider("speed", &viewer->speed, speeds, 190) == GUI_MOVED) {
        viewer->speed = fmin(fmax(viewer->speed, SLOWEST_SPEED), FASTEST_SPEED);
        viewer->is_flat_out = false;
        viewer_apply(viewer);
    }
    gui_same_line(0);
    if (gui_checkbox("Flat out", &viewer->is_flat_out))
        viewer_apply(viewer);
    if (!viewer_can_edit(viewer)) {
        show_scrub_bar(viewer);
        return;
    }
    gui_same_line(0);
    if (gui_button(viewer->editor ? "Stop" : "Edit", 72))
        viewer_edit(viewer);
}

static void show_status(const Viewer *viewer)
{
    const Studio *studio = &viewer->studio;
    const SessionClock *clock = &viewer_snapshot(viewer)->clock;
    if (clock_seconds() < viewer->notice_until) {
        gui_text(INK_HOLE, viewer->news.problem.message);
        return;
    }
    const Phrase pace = viewer->shows_play ? phrase("%.3g × real time", viewer->news.speed)
                                           : phrase(clock->is_over ? "ended" : "paused");
    gui_text(INK_TEXT, phrase("Step %s, %s", phrase_count(clock->step).text, pace.text).text);
    gui_same_line(LEFT_PANEL + 10);
    gui_text(INK_FAINT_TEXT, phrase("Frame %.0f ms", 1e3 * viewer->frame_seconds).text);
    gui_same_line(LEFT_PANEL + 120);
    gui_text(INK_FAINT_TEXT,
             phrase("Buffers %s from %.60s to %.60s", feed_transfer_name(studio->shown),
                    studio->device ? shoal_device_info(studio->device)->name : "the file",
                    context_renderer())
                 .text);
}

static void show_look(Viewer *viewer)
{
    const Snapshot *snapshot = viewer_snapshot(viewer);
    const SubjectKind kind = viewer->request->subject.kind;
    Look *look = &viewer->studio.look;
    const char *names[COLOUR_BY_COUNT];
    for (ColourBy by = 0; by < COLOUR_BY_COUNT; by++)
        names[by] =
            look_can_colour(by, snapshot) || by == look->colour_by ? colour_by_names[by] : NULL;
    int choice = (int)look->colour_by;
    gui_label("Colour by", 90);
    if (gui_choice("colour", &choice, names, COLOUR_BY_COUNT, 0))
        viewer_colour_by(viewer, (ColourBy)choice);

    const bool has_target = snapshot->target_cubes > 0,
               has_pump = has_target && subject_is_simulated(&viewer->request->subject);
    const bool applies[LAYERS] = {[LAYER_GLASS] = true,
                                  [LAYER_TARGET] = has_target,
                                  [LAYER_HOLES] = has_target,
                                  [LAYER_SINKS] = has_pump,
                                  [LAYER_SHADOWS] = true,
                                  [LAYER_LEGEND] = true,
                                  [LAYER_FORCES] = has_pump,
                                  [LAYER_FLOW] = has_pump,
                                  [LAYER_CONTACTS] = has_pump || kind == SUBJECT_SCENE,
                                  [LAYER_DOCKS] = kind == SUBJECT_SCENE,
                                  [LAYER_RAYS] = kind == SUBJECT_SCENE};
    for (int layer = 0, shown = 0; layer < LAYERS; layer++) {
        if (!applies[layer])
            continue;
        if (shown++ % 3 > 0)
            gui_same_line(10 + 80 * (float)((shown - 1) % 3));
        if (gui_checkbox(layer_names[layer], &look->shows[layer]))
            viewer_apply(viewer);
    }
}

void panels_show(Viewer *viewer)
{
    const GuiBox whole = viewer->whole, picture = viewer->picture;
    if (picture.y == 0)
        return;
    gui_begin_panel("transport", (GuiBox){0, 0, whole.width, TOP_BAR}, true);
    show_transport(viewer);
    gui_end_panel();
    gui_begin_panel("status", (GuiBox){0, whole.height - BOTTOM_BAR, whole.width, BOTTOM_BAR},
                    true);
    show_status(viewer);
    gui_end_panel();
    if (picture.x > 0) {
        gui_begin_panel("tank", (GuiBox){0, picture.y - 1, picture.x, picture.height + 2}, false);
        tank_panel_show(viewer);
        gui_end_panel();
    }
    const float edge = picture.x + picture.width;
    if (whole.width - edge < 1)
        return;
    gui_begin_panel("readouts", (GuiBox){edge, picture.y - 1, RIGHT_PANEL, picture.height + 2},
                    false);
    if (gui_section("View", true))
        show_look(viewer);
    readouts_show(viewer);
    gui_end_panel();
}
