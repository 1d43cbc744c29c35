#include "tools/sweep/report/structure.h"

#include <stdlib.h>

#include "base/error.h"

enum {
    MOST_EXPOSED_FACES = 20000
};

enum Content {
    NOTHING,
    HOLE,
    CUBE
};

/* Where a step along each axis goes on the page, in hundredths of an edge. The eye is toward +x,
 * -y and +z, and y runs down the page. */
static const int steps[3][2] = {{92, 16}, {39, -37}, {0, -91}};
static const int toward_eye[3] = {1, -1, 1};

typedef struct Model {
    const int *size;
    uint8_t *cells;
} Model;

static enum Content content_at(const Model *model, const int at[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < 0 || at[axis] >= model->size[axis])
            return NOTHING;
    return model->cells[shape_index(model->size, at[0], at[1], at[2])];
}

static void write_faces(Text *svg, const Model *model, const int at[3])
{
    const enum Content content = content_at(model, at);
    for (int axis = 0; axis < 3; axis++) {
        int beyond[3] = {at[0], at[1], at[2]}, page[2] = {0, 0};
        beyond[axis] += toward_eye[axis];
        if (content_at(model, beyond) >= content)
            continue;
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < 2; i++)
                page[i] += steps[k][i] * (at[k] + (k == axis && toward_eye[k] > 0));
        const int *u = steps[(axis + 1) % 3], *v = steps[(axis + 2) % 3];
        text_printf(svg, "<path class='%c' d='M%d %dl%d %d %d %d %d %dz'/>\n",
                    content == HOLE ? 'h' : "xyz"[axis], page[0], page[1], u[0], u[1], v[0], v[1],
                    -u[0], -u[1]);
    }
}

bool structure_write_svg(Text *svg, const ShoalShape *target, const Record *record,
                         ShoalError *error)
{
    const int *size = target->size;
    if (target->exposed_faces > MOST_EXPOSED_FACES)
        return true;
    const Model model = {size, allocate(shape_volume(size), 1, error)};
    if (!model.cells)
        return false;
    for (size_t i = 0; i < shape_volume(size); i++)
        model.cells[i] = target->cells[i] ? HOLE : NOTHING;
    for (uint32_t i = 0; i < record->run.placed; i++) {
        const int *cell = record->locks[i].cell;
        if (content_at(&model, cell) == HOLE)
            model.cells[shape_index(size, cell[0], cell[1], cell[2])] = CUBE;
    }
    const int top = steps[1][1] * size[1] + steps[2][1] * size[2];
    text_printf(svg,
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-10 %d %d %d'>\n"
                "<style>path{stroke:#1d3f5e;stroke-width:4;stroke-linejoin:round}"
                ".x{fill:#3f7fb5}.y{fill:#69a9db}.z{fill:#b4d7f2}"
                ".h{fill:#d55e00;fill-opacity:.3;stroke:#d55e00;stroke-opacity:.7}</style>\n",
                top - 10, steps[0][0] * size[0] + steps[1][0] * size[1] + 20,
                steps[0][1] * size[0] - top + 20);
    for (int y = size[1]; y-- > 0;)
        for (int x = 0; x < size[0]; x++)
            for (int z = 0; z < size[2]; z++)
                write_faces(svg, &model, (int[]){x, y, z});
    text_printf(svg, "</svg>\n");
    free(model.cells);
    return text_check(svg, error);
}
