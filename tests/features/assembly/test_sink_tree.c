/* The tree of sinks that a large target uses, against the direct sum in double precision. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

enum {
    SIDE = 28,
    LAYERS = 24,
    CELLS = SIDE * SIDE * LAYERS
};
#define FLOW 1000.0

typedef struct Sink {
    Vec centre, normal;
} Sink;

typedef struct Structure {
    bool is_filled[LAYERS][SIDE][SIDE];
    Sink sinks[3 * CELLS];
    size_t sink_count;
} Structure;

/* Walls with gaps between them, so that sinks look every way. */
static bool is_target(int x, int y, int z)
{
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE && z >= 0 && z < LAYERS &&
           (x % 3 == 0 || y % 9 == 0);
}

static bool is_seed(int x, int y, int z)
{
    return z == 0 && is_target(x, y, z) && (x + y) % 2 == 0;
}

static Text target_text(void)
{
    Text text = {0};
    for (int z = 0; z < LAYERS; z++, text_printf(&text, "\n"))
        for (int y = 0; y < SIDE; y++, text_printf(&text, "\n"))
            for (int x = 0; x < SIDE; x++)
                text_printf(&text, is_seed(x, y, z) ? "S" : is_target(x, y, z) ? "#" : ".");
    return text;
}

static void add_sinks_of_cell(Structure *structure, int x, int y, int z)
{
    const Vec centre = times(vec(x - (SIDE - 1) / 2.0, y - (SIDE - 1) / 2.0, z + 0.5), EDGE);
    for (int face = 0; face < 6; face++) {
        const Vec out = times(basis(face / 2), face % 2 ? 1 : -1);
        const int i = x + (int)out.x, j = y + (int)out.y, k = z + (int)out.z;
        if (k < 0 ? is_seed(x, y, z) : is_target(i, j, k) && structure->is_filled[k][j][i])
            structure->sinks[structure->sink_count++] =
                (Sink){plus(centre, times(out, EDGE / 2)), times(out, -1)};
    }
}

/* Greedy opens every face that borders an empty cell of the target. */
static void read_structure(const TankRig *rig, Structure *structure)
{
    static ShoalLock locks[CELLS];
    ShoalError error;
    assert_succeeds(shoal_assembly_read_locks(rig->assembly, 0, locks, &error), error);
    memset(structure, 0, sizeof *structure);
    for (uint32_t i = 0, placed = tank_result(rig, 0).placed; i < placed; i++)
        structure->is_filled[locks[i].cell[2]][locks[i].cell[1]][locks[i].cell[0]] = true;
    for (int cell = 0; cell < CELLS; cell++) {
        const int x = cell % SIDE, y = cell / SIDE % SIDE, z = cell / SIDE / SIDE;
        if (is_target(x, y, z) && !structure->is_filled[z][y][x])
            add_sinks_of_cell(structure, x, y, z);
    }
}

/* The velocity that the fluid has there. */
static Vec direct_flow(const Structure *structure, Vec at)
{
    const double strength = FLOW * 1e-6 / 2 / (double)structure->sink_count;
    Vec flow = vec(0, 0, 0);
    for (const Sink *sink = structure->sinks; sink < structure->sinks + structure->sink_count;
         sink++) {
        const Vec to_sink = minus(sink->centre, at);
        const double weight =
            dot(to_sink, sink->normal) < 0 ? strength / pow(fmax(length(to_sink), EDGE / 2), 3) : 0;
        flow = plus(flow, times(to_sink, weight));
    }
    return flow;
}

static Solid *read_cubes(const TankRig *rig, uint32_t count)
{
    ShoalError error;
    ShoalBodyState *states = calloc(count, sizeof *states);
    Solid *cubes = calloc(count, sizeof *cubes);
    assert_succeeds(shoal_assembly_read_cubes(rig->assembly, 0, states, &error), error);
    for (uint32_t i = 0; i < count; i++)
        solid_take_state(cubes + i, states + i);
    free(states);
    return cubes;
}

typedef struct Errors {
    double count, squares, worst;
} Errors;

/* In still water, a cube that touches nothing keeps its spin but for drag, and its velocity moves
 * toward the fluid's. Returns false if a cube locked, which renumbers them. */
static bool measure_step(const TankRig *rig, Errors *errors)
{
    static Structure structure;
    const ShoalRun start = tank_result(rig, 0);
    read_structure(rig, &structure);
    Solid *before = read_cubes(rig, start.free_cubes);
    tank_step(rig, 1);
    const ShoalRun end = tank_result(rig, 0);
    const bool is_steady = end.placed == start.placed && end.free_cubes == start.free_cubes;
    Solid *after = read_cubes(rig, end.free_cubes);
    const double step = tank_setting(rig->tank, "timestep"),
                 kept = exp(-12 * 0.1 * EDGE / CUBE_MASS * step);
    const double spin_kept = exp(-7.2 * 0.1 * EDGE * 6 / CUBE_MASS * step);
    for (uint32_t i = 0; is_steady && i < start.free_cubes; i++) {
        if (distance(after[i].spin, times(before[i].spin, spin_kept)) >
            1e-6 * length(before[i].spin))
            continue;
        const Vec expected = direct_flow(&structure, before[i].position);
        const Vec found =
            times(minus(after[i].velocity, times(before[i].velocity, kept)), 1 / (1 - kept));
        const double error = distance(found, expected) / length(expected);
        *errors = (Errors){errors->count + 1, errors->squares + error * error,
                           fmax(errors->worst, error)};
    }
    if (is_steady && start.placed)
        assert_above((double)structure.sink_count, 500);
    free(before);
    free(after);
    return is_steady;
}

static void tree_follows_the_direct_sum_as_the_structure_grows(UNUSED void **state)
{
    Text target = target_text();
    TankRig rig =
        tank_start((TankPlan){.shape = target.data,
                              .settings = "tank_radius=25cm tank_height=28cm concentration=8% "
                                          "agitation=0 viscosity=0.1 flow=1000 timestep=0.02 "
                                          "near_field=0 lock_distance=4mm lock_angle=45deg"});
    for (int stage = 0; stage < 3; stage++) {
        tank_run(&rig, stage ? 5 : 0);
        Errors errors = {0};
        while (!measure_step(&rig, &errors))
            continue;
        assert_above(errors.count, 1000);
        assert_below(sqrt(errors.squares / errors.count), 0.015);
        assert_below(errors.worst, 0.08); /* Where opposing sinks leave little. */
    }
    assert_above(tank_result(&rig, 0).placed, 300);
    tank_free(&rig);
    text_free(&target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tree_follows_the_direct_sum_as_the_structure_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
