#include "tools/viewer/window/viewer.h"

PlayerSettings viewer_settings(const Viewer *viewer)
{
    return (PlayerSettings){.speed = viewer->is_flat_out ? INFINITY : viewer->speed,
                            .pause_at = viewer->request->last_step,
                            .profiles = viewer->profiles,
                            .wishes = look_wishes(&viewer->studio.look)};
}

void viewer_apply(Viewer *viewer)
{
    const PlayerSettings settings = viewer_settings(viewer);
    player_configure(viewer->player, &settings);
    viewer->is_picture_stale = true;
}

/* A recording that has ended plays again from its start. */
void viewer_toggle_play(Viewer *viewer)
{
    const bool plays = !player_is_playing(viewer->player);
    if (plays && viewer_snapshot(viewer)->clock.is_over &&
        !subject_is_simulated(&viewer->request->subject))
        viewer_reset(viewer);
    player_play(viewer->player, plays);
}

void viewer_step(Viewer *viewer)
{
    player_play(viewer->player, false);
    player_order(viewer->player, (Order){.kind = ORDER_STEP});
}

void viewer_reset(Viewer *viewer)
{
    player_order(viewer->player, (Order){.kind = ORDER_RESET});
}

bool viewer_can_edit(const Viewer *viewer)
{
    return subject_is_simulated(&viewer->request->subject);
}

void viewer_edit(Viewer *viewer)
{
    viewer->changes_mode |= viewer_can_edit(viewer);
}

void viewer_frame_all(Viewer *viewer)
{
    studio_frame_all(&viewer->studio);
    viewer->is_picture_stale = true;
}

void viewer_colour_by(Viewer *viewer, ColourBy colour_by)
{
    Look *look = &viewer->studio.look;
    look->colour_by = colour_by;
    look->ramp_top = 0;
    look_fit_ramp(look, viewer_snapshot(viewer));
    viewer->is_picture_stale = true;
}

GuiEdit viewer_slider(Viewer *viewer, const char *id, double *value, GuiRange range, float width)
{
    if (viewer->held_slider == id)
        *value = viewer->held_value;
    const GuiEdit edit = gui_slider(id, value, range, width);
    if (edit == GUI_HELD || edit == GUI_MOVED) {
        viewer->held_slider = id;
        viewer->held_value = *value;
    } else if (viewer->held_slider == id) {
        viewer->held_slider = NULL;
    }
    return edit;
}
