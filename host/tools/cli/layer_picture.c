#include "tools/cli/layer_picture.h"

#include <stdio.h>
#include <string.h>

#include "geometry/shape.h"
#include "io/shapes/shape_text.h"

enum {
    COLUMNS = 80,
    MAX_LINES = 64,
    GAP = 2,
    LABEL_WIDTH = 3
};

/* Layers run left to right in bands. A band is a line of labels, then the rows, then a blank. */
typedef struct Picture {
    int size[3];
    int pitch;
    int layers_per_band;
    int layers_shown;
    char lines[MAX_LINES][COLUMNS + GAP];
} Picture;

static int band_height(const Picture *picture)
{
    return picture->size[1] + 2;
}

static void put(Picture *picture, int x, int y, int z, char symbol)
{
    if (z < picture->layers_shown)
        picture->lines[z / picture->layers_per_band * band_height(picture) + 1 + y]
                      [z % picture->layers_per_band * picture->pitch + x] = symbol;
}

static void put_label(Picture *picture, int z)
{
    int x = 0;
    for (int number = z + 1; number >= 10; number /= 10)
        x++;
    for (int number = z + 1; number > 0; number /= 10)
        put(picture, x--, -1, z, (char)('0' + number % 10));
}

static char symbol_with_marks(const ShoalShape *shape, size_t index)
{
    const char symbol = shape_text_symbol(shape, index);
    return (char)(symbol == '#' && shape_priority(shape, index) != SHAPE_NO_PRIORITY ? '+'
                                                                                     : symbol);
}

static char symbol_without_marks(const ShoalShape *shape, size_t index)
{
    return ".#S"[shape->cells[index]];
}

static char symbol_as_hole(const ShoalShape *shape, size_t index)
{
    return shape->cells[index] ? 'o' : '.';
}

static void draw(Picture *picture, const ShoalShape *shape,
                 char (*symbol_of)(const ShoalShape *, size_t))
{
    const ShoalShapeInfo info = shoal_shape_info(shape);
    memcpy(picture->size, info.size, sizeof info.size);
    memset(picture->lines, ' ', sizeof picture->lines);
    picture->pitch = (info.size[0] > LABEL_WIDTH ? info.size[0] : LABEL_WIDTH) + GAP;
    picture->layers_per_band = (COLUMNS + GAP) / picture->pitch;
    const int room = MAX_LINES / band_height(picture) * picture->layers_per_band;
    picture->layers_shown = info.size[2] < room ? info.size[2] : room;
    for (int z = 0; z < picture->layers_shown; z++) {
        put_label(picture, z);
        for (int y = 0; y < info.size[1]; y++)
            for (int x = 0; x < info.size[0]; x++)
                put(picture, x, y, z, symbol_of(shape, shape_index(info.size, x, y, z)));
    }
}

static void append(Text *text, const Picture *picture, const char *legend)
{
    if (picture->layers_shown == 0) {
        text_printf(text, "Layers of %d x %d cells are too large to draw here.\n", picture->size[0],
                    picture->size[1]);
        return;
    }
    const int bands = (picture->layers_shown - 1) / picture->layers_per_band + 1;
    for (int line = 0; line < bands * band_height(picture); line++) {
        int length = COLUMNS;
        while (length > 0 && picture->lines[line][length - 1] == ' ')
            length--;
        text_printf(text, "%.*s\n", length, picture->lines[line]);
    }
    if (picture->layers_shown < picture->size[2])
        text_printf(text, "The lowest %d of %d layers", picture->layers_shown, picture->size[2]);
    else
        text_printf(text, "Layers from the bottom up");
    text_printf(text, ":  %s\n", legend);
}

void layer_picture_of_shape(Text *text, const ShoalShape *shape)
{
    Picture picture;
    draw(&picture, shape, symbol_with_marks);
    char legend[COLUMNS];
    snprintf(legend, sizeof legend, "# cube  S seed  . empty%s%s",
             shape->marks.is_skeleton ? "  K skeleton" : "",
             shape->marks.priorities ? "  0-9 priority  + other priority" : "");
    append(text, &picture, legend);
}

void layer_picture_of_structure(Text *text, const ShoalShape *target, const ShoalLock *locks,
                                size_t lock_count, bool is_cut_off)
{
    Picture picture;
    draw(&picture, target, symbol_as_hole);
    for (size_t i = 0; i < lock_count; i++)
        put(&picture, locks[i].cell[0], locks[i].cell[1], locks[i].cell[2], '#');
    append(text, &picture,
           is_cut_off ? "# placed  o not placed yet  . outside the target"
                      : "# placed  o hole  . outside the target");
}

void layer_picture_of_plan(Text *text, const ShoalShape *shape, const Plan *plan)
{
    Picture picture;
    draw(&picture, shape, symbol_without_marks);
    for (size_t i = 0; i < plan->fault_count; i++)
        put(&picture, plan->faults[i][0], plan->faults[i][1], plan->faults[i][2], '!');
    for (const PlanStep *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        const int *at = step->cell;
        const bool is_drawn = at[0] >= 0 && at[0] < shape->size[0] && at[1] >= 0 &&
                              at[1] < shape->size[1] && at[2] < shape->size[2];
        if (is_drawn && (step->rule & RULE_SCAFFOLD || plan_adds_seed(shape, step)))
            put(&picture, at[0], at[1], at[2], step->rule & RULE_SCAFFOLD ? 't' : '*');
    }
    append(text, &picture, "S seed  ! at fault  * new seed  t scaffold");
}
