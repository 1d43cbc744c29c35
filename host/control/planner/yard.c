#include "control/planner/yard.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

/* In edges. With less than this to spare, a wall holds a cube as tightly as another cube would. */
#define LEAST_PLAY 0.25

enum {
    /* A ring of cells for scaffolds, one to reach them by, and one that is never entered. */
    MARGIN = 3
};

static bool holds_cell(Vessel vessel, const int cell[3])
{
    const double slack = 1e-6;
    return cell[2] + 1 <= vessel.height + slack &&
           hypot(fabs(cell[0] + 0.5 - vessel.axis[0]) + 0.5,
                 fabs(cell[1] + 0.5 - vessel.axis[1]) + 0.5) <= vessel.radius + slack;
}

bool vessel_holds(Vessel vessel, const ShoalShape *shape)
{
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        int cell[3];
        shape_coordinates(shape->size, i, cell);
        if (shape->cells[i] && !holds_cell(vessel, cell))
            return false;
    }
    return true;
}

static uint16_t wall_bits(const Yard *yard, Vessel vessel, const int at[3])
{
    const double x = fabs(at[0] - MARGIN + 0.5 - vessel.axis[0]),
                 y = fabs(at[1] - MARGIN + 0.5 - vessel.axis[1]);
    const double height = at[2] - 1;
    if (height < 0 || height + LEAST_PLAY > vessel.height ||
        hypot(x, y) - 0.5 + LEAST_PLAY > vessel.radius)
        return YARD_BARRED | YARD_WALL;
    bool is_barred = !holds_cell(vessel, (int[]){at[0] - MARGIN, at[1] - MARGIN, at[2] - 1});
    for (int axis = 0; axis < 3; axis++)
        is_barred |= at[axis] == 0 || at[axis] == yard->size[axis] - 1;
    return is_barred ? YARD_BARRED : 0;
}

static void set_steps(Yard *yard)
{
    const int row = yard->size[0], layer = row * yard->size[1], own = NEAR_CELLS / 2;
    for (int offset = 0; offset < NEAR_CELLS; offset++)
        yard->near_steps[offset] =
            offset % 3 - 1 + (offset / 3 % 3 - 1) * row + (offset / 9 - 1) * layer;
    for (int face = 0; face < CUBE_FACES; face++) {
        yard->steps[face] = yard->near_steps[own + offset_of_face(face)];
        for (int lane = 0; lane < LANES; lane++) {
            const int u = offset_of_face((face / 2 + 1) % 3 * 2 + lane % 2),
                      v = offset_of_face((face / 2 + 2) % 3 * 2 + lane / 2);
            const int across[3] = {u, v, u + v};
            for (int i = 0; i < LANE_CELLS; i++)
                yard->lanes[face][lane][i] =
                    (uint8_t)(own + across[i % 3] + i / 3 * offset_of_face(face));
        }
    }
}

bool yard_create(Yard *yard, const ShoalShape *shape, Vessel vessel, ShoalError *error)
{
    const int *size = shape->size;
    *yard = (Yard){.size = {size[0] + 2 * MARGIN, size[1] + 2 * MARGIN, 1 + size[2] + MARGIN},
                   .corner = {MARGIN, MARGIN, 1},
                   .shape_size = {size[0], size[1], size[2]}};
    set_steps(yard);
    yard->top_layer = (int)fmin(floor(vessel.height + 1e-6), yard->size[2] - 2);
    yard->volume = shape_volume(yard->size);
    if (!(yard->bits = allocate(yard->volume, sizeof *yard->bits, error)) ||
        !(yard->cubes = allocate(yard->volume, sizeof(YardIndex), error)) ||
        !(yard->pending = allocate(yard->volume, sizeof(YardIndex), error)))
        return false;
    int at[3];
    YardIndex spot = 0;
    for (at[2] = 0; at[2] < yard->size[2]; at[2]++)
        for (at[1] = 0; at[1] < yard->size[1]; at[1]++)
            for (at[0] = 0; at[0] < yard->size[0]; at[0]++, spot++) {
                const ShoalCell content =
                    shoal_shape_cell(shape, at[0] - MARGIN, at[1] - MARGIN, at[2] - 1);
                yard->bits[spot] = content == SHOAL_CELL_EMPTY  ? wall_bits(yard, vessel, at)
                                   : content == SHOAL_CELL_SEED ? YARD_CUBE | YARD_SEED
                                                                : YARD_CUBE;
                if (content != SHOAL_CELL_EMPTY)
                    yard->cubes[yard->cube_count++] = spot;
            }
    return true;
}

void yard_free(Yard *yard)
{
    free(yard->bits);
    free(yard->cubes);
    free(yard->pending);
}

void yard_coordinates(const Yard *yard, YardIndex spot, int cell[3])
{
    shape_coordinates(yard->size, spot, cell);
    for (int axis = 0; axis < 3; axis++)
        cell[axis] -= yard->corner[axis];
}

bool yard_can_enter_by(const Yard *yard, YardIndex spot, int face)
{
    if (!(yard->bits[yard_beyond(yard, spot, face)] & YARD_REACHED))
        return false;
    for (int lane = 0; lane < LANES; lane++)
        if (yard_is_lane_clear(yard, spot, face, lane))
            return true;
    return false;
}

int yard_entrance(const Yard *yard, YardIndex spot)
{
    int face = 0;
    while (face < NO_FACE && !yard_can_enter_by(yard, spot, face))
        face++;
    return face;
}

void yard_rebuild(Yard *yard)
{
    for (size_t spot = 0; spot < yard->volume; spot++)
        yard->bits[spot] = (yard->bits[spot] & YARD_LASTING_BITS) |
                           (yard->bits[spot] & YARD_CUBE ? YARD_PRESENT : 0);
}

/* New cubes come in under the lid. Where the shape stands that high, its own gaps do not count. */
static bool is_open_fluid(const Yard *yard, YardIndex spot)
{
    int cell[3];
    yard_coordinates(yard, spot, cell);
    bool is_outside = false;
    for (int axis = 0; axis < 3; axis++)
        is_outside |= cell[axis] < 0 || cell[axis] >= yard->shape_size[axis];
    return is_outside && !(yard->bits[spot] & (YARD_BARRED | YARD_CUBE));
}

void yard_flood(Yard *yard)
{
    const YardIndex layer = (YardIndex)yard->steps[5], top = (YardIndex)yard->top_layer * layer;
    size_t found = 0;
    for (size_t spot = 0; spot < yard->volume; spot++)
        yard->bits[spot] &= (uint16_t)~YARD_REACHED;
    for (YardIndex spot = top; spot < top + layer; spot++)
        if (is_open_fluid(yard, spot)) {
            yard->bits[spot] |= YARD_REACHED;
            yard->pending[found++] = spot;
        }
    for (size_t visited = 0; visited < found; visited++)
        for (int face = 0; face < CUBE_FACES; face++) {
            const YardIndex next = yard_beyond(yard, yard->pending[visited], face);
            if (!(yard->bits[next] & (YARD_BARRED | YARD_PRESENT | YARD_REACHED)) &&
                yard_can_enter_by(yard, next, face ^ 1)) {
                yard->bits[next] |= YARD_REACHED;
                yard->pending[found++] = next;
            }
        }
}

void yard_flood_outdoors(Yard *yard)
{
    yard_flood(yard);
    for (size_t spot = 0; spot < yard->volume; spot++)
        yard->bits[spot] |= yard->bits[spot] & YARD_REACHED ? YARD_OUTDOORS : 0;
}
