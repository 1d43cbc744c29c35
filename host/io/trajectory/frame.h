/* One moment of a trajectory. */
#ifndef SHOAL_TRAJECTORY_FRAME_H
#define SHOAL_TRAJECTORY_FRAME_H

#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

/* Files hold these numbers. */
typedef enum BodyStatus {
    BODY_MOVING,
    BODY_FIXED, /* A static body, or a locked cube. */
    BODY_ASLEEP,
    BODY_STATUSES
} BodyStatus;

typedef struct FrameBody {
    uint32_t id;     /* Its place in the scene. Particles or locked cubes follow the bodies. */
    uint32_t kind;   /* Its shape, among the legend's. */
    uint32_t status; /* A BodyStatus. */
    float scale;     /* Of that shape. */
    float position[3];
    float orientation[4]; /* w, x, y, z. */
    float velocity[3];
    float angular_velocity[3];
} FrameBody;

/* Holds nothing that an emitter has yet to release, or that a drain has taken. A particle is a body
 * whose kind says so. */
typedef struct Frame {
    uint64_t step;
    double time;
    size_t count;
    FrameBody *bodies;
    /* Of cloth and soft bodies, as places in `bodies`. Only VTK keeps them. */
    size_t triangle_count;
    uint32_t (*triangles)[3];
} Frame;

/* One member of FrameBody, for the formats that store each as an array. */
typedef struct Column {
    size_t offset;
    uint32_t width; /* In words of four bytes. */
} Column;

#define COLUMN(member)                                                                             \
    {                                                                                              \
        offsetof(FrameBody, member), sizeof(((FrameBody *)0)->member) / 4                          \
    }

static inline void frame_append_column(Text *bytes, const Frame *frame, Column column)
{
    for (size_t i = 0; i < frame->count; i++)
        text_append(bytes, (const char *)&frame->bodies[i] + column.offset,
                    column.width * sizeof(uint32_t));
}

#endif
