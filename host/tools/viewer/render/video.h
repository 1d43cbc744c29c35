/* Pipes pictures to ffmpeg. The file appears only when it is finished. */
#ifndef SHOAL_RENDER_VIDEO_H
#define SHOAL_RENDER_VIDEO_H

#include <sys/types.h>

#include "base/file.h"
#include "tools/viewer/render/camera.h"

enum {
    VIDEO_FRAME_RATE = 30
};

/* Starts zeroed. */
typedef struct Video {
    Output output;
    size_t frame_bytes;
    FILE *frames, *complaint;
    pid_t encoder;
} Video;

/* The caller ignores SIGPIPE, and frees the video whatever happens. */
bool video_start(Video *video, PixelSize size, const char *path, ShoalError *error);
/* `pixels` are as canvas_read gives them. */
bool video_add(Video *video, const uint8_t *pixels, ShoalError *error);
bool video_finish(Video *video, ShoalError *error);
void video_free(Video *video);

#endif
