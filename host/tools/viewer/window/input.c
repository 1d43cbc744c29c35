#include "tools/viewer/window/input.h"

#include <ctype.h>

#include "tools/viewer/window/editor.h"

/* In points. */
#define CLICK_SLOP 4.0
#define RADIANS_PER_POINT 0.008
#define RADIANS_PER_KEY (M_PI / 12)
#define ZOOM_PER_NOTCH 0.85

const Binding input_bindings[] = {{"Space", "Play or pause"},
                                  {".", "One step"},
                                  {"R", "Reset"},
                                  {"[  ]", "Slower, faster"},
                                  {"1  0", "Real time, flat out"},
                                  {"Drag, arrows", "Orbit"},
                                  {"Right drag", "Pan"},
                                  {"Wheel,  +  -", "Zoom"},
                                  {"F", "Frame all"},
                                  {"Click a body", "Inspect it"},
                                  {"Drag a body", "Pull it with a spring"},
                                  {"Ctrl drag", "Orbit, even on a body"},
                                  {"Click a face", "Open or close its sink"},
                                  {"Ctrl click", "Type a slider's value"},
                                  {"C", "Next colouring"},
                                  {"H", "Hide the panels"},
                                  {"E", "Edit, or stop"},
                                  {"Q", "Quit"},
                                  {NULL, NULL}};

/* NULL while it is not ready for input. */
static Viewer *viewer_of(GLFWwindow *window)
{
    Viewer *viewer = glfwGetWindowUserPointer(window);
    viewer->frames_due = 4;
    return viewer->player || viewer->is_editing ? viewer : NULL;
}

bool input_is_over_picture(const Viewer *viewer)
{
    const Spot spot = viewer->pointer.spot;
    return !gui_has_menu() && spot.x >= 0 && spot.y >= 0 && spot.x < viewer->studio.size.width &&
           spot.y < viewer->studio.size.height;
}

static void zoom(Viewer *viewer, Spot spot, double notches)
{
    camera_zoom(&viewer->studio.camera, viewer->studio.size, spot, pow(ZOOM_PER_NOTCH, notches),
                &viewer_snapshot(viewer)->backdrop);
    viewer->is_picture_stale = true;
}

static void orbit(Viewer *viewer, double yaw, double pitch)
{
    camera_orbit(&viewer->studio.camera, yaw, pitch);
    viewer->is_picture_stale = true;
}

static void select_body(Viewer *viewer, uint32_t body)
{
    viewer->studio.look.selected = body;
    viewer_apply(viewer);
}

static void press(Viewer *viewer, int button, int modifiers)
{
    Pointer *pointer = &viewer->pointer;
    const bool pans = button != GLFW_MOUSE_BUTTON_LEFT || modifiers & GLFW_MOD_SHIFT;
    *pointer = (Pointer){.spot = pointer->spot,
                         .pressed_at = pointer->spot,
                         .gesture = pans ? GESTURE_PAN : GESTURE_ORBIT,
                         .button = button};
    const Shot shot = studio_shot(&viewer->studio);
    if (pans || modifiers & GLFW_MOD_CONTROL || viewer->is_editing ||
        !renderer_pick(&viewer->studio.renderer, &shot, pointer->spot, false, &pointer->pick,
                       &viewer->failure))
        return;
    if ((pointer->pick.guise == GUISE_AWAKE || pointer->pick.guise == GUISE_ASLEEP) &&
        subject_is_simulated(&viewer->request->subject)) {
        pointer->gesture = GESTURE_DRAG;
        select_body(viewer, pointer->pick.body);
    }
}

static void release(Viewer *viewer)
{
    Pointer *pointer = &viewer->pointer;
    const Pick *pick = &pointer->pick;
    const bool is_click = !pointer->has_moved && pointer->gesture == GESTURE_ORBIT;
    if (viewer->is_editing)
        editor_release(viewer, is_click);
    else if (pointer->has_moved && pointer->gesture == GESTURE_DRAG)
        player_order(viewer->player, (Order){.kind = ORDER_LET_GO});
    else if (is_click && pick->guise >= GUISE_PLACED)
        player_order(viewer->player, (Order){.kind = ORDER_VALVE,
                                             .point = pick->point,
                                             .eye = camera_eye(&viewer->studio.camera)});
    else if (is_click)
        select_body(viewer, pick->guise == GUISE_HIDDEN ? NO_BODY : pick->body);
    pointer->gesture = GESTURE_NONE;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    Viewer *viewer = viewer_of(window);
    if (!viewer)
        return;
    if (action == GLFW_PRESS)
        gui_note_press();
    const bool is_busy = viewer->pointer.gesture != GESTURE_NONE;
    Pointer *pointer = &viewer->pointer;
    if (action == GLFW_RELEASE && is_busy && button == pointer->button)
        release(viewer);
    if (action != GLFW_PRESS || is_busy)
        return;
    if (viewer->is_editing && button == GLFW_MOUSE_BUTTON_LEFT && editor_press(viewer, modifiers))
        *pointer = (Pointer){.spot = pointer->spot,
                             .pressed_at = pointer->spot,
                             .gesture = GESTURE_EDIT,
                             .button = button};
    else if (input_is_over_picture(viewer))
        press(viewer, button, modifiers);
}

/* The spring is tied only once the mouse moves, so that a click leaves the run as it was. */
static void continue_gesture(Viewer *viewer, Spot shift, bool is_first_move)
{
    Studio *studio = &viewer->studio;
    const Pointer *pointer = &viewer->pointer;
    const double turn = RADIANS_PER_POINT / studio->scale;
    if (pointer->gesture == GESTURE_ORBIT)
        orbit(viewer, -turn * shift.x, turn * shift.y);
    else if (pointer->gesture == GESTURE_PAN)
        camera_pan(&studio->camera, studio->size, shift);
    else if (pointer->gesture == GESTURE_EDIT)
        viewer->editor->drag.is_due = true;
    else
        player_order(viewer->player,
                     (Order){.kind = is_first_move ? ORDER_GRAB : ORDER_PULL,
                             .index = pointer->pick.piece,
                             .grip = pointer->pick.grip,
                             .point = camera_unproject(&studio->camera, studio->size, pointer->spot,
                                                       pointer->pick.point)});
    viewer->is_picture_stale |= pointer->gesture == GESTURE_PAN;
}

static void on_move(GLFWwindow *window, double x, double y)
{
    Viewer *viewer = viewer_of(window);
    if (!viewer)
        return;
    int width, height;
    glfwGetWindowSize(window, &width, &height);
    Pointer *pointer = &viewer->pointer;
    const double scale = viewer->studio.scale, points = viewer->whole.width / fmax(width, 1);
    gui_note_mouse((GuiPoint){(float)(x * points), (float)(y * points)});
    const Spot from = pointer->has_moved ? pointer->spot : pointer->pressed_at;
    pointer->spot =
        (Spot){(x * points - viewer->picture.x) * scale, (y * points - viewer->picture.y) * scale};
    const Spot shift = {pointer->spot.x - from.x, pointer->spot.y - from.y};
    if (pointer->gesture == GESTURE_NONE ||
        (!pointer->has_moved && hypot(shift.x, shift.y) < CLICK_SLOP * scale))
        return;
    continue_gesture(viewer, shift, !pointer->has_moved);
    pointer->has_moved = true;
}

static void on_wheel(GLFWwindow *window, double sideways, double notches)
{
    (void)sideways;
    Viewer *viewer = viewer_of(window);
    if (viewer && input_is_over_picture(viewer))
        zoom(viewer, viewer->pointer.spot, notches);
}

static void set_speed(Viewer *viewer, double speed, bool is_flat_out)
{
    viewer->speed = fmin(fmax(speed, SLOWEST_SPEED), FASTEST_SPEED);
    viewer->is_flat_out = is_flat_out;
    viewer_apply(viewer);
}

static void next_colouring(Viewer *viewer)
{
    ColourBy by = viewer->studio.look.colour_by;
    do
        by = (by + 1) % COLOUR_BY_COUNT;
    while (!look_can_colour(by, viewer_snapshot(viewer)));
    viewer_colour_by(viewer, by);
}

static void type_while_watching(Viewer *viewer, int key)
{
    if (key == ' ')
        viewer_toggle_play(viewer);
    else if (key == '.')
        viewer_step(viewer);
    else if (key == 'r')
        viewer_reset(viewer);
    else if (key == '[' || key == ']')
        set_speed(viewer, viewer->speed * (key == '[' ? 0.5 : 2), false);
    else if (key == '1' || key == '0')
        set_speed(viewer, key == '1' ? 1 : viewer->speed, key == '0');
    else if (key == 'c')
        next_colouring(viewer);
    else if (key == 'e')
        viewer_edit(viewer);
}

/* By character, so that the keys are the same on any keyboard. */
static void on_character(GLFWwindow *window, unsigned character)
{
    Viewer *viewer = viewer_of(window);
    if (!viewer || gui_has_keyboard() || character > 127 ||
        (viewer->is_editing && viewer->editor->dialog.kind))
        return;
    const PixelSize size = viewer->studio.size;
    const int key = tolower((int)character);
    if (key == '+' || key == '=' || key == '-')
        zoom(viewer, (Spot){0.5 * size.width, 0.5 * size.height}, key == '-' ? -1 : 1);
    else if (key == 'f')
        viewer_frame_all(viewer);
    else if (key == 'h')
        viewer->hides_panels = !viewer->hides_panels;
    else if (key == 'q')
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    else if (viewer->is_editing)
        editor_type(viewer, key);
    else
        type_while_watching(viewer, key);
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers)
{
    Viewer *viewer = viewer_of(window);
    if (!viewer || action == GLFW_RELEASE)
        return;
    if (gui_has_keyboard() && action == GLFW_PRESS)
        gui_note_key(key);
    if (gui_has_keyboard() &&
        !(viewer->is_editing && viewer->editor->dialog.kind && key == GLFW_KEY_ESCAPE))
        return;
    const int right = (key == GLFW_KEY_RIGHT) - (key == GLFW_KEY_LEFT);
    const int up = (key == GLFW_KEY_UP) - (key == GLFW_KEY_DOWN);
    if (right || up)
        orbit(viewer, right * RADIANS_PER_KEY, up * RADIANS_PER_KEY);
    else if (viewer->is_editing)
        editor_strike(viewer, key, code, modifiers);
    else if (key == GLFW_KEY_ESCAPE)
        select_body(viewer, NO_BODY);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    Viewer *viewer = viewer_of(window);
    for (int i = 0; viewer && viewer->is_editing && i < count; i++)
        editor_take_file(viewer, paths[i]);
}

static void on_damage(GLFWwindow *window)
{
    viewer_of(window);
}

static void on_resize(GLFWwindow *window, int width, int height)
{
    (void)width, (void)height;
    viewer_of(window);
}

void input_listen(Viewer *viewer)
{
    GLFWwindow *window = viewer->window;
    glfwSetWindowUserPointer(window, viewer);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowRefreshCallback(window, on_damage);
    glfwSetFramebufferSizeCallback(window, on_resize);
}
