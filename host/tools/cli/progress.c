#include "tools/cli/progress.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    ASSUMED_COLUMNS = 80
};

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : ASSUMED_COLUMNS;
}

/* A line that wrapped could not be redrawn, so it is cut short. */
void progress_status(const char *status)
{
    const char *terminal = getenv("TERM");
    if (isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0))
        fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, status);
}

void progress_bar(double fraction, const char *format, ...)
{
    fraction = fmin(fmax(fraction, 0), 1);
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(fraction * BAR_WIDTH));

    char line[160];
    const int length = snprintf(line, sizeof line, "[%s] %3d%%  ", bar, (int)(100 * fraction));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - (size_t)length, format, arguments);
    va_end(arguments);
    progress_status(line);
}

void progress_clear(void)
{
    progress_status("");
}

void progress_note(const char *line)
{
    progress_clear();
    fprintf(stderr, "%s\n", line);
}

void progress_log(const char *line, void *context)
{
    (void)context;
    progress_note(line);
}
