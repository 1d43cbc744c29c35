#include "tools/viewer/window/studio.h"

#include "base/error.h"
#include "tools/cli/chosen_device.h"
#include "tools/cli/progress.h"
#include "tools/viewer/window/overlay.h"

/* In points. */
#define LEGEND_WIDTH 150.0

bool studio_start(Studio *studio, const Request *request, void *window, ShoalError *error)
{
    studio->shown = &studio->feeds[0];
    studio->look = request->look;
    studio->size = request->size;
    /* Words take the same share of a picture of any size, while they can be read. */
    studio->scale =
        request->scale > 0
            ? request->scale
            : fmin(fmax(fmin(studio->size.height / 720.0, studio->size.width / 960.0), 0.7), 8);
    return gui_open(window) ||
           FAILURE(error, "Dear ImGui cannot load OpenGL: install the package libgl1");
}

bool studio_load(Studio *studio, const Request *request, GlContext context, ShoalError *error)
{
    progress_status("Compiling kernels; later starts reuse them");
    const bool ok = (!subject_is_simulated(&request->subject) || studio->device ||
                     (studio->device = chosen_device_announce(
                          device_open_beside_gl(request->device, context, error)))) &&
                    (studio->session = session_create(&request->subject, studio->device, error)) &&
                    studio_capture(studio, 0, error) &&
                    request_look(request, &studio->shown->snapshot, &studio->look, error);
    progress_clear();
    return ok;
}

bool studio_open(Studio *studio, const Request *request, GlContext context, void *window,
                 ShoalError *error)
{
    return studio_start(studio, request, window, error) &&
           studio_load(studio, request, context, error);
}

void studio_unload(Studio *studio)
{
    for (int i = 0; i < 2; i++) {
        feed_free(&studio->feeds[i]);
        studio->feeds[i] = (Feed){0};
    }
    renderer_forget_meshes(&studio->renderer);
    session_free(studio->session);
    studio->session = NULL;
}

void studio_close(Studio *studio)
{
    if (!studio->shown)
        return;
    studio_unload(studio);
    renderer_free(&studio->renderer);
    gui_close();
    shoal_device_close(studio->device);
}

bool studio_capture(Studio *studio, double lag, ShoalError *error)
{
    Wishes wishes = look_wishes(&studio->look);
    wishes.lag = lag;
    if (!feed_capture(studio->shown, studio->session, &wishes, error))
        return false;
    look_fit_ramp(&studio->look, &studio->shown->snapshot);
    return true;
}

/* Rows of tanks are seen from the front, and from high enough to show the rows behind. So is
 * the floor of a flat tank. */
void studio_aim(Studio *studio, const Request *request)
{
    const Backdrop *backdrop = &studio->shown->snapshot.backdrop;
    const uint32_t tanks = backdrop->tank_count;
    studio->camera = (Camera){.yaw = request->yaw, .pitch = request->pitch};
    if (isnan(request->yaw)) {
        const bool has_rows = tanks > 0 && backdrop_place(backdrop, tanks - 1).at[1] > 0;
        const double *reach = backdrop->tank_reach.at;
        const bool is_flat = reach[2] < fmax(reach[0], reach[1]);
        studio->camera.yaw = (tanks > 1 ? 0 : 30) * DEGREE;
        studio->camera.pitch = (tanks == 0 ? 25 : has_rows || is_flat ? 32 : 16) * DEGREE;
    }
    studio_frame_all(studio);
    studio->camera.distance /= request->zoom;
}

/* Rows of tanks would reach under the legend. */
void studio_frame_all(Studio *studio)
{
    const Backdrop *backdrop = &studio->shown->snapshot.backdrop;
    const PixelSize size = studio->size;
    const bool makes_room = backdrop->tank_count > 1 && studio->look.shows[LAYER_LEGEND];
    const double margin = makes_room ? fmin(LEGEND_WIDTH * studio->scale, 0.25 * size.width) : 0;
    camera_frame(&studio->camera, (PixelSize){size.width - (int)margin, size.height}, backdrop);
    camera_pan(&studio->camera, size, (Spot){0.5 * margin, 0});
}

Shot studio_shot(const Studio *studio)
{
    return (Shot){studio->shown, &studio->camera, &studio->look, studio->size, studio->scale};
}

bool studio_draw(Studio *studio, Finish finish, ShoalError *error)
{
    const Shot shot = studio_shot(studio);
    if (!renderer_draw(&studio->renderer, &shot, finish, error))
        return false;
    overlay_stamp(&shot, studio->session->subject.name);
    studio->frames++;
    return true;
}
