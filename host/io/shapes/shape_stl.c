/* Writes a shape's exposed faces as binary STL, with a cube one unit wide. */
#include "io/mesh/stl.h"
#include "io/shapes/shape_formats.h"

enum {
    MAX_FACES = 2500000 /* What shoal can read again. */
};

/* `side` is -1 or 1. Corners run anticlockwise as seen from there. */
static void write_face(Text *bytes, const int cell[3], int axis, int side)
{
    static const int steps[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    const int u = (axis + (side > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    for (int half = 0; half < 2; half++) {
        float vectors[4][3] = {{0}}; /* The normal, then the corners. */
        vectors[0][axis] = (float)side;
        for (int i = 0; i < 3; i++) {
            vectors[1 + i][axis] = (float)(cell[axis] + (side > 0));
            vectors[1 + i][u] = (float)(cell[u] + steps[half][i][0]);
            vectors[1 + i][v] = (float)(cell[v] + steps[half][i][1]);
        }
        text_append(bytes, (const char *)vectors, sizeof vectors);
        text_append(bytes, "\0", STL_TRIANGLE_BYTES - sizeof vectors);
    }
}

bool shape_stl_write(const ShoalShape *shape, Text *bytes, ShoalError *error)
{
    if (shape->exposed_faces > MAX_FACES)
        return BAD_INPUT(error, "the shape has %zu exposed faces, but the limit for STL is %d",
                         shape->exposed_faces, MAX_FACES);
    const char title[STL_TITLE_BYTES] = "shoal shape, one unit for each cube, z up";
    const uint32_t triangles = 2 * (uint32_t)shape->exposed_faces;
    text_append(bytes, title, sizeof title);
    text_append(bytes, (const char *)&triangles, sizeof triangles);
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        int cell[3];
        shape_coordinates(shape->size, i, cell);
        for (int face = 0; shape->cells[i] && face < 6; face++) {
            const int axis = face / 2, side = face % 2 ? 1 : -1;
            int beyond[3] = {cell[0], cell[1], cell[2]};
            beyond[axis] += side;
            if (shoal_shape_cell(shape, beyond[0], beyond[1], beyond[2]) == SHOAL_CELL_EMPTY)
                write_face(bytes, cell, axis, side);
        }
    }
    return text_check(bytes, error);
}
