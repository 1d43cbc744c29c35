/* Writes extended XYZ. */
#include <inttypes.h>
#include <stdlib.h>

#include "geometry/space.h"
#include "io/trajectory/xyz.h"

enum {
    FLUSH_BYTES = 1 << 20
};

static void write_comment(Text *text, const TrajectoryFile *file, const Frame *frame)
{
    text_printf(text, XYZ_PROPERTIES "pbc=\"F F F\" step=%" PRIu64 " time=%.12e", frame->step,
                frame->time);
    if (file->frame_count == 0) {
        text_printf(text, XYZ_LEGEND_KEY);
        for (const char *c = file->legend.json; *c; c++)
            text_append(text, *c == '"' ? "'" : c, 1);
        text_printf(text, "\"");
    }
    text_printf(text, "\n");
}

static void write_body(Text *text, const FrameBody *body, Vector half_edges)
{
    const float *p = body->position, *q = body->orientation, *v = body->velocity;
    const float *w = body->angular_velocity;
    const Vector half = vector_scale(half_edges, body->scale);
    text_printf(text, "X %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g ", p[0],
                p[1], p[2], q[1], q[2], q[3], q[0], v[0], v[1], v[2], w[0], w[1], w[2]);
    text_printf(text, "%.6g %.6g %.6g %.9g %u %u %u\n", half.at[0], half.at[1], half.at[2],
                body->scale, body->id, body->kind, body->status);
}

static bool write_bodies(TrajectoryFile *file, Text *text, const Frame *frame, ShoalError *error)
{
    const ShoalScene *kinds = file->legend.kinds;
    Vector centre, *half_edges = allocate(kinds->body_count, sizeof *half_edges, error);
    bool ok = half_edges != NULL;
    for (size_t kind = 0; ok && kind < kinds->body_count; kind++)
        collider_bounds(&kinds->bodies[kind].collider, centre.at, half_edges[kind].at);
    for (size_t i = 0; ok && i < frame->count; i++) {
        write_body(text, &frame->bodies[i], half_edges[frame->bodies[i].kind]);
        ok = text->length < FLUSH_BYTES || trajectory_flush(file, text, error);
    }
    free(half_edges);
    return ok && trajectory_flush(file, text, error);
}

/* Readers stop at a blank line, so one stands in for the frame's first byte until all is there. */
bool xyz_append(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    const uint64_t start = file->end;
    char count[24];
    snprintf(count, sizeof count, "%zu", frame->count);
    Text text = {0};
    text_printf(&text, "\n%s\n", count + 1);
    write_comment(&text, file, frame);
    const bool ok = trajectory_trim(file, error) && write_bodies(file, &text, frame, error) &&
                    trajectory_write_at(file, start, count, 1, error);
    text_free(&text);
    return ok;
}
