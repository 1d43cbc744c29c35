/* A target shape as a dense box of cells. */
#ifndef SHOAL_GEOMETRY_SHAPE_H
#define SHOAL_GEOMETRY_SHAPE_H

#include <stdint.h>

#include "base/text.h"
#include "shoal/shape.h"

#ifndef SHAPE_VOLUME_BITS
#define SHAPE_VOLUME_BITS 25
#endif

enum {
    SHAPE_MAX_EXTENT = 1024,                   /* Cells along one axis. */
    SHAPE_MAX_VOLUME = 1 << SHAPE_VOLUME_BITS, /* Cells in the box. */
    SHAPE_MAX_COORDINATE = 1000000000
};

#define SHAPE_NO_PRIORITY INT32_MAX

/* What a user can say of each cell beside its content. Either array may be NULL. */
typedef struct ShapeMarks {
    int32_t *priorities; /* The lowest goes first; SHAPE_NO_PRIORITY goes last. */
    uint8_t *is_skeleton;
} ShapeMarks;

/* What a reader found in the file, beside the cubes. */
typedef struct ShapeSource {
    const char *format; /* NULL for a text shape. */
    int origin[3];      /* The coordinates of the file's first cell. */
    size_t models;
    size_t triangles;
    double extent[3]; /* Of a mesh or a voxel grid, along the file's own axes. */
    char notes[768];
} ShapeSource;

/* It has a cube on each side of its box, and at least one seed, all in the bottom layer. */
struct ShoalShape {
    char *name;
    int size[3];
    int margin[3];  /* Where the box starts in the file's coordinates, which lines two shapes up. */
    uint8_t *cells; /* Each a ShoalCell; x runs fastest, then y, then z. */
    ShapeMarks marks;
    ShapeSource source;
    size_t cubes;
    size_t seeds;
    size_t exposed_faces;
    size_t components;
};

/* Crops `cells` to the cubes, and chooses a seed if there is none. The caller has checked that
 * there is a cube, and that any seed lies in the lowest layer that has one. */
ShoalShape *shape_create(const char *name, const int size[3], const uint8_t *cells,
                         ShoalError *error);
/* Copies marks that are laid out as the `cells` that the shape was created from. */
bool shape_mark(ShoalShape *shape, const int size[3], ShapeMarks marks, ShoalError *error);
ShoalShape *shape_copy(const ShoalShape *shape, ShoalError *error);

/* Adds a line to the notes, if there is room. */
void shape_note(ShapeSource *source, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Appends a line for each, which starts with `prefix` and the shape's name. */
void shape_write_notes(const ShoalShape *shape, const char *prefix, Text *warnings);

static inline int32_t shape_priority(const ShoalShape *shape, size_t index)
{
    return shape->marks.priorities ? shape->marks.priorities[index] : SHAPE_NO_PRIORITY;
}

static inline bool shape_is_skeleton(const ShoalShape *shape, size_t index)
{
    return shape->marks.is_skeleton && shape->marks.is_skeleton[index];
}

/* Every cube needs a face-to-face path to a seed. */
bool shape_check_growable(const ShoalShape *shape, ShoalError *error);

static inline size_t shape_volume(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

static inline size_t shape_index(const int size[3], int x, int y, int z)
{
    return ((size_t)z * (size_t)size[1] + (size_t)y) * (size_t)size[0] + (size_t)x;
}

static inline void shape_coordinates(const int size[3], size_t index, int cell[3])
{
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (int)(index % (size_t)size[axis]);
        index /= (size_t)size[axis];
    }
}

#endif
