#include "tools/viewer/window/window.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "tools/cli/interrupt.h"
#include "tools/viewer/window/editor.h"
#include "tools/viewer/window/input.h"
#include "tools/viewer/window/overlay.h"
#include "tools/viewer/window/panels.h"

/* A cube takes about half a minute to lock. */
#define TANK_SPEED 4.0
#define RECORDING_SECONDS 20.0
/* In wall seconds. */
#define SHORTEST_FRAME (1.0 / 240)
#define LONGEST_WAIT 0.2
#define NOTICE_SECONDS 6.0

static bool refuse_window(const Viewer *viewer, const char *problem, ShoalError *error)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    return FAILURE(
        error, "%s (%s); to draw without a window, %s --screenshot FILE.png or --video FILE.mp4",
        problem, cause ? cause : "the driver gave no reason",
        viewer->editor ? "use `shoal view` with" : "add");
}

static bool create_window(Viewer *viewer, ShoalError *error)
{
    const Request *request = viewer->request;
#ifdef GLFW_PLATFORM_X11
    /* GLFW 3.4 would try Wayland first, whose library then prints an error. */
    if (getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        return refuse_window(viewer, "there is no display", error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !request->has_size && request->scale == 0);
    const double growth = request->has_size ? 1 : fmax(request->scale, 1);
    viewer->window = glfwCreateWindow((int)(growth * request->size.width),
                                      (int)(growth * request->size.height), "shoal", NULL, NULL);
    if (viewer->window)
        glfwMakeContextCurrent(viewer->window);
    if (!viewer->window || !context_load(glfwGetProcAddress, NULL))
        return refuse_window(viewer, "the display has no OpenGL 3.3", error);
    glfwSwapInterval(1);
    return true;
}

/* Returns the window's size in pixels. */
static PixelSize lay_out(Viewer *viewer)
{
    Studio *studio = &viewer->studio;
    PixelSize window;
    float screen_scale;
    glfwGetFramebufferSize(viewer->window, &window.width, &window.height);
    glfwGetWindowContentScale(viewer->window, &screen_scale, NULL);
    const float scale =
        viewer->request->scale > 0 ? (float)viewer->request->scale : fmaxf(screen_scale, 0.5f);
    viewer->whole = (GuiBox){0, 0, (float)window.width / scale, (float)window.height / scale};
    viewer->picture = (viewer->is_editing ? editor_picture_box : panels_picture_box)(viewer);
    const PixelSize size = {(int)fmaxf(roundf(scale * viewer->picture.width), 1),
                            (int)fmaxf(roundf(scale * viewer->picture.height), 1)};
    viewer->is_picture_stale |= size.width != studio->size.width ||
                                size.height != studio->size.height || scale != studio->scale;
    studio->size = size;
    studio->scale = scale;
    return window;
}

static double usual_speed(const Viewer *viewer)
{
    const Snapshot *snapshot = viewer_snapshot(viewer);
    const double recorded =
        (double)(snapshot->clock.last_step - snapshot->clock.first_step) * snapshot->clock.timestep;
    return !snapshot->part_noun
               ? 1
               : fmin(fmax(recorded / RECORDING_SECONDS, TANK_SPEED), FASTEST_SPEED);
}

static bool load_subject(Viewer *viewer, ShoalError *error)
{
    const Request *request = viewer->request;
    Studio *studio = &viewer->studio;
    if (!studio_load(studio, request, context_current(glfwGetProcAddress), error))
        return false;
    viewer->name = phrase("%s", studio->session->subject.name);
    viewer->is_flat_out = isinf(request->speed);
    viewer->speed =
        request->speed > 0 && !viewer->is_flat_out ? request->speed : usual_speed(viewer);
    viewer->is_picture_stale = true;
    viewer->history = (History){0};
    viewer->news = (PlayerNews){0};
    history_record(&viewer->history, viewer_snapshot(viewer));
    return true;
}

bool window_open(Viewer *viewer, ShoalError *error)
{
    if (!create_window(viewer, error))
        return false;
    input_listen(viewer);
    if (!studio_start(&viewer->studio, viewer->request, viewer->window, error) ||
        !(viewer->editor ? editor_enter(viewer, error) : load_subject(viewer, error)))
        return false;
    glfwShowWindow(viewer->window);
    lay_out(viewer);
    studio_aim(&viewer->studio, viewer->request);
    return true;
}

void window_close(Viewer *viewer)
{
    studio_close(&viewer->studio);
    glfwTerminate();
}

static Feed *spare_feed(Studio *studio)
{
    return &studio->feeds[studio->shown == &studio->feeds[0]];
}

static bool lend_spare_feed(Viewer *viewer, ShoalError *error)
{
    Feed *spare = spare_feed(&viewer->studio);
    if (!feed_lend(spare, viewer->studio.device, error))
        return false;
    player_lend(viewer->player, &spare->snapshot);
    return true;
}

static bool take_news(Viewer *viewer, ShoalError *error)
{
    Studio *studio = &viewer->studio;
    const uint64_t problems = viewer->news.problem_count;
    if (!player_collect(viewer->player, &viewer->news))
        return true;
    if (viewer->news.problem_count > problems)
        viewer->notice_until = clock_seconds() + NOTICE_SECONDS;
    Feed *fresh = spare_feed(studio);
    feed_collect(fresh);
    if (fresh->snapshot.is_filled) {
        studio->shown = fresh;
        look_fit_ramp(&studio->look, &fresh->snapshot);
        history_record(&viewer->history, &fresh->snapshot);
        viewer->is_picture_stale = true;
        viewer->shows_play = viewer->news.is_playing;
    }
    viewer->frames_due += viewer->frames_due == 0;
    return lend_spare_feed(viewer, error);
}

static void paint_spring(const Viewer *viewer, const Shot *shot)
{
    const Inspection *inspection = &viewer_snapshot(viewer)->inspection;
    const Spot spot = viewer->pointer.spot;
    GuiPoint ends[2] = {{viewer->picture.x + (float)(spot.x / viewer->studio.scale),
                         viewer->picture.y + (float)(spot.y / viewer->studio.scale)}};
    if (inspection->is_held && overlay_locate(shot, viewer->picture, inspection->grip, &ends[1]))
        gui_line(ends, 2, INK_TEXT, 2);
}

/* It is set after the frame is up, so that a script which reads it can trust the screen. */
static void update_title(Viewer *viewer)
{
    const SessionClock *clock = &viewer_snapshot(viewer)->clock;
    const Phrase state =
        viewer->shows_play
            ? phrase("playing")
            : phrase("%s at step %" PRIu64, clock->is_over ? "ended" : "paused", clock->step);
    const Phrase title = viewer->is_editing
                             ? editor_title(viewer->editor)
                             : phrase("%.120s: %s - shoal", viewer->name.text, state.text);
    if (strcmp(title.text, viewer->title.text) != 0)
        glfwSetWindowTitle(viewer->window, title.text);
    viewer->title = title;
}

static bool draw_frame(Viewer *viewer, ShoalError *error)
{
    Studio *studio = &viewer->studio;
    const double start = clock_seconds();
    const PixelSize window = lay_out(viewer);
    const Shot shot = studio_shot(studio);
    const bool redraws = viewer->is_picture_stale;
    viewer->is_picture_stale = false;
    if (window.width <= 0 || window.height <= 0)
        return true;
    if (redraws && !renderer_draw(&studio->renderer, &shot, FINISH_LIVE, error))
        return false;
    const GuiBox box = viewer->picture;
    /* The panels' background, which in software is far cheaper to clear than to paint. */
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    canvas_copy(&studio->renderer.picture, 0, (int)round(studio->scale * box.x),
                window.height - (int)round(studio->scale * box.y) - studio->size.height);
    gui_begin(window.width, window.height, (float)studio->scale);
    if (viewer->is_editing) {
        editor_show(viewer);
    } else {
        overlay_paint(&shot, viewer->name.text, box);
        paint_spring(viewer, &shot);
        panels_show(viewer);
    }
    gui_end();
    glfwSwapBuffers(viewer->window);
    if (redraws) {
        studio->frames++;
        viewer->frame_seconds += 0.2 * (clock_seconds() - start - viewer->frame_seconds);
    }
    update_title(viewer);
    return context_check("drawing the window", error);
}

static bool loop(Viewer *viewer, ShoalError *error)
{
    viewer->changes_mode = false;
    viewer->frames_due = 2;
    viewer->pointer.gesture = GESTURE_NONE;
    while (!viewer->changes_mode && !interrupt_requested() &&
           !(viewer->is_editing ? editor_is_done(viewer) : glfwWindowShouldClose(viewer->window))) {
        const double next_frame = clock_seconds() + SHORTEST_FRAME;
        if (viewer->editor)
            editor_watch_files(viewer);
        if (!(viewer->is_editing ? editor_update : take_news)(viewer, error))
            return false;
        const bool is_timed =
            clock_seconds() < viewer->notice_until + 2 * LONGEST_WAIT || gui_has_keyboard();
        if ((viewer->frames_due > 0 || viewer->is_picture_stale || is_timed) &&
            !draw_frame(viewer, error))
            return false;
        viewer->frames_due -= viewer->frames_due > 0;
        /* The panels catch up before new input is read, or a key could overtake a click. */
        if (gui_has_input_waiting() && viewer->whole.width > 0 && viewer->whole.height > 0) {
            viewer->frames_due = 3; /* To take it, act on it, and show that. */
            continue;
        }
        nanosleep(&(struct timespec){0, (long)(1e9 * fmax(next_frame - clock_seconds(), 0))}, NULL);
        if (viewer->frames_due > 0 || viewer->is_picture_stale ||
            (viewer->player && player_has_news(viewer->player)))
            glfwPollEvents();
        else
            glfwWaitEventsTimeout(LONGEST_WAIT);
        if (viewer->failure.status != SHOAL_OK)
            return FAILURE(error, "%s", viewer->failure.message);
    }
    return true;
}

static bool watch(Viewer *viewer, bool starts_with_step, ShoalError *error)
{
    Studio *studio = &viewer->studio;
    const PlayerSettings settings = viewer_settings(viewer);
    if (!(viewer->player = player_start(studio->session, &settings, glfwPostEmptyEvent, error)))
        return false;
    viewer->shows_play = !viewer->request->starts_paused && viewer->request->last_step > 0;
    player_play(viewer->player, viewer->shows_play);
    if (starts_with_step)
        viewer_step(viewer);
    bool ok = lend_spare_feed(viewer, error) && loop(viewer, error);
    if (!viewer->editor && !viewer->changes_mode)
        glfwHideWindow(viewer->window);
    ok = player_stop(viewer->player, ok ? error : NULL) && ok;
    viewer->player = NULL;
    feed_collect(spare_feed(studio));
    return ok;
}

/* The run is of a revision, which nothing changes, so stopping it is all that there is to undo.
 * What goes wrong in it is for the editor to show. */
static bool play_document(Viewer *viewer, ShoalError *error)
{
    Studio *studio = &viewer->studio;
    Editor *editor = viewer->editor;
    const Request *own = viewer->request;
    const Camera camera = studio->camera;
    Request request = *own;
    ShoalError problem = {0};
    editor_say(
        editor,
        "Starting. The first run of its kind compiles kernels, which can take half a minute.");
    if (!draw_frame(viewer, error))
        return false;
    if (editor_describe_run(editor, &request, &problem)) {
        viewer->is_editing = false;
        viewer->request = &request;
        studio_unload(studio);
        if (load_subject(viewer, &problem)) {
            lay_out(viewer);
            if (editor->document.kind != DOCUMENT_SCENE)
                studio_aim(studio, &request);
            watch(viewer, request.starts_paused, &problem);
        }
        viewer->request = own;
    }
    studio->camera = editor->document.kind == DOCUMENT_SCENE ? studio->camera : camera;
    editor_end_run(editor, &problem);
    return editor_enter(viewer, error);
}

static bool open_in_editor(Viewer *viewer, ShoalError *error)
{
    const Subject *subject = &viewer->request->subject;
    if (!(viewer->editor = editor_of_subject(subject, error)) || !editor_enter(viewer, error))
        return false;
    lay_out(viewer);
    if (subject->kind != SUBJECT_SCENE)
        studio_aim(&viewer->studio, viewer->request);
    return true;
}

bool window_run(Viewer *viewer, ShoalError *error)
{
    if (!viewer->editor) {
        const bool ok = watch(viewer, false, error);
        if (!viewer->changes_mode)
            return ok && studio_capture(&viewer->studio, 0, error);
        if (!open_in_editor(viewer, error))
            return false;
    }
    while (loop(viewer, error)) {
        if (!viewer->changes_mode)
            return true;
        if (!play_document(viewer, error))
            return false;
    }
    return false;
}
