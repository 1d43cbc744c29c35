#include "fuzz/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/shape.h"
#include "io/shapes/shape_file.h"
#include "io/shapes/shape_text.h"

void fuzz_require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "Expected that %s\n", what);
    abort();
}

bool fuzz_check(bool ok, const ShoalError *error)
{
    const bool is_clear = ok || (error->status == SHOAL_BAD_INPUT && *error->message);
    if (!is_clear)
        fprintf(stderr, "Status %d: %s\n", (int)error->status, error->message);
    fuzz_require(is_clear, "a refusal is for bad input, and says why");
    return ok;
}

const char *fuzz_file(const char *name, const void *data, size_t size)
{
    remove(name); /* Truncating it instead would make some file systems flush it. */
    FILE *file = fopen(name, "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
                 "the working folder can be written");
    return name;
}

static void check_saves_as_text(const ShoalShape *shape)
{
    Text text = {0};
    shape_text_write(shape, &text);
    ShoalShape *again = shoal_shape_parse(text.data, NULL, NULL);
    fuzz_require(again && memcmp(again->size, shape->size, sizeof shape->size) == 0 &&
                     again->margin[0] == shape->margin[0] && again->margin[1] == shape->margin[1],
                 "saved text has the same box");
    fuzz_require(again->cubes == shape->cubes && again->seeds == shape->seeds &&
                     again->components == shape->components,
                 "saved text has the same counts");
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        fuzz_require(again->cells[i] == shape->cells[i] &&
                         shape_priority(again, i) == shape_priority(shape, i) &&
                         shape_is_skeleton(again, i) == shape_is_skeleton(shape, i),
                     "saved text has the same cells and marks");
    shoal_shape_free(again);
    text_free(&text);
}

void fuzz_shape(const char *name, const uint8_t *data, size_t size)
{
    static const char *const ups[] = {NULL, NULL, NULL, "-x", "y"};
    const ShoalShapeOptions options = {.up = ups[size % 5], .join = size % 2};
    ShoalError error = {0};
    ShoalShape *shape = shape_read((const char *)data, size, name, &options, &error);
    if (fuzz_check(shape != NULL, &error)) {
        fuzz_require(!options.join || shape->components == 1, "a joined shape is one piece");
        check_saves_as_text(shape);
    }
    shoal_shape_free(shape);
}
