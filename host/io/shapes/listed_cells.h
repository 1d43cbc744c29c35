/* What CSV and JSON lists of cells have in common. */
#ifndef SHOAL_SHAPES_LISTED_CELLS_H
#define SHOAL_SHAPES_LISTED_CELLS_H

#include "base/array.h"
#include "io/shapes/shape_formats.h"

/* A column or a key. The coordinates come first, in order. */
typedef enum CellField {
    CELL_X,
    CELL_Y,
    CELL_Z,
    CELL_SEED,
    CELL_SKELETON,
    CELL_PRIORITY,
    CELL_FILLED,
    CELL_FIELDS /* Also stands for a name that is none of these. */
} CellField;

extern const char *const cell_field_names[CELL_FIELDS];

typedef struct ListedCell {
    int at[3];
    CellContent content;
} ListedCell;

/* A plain cube, before any field is set. */
extern const ListedCell listed_cube;

/* Case, blanks around it and a unit in brackets do not matter. */
CellField cell_field_find(const char *name);
/* For a name that is no field: refuses a slip for one, and otherwise remembers it in `ignored`. */
bool cell_field_ignore(const char *name, Text *ignored, ShoalError *error);

/* The number may have a decimal comma, or a typeset minus sign. */
bool cell_parse_number(const char *text, double *number);
bool cell_set_number(ListedCell *cell, CellField field, double number, ShoalError *error);
/* A mark that is empty is absent. */
bool cell_set_text(ListedCell *cell, CellField field, const char *text, ShoalError *error);

typedef struct ListedCells {
    ARRAY_OF(ListedCell) cells;
    Text ignored; /* Names, for a note. */
    CellBounds bounds;
} ListedCells;

bool listed_cells_add(ListedCells *list, const ListedCell *cell, ShoalError *error);
/* A cell that is listed twice has the marks of both, and the lower priority. */
bool listed_cells_paint(const ListedCells *list, Sketch *sketch, ShoalError *error);
void listed_cells_free(ListedCells *list);

/* In the coordinates of the shape's own file. */
ListedCell listed_cell_of(const ShoalShape *shape, size_t index);

#endif
