#include "io/shapes/listed_cells.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/c_locale.h"
#include "base/choice.h"
#include "base/count_of.h"
#include "base/plural.h"

enum {
    MAX_LISTED = 1 << 23,
    MAX_WORD = 64,
    MAX_IGNORED_BYTES = 120
};

const char *const cell_field_names[CELL_FIELDS] = {"x",        "y",        "z",     "seed",
                                                   "skeleton", "priority", "filled"};

const ListedCell listed_cube = {.content = {SHOAL_CELL_CUBE, SHAPE_NO_PRIORITY, false}};

static const struct {
    const char *name;
    CellField field;
} other_names[] = {{"order", CELL_PRIORITY},  {"seeds", CELL_SEED},
                   {"is_seed", CELL_SEED},    {"is_skeleton", CELL_SKELETON},
                   {"occupied", CELL_FILLED}, {"solid", CELL_FILLED}};

CellField cell_field_find(const char *name)
{
    char word[MAX_WORD];
    size_t length = 0;
    for (; *name && !strchr("([", *name) && length + 1 < sizeof word; name++)
        if (*name != ' ' && *name != '\t')
            word[length++] = *name;
    word[length] = '\0';
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (choice_matches(word, other_names[i].name))
            return other_names[i].field;
    CellField field = CELL_X;
    while (field < CELL_FIELDS && strcasecmp(word, cell_field_names[field]) != 0)
        field++;
    return field;
}

bool cell_field_ignore(const char *name, Text *ignored, ShoalError *error)
{
    char quoted[MAX_WORD];
    snprintf(quoted, sizeof quoted, "\"%.40s\"", name);
    if (!*name || (ignored->data && strstr(ignored->data, quoted)))
        return true;
    static const char *const marks[] = {"seed", "skeleton", "priority", "order"};
    const char *nearest = choice_nearest(name, marks, COUNT_OF(marks));
    if (nearest)
        return BAD_INPUT(error, "unknown name %s; did you mean \"%s\"? If not, rename or remove it",
                         quoted, nearest);
    if (ignored->length < MAX_IGNORED_BYTES)
        text_printf(ignored, "%s%s", ignored->length ? ", " : "", quoted);
    return true;
}

/* "1,000" could be one or a thousand, so a comma before exactly three digits is no number. */
bool cell_parse_number(const char *text, double *number)
{
    static const char minus[] = "\u2212";
    const bool is_typeset = strncmp(text, minus, strlen(minus)) == 0;
    char plain[MAX_WORD], *end;
    if (snprintf(plain, sizeof plain, "%s%s", is_typeset ? "-" : "",
                 text + (is_typeset ? strlen(minus) : 0)) >= MAX_WORD)
        return false;
    char *comma = strchr(plain, ',');
    if (comma && strlen(comma) != 4)
        *comma = '.';
    if (plain[strspn(plain, "0123456789+-.eE")] != '\0')
        return false;
    locale_t previous = c_locale_enter();
    *number = strtod(plain, &end);
    c_locale_leave(previous);
    return end > plain && *end == '\0';
}

static void set_flag(ListedCell *cell, CellField field, bool is_set)
{
    CellContent *content = &cell->content;
    if (field == CELL_SKELETON)
        content->is_skeleton = is_set;
    else if (field == CELL_FILLED && !is_set)
        content->cell = SHOAL_CELL_EMPTY;
    else if (field == CELL_SEED && is_set && content->cell != SHOAL_CELL_EMPTY)
        content->cell = SHOAL_CELL_SEED;
}

static bool is_flag(CellField field)
{
    return field > CELL_Z && field != CELL_PRIORITY;
}

bool cell_set_number(ListedCell *cell, CellField field, double number, ShoalError *error)
{
    const char *name = cell_field_names[field];
    if (is_flag(field)) {
        set_flag(cell, field, number != 0);
        return number == 0 || number == 1 ||
               BAD_INPUT(error, "%s must be 1 or 0, or true or false, got %g", name, number);
    }
    const double whole = round(number);
    const double high = field == CELL_PRIORITY ? SHAPE_NO_PRIORITY - 1 : SHAPE_MAX_COORDINATE;
    const double low = field == CELL_PRIORITY ? INT32_MIN : -high;
    if (!(whole >= low && whole <= high))
        return BAD_INPUT(error, "%s must be from %.0f to %.0f, got %g", name, low, high, number);
    if (fabs(number - whole) > 1e-9)
        return BAD_INPUT(error, "%s must be a whole number, got %.10g%s", name, number,
                         field == CELL_PRIORITY ? "" : "; count in cubes, not in lengths");
    if (field == CELL_PRIORITY)
        cell->content.priority = (int32_t)whole;
    else
        cell->at[field] = (int)whole;
    return true;
}

static bool is_among(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

bool cell_set_text(ListedCell *cell, CellField field, const char *text, ShoalError *error)
{
    static const char *const yes[] = {"true", "t", "yes", "y", "x", NULL};
    static const char *const no[] = {"false", "f", "no", "n", NULL};
    static const char *const absent[] = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", NULL};
    double number;
    if (cell_parse_number(text, &number))
        return cell_set_number(cell, field, number, error);
    if (is_flag(field) && (is_among(text, yes) || is_among(text, no) || is_among(text, absent))) {
        set_flag(cell, field, is_among(text, yes));
        return true;
    }
    return (field == CELL_PRIORITY && is_among(text, absent)) ||
           BAD_INPUT(error, "%s must be %s, got \"%.40s\"", cell_field_names[field],
                     is_flag(field) ? "1 or 0, or true or false" : "a whole number", text);
}

bool listed_cells_add(ListedCells *list, const ListedCell *cell, ShoalError *error)
{
    if (cell->content.cell == SHOAL_CELL_EMPTY)
        return true;
    if (list->bounds.count == MAX_LISTED)
        return BAD_INPUT(error, "more than the limit of %d cells", MAX_LISTED);
    cell_bounds_add(&list->bounds, cell->at);
    ARRAY_ADD(&list->cells, *cell);
    return array_check(&list->cells.any, error);
}

static CellContent merged(CellContent a, CellContent b)
{
    return (CellContent){a.cell > b.cell ? a.cell : b.cell,
                         a.priority < b.priority ? a.priority : b.priority,
                         a.is_skeleton || b.is_skeleton};
}

bool listed_cells_paint(const ListedCells *list, Sketch *sketch, ShoalError *error)
{
    if (!sketch_cover(sketch, &list->bounds, error))
        return false;
    const ListedCell *cells = list->cells.items;
    const size_t area = (size_t)sketch->size[0] * (size_t)sketch->size[1];
    size_t repeats = 0;
    for (const ListedCell *cell = cells; cell < cells + list->bounds.count; cell++) {
        const size_t index = sketch_index(sketch, cell->at);
        if (cell->content.cell == SHOAL_CELL_SEED && index >= area)
            return BAD_INPUT(error,
                             "the seed at x %d, y %d, z %d is not in the bottom layer, with %s "
                             "up; seeds grow from the floor, so move it or give --up",
                             cell->at[0], cell->at[1], cell->at[2], sketch->upright->name);
        const CellContent before = sketch_get(sketch, index);
        const CellContent after = merged(before, cell->content);
        repeats += before.cell == after.cell && before.priority == after.priority &&
                   before.is_skeleton == after.is_skeleton;
        if (!sketch_put(sketch, index, after, error))
            return false;
    }
    if (repeats > 0)
        shape_note(&sketch->source, "Merged %zu repeated cell%s.", repeats, plural(repeats));
    if (list->ignored.length > 0)
        shape_note(&sketch->source, "Ignored %s.", list->ignored.data);
    return true;
}

void listed_cells_free(ListedCells *list)
{
    array_free(&list->cells.any);
    text_free(&list->ignored);
}

ListedCell listed_cell_of(const ShoalShape *shape, size_t index)
{
    ListedCell cell = {.content = {(ShoalCell)shape->cells[index], shape_priority(shape, index),
                                   shape_is_skeleton(shape, index)}};
    shape_coordinates(shape->size, index, cell.at);
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += shape->margin[axis];
    return cell;
}
