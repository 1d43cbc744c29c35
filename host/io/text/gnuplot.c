#include "io/text/gnuplot.h"

#include <string.h>

#include "base/encoding.h"
#include "base/filter.h"

static const char package[] = "gnuplot-nox";

bool gnuplot_check(ShoalError *error)
{
    Text version = {0};
    const bool ok =
        filter_run((char *[]){"gnuplot", "--version", NULL}, package, "", &version, error);
    text_free(&version);
    return ok;
}

bool gnuplot_draw(const Text *script, Text *picture, ShoalError *error)
{
    return text_check(script, error) &&
           filter_run((char *[]){"gnuplot", "--default-settings", NULL}, package, script->data,
                      picture, error);
}

/* All but the plainest characters go as octal escapes, which gnuplot expands only after it has
 * looked for quotes, macros and shell commands. It would read a digit as part of an escape. */
void gnuplot_escape(Text *script, const char *raw)
{
    Text text = {0};
    encoding_append_utf8(&text, raw, strlen(raw));
    bool is_plain = true;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        is_plain = ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || strchr(" .,-_/", c) ||
                   (c >= '0' && c <= '9' && is_plain);
        if (is_plain)
            text_append(script, &text.data[i], 1);
        else
            text_printf(script, "\\%03o", c < ' ' ? '?' : c);
        /* A word joiner, since gnuplot takes "&#x" and "\U+" for the code of a character. */
        if (c == '&' || c == '\\')
            text_printf(script, "\\342\\201\\240");
    }
    script->failed |= text.failed;
    text_free(&text);
}
