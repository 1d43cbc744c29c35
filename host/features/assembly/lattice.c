#include "features/assembly/lattice.h"

#include <math.h>

#include "base/error.h"
#include "features/assembly/records.h"

/* In cube edges. A suggested tank leaves room for cubes to pass the structure. */
#define SUGGESTED_ROOM 2.0
#define FIT_TOLERANCE 1e-6
/* A target with more cubes can open so many sinks that a tree is quicker than the plain sum. */
#define LARGEST_LISTED_TARGET 2048

/* How far the shapes reach from the tank's axis: along x, along y, and in any direction. */
static Vector reach_of(const Blueprint *blueprint, Vector edges)
{
    Vector reach = {{0}};
    for (const Stage *stage = blueprint->stages; stage <= last_stage(blueprint); stage++)
        for (size_t i = 0; i < shape_volume(stage->shape->size); i++) {
            int cell[3];
            if (stage->shape->cells[i] == SHOAL_CELL_EMPTY)
                continue;
            stage_coordinates(stage, i, cell);
            const double x = (fabs(cell[0] + 0.5 - 0.5 * blueprint->size[0]) + 0.5) * edges.at[0];
            const double y = (fabs(cell[1] + 0.5 - 0.5 * blueprint->size[1]) + 0.5) * edges.at[1];
            reach = (Vector){
                {fmax(reach.at[0], x), fmax(reach.at[1], y), fmax(reach.at[2], hypot(x, y))}};
        }
    return reach;
}

static int height_of(const Blueprint *blueprint)
{
    const int first = blueprint->stages[0].shape->size[2],
              last = last_stage(blueprint)->shape->size[2];
    return first > last ? first : last;
}

void lattice_fit_tank(const Blueprint *blueprint, ShoalTank *tank)
{
    const Vector cell = tank_cell(tank), reach = reach_of(blueprint, cell);
    const double edge = tank_longest_edge(tank);
    tank->tank_height = (height_of(blueprint) * (cell.at[2] / edge) + SUGGESTED_ROOM) * edge;
    tank_mark_given(tank, offsetof(ShoalTank, tank_height));
    if (tank_container(tank).radius == 0) {
        tank->tank_length = 2 * (reach.at[0] + SUGGESTED_ROOM * edge);
        tank->tank_width = 2 * (reach.at[1] + SUGGESTED_ROOM * edge);
    } else {
        tank->tank_radius = ceil(reach.at[2] / edge + SUGGESTED_ROOM - FIT_TOLERANCE) * edge;
        tank_mark_given(tank, offsetof(ShoalTank, tank_radius));
    }
}

static const char *name_of(const Blueprint *blueprint)
{
    return blueprint->stage_count > 1 ? "the two shapes together"
                                      : last_stage(blueprint)->shape->name;
}

bool lattice_check_fit(const Blueprint *blueprint, const ShoalTank *tank, ShoalError *error)
{
    const Vector cell = tank_cell(tank), reach = reach_of(blueprint, cell);
    const Container vessel = tank_container(tank);
    const double layers = floor(tank->tank_height / cell.at[2] + FIT_TOLERANCE),
                 slack = FIT_TOLERANCE * tank->cube_size;
    const bool is_too_wide = vessel.radius > 0 && reach.at[2] > vessel.radius + slack;
    ShoalTank good = *tank;
    lattice_fit_tank(blueprint, &good);
    if (vessel.radius == 0 &&
        fmax(reach.at[0] - 0.5 * vessel.length, reach.at[1] - 0.5 * vessel.width) > slack)
        return BAD_INPUT(error,
                         "%s: %.3g by %.3g cm, but the tank is %g by %g cm; try --fit-tank, or "
                         "--set tank_length=%gcm --set tank_width=%gcm",
                         name_of(blueprint), 200 * reach.at[0], 200 * reach.at[1],
                         100 * vessel.length, 100 * vessel.width, 100 * good.tank_length,
                         100 * good.tank_width);
    const double good_height = 100.0 * good.tank_height, good_radius = 100.0 * good.tank_radius;
    if (height_of(blueprint) > layers && is_too_wide)
        return BAD_INPUT(error,
                         "%s: too tall and too wide for the tank; try --fit-tank, or --set "
                         "tank_height=%gcm --set tank_radius=%gcm",
                         name_of(blueprint), good_height, good_radius);
    if (height_of(blueprint) > layers)
        return BAD_INPUT(
            error,
            "%s: %d cubes tall, but the tank holds %.0f; try --fit-tank, or --set tank_height=%gcm",
            name_of(blueprint), height_of(blueprint), layers, good_height);
    if (is_too_wide)
        return BAD_INPUT(error,
                         "%s: reaches %.3g cm from the tank's axis, but the tank's radius is %g "
                         "cm; try --fit-tank, or --set tank_radius=%gcm",
                         name_of(blueprint), 100 * reach.at[2], 100.0 * tank->tank_radius,
                         good_radius);
    return true;
}

static uint32_t bits_for(int count)
{
    uint32_t bits = 0;
    while (1 << bits < count)
        bits++;
    return bits;
}

/* As kernels/features/assembly/sink_tree.cl lays it out. */
static void plan_sink_tree(const int size[3], Layout *layout)
{
    for (int level = LOWEST_TREE_LEVEL, nodes = 0; nodes != 1; level++) {
        const int width = 1 << level;
        nodes =
            ((size[0] - 1) / width + 1) * ((size[1] - 1) / width + 1) * ((size[2] - 1) / width + 1);
        layout->tree_slots += (uint32_t)(nodes * 3 * (width + 2));
        layout->tree_depth = (uint32_t)level;
    }
}

bool lattice_plan(const Blueprint *blueprint, Layout *layout, ShoalError *error)
{
    const int *size = blueprint->size;
    layout->lattice_shift_y = bits_for(size[0]);
    layout->lattice_shift_z = bits_for(size[0]) + bits_for(size[1]);
    const uint64_t cells = (uint64_t)size[2] << layout->lattice_shift_z;
    if (cells > 1u << CELL_INDEX_BITS)
        return BAD_INPUT(
            error,
            "%s: a box of %d by %d by %d cells is too large to assemble; the limit is %u cells, "
            "with x and y rounded up to powers of two",
            name_of(blueprint), size[0], size[1], size[2], 1u << CELL_INDEX_BITS);
    for (int axis = 0; axis < 3; axis++)
        layout->lattice_size[axis] = (uint32_t)size[axis];
    layout->cell_slots = (uint32_t)cells;
    layout->stage_count = blueprint->stage_count;
    size_t cubes = 0;
    for (const Stage *stage = blueprint->stages; stage <= last_stage(blueprint); stage++) {
        cubes = stage->shape->cubes > cubes ? stage->shape->cubes : cubes;
        cubes = stage->plan.step_count > cubes ? stage->plan.step_count : cubes;
    }
    layout->target_cubes = (uint32_t)(blueprint->has_leaks ? 2 * cubes : cubes);
    if (layout->target_cubes > LARGEST_LISTED_TARGET)
        plan_sink_tree(size, layout);
    return true;
}

Float4 lattice_origin(const Blueprint *blueprint, const ShoalTank *tank)
{
    const Vector half = vector_scale(tank_cell(tank), 0.5);
    return (Float4){(float)((1 - blueprint->size[0]) * half.at[0]),
                    (float)((1 - blueprint->size[1]) * half.at[1]), (float)half.at[2], 0.0f};
}

void lattice_coordinates(const Layout *layout, uint32_t cell, int coordinates[3])
{
    coordinates[0] = (int)(cell & ((1u << layout->lattice_shift_y) - 1));
    coordinates[1] =
        (int)((cell & ((1u << layout->lattice_shift_z) - 1)) >> layout->lattice_shift_y);
    coordinates[2] = (int)(cell >> layout->lattice_shift_z);
}

uint32_t lattice_cell(const Layout *layout, const int coordinates[3])
{
    return (uint32_t)(coordinates[0] + (coordinates[1] << layout->lattice_shift_y) +
                      (coordinates[2] << layout->lattice_shift_z));
}

static uint32_t bits_of(ShoalCell content, uint32_t cube_bit, uint32_t seed_bit)
{
    return (content != SHOAL_CELL_EMPTY ? cube_bit : 0) |
           (content == SHOAL_CELL_SEED ? seed_bit : 0);
}

static uint32_t built_bits(const Stage *stage, const int at[3])
{
    uint32_t bits = bits_of(stage_cell(stage, at), CELL_FILLED, 0);
    for (int face = 0; face < FACE_COUNT; face++) {
        int beyond[3] = {at[0], at[1], at[2]};
        beyond[face / 2] += face % 2 ? 1 : -1;
        bits |= bits_of(stage_cell(stage, beyond), 1u << (CELL_COVERED_SHIFT + face), 0);
    }
    return bits;
}

void lattice_fill(const Blueprint *blueprint, const Layout *layout, bool is_built, uint32_t *cells)
{
    for (uint32_t cell = 0; cell < layout->cell_slots; cell++) {
        int at[3];
        lattice_coordinates(layout, cell, at);
        cells[cell] = bits_of(stage_cell(blueprint->stages, at), CELL_TARGET, CELL_SEED) |
                      bits_of(stage_cell(last_stage(blueprint), at), CELL_FINAL, CELL_FINAL_SEED) |
                      (is_built ? built_bits(blueprint->stages, at) : 0u) |
                      (at[2] == 0 ? 1u << (CELL_COVERED_SHIFT + FACE_BELOW) : 0u);
    }
}
