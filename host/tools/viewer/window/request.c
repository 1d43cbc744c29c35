#include "tools/viewer/window/request.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/choice.h"
#include "base/error.h"
#include "tools/viewer/window/subject_input.h"

enum {
    LEAST_SIDE = 16,
    MOST_SIDE = 8192
};

/* Up to `room` finite numbers with one of `separators` between them; 0 if the text is not that. */
static size_t parse_numbers(const char *text, const char *separators, double *values, size_t room)
{
    for (size_t count = 0; count < room; text++) {
        char *end;
        values[count] = strtod(text, &end);
        if (end == text || !isfinite(values[count++]) || !strchr(separators, *end))
            return 0;
        if (!*(text = end))
            return count;
    }
    return 0;
}

static bool read_positive(const Arguments *arguments, const char *flag, double low, double high,
                          double *value, ShoalError *error)
{
    const char *text = arguments_value(arguments, flag);
    return !text || (parse_numbers(text, "", value, 1) && *value >= low && *value <= high) ||
           BAD_INPUT(error, "%s: expected a number from %g to %g, got \"%s\"", flag, low, high,
                     text);
}

static bool read_size(Request *request, const char *text, ShoalError *error)
{
    double sides[2];
    bool ok = parse_numbers(text, "xX", sides, 2) == 2;
    for (int i = 0; ok && i < 2; i++)
        ok = sides[i] >= LEAST_SIDE && sides[i] <= MOST_SIDE && sides[i] == floor(sides[i]);
    if (!ok)
        return BAD_INPUT(error,
                         "--resolution: expected WIDTHxHEIGHT, each from %d to %d, got \"%s\"",
                         LEAST_SIDE, MOST_SIDE, text);
    request->size = (PixelSize){(int)sides[0], (int)sides[1]};
    request->has_size = true;
    return true;
}

static bool read_camera(Request *request, const char *text, ShoalError *error)
{
    double values[3] = {0, 0, 1};
    if (parse_numbers(text, ",", values, 3) < 2 || fabs(values[1]) > 90 || values[2] < 0.01 ||
        values[2] > 1000)
        return BAD_INPUT(error,
                         "--camera: expected YAW,PITCH[,ZOOM] such as 30,20,1.5, with a pitch from "
                         "-90 to 90 and a zoom from 0.01 to 1000, got \"%s\"",
                         text);
    request->yaw = remainder(values[0], 360) * DEGREE;
    request->pitch = values[1] * DEGREE;
    request->zoom = values[2];
    return true;
}

static bool read_layers(Look *look, const char *list, bool shows, ShoalError *error)
{
    for (const char *at = list; at && *at; at += strspn(at, ",")) {
        char word[64];
        size_t layer;
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ","), at);
        if (!choice_find("layer", word, layer_names, LAYERS, &layer, error))
            return false;
        look->shows[layer] = shows;
        at += strcspn(at, ",");
    }
    return true;
}

static bool read_appearance(Request *request, const Arguments *arguments, ShoalError *error)
{
    const char *size = arguments_value(arguments, "--resolution");
    const char *camera = arguments_value(arguments, "--camera");
    const char *colour = arguments_value(arguments, "--colour");
    size_t colour_by = 0;
    if (colour &&
        !choice_find("colouring", colour, colour_by_names, COLOUR_BY_COUNT, &colour_by, error))
        return false;
    request->look.colour_by = (ColourBy)colour_by;
    request->has_colouring = colour != NULL;
    return (!size || read_size(request, size, error)) &&
           (!camera || read_camera(request, camera, error)) &&
           read_positive(arguments, "--scale", 0.5, 8, &request->scale, error) &&
           read_layers(&request->look, arguments_value(arguments, "--show"), true, error) &&
           read_layers(&request->look, arguments_value(arguments, "--hide"), false, error);
}

static bool read_playing(Request *request, const Arguments *arguments, ShoalError *error)
{
    const char *speed = arguments_value(arguments, "--speed");
    request->starts_paused = arguments_value(arguments, "--paused") != NULL;
    if (speed && choice_matches(speed, "max") && !arguments_value(arguments, "--video"))
        request->speed = INFINITY;
    else if (!read_positive(arguments, "--speed", 1e-6, 1e6, &request->speed, error))
        return false;
    return arguments_integer(arguments, "--steps", 0, UINT32_MAX - 1, &request->last_step, error);
}

static bool check_output(const Arguments *arguments, const char *flag, const char *extension,
                         ShoalError *error)
{
    const char *path = arguments_value(arguments, flag), *dot = path ? strrchr(path, '.') : NULL;
    return !path || (dot && strcasecmp(dot, extension) == 0) ||
           BAD_INPUT(error, "%s: expected a name that ends in %s, got \"%s\"", flag, extension,
                     path);
}

Request request_default(void)
{
    return (Request){.last_step = NO_LAST_STEP,
                     .size = {1280, 720},
                     .yaw = NAN,
                     .pitch = NAN,
                     .zoom = 1,
                     .look = look_default(COLOUR_BY_STATE)};
}

bool request_read_window(Request *request, const Arguments *arguments, ShoalError *error)
{
    *request = request_default();
    request->device = arguments->device;
    return read_appearance(request, arguments, error);
}

bool request_read(Request *request, const Arguments *arguments, ShoalError *error)
{
    if (!request_read_window(request, arguments, error))
        return false;
    return read_playing(request, arguments, error) &&
           check_output(arguments, "--screenshot", ".png", error) &&
           check_output(arguments, "--video", ".mp4", error) &&
           subject_input_read(&request->subject, arguments, error) &&
           claim_stake(&request->screenshot, arguments, "--screenshot", &output_picture, error) &&
           claim_stake(&request->video, arguments, "--video", &output_video, error);
}

void request_free(Request *request)
{
    shoal_scene_free(request->subject.scene);
    shoal_shape_free(request->subject.shape);
    shoal_shape_free(request->subject.first);
}

bool request_look(const Request *request, const Snapshot *snapshot, Look *look, ShoalError *error)
{
    *look = request->look;
    if (!request->has_colouring && request->subject.kind == SUBJECT_RESULTS)
        look->colour_by = COLOUR_BY_LOCK_TIME;
    if (!request->has_colouring && !snapshot->part_noun && snapshot->numbers > 0)
        look->colour_by = COLOUR_BY_ORDER;
    if (!request->has_colouring && look_can_colour(COLOUR_BY_OWN, snapshot))
        look->colour_by = COLOUR_BY_OWN;
    look_fit_ramp(look, snapshot);
    return look_can_colour(look->colour_by, snapshot) ||
           BAD_INPUT(error, "--colour: %s has no %s to show; try %s", request->subject.name,
                     look->colour_by == COLOUR_BY_OWN ? "colours of its own"
                                                      : colour_by_names[look->colour_by],
                     look->colour_by == COLOUR_BY_PLAN ? "state, or a shape with --strategy planned"
                                                       : "state");
}
