/* Replaces this process with shoal-view. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "tools/cli/companion.h"
#include "tools/cli/drawing.h"

#ifndef MISSING_PACKAGES
#define MISSING_PACKAGES ""
#endif

static const char viewer_name[] = "shoal-view";

/* Parsing cut the words, so they are written out again, each followed by a NUL. */
static size_t write_words(const Arguments *arguments, Text *words)
{
    const Flag *flags = arguments->command->flags;
    text_printf(words, "%s%c%s%c", viewer_name, 0, arguments->command->name, 0);
    for (size_t i = 0; i < COMMAND_MAX_FLAGS; i++)
        if (arguments->values[i])
            text_printf(words, "%s%s%s%c", flags[i].name, flags[i].value_name ? "=" : "",
                        arguments->values[i], 0);
    for (size_t i = 0; i < arguments->setting_count; i++)
        text_printf(words, "--set=%s=%s%c", arguments->settings[i].key,
                    arguments->settings[i].value, 0);
    if (arguments->device)
        text_printf(words, "--device=%s%c", arguments->device, 0);
    if (arguments->json)
        text_printf(words, "--json%c", 0);
    text_printf(words, "--%c", 0);
    for (size_t i = 0; i < arguments->operand_count; i++)
        text_printf(words, "%s%c", arguments->operands[i], 0);
    size_t count = 0;
    for (size_t i = 0; i < words->length; i++)
        count += words->data[i] == '\0';
    return count;
}

bool drawing_view(const Arguments *arguments, Report *report, ShoalError *error)
{
    (void)report;
    Text text = {0};
    const size_t count = write_words(arguments, &text);
    char **words = text_check(&text, error) ? allocate(count + 1, sizeof *words, error) : NULL;
    if (words) {
        for (size_t i = 0, at = 0; i < count; at += strlen(words[i++]) + 1)
            words[i] = text.data + at;
        companion_start(viewer_name, words, MISSING_PACKAGES, error);
    }
    free(words);
    text_free(&text);
    return false;
}

bool drawing_edit(const Arguments *arguments, Report *report, ShoalError *error)
{
    return drawing_view(arguments, report, error);
}

bool drawing_bench(const Arguments *arguments, Report *report, ShoalError *error)
{
    return drawing_view(arguments, report, error);
}
