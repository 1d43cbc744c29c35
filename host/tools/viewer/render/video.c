#include "tools/viewer/render/video.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

extern char **environ;

/* In a process group of its own, so that Ctrl-C reaches only us and the file can be finished. */
static int spawn(Video *video, char *const *words, int input)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(video->complaint), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(video->complaint), STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int code = posix_spawnp(&video->encoder, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

bool video_start(Video *video, PixelSize size, const char *path, ShoalError *error)
{
    if (!output_open(&video->output, path, error))
        return false;
    char shape[32], rate[8], target[PATH_MAX + 8];
    snprintf(shape, sizeof shape, "%dx%d", size.width, size.height);
    snprintf(rate, sizeof rate, "%d", VIDEO_FRAME_RATE);
    snprintf(target, sizeof target, "file:%s",
             video->output.is_atomic ? video->output.temporary : path);
    /* H.264 needs even sides. */
    /* clang-format off */
    char *const words[] = {
        "ffmpeg", "-v", "error", "-y",
        "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", shape, "-r", rate, "-i", "pipe:0",
        "-vf", "vflip,crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709",
        "-colorspace", "bt709", "-pix_fmt", "yuv420p", "-crf", "18",
        "-movflags", "+faststart", "-f", "mp4", target, NULL};
    /* clang-format on */
    int ends[2];
    if (!(video->complaint = tmpfile()) || pipe(ends) != 0)
        return FAILURE(error, "cannot start ffmpeg: %s", strerror(errno));
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    const int code = spawn(video, words, ends[0]);
    close(ends[0]);
    video->frame_bytes = 3 * (size_t)size.width * (size_t)size.height;
    if (!(video->frames = fdopen(ends[1], "wb")))
        close(ends[1]);
    if (code == ENOENT)
        return FAILURE(error, "ffmpeg is missing: install the package ffmpeg");
    return (code == 0 && video->frames) ||
           FAILURE(error, "cannot start ffmpeg: %s", strerror(code ? code : errno));
}

static bool wait_for_encoder(Video *video)
{
    bool ok = video->frames && fclose(video->frames) == 0;
    int status = 0;
    while (video->encoder > 0 && waitpid(video->encoder, &status, 0) < 0 && errno == EINTR)
        continue;
    video->frames = NULL;
    video->encoder = 0;
    return ok && status == 0;
}

static bool pass_on_complaint(Video *video, ShoalError *error)
{
    char text[512];
    wait_for_encoder(video);
    rewind(video->complaint);
    text[fread(text, 1, sizeof text - 1, video->complaint)] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return FAILURE(error, "ffmpeg failed: %s", *text ? text : "it gave no reason");
}

bool video_add(Video *video, const uint8_t *pixels, ShoalError *error)
{
    return fwrite(pixels, video->frame_bytes, 1, video->frames) == 1 ||
           pass_on_complaint(video, error);
}

bool video_finish(Video *video, ShoalError *error)
{
    return wait_for_encoder(video) ? output_commit(&video->output, error)
                                   : pass_on_complaint(video, error);
}

void video_free(Video *video)
{
    wait_for_encoder(video);
    if (video->complaint)
        fclose(video->complaint);
    output_abandon(&video->output);
}
