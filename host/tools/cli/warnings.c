#include "tools/cli/warnings.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/encoding.h"
#include "tools/cli/progress.h"

static Text given;

void warning_give(const char *format, ...)
{
    char lines[4 * PATH_MAX];
    va_list values;
    va_start(values, format);
    vsnprintf(lines, sizeof lines, format, values);
    va_end(values);
    const size_t start = given.length;
    encoding_append_printable(&given, lines, strlen(lines));
    progress_clear();
    fputs(given.failed ? lines : given.data + start, stderr);
}

void warnings_write_json(JsonWriter *json, const char *notes)
{
    Text all = {0};
    text_printf(&all, "%s\n%s", notes ? notes : "", given.data ? given.data : "");
    json_lines(json, "warnings", all.data);
    text_free(&all);
}

void warnings_free(void)
{
    text_free(&given);
}
