/* The box of cells that a reader fills, on the way from a file to a shape. */
#ifndef SHOAL_GEOMETRY_SKETCH_H
#define SHOAL_GEOMETRY_SKETCH_H

#include "geometry/shape.h"

/* A rotation that stands a file upright: each of our axes is `sign` times one of the file's. */
typedef struct Upright {
    const char *name;
    int axis[3];
    int sign[3];
} Upright;

/* `name` is the file's axis that points up, such as "y" or "-z". */
const Upright *upright_find(const char *name, ShoalError *error);

/* Of cells in the file's coordinates. Starts zeroed. */
typedef struct CellBounds {
    int low[3], high[3];
    size_t count;
} CellBounds;

void cell_bounds_add(CellBounds *bounds, const int at[3]);

typedef struct CellContent {
    ShoalCell cell;
    int32_t priority;
    bool is_skeleton;
} CellContent;

/* Starts zeroed but for `upright`, and needs freeing whatever happens. */
typedef struct Sketch {
    const Upright *upright;
    int size[3];
    uint8_t *cells;
    ShapeMarks marks;
    ShapeSource source;
} Sketch;

bool sketch_allocate(Sketch *sketch, const int size[3], ShoalError *error);
/* Makes room for the cells within the bounds, and refuses none or too many. */
bool sketch_cover(Sketch *sketch, const CellBounds *bounds, ShoalError *error);
/* For a file whose coordinates mean nothing in cubes. It ends the use of sketch_index. */
void sketch_forget_origin(Sketch *sketch);
void sketch_free(Sketch *sketch);

/* Of a cell within the bounds, in the file's coordinates. */
size_t sketch_index(const Sketch *sketch, const int at[3]);
CellContent sketch_get(const Sketch *sketch, size_t index);
bool sketch_put(Sketch *sketch, size_t index, CellContent content, ShoalError *error);

/* If no cell is a seed, a text shape gets one, and any other one for each part on the floor. */
ShoalShape *sketch_to_shape(const Sketch *sketch, const char *name, bool joins, ShoalError *error);

/* With its axis `up` pointing up, and with new seeds and no marks. */
ShoalShape *shape_turned(const ShoalShape *shape, const char *up, ShoalError *error);

#endif
