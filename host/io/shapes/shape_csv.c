/* A table with a row for each cube. */
#include <stdlib.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/encoding.h"
#include "io/shapes/listed_cells.h"
#include "io/text/csv_row.h"

enum {
    ABSENT = CSV_MAX_FIELDS,
    MAX_TITLE_LINES = 1000
};

/* A comma comes late, since it can be a decimal comma. */
static const char separators[] = "\t;|, ";

typedef struct Table {
    const char *next;
    size_t line; /* Of `next`. */
    char separator;
    size_t header_line; /* 0 if there is none. */
    size_t width;
    size_t columns[CELL_FIELDS];
    CsvRow row;
    ListedCells list;
} Table;

static void advance(Table *table, const char *to)
{
    for (; table->next < to; table->next++)
        table->line += *table->next == '\n';
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static size_t find_column(const CsvRow *row, const char *name)
{
    for (size_t i = 0; i < row->count; i++)
        if (choice_matches(row->fields[i], name))
            return i;
    return ABSENT;
}

/* Fills `columns` if the row names all three coordinates. */
static bool is_header(const CsvRow *row, size_t columns[CELL_FIELDS])
{
    static const char *const other_axes[][3] = {
        {"i", "j", "k"}, {"column", "row", "layer"}, {"col", "row", "layer"}};
    for (CellField field = CELL_X; field < CELL_FIELDS; field++)
        columns[field] = ABSENT;
    for (size_t i = row->count; i-- > 0;)
        if (cell_field_find(row->fields[i]) < CELL_FIELDS)
            columns[cell_field_find(row->fields[i])] = i;
    for (size_t i = 0; columns[0] == ABSENT || columns[1] == ABSENT || columns[2] == ABSENT; i++) {
        if (i == COUNT_OF(other_axes))
            return false;
        for (int axis = 0; axis < 3; axis++)
            columns[axis] = find_column(row, other_axes[i][axis]);
    }
    return true;
}

static bool check_header(Table *table, ShoalError *error)
{
    const size_t *columns = table->columns;
    for (size_t i = 0; i < table->row.count; i++) {
        const char *name = table->row.fields[i];
        const CellField field = cell_field_find(name);
        if (field < CELL_FIELDS && columns[field] != i)
            return BAD_INPUT(error, "two columns give %s; keep one", cell_field_names[field]);
        if (field == CELL_FIELDS && i != columns[0] && i != columns[1] && i != columns[2] &&
            !cell_field_ignore(name, &table->list.ignored, error))
            return false;
    }
    table->header_line = table->line;
    table->width = table->row.count;
    return true;
}

static size_t count_numbers(const CsvRow *row)
{
    size_t count = 0;
    double number;
    for (size_t i = 0; i < row->count; i++)
        count += cell_parse_number(row->fields[i], &number);
    return count;
}

/* Such as #DIV/0!, #N/A, or the #### of a narrow column, as a row's first field. */
static bool is_spreadsheet_error(const char *line)
{
    const size_t length = strspn(line, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?");
    return length >= strlen("#N/A") && line[length] && strchr(",;\t|", line[length]);
}

static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    return (*line == '#' && !is_spreadsheet_error(line)) || *line == '%' ||
           strncmp(line, "//", 2) == 0 || strncmp(line, "```", 3) == 0;
}

typedef enum LineKind {
    TITLE,
    UNKNOWN_HEADER,
    HEADER,
    NUMBERS
} LineKind;

/* Leaves the table's separator and row as the line has them. NumPy puts # before a header. */
static LineKind classify(Table *table, const char **end)
{
    const char *line = table->next + strspn(table->next, "#%/ ");
    LineKind kind = TITLE;
    for (const char *separator = separators; *separator; separator++) {
        table->separator = *separator;
        if (!(*end = csv_row_read(&table->row, line, *separator, NULL)))
            continue;
        if (is_header(&table->row, table->columns))
            return HEADER;
        if (is_comment(table->next))
            continue;
        const size_t numbers = count_numbers(&table->row);
        if (numbers >= 2 && 2 * numbers >= table->row.count)
            return NUMBERS;
        if (*separator != ' ' && table->row.count == 3)
            kind = UNKNOWN_HEADER;
    }
    *end = next_line(line);
    return kind;
}

/* Passes any titles and the header. A title may hold numbers, so a header later on outranks it. */
static bool find_start(Table *table, ShoalError *error)
{
    const char *numbers = NULL, *end;
    size_t numbers_line = 0;
    char separator = ',';
    bool follows_header = false;
    for (; *table->next && table->line <= MAX_TITLE_LINES; advance(table, end)) {
        const LineKind kind = classify(table, &end);
        if (kind == HEADER && (!numbers || table->line <= numbers_line + 2)) {
            const bool ok = check_header(table, error);
            advance(table, ok ? end : table->next);
            return ok;
        }
        if (numbers && (kind == NUMBERS || table->line > numbers_line + 2))
            break;
        if (kind == NUMBERS) {
            numbers = table->next;
            numbers_line = table->line;
            separator = table->separator;
        } else if (!numbers && kind == UNKNOWN_HEADER) {
            follows_header = true;
        }
    }
    table->next = numbers;
    table->line = numbers ? numbers_line : 1;
    table->separator = separator;
    table->width = 3;
    for (size_t field = 0; field < CELL_FIELDS; field++)
        table->columns[field] = field < 3 ? field : ABSENT;
    if (!numbers)
        return BAD_INPUT(error, "the shape is empty; give each cube a row of x, y and z");
    return !follows_header ||
           BAD_INPUT(error, "the header above this row does not name the columns x, y and z");
}

static bool is_units(const CsvRow *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (row->fields[i][strspn(row->fields[i], "abcdefghijklmnopqrstuvwxyz()[]-/% ")])
            return false;
    return true;
}

/* An empty row, units under the header, or the header again where two files were joined. */
static bool says_nothing(const Table *table)
{
    const CsvRow *row = &table->row;
    double number;
    for (size_t i = 0; i < row->count; i++)
        if (cell_parse_number(row->fields[i], &number))
            return false;
    size_t columns[CELL_FIELDS];
    return row->count == 0 ||
           (table->line == table->header_line + 1 && table->header_line && is_units(row)) ||
           (is_header(row, columns) && memcmp(columns, table->columns, sizeof columns) == 0);
}

static bool read_row(Table *table, ShoalError *error)
{
    const CsvRow *row = &table->row;
    if (says_nothing(table))
        return true;
    if (row->count > table->width)
        return table->header_line
                   ? BAD_INPUT(error, "%zu columns, but the header has %zu", row->count,
                               table->width)
                   : BAD_INPUT(error,
                               "%zu columns and no header; add one that names them, such as "
                               "x,y,z,priority",
                               row->count);
    ListedCell cell = listed_cube;
    for (CellField field = CELL_X; field < CELL_FIELDS; field++) {
        const size_t column = table->columns[field];
        const char *text = column < row->count ? row->fields[column] : "";
        if (field <= CELL_Z && !*text)
            return BAD_INPUT(error, "this row has no %s; each cube needs x, y and z",
                             cell_field_names[field]);
        if (column != ABSENT && !cell_set_text(&cell, field, text, error))
            return false;
    }
    return listed_cells_add(&table->list, &cell, error);
}

static bool read_rows(Table *table, ShoalError *error)
{
    for (const char *end; *table->next; advance(table, end)) {
        if (is_comment(table->next))
            end = next_line(table->next);
        else if (!(end = csv_row_read(&table->row, table->next, table->separator, error)) ||
                 !read_row(table, error))
            return false;
    }
    return true;
}

bool shape_csv_read(const ShapeInput *input, Sketch *sketch, ShoalError *error)
{
    char *text = encoding_decode(input->bytes, input->size, input->name, error);
    if (!text)
        return false;
    Table table = {.next = text, .line = 1};
    bool ok = find_start(&table, error) && read_rows(&table, error);
    if (!ok)
        error_prefix(error, "%s:%zu", input->name, table.line);
    ok = ok && shape_located(listed_cells_paint(&table.list, sketch, error), input, error);
    listed_cells_free(&table.list);
    text_free(&table.row.storage);
    free(text);
    return ok;
}

bool shape_csv_write(const ShoalShape *shape, Text *csv, ShoalError *error)
{
    const ShapeMarks *marks = &shape->marks;
    text_printf(csv, "x,y,z,seed%s%s\n", marks->is_skeleton ? ",skeleton" : "",
                marks->priorities ? ",priority" : "");
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        if (!shape->cells[i])
            continue;
        const ListedCell cell = listed_cell_of(shape, i);
        text_printf(csv, "%d,%d,%d,%d", cell.at[0], cell.at[1], cell.at[2],
                    cell.content.cell == SHOAL_CELL_SEED);
        if (marks->is_skeleton)
            text_printf(csv, ",%d", cell.content.is_skeleton);
        if (cell.content.priority != SHAPE_NO_PRIORITY)
            text_printf(csv, ",%d\n", cell.content.priority);
        else
            text_printf(csv, "%s\n", marks->priorities ? "," : "");
    }
    return text_check(csv, error);
}
