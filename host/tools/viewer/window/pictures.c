#include "tools/viewer/window/pictures.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/pacer.h"
#include "tools/cli/progress.h"
#include "tools/viewer/render/png_file.h"
#include "tools/viewer/render/video.h"

/* Unless a speed is given, a tank's video lasts this long, or if its end is not known, plays at
 * this speed. */
#define TANK_VIDEO_SECONDS 20.0
#define OPEN_ENDED_SPEED 250.0

static uint64_t last_step_of(const Request *request, const Session *session)
{
    const Subject *subject = &request->subject;
    const uint64_t asked = request->last_step, recorded = session->clock.last_step;
    if (!subject_is_simulated(subject))
        return asked < recorded ? asked : recorded;
    if (asked != NO_LAST_STEP)
        return asked;
    if (subject->kind == SUBJECT_SCENE)
        return shoal_scene_info(subject->scene).steps;
    return subject->options.duration > 0
               ? (uint64_t)ceil(subject->options.duration / session->clock.timestep)
               : NO_LAST_STEP;
}

static bool advance(Session *session, uint64_t step, uint64_t last_step, Pacer *pacer,
                    ShoalError *error)
{
    const SessionClock *clock = &session->clock;
    while (clock->step < step && !clock->is_over && !interrupt_requested()) {
        const uint64_t slice = pacer_next_slice(pacer), left = step - clock->step;
        if (!session_step(session, slice < left ? slice : left, error))
            return false;
        progress_bar((double)clock->step / (double)last_step, "step %" PRIu64, clock->step);
    }
    return true;
}

static bool take_picture(Studio *studio, Finish finish, uint8_t *pixels, ShoalError *error)
{
    return studio_draw(studio, finish, error) &&
           canvas_read(&studio->renderer.picture, pixels, error);
}

static double video_speed(const Studio *studio, const Request *request, uint64_t last_step)
{
    if (request->speed > 0 || !studio->shown->snapshot.part_noun)
        return request->speed > 0 ? request->speed : 1;
    const SessionClock *clock = &studio->session->clock;
    return last_step == NO_LAST_STEP
               ? OPEN_ENDED_SPEED
               : fmax(((double)last_step * clock->timestep - clock->seconds) / TANK_VIDEO_SECONDS,
                      1);
}

static Finale finale(void)
{
    return interrupt_requested() ? FINALE_INTERRUPTED : FINALE_FINISHED;
}

static bool move_video(const void *staged, const char *path, ShoalError *error)
{
    return file_move(staged, path, error);
}

/* A frame that falls between two steps is shown from the later one, with a lag. */
static bool film(Studio *studio, const Request *request, uint64_t last_step, uint8_t *pixels,
                 ShoalError *error)
{
    const SessionClock *clock = &studio->session->clock;
    const double stride =
        video_speed(studio, request, last_step) / VIDEO_FRAME_RATE / clock->timestep;
    const double start = (double)clock->step;
    Video video = {0};
    Pacer pacer = {0};
    studio_aim(studio, request);
    const char *path = claim_stage(request->video, error);
    bool ok = path && video_start(&video, studio->size, path, error);
    for (bool is_last = false; ok && !is_last;) {
        const double moment =
            fmin(start + (double)studio->frames * stride, fmin((double)last_step, 0x1p63));
        ok = advance(studio->session, (uint64_t)ceil(moment - 1e-6), last_step, &pacer, error) &&
             studio_capture(studio, fmax((double)clock->step - moment, 0) * clock->timestep,
                            error) &&
             take_picture(studio, FINISH_FILM, pixels, error) && video_add(&video, pixels, error);
        is_last = moment >= (double)last_step || clock->is_over || interrupt_requested();
    }
    ok = ok && video_finish(&video, error);
    video_free(&video);
    return ok && claim_publish(request->video, (Harvest){finale(), .save = move_video}, error);
}

typedef struct Still {
    const uint8_t *pixels;
    PixelSize size;
} Still;

static bool save_still(const void *context, const char *path, ShoalError *error)
{
    const Still *still = context;
    return png_file_save(still->pixels, still->size, path, error);
}

static bool photograph(Studio *studio, const Request *request, uint64_t last_step, uint8_t *pixels,
                       ShoalError *error)
{
    studio->look.ramp_top = 0;
    if (!advance(studio->session, last_step, last_step, &(Pacer){0}, error) ||
        !studio_capture(studio, 0, error))
        return false;
    progress_status("Drawing");
    studio_aim(studio, request);
    return take_picture(studio, FINISH_STILL, pixels, error) &&
           claim_save(request->screenshot,
                      (Harvest){finale(), .save = save_still, &(Still){pixels, studio->size}},
                      error);
}

bool pictures_make(Studio *studio, const Request *request, ShoalError *error)
{
    const uint64_t last_step = last_step_of(request, studio->session);
    uint8_t *pixels = allocate((size_t)studio->size.width * (size_t)studio->size.height, 3, error);
    const bool ok = pixels &&
                    (!request->video || film(studio, request, last_step, pixels, error)) &&
                    (!request->screenshot || photograph(studio, request, last_step, pixels, error));
    progress_clear();
    free(pixels);
    return ok;
}
