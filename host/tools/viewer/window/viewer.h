/* The state of the window, and the actions that keys and panels share. */
#ifndef SHOAL_WINDOW_VIEWER_H
#define SHOAL_WINDOW_VIEWER_H

#include <GLFW/glfw3.h>

#include "tools/viewer/playback/player.h"
#include "tools/viewer/window/gui.h"
#include "tools/viewer/window/history.h"
#include "tools/viewer/window/phrase.h"
#include "tools/viewer/window/studio.h"

#define SLOWEST_SPEED 0.01
#define FASTEST_SPEED 1000.0

typedef enum Gesture {
    GESTURE_NONE,
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_DRAG,
    GESTURE_EDIT
} Gesture;

typedef struct Pointer {
    Spot spot; /* In the picture. */
    Spot pressed_at;
    Gesture gesture;
    int button;
    bool has_moved; /* So far that this is no click. */
    Pick pick;
} Pointer;

typedef struct Editor Editor;

typedef struct Viewer {
    const Request *request; /* Of what is being watched. */
    GLFWwindow *window;
    Studio studio;
    Player *player; /* NULL while editing. */
    Editor *editor; /* NULL until it is first needed. */
    bool is_editing;
    bool changes_mode; /* From editing to playing, or back, after this frame. */
    PlayerNews news;
    History history;
    Pointer pointer;

    double speed;
    bool is_flat_out;
    bool profiles;
    bool hides_panels;
    const char
        *held_slider; /* The id of the one whose value is `held_value`, not yet the session's. */
    double held_value;

    GuiBox whole, picture; /* In points. */
    bool is_picture_stale;
    int frames_due; /* ImGui takes a few to settle after an event. */
    double frame_seconds;
    double notice_until;
    bool shows_play; /* The snapshot was taken while playing. */
    Phrase name, title;
    ShoalError failure; /* Of a callback. */
} Viewer;

/* After a change to the look, the speed or the profile. */
void viewer_apply(Viewer *viewer);
void viewer_toggle_play(Viewer *viewer);
void viewer_step(Viewer *viewer);
void viewer_reset(Viewer *viewer);
/* Stops what the editor is playing, or opens the subject in the editor. */
bool viewer_can_edit(const Viewer *viewer);
void viewer_edit(Viewer *viewer);
void viewer_frame_all(Viewer *viewer);
void viewer_colour_by(Viewer *viewer, ColourBy colour_by);

/* For a value that the session holds, and so follows a little late. `id` is static text. */
GuiEdit viewer_slider(Viewer *viewer, const char *id, double *value, GuiRange range, float width);

PlayerSettings viewer_settings(const Viewer *viewer);

static inline const Snapshot *viewer_snapshot(const Viewer *viewer)
{
    return &viewer->studio.shown->snapshot;
}

#endif
