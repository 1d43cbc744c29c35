/* Reads the extended XYZ files that shoal writes. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "io/trajectory/xyz.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    SHORTEST_ROW = 41 /* Twenty-one columns and the spaces between them. */
};

typedef struct Scanner {
    TrajectoryFile *file;
    Text line;
    size_t line_number;
} Scanner;

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r")] == '\0';
}

/* Moves past a whole number, which must end its word. */
static bool take_integer(const char **text, uint64_t most, uint64_t *value)
{
    *text += strspn(*text, " \t");
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *value = strtoull(*text, &end, 10);
    *text = end;
    return *value <= most && (!*end || isspace((unsigned char)*end));
}

static bool take_number(const char **text, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    const bool is_number = end > *text && (!*end || isspace((unsigned char)*end));
    *text = end;
    return is_number;
}

static const char *value_after(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? found + strlen(key) : "";
}

static bool next_line(Scanner *scanner)
{
    scanner->line_number++;
    return trajectory_read_line(scanner->file, &scanner->line);
}

static bool expected(const Scanner *scanner, const char *what, ShoalError *error)
{
    if (!scanner->file->legend.json)
        return NOT_OURS(error, "an extended XYZ");
    return BAD_INPUT(error, "line %zu: expected %s; mend the file there, or record it again",
                     scanner->line_number, what);
}

static bool read_legend(Scanner *scanner, ShoalError *error)
{
    char *json = strstr(scanner->line.data, XYZ_LEGEND_KEY);
    if (!json)
        return NOT_OURS(error, "an extended XYZ");
    json += strlen(XYZ_LEGEND_KEY);
    const size_t size = strcspn(json, "\"");
    for (size_t i = 0; i < size; i++)
        if (json[i] == '\'')
            json[i] = '"';
    return legend_parse(&scanner->file->legend, json, size, error);
}

/* The scanner is on the frame's first line. A frame that the file ends within is not marked. */
static bool scan_frame(Scanner *scanner, ShoalError *error)
{
    TrajectoryFile *file = scanner->file;
    const char *text = scanner->line.data;
    if (file->frame_count == 0 && strncmp(text, BYTE_ORDER_MARK, 3) == 0)
        text += 3;
    uint64_t count, step;
    if (!take_integer(&text, UINT32_MAX, &count) || !is_blank(text))
        return expected(scanner, "the number of bodies in a frame", error);
    const uint64_t place = (uint64_t)ftello(file->stream);
    file->is_cut_short = true;
    if (!next_line(scanner))
        return true;
    if (file->frame_count == 0 && !read_legend(scanner, error))
        return false;
    text = value_after(scanner->line.data, " step=");
    if (!strstr(scanner->line.data, XYZ_PROPERTIES) || !take_integer(&text, INT64_MAX, &step))
        return expected(scanner, "shoal's columns and a step", error);
    for (uint64_t row = 0; row < count; row++) {
        if (!next_line(scanner))
            return true;
        if (scanner->line.length < SHORTEST_ROW)
            return expected(scanner, "a body", error);
    }
    file->is_cut_short = false;
    file->end = (uint64_t)ftello(file->stream);
    return trajectory_mark(file, (FrameMark){step, place, count}, error);
}

/* A writer that was killed leaves a blank line and at most one frame, which may be dropped. More
 * than that is the user's. */
static bool scan_tail(Scanner *scanner, ShoalError *error)
{
    const Scanner start = *scanner;
    size_t frames = 0;
    for (bool has_more = true; has_more;) {
        scanner->file->is_cut_short |= !is_blank(scanner->line.data);
        frames += strstr(scanner->line.data, "Properties=") != NULL;
        has_more = next_line(scanner);
    }
    scanner->file->is_cut_short |= !is_blank(scanner->line.data);
    return (frames <= 1 && feof(scanner->file->stream)) ||
           expected(&start, "the number of bodies in a frame", error);
}

bool xyz_scan(TrajectoryFile *file, ShoalError *error)
{
    Scanner scanner = {.file = file};
    bool ok = true;
    while (next_line(&scanner) && !is_blank(scanner.line.data))
        if (!(ok = scan_frame(&scanner, error)) || file->is_cut_short)
            break;
    ok = ok && text_check(&scanner.line, error) &&
         (file->legend.json || file->is_cut_short || NOT_OURS(error, "an extended XYZ")) &&
         (file->is_cut_short ? feof(file->stream) || expected(&scanner, "text", error)
                             : scan_tail(&scanner, error));
    text_free(&scanner.line);
    return ok;
}

static bool take_floats(const char **text, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value;
        if (!take_number(text, &value) || !(fabs(value) < 0x1p128))
            return false;
        values[i] = (float)value;
    }
    return true;
}

static bool take_word(const char **text, uint32_t *word)
{
    uint64_t value = 0;
    const bool ok = take_integer(text, UINT32_MAX, &value);
    *word = (uint32_t)value;
    return ok;
}

static bool parse_body(const char *text, FrameBody *body)
{
    float half_edges[3];
    text += strspn(text, " \t");
    text += strcspn(text, " \t");
    return take_floats(&text, body->position, 3) && take_floats(&text, body->orientation + 1, 3) &&
           take_floats(&text, body->orientation, 1) && take_floats(&text, body->velocity, 3) &&
           take_floats(&text, body->angular_velocity, 3) && take_floats(&text, half_edges, 3) &&
           take_floats(&text, &body->scale, 1) && take_word(&text, &body->id) &&
           take_word(&text, &body->kind) && take_word(&text, &body->status) && is_blank(text);
}

static bool read_lines(const TrajectoryFile *file, Text *line, Frame *frame, ShoalError *error)
{
    const char *time = trajectory_read_line(file, line) ? value_after(line->data, " time=") : "";
    if (!take_number(&time, &frame->time))
        return BAD_INPUT(error, "its second line has no time; mend it, or record the file again");
    for (size_t i = 0; i < frame->count; i++)
        if (!trajectory_read_line(file, line) || !parse_body(line->data, &frame->bodies[i]))
            return BAD_INPUT(error,
                             "body %zu: expected a species and 20 finite numbers; mend that line, "
                             "or record the file again",
                             i);
    return true;
}

bool xyz_read(const TrajectoryFile *file, size_t index, Frame *frame, ShoalError *error)
{
    if (fseeko(file->stream, (off_t)file->marks[index].place, SEEK_SET) != 0)
        return FAILURE(error, "cannot go back to it");
    Text line = {0};
    locale_t previous = c_locale_enter();
    const bool ok = read_lines(file, &line, frame, error);
    c_locale_leave(previous);
    text_free(&line);
    return ok;
}
