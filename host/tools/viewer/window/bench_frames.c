/* shoal bench frames: the time that a live frame takes to simulate, to transfer and to draw. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/count_of.h"
#include "base/error.h"
#include "io/text/json_writer.h"
#include "tools/bench/workload.h"
#include "tools/cli/drawing.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/progress.h"
#include "tools/cli/warnings.h"
#include "tools/viewer/render/headless.h"
#include "tools/viewer/window/studio.h"

enum {
    MOST_SIZES = 32,
    TANK_WARM_UP_STEPS = 80000, /* By then about half the wrench stands. */
    WARM_UP_FRAMES = 2,         /* In which drivers compile. */
    MOST_FRAMES = 100,
    FEWEST_FRAMES = 5,
    BODY_FRAMES = 2000000 /* Sets the number of frames between those two. */
};

typedef enum Phase {
    PHASE_SIMULATE,
    PHASE_TRANSFER,
    PHASE_DRAW,
    PHASES
} Phase;

typedef struct FrameTimes {
    const char *name;
    uint64_t bodies;
    uint64_t frames;
    double milliseconds[PHASES]; /* For one frame. */
    const char *transfer;
    bool is_valid;
} FrameTimes;

typedef struct FrameBench {
    const Arguments *arguments;
    GlContext context;
    uint64_t frames; /* 0 lets each size choose. */
    ShoalDeviceInfo device;
    FrameTimes results[MOST_SIZES + 1];
    size_t count;
} FrameBench;

static bool time_frame(Studio *studio, double seconds[PHASES], ShoalError *error)
{
    const double start = clock_seconds();
    if (!session_step(studio->session, 1, error))
        return false;
    const double stepped = clock_seconds();
    if (!studio_capture(studio, 0, error))
        return false;
    glFinish();
    const double captured = clock_seconds();
    const bool ok = studio_draw(studio, FINISH_LIVE, error);
    glFinish();
    seconds[PHASE_SIMULATE] += stepped - start;
    seconds[PHASE_TRANSFER] += captured - stepped;
    seconds[PHASE_DRAW] += clock_seconds() - captured;
    return ok;
}

/* Bodies are the only strong colours in the middle of a picture. */
static bool check_picture(Studio *studio, bool *shows_bodies, ShoalError *error)
{
    const size_t width = (size_t)studio->size.width, count = width * (size_t)studio->size.height;
    uint8_t *pixels = allocate(count, 3, error);
    const bool ok = pixels && canvas_read(&studio->renderer.picture, pixels, error);
    size_t coloured = 0;
    for (size_t i = 0; ok && i < count; i++)
        coloured += i % width > width / 4 && abs(pixels[3 * i] - pixels[3 * i + 2]) > 60;
    *shows_bodies = coloured > count / 200;
    free(pixels);
    return ok;
}

static bool time_frames(FrameBench *bench, Studio *studio, FrameTimes *times, ShoalError *error)
{
    const uint64_t bodies = studio->shown->snapshot.moving_bodies;
    const uint64_t frames =
        bench->frames
            ? bench->frames
            : (uint64_t)fmin(fmax(BODY_FRAMES / (double)bodies, FEWEST_FRAMES), MOST_FRAMES);
    double unused[PHASES] = {0}, seconds[PHASES] = {0};
    for (uint64_t i = 0; i < WARM_UP_FRAMES + frames; i++) {
        if (interrupt_requested())
            return true;
        progress_bar((double)i / (double)(WARM_UP_FRAMES + frames), "frames of the %s",
                     times->name);
        if (!time_frame(studio, i < WARM_UP_FRAMES ? unused : seconds, error))
            return false;
    }
    times->bodies = bodies;
    times->frames = frames;
    times->transfer = feed_transfer_name(studio->shown);
    for (Phase phase = 0; phase < PHASES; phase++)
        times->milliseconds[phase] = 1e3 * seconds[phase] / (double)frames;
    bench->device = *shoal_device_info(studio->device);
    bench->count++;
    return check_picture(studio, &times->is_valid, error);
}

static bool measure(FrameBench *bench, Subject subject, uint64_t warm_up_steps, ShoalError *error)
{
    Request request = request_default();
    request.subject = subject;
    request.device = bench->arguments->device;
    Studio studio = {0};
    bool ok = studio_open(&studio, &request, bench->context, NULL, error) &&
              session_step(studio.session, warm_up_steps, error);
    if (ok) {
        studio_aim(&studio, &request);
        bench->results[bench->count] = (FrameTimes){.name = subject.name};
        ok = time_frames(bench, &studio, &bench->results[bench->count], error);
    }
    studio_close(&studio);
    request_free(&request);
    return ok;
}

static bool measure_tank(FrameBench *bench, ShoalError *error)
{
    Subject subject = {
        .kind = SUBJECT_TANKS, .name = "wrench", .options = shoal_assembly_default_options()};
    subject.options.runs = 1;
    ShoalTank *tank = shoal_tank_create(NULL, error);
    if (!tank)
        return false;
    subject.tank = *tank;
    shoal_tank_free(tank);
    return (subject.shape = shoal_shape_load(subject.name, error)) &&
           measure(bench, subject, TANK_WARM_UP_STEPS, error);
}

static bool measure_pile(FrameBench *bench, uint64_t bodies, ShoalError *error)
{
    Workload workload;
    Subject subject = {.kind = SUBJECT_SCENE, .name = workload_names[WORKLOAD_PILE]};
    return workload_plan(&(WorkloadRequest){.kind = WORKLOAD_PILE, .bodies = bodies}, &workload,
                         error) &&
           (subject.scene = workload_scene(&workload, error)) && measure(bench, subject, 0, error);
}

static double frames_a_second(const FrameTimes *times)
{
    const double *ms = times->milliseconds;
    return 1e3 / (ms[PHASE_SIMULATE] + ms[PHASE_TRANSFER] + ms[PHASE_DRAW]);
}

static void write_json(Report *report, const FrameBench *bench)
{
    JsonWriter json = json_begin(&report->text);
    json_string(&json, "device_name", bench->device.name);
    json_string(&json, "renderer", context_renderer());
    json_bool(&json, "interrupted", report->interrupted);
    json_begin_list(&json, "results");
    for (const FrameTimes *times = bench->results; times < bench->results + bench->count; times++) {
        json_begin_object(&json, NULL);
        json_string(&json, "name", times->name);
        json_integer(&json, "bodies", times->bodies);
        json_integer(&json, "frames", times->frames);
        json_number(&json, "ms_per_step", times->milliseconds[PHASE_SIMULATE]);
        json_number(&json, "ms_per_transfer", times->milliseconds[PHASE_TRANSFER]);
        json_number(&json, "ms_per_draw", times->milliseconds[PHASE_DRAW]);
        json_number(&json, "frames_per_second", frames_a_second(times));
        json_string(&json, "transfer", times->transfer);
        json_bool(&json, "valid", times->is_valid);
        json_end_object(&json);
    }
    json_end_list(&json);
    warnings_write_json(&json, NULL);
    json_end(&json);
}

static void write_table(Text *text, const FrameBench *bench)
{
    const PixelSize size = request_default().size;
    text_printf(text, "Frames of %d by %d, one step each, on %s and %s\n\n", size.width,
                size.height, bench->device.name, context_renderer());
    text_printf(text, "  %-7s %9s %12s %12s %9s %9s  %s\n", "", "bodies", "simulate ms",
                "transfer ms", "draw ms", "frames/s", "buffers");
    for (const FrameTimes *times = bench->results; times < bench->results + bench->count; times++)
        text_printf(text, "  %-7s %9.0f %12.2f %12.2f %9.1f %9.1f  %s%s\n", times->name,
                    (double)times->bodies, times->milliseconds[PHASE_SIMULATE],
                    times->milliseconds[PHASE_TRANSFER], times->milliseconds[PHASE_DRAW],
                    frames_a_second(times), times->transfer, times->is_valid ? "" : "  BLANK");
}

static bool check_flags(const Arguments *arguments, ShoalError *error)
{
    static const char *const others[] = {"--out", "--plot", "--no-profile"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (arguments_value(arguments, others[i]))
            return BAD_INPUT(error, "%s is not for " FRAMES_BENCHMARK "; --json prints its results",
                             others[i]);
    return (arguments->operand_count == 1 && arguments->setting_count == 0) ||
           BAD_INPUT(error, FRAMES_BENCHMARK " runs alone, with no other scene and no --set");
}

bool drawing_bench(const Arguments *arguments, Report *report, ShoalError *error)
{
    FrameBench bench = {.arguments = arguments};
    uint64_t sizes[MOST_SIZES] = {1000, 100000, 1000000};
    size_t size_count = 3;
    if (!check_flags(arguments, error) ||
        !arguments_integers(arguments, "--sizes", WORKLOAD_LEAST_BODIES, WORKLOAD_MOST_BODIES,
                            sizes, MOST_SIZES, &size_count, error) ||
        !arguments_integer(arguments, "--steps", 1, INT32_MAX, &bench.frames, error))
        return false;
    interrupt_catch();
    bool ok = headless_open(&bench.context, error) && measure_tank(&bench, error);
    for (size_t i = 0; ok && i < size_count && !interrupt_requested(); i++)
        ok = measure_pile(&bench, sizes[i], error);
    progress_clear();
    report->interrupted = interrupt_requested();
    report->is_whole = bench.count > 0;
    if (report->is_whole && arguments->json)
        write_json(report, &bench);
    else if (report->is_whole)
        write_table(&report->text, &bench);
    for (size_t i = 0; ok && i < bench.count; i++)
        ok = bench.results[i].is_valid || FAILURE(error, "a picture came out blank");
    headless_close(&bench.context);
    return ok;
}
