#include "desktop.h"

#include <arpa/inet.h>
#include <png.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/filter.h"
#include "support/scratch.h"
#include "support/shared_device.h"

enum {
    MOST_WORDS = 32,
    MOST_TRIES = 3000, /* Room for a first, slow compilation of the kernels. */
    /* Words of an XWD file's header. */
    XWD_HEADER_SIZE = 0,
    XWD_BYTES_PER_LINE = 12,
    XWD_COLOUR_COUNT = 19,
    XWD_COLOUR_BYTES = 12
};

static pid_t server;

/* The server chooses a free display, and writes its number once it is ready. */
int desktop_start(void **state)
{
    int ends[2];
    if (scratch_enter(state) != 0 || pipe(ends) != 0 || (server = fork()) < 0)
        return -1;
    if (server == 0) {
        char descriptor[16];
        snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-screen", "0", "1280x720x24", "-fbdir",
               ".", "-nolisten", "tcp", "-noreset", "-nocursor", (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    char display[16] = ":";
    size_t length = 1;
    while (length + 1 < sizeof display && read(ends[0], display + length, 1) == 1 &&
           display[length] != '\n')
        length++;
    display[length] = '\0';
    close(ends[0]);
    if (length == 1)
        print_error("Xvfb did not start: install the package xvfb\n");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XDG_SESSION_TYPE");
    return length > 1 ? setenv("DISPLAY", display, 1) : -1;
}

int desktop_stop(void **state)
{
    if (server > 0 && kill(server, SIGTERM) == 0)
        waitpid(server, NULL, 0);
    return scratch_leave(state);
}

void desktop_do(const char *format, ...)
{
    char line[256], *words[MOST_WORDS + 1] = {"xdotool"};
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    for (size_t i = 1; i < MOST_WORDS && words[i - 1]; i++)
        words[i] = strtok(i == 1 ? line : NULL, " ");
    ShoalError error;
    Text output = {0};
    assert_succeeds(filter_run(words, "xdotool", "", &output, &error), error);
    text_free(&output);
}

Picture desktop_look(Area area)
{
    ShoalError error;
    char *file = file_read("Xvfb_screen0", 1 << 24, NULL, &error);
    assert_succeeds(file, error);
    uint32_t header[XWD_COLOUR_COUNT + 1];
    memcpy(header, file, sizeof header);
    const uint8_t *rows = (const uint8_t *)file + ntohl(header[XWD_HEADER_SIZE]) +
                          (size_t)XWD_COLOUR_BYTES * ntohl(header[XWD_COLOUR_COUNT]);
    const Picture picture = {area.width, area.height,
                             calloc((size_t)area.width * (size_t)area.height, sizeof(Rgb))};
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++) {
            const uint8_t *pixel = rows + (size_t)(area.y + y) * ntohl(header[XWD_BYTES_PER_LINE]) +
                                   4 * (size_t)(area.x + x);
            picture.pixels[y * area.width + x] = (Rgb){pixel[2], pixel[1], pixel[0]};
        }
    free(file);
    return picture;
}

Blob desktop_find(Area area, Shade *shade)
{
    const Picture picture = desktop_look(area);
    Blob blob = picture_find(picture, shade);
    free(picture.pixels);
    blob.x += area.x;
    blob.y += area.y;
    return blob;
}

void desktop_wait(int tries, const char *awaited)
{
    if (tries == MOST_TRIES) {
        desktop_keep_picture("failure");
        fail_msg("it never came true that %s", awaited);
    }
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

const char *desktop_title_after(const char *part)
{
    static char title[256];
    char *const words[] = {"xdotool", "search", "--name", " - shoal$", "getwindowname", NULL};
    Text output = {0};
    const bool is_found = filter_run(words, "xdotool", "", &output, NULL);
    snprintf(title, sizeof title, "%s", is_found ? output.data : "");
    text_free(&output);
    const char *found = strstr(title, part);
    return found ? found + strlen(part) : NULL;
}

static void (*script)(void);
static pid_t viewer;
static int expected_exit;

static void follow_script(pid_t child)
{
    viewer = child;
    script();
    viewer = 0;
}

/* A script that fails leaves its window open. */
int desktop_clear(UNUSED void **state)
{
    if (viewer > 0 && kill(viewer, SIGKILL) == 0)
        waitpid(viewer, NULL, 0);
    viewer = 0;
    desktop_do("mouseup 1");
    return 0;
}

Outcome desktop_use(const char *line, void (*user)(void))
{
    script = user;
    expected_exit = 0;
    desktop_do("mousemove 450 690");
    const Outcome outcome = program_launch((Launch){.line = line, .meddle = follow_script});
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.exit_code, expected_exit);
    return outcome;
}

int desktop_change_since(Picture before, Area area)
{
    const Picture now = desktop_look(area);
    const int difference = picture_difference(before, now);
    free(now.pixels);
    return difference;
}

void desktop_crash(void)
{
    assert_int_equal(kill(viewer, SIGKILL), 0);
    expected_exit = -1;
}

void desktop_keep_picture(const char *name)
{
    const char *folder = getenv("SHOAL_TEST_PICTURES");
    if (!folder)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    nanosleep(&(struct timespec){.tv_sec = 2}, NULL);
    const Picture picture = desktop_look((Area){0, 0, 1280, 720});
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 1280, .height = 720, .format = PNG_FORMAT_RGB};
    assert_true(png_image_write_to_file(&image, path, 0, picture.pixels, 0, NULL));
    free(picture.pixels);
}
