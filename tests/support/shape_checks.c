#include "support/shape_checks.h"

#include <stdlib.h>
#include <string.h>

#include "io/shapes/shape_file.h"
#include "io/shapes/shape_text.h"
#include "support/message.h"

ShoalShape *shape_or_fail(ShoalShape *shape, const ShoalError *error)
{
    if (!shape) {
        fail_msg("%s", error->message);
        abort(); /* Not reached, which the analyser cannot tell. */
    }
    return shape;
}

ShoalShape *shape_from_file(const char *path, ShoalShapeOptions options)
{
    ShoalError error;
    return shape_or_fail(shoal_shape_import(path, &options, &error), &error);
}

ShoalShape *shape_from_text(const char *name, const char *text)
{
    ShoalError error;
    return shape_or_fail(shape_read(text, strlen(text), name, NULL, &error), &error);
}

void assert_shape_equals(ShoalShape *shape, const ShoalShape *expected)
{
    bool is_same = memcmp(shape->size, expected->size, sizeof shape->size) == 0;
    for (size_t i = 0; is_same && i < shape_volume(shape->size); i++)
        is_same = shape->cells[i] == expected->cells[i] &&
                  shape_priority(shape, i) == shape_priority(expected, i) &&
                  shape_is_skeleton(shape, i) == shape_is_skeleton(expected, i);
    if (!is_same) {
        Text both = {0};
        shape_text_write(shape, &both);
        text_printf(&both, "but expected\n");
        shape_text_write(expected, &both);
        fail_msg("%s is\n%s", shape->name, both.data);
    }
    shoal_shape_free(shape);
}

void assert_shape_is(ShoalShape *shape, const char *layers)
{
    ShoalShape *expected = shape_from_text("expected.txt", layers);
    assert_shape_equals(shape, expected);
    shoal_shape_free(expected);
}

void assert_bytes_refused(const char *name, const char *bytes, size_t size, const char *message)
{
    ShoalError error;
    if (shape_read(bytes, size, name, &(ShoalShapeOptions){.size = 4}, &error))
        fail_msg("%s, of %zu bytes, was read; expected \"%s\"", name, size, message);
    assert_bad_input(error, message);
}
