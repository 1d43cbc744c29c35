#include "support/scene_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/message.h"

static char *last_text;

const char *scene_last_text(void)
{
    return last_text ? last_text : "";
}

ShoalScene *scene_try(const char *json, ShoalError *error)
{
    free(last_text);
    char *text = last_text = string_copy(json, NULL);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return shoal_scene_parse(text, "pile.json", error);
}

ShoalScene *scene_printf(const char *format, ...)
{
    static char json[1 << 18];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(json, sizeof json, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof json - 1);
    ShoalError error;
    ShoalScene *scene = scene_try(json, &error);
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

void assert_each_refused(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ShoalError error;
        if (scene_try(cases[i][0], &error))
            fail_msg("accepted %s", cases[i][0]);
        assert_bad_input(error, cases[i][1]);
    }
}
