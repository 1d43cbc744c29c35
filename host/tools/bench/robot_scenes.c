#include "tools/bench/robot_scenes.h"

#include <math.h>
#include <stdint.h>

#include "tools/bench/heaps.h"

enum {
    WAVE_JOINTS = 8, /* Of the caterpillar gait; a SuperBot has two that pitch. */
    DOUBLE_SNAKES = 10,
    STRAND_MODULES = 12,
    WALL_LENGTH = 25, /* In obstacles. A double snake has a wall of them on each side. */
    WALL_HEIGHT = 3
};

static const struct {
    const char *type;
    size_t bodies;
    double spacing; /* At which two clear each other, however they are turned. */
    const char *motors;
} species[SPECIES_COUNT] = {
    {"superbot", 4, 0.21,
     "\"pitch_a\": {\"amplitude\": \"45deg\", \"period\": 3}, "
     "\"roll\": {\"amplitude\": \"45deg\", \"period\": 3}, "
     "\"pitch_b\": {\"amplitude\": \"45deg\", \"period\": 3}"},
    {"smores", 5, 0.135, "\"left\": {\"velocity\": 2}, \"right\": {\"velocity\": 2}"},
    {"roombot-half", 2, 0.135, "\"diagonal\": {\"velocity\": 2}"}};

static const struct {
    double landing_seconds, seconds;
    int substeps;
} runs[] = {[FORMATION_SNAKE] = {1, 4, 20},
            [FORMATION_DOUBLE_SNAKES] = {0.25, 4, 12},
            [FORMATION_PILE] = {1.5, 3, 16}};

static const double cube_edge = 0.084; /* Half of a SuperBot. */
static const double gait_amplitude = 0.5;
static const double hill_height = 0.1;
static const double hill_pitch = 0.125;
static const double lane_width = 0.8;
static const double obstacle_edge = 0.06;
static const double loose_height = 2; /* Of a pile before it falls, if its layers had no gaps. */

size_t robot_scene_modules(const RobotScene *scene)
{
    size_t total = 0;
    for (Species kind = 0; kind < SPECIES_COUNT; kind++)
        total += scene->modules[kind];
    return total;
}

RobotScene robot_scene_resized(const RobotScene *scene, size_t modules)
{
    const uint64_t total = robot_scene_modules(scene);
    RobotScene resized = *scene;
    if (scene->formation != FORMATION_PILE || modules == total)
        return resized;
    resized.published_rate = NAN;
    uint64_t before = 0;
    for (Species kind = 0; kind < SPECIES_COUNT; before += scene->modules[kind++])
        resized.modules[kind] =
            (size_t)((before + scene->modules[kind]) * modules / total - before * modules / total);
    return resized;
}

Testbed robot_scene_testbed(const RobotScene *scene)
{
    Testbed testbed = {.edge = cube_edge, .friction = 0.5, .height = 2 * loose_height};
    double loose_volume = 0;
    for (Species kind = 0; kind < SPECIES_COUNT; kind++) {
        testbed.cubes += scene->modules[kind] * species[kind].bodies;
        loose_volume += (double)scene->modules[kind] * pow(species[kind].spacing, 3);
    }
    if (scene->formation == FORMATION_SNAKE) {
        testbed.half_extent[0] = ceil(cube_edge * (double)robot_scene_modules(scene)) + 2;
        testbed.half_extent[1] = 2;
    } else if (scene->formation == FORMATION_DOUBLE_SNAKES) {
        testbed.cubes += (size_t)2 * DOUBLE_SNAKES * WALL_LENGTH * WALL_HEIGHT;
        testbed.half_extent[0] = testbed.half_extent[1] = DOUBLE_SNAKES * lane_width;
    } else {
        testbed.enclosure = ENCLOSURE_BIN;
        testbed.half_extent[0] = testbed.half_extent[1] = 0.5 * sqrt(loose_volume / loose_height);
    }
    return testbed;
}

double robot_scene_landing_seconds(const RobotScene *scene)
{
    return runs[scene->formation].landing_seconds;
}

/* Of the snake's joints that pitch, from its tail. */
static double starting_angle(size_t joint)
{
    return -gait_amplitude * sin(2 * M_PI * (double)(joint % WAVE_JOINTS) / WAVE_JOINTS);
}

/* The slope of the tail at which the snake as a whole lies level. */
static double levelling_slope(void)
{
    double slope = 0, sum = 0;
    for (size_t joint = 0; joint < WAVE_JOINTS; joint++) {
        slope += starting_angle(joint);
        sum += slope;
    }
    return -sum / WAVE_JOINTS;
}

/* Of the snake's lowest corner, below its first module's middle. */
static double depth_of_troughs(void)
{
    double slope = levelling_slope(), height = -0.5 * cube_edge * sin(slope), lowest = height;
    for (size_t joint = 0; joint < WAVE_JOINTS; joint++) {
        slope += starting_angle(joint);
        height += cube_edge * sin(slope);
        lowest = fmin(lowest, height);
    }
    return M_SQRT1_2 * cube_edge - lowest;
}

/* It starts in the posture of its gait. From straight, the motors of the middle would have to drag
 * both halves in by metres, and would stall. */
static void write_snake(Text *file, size_t modules, const Testbed *testbed)
{
    const double length = 2 * testbed->half_extent[0], width = 2 * testbed->half_extent[1];
    text_printf(file,
                "  \"bodies\": [{\"name\": \"hills\", \"friction\": 0.8, \"shape\": "
                "{\"heightfield\":\n    {\"size\": [%g, %g, %g], \"wavelength\": 3, "
                "\"samples\": [%.0f, %.0f]}}}],\n",
                length, width, hill_height, length / hill_pitch + 1, width / hill_pitch + 1);
    text_printf(
        file,
        "  \"robots\": [{\"name\": \"snake\", \"type\": \"superbot\", \"docking\": \"off\",\n"
        "    \"position\": [%g, 0, %g], \"orientation\": [1, 0, %.17g, 0],\n"
        "    \"chain\": {\"a\": \"front\", \"b\": \"back\"},\n    \"motors\": {",
        -0.9 * cube_edge * (double)modules, hill_height + depth_of_troughs(),
        -tan(0.5 * levelling_slope()));
    for (int i = 0; i < 2; i++)
        text_printf(file,
                    "%s\n      \"pitch_%c\": {\"position\": 0, \"amplitude\": %g, \"period\": 2, "
                    "\"phase\": %g, \"lag\": %g}",
                    i ? "," : "", "ab"[i], gait_amplitude, (double)-i / WAVE_JOINTS,
                    2.0 / WAVE_JOINTS);
    text_printf(file, "},\n    \"modules\": [");
    for (size_t i = 0; i < modules; i++)
        text_printf(file, "%s\n      {\"angles\": {\"pitch_a\": %.9f, \"pitch_b\": %.9f}}",
                    i ? "," : "", starting_angle(2 * i), starting_angle(2 * i + 1));
    text_printf(file, "]}]\n");
}

/* Two strands, one on the other and docked at every module. They lie on their sides, so that
 * pitching is swaying. */
static void write_double_snakes(Text *file)
{
    const double first_lane = -0.5 * (DOUBLE_SNAKES - 1) * lane_width;
    const double tail = -(STRAND_MODULES - 1) * cube_edge, clearance = 1.25 * cube_edge;
    text_printf(file, "  \"generators\": [");
    for (int side = -1; side <= 1; side += 2)
        text_printf(file,
                    "%s\n    {\"grid\": {\"count\": [%d, %d, %d], \"spacing\": [0.08, %g, %g]},\n"
                    "     \"body\": {\"shape\": {\"box\": [%g, %g, %g]}, \"mass\": 0.1, "
                    "\"position\": [-0.96, %g, %g]}}",
                    side > 0 ? "," : "", WALL_LENGTH, DOUBLE_SNAKES, WALL_HEIGHT, lane_width,
                    obstacle_edge, obstacle_edge, obstacle_edge, obstacle_edge,
                    first_lane + side * clearance, 0.5 * obstacle_edge);
    text_printf(file,
                "],\n  \"robots\": [{\"name\": \"snake\", \"type\": \"superbot\", \"modules\": %d, "
                "\"docking\": \"off\",\n    \"position\": [%g, %g, %g], \"orientation\": [1, 1, 0, "
                "0],\n    \"repeat\": {\"count\": [1, %d, 1], \"spacing\": [0, %g, 0]},\n"
                "    \"motors\": {",
                2 * STRAND_MODULES, tail, first_lane, 0.5 * cube_edge, DOUBLE_SNAKES, lane_width);
    for (int i = 0; i < 2; i++)
        text_printf(
            file,
            "%s\n      \"pitch_%c\": {\"amplitude\": 0.35, \"period\": 2, \"phase\": %.17g, "
            "\"lag\": %.17g}",
            i ? "," : "", "ab"[i], (double)-i / STRAND_MODULES, 2.0 / STRAND_MODULES);
    text_printf(file, "},\n    \"connections\": [");
    for (int low = 1, high = STRAND_MODULES + 1; low <= STRAND_MODULES; low++, high++) {
        text_printf(file, "\n      {\"a\": \"%d.left_a\", \"b\": \"%d.right_a\"}", low, high);
        if (low < STRAND_MODULES)
            text_printf(file,
                        ", {\"a\": \"%d.front\", \"b\": \"%d.back\"}, "
                        "{\"a\": \"%d.front\", \"b\": \"%d.back\"},",
                        low, low + 1, high, high + 1);
    }
    text_printf(file, "]}]\n");
}

static void write_rows(Text *file, Species kind, size_t length, size_t rows, const double first[3],
                       size_t *blocks)
{
    if (length * rows == 0)
        return;
    text_printf(file,
                "%s\n    {\"type\": \"%s\", \"docking\": \"off\", \"position\": [%g, %g, %g],\n"
                "     \"repeat\": {\"count\": [%zu, %zu, 1], \"spacing\": [%g, %g, 0], "
                "\"random_orientation\": true},\n     \"motors\": {%s}}",
                (*blocks)++ ? "," : "", species[kind].type, first[0], first[1], first[2], length,
                rows, species[kind].spacing, species[kind].spacing, species[kind].motors);
}

/* Each layer is of the kind with the greatest share still to place, which mixes them. */
static Species next_layer(const RobotScene *whole, const RobotScene *left)
{
    Species next = 0;
    double greatest = 0;
    for (Species kind = 0; kind < SPECIES_COUNT; kind++) {
        const double share = (double)left->modules[kind] / fmax((double)whole->modules[kind], 1);
        next = share > greatest ? kind : next;
        greatest = fmax(greatest, share);
    }
    return next;
}

static void write_pile(Text *file, const RobotScene *scene, const Testbed *testbed)
{
    heaps_write_bin(file, testbed);
    text_printf(file, "  \"robots\": [");
    size_t blocks = 0;
    double base = 0;
    for (RobotScene left = *scene; robot_scene_modules(&left) > 0;) {
        const Species kind = next_layer(scene, &left);
        const double spacing = species[kind].spacing;
        const size_t side = (size_t)(2 * testbed->half_extent[0] / spacing);
        const size_t count = left.modules[kind] < side * side ? left.modules[kind] : side * side;
        const size_t rows = count / side;
        const double corner = -0.5 * spacing * (double)(side - 1), height = base + 0.5 * spacing;
        write_rows(file, kind, side, rows, (double[]){corner, corner, height}, &blocks);
        write_rows(file, kind, count % side, 1,
                   (double[]){corner, corner + spacing * (double)rows, height}, &blocks);
        left.modules[kind] -= count;
        base += spacing;
    }
    text_printf(file, "]\n");
}

void robot_scene_write(Text *file, const RobotScene *scene)
{
    const Testbed testbed = robot_scene_testbed(scene);
    text_printf(file,
                "{\n  \"version\": 1, \"timestep\": %.17g, \"duration\": %g, \"substeps\": %d,\n",
                1.0 / 60, runs[scene->formation].seconds, runs[scene->formation].substeps);
    if (scene->formation != FORMATION_SNAKE)
        text_printf(file, "  \"ground\": {\"friction\": %g},\n", testbed.friction);
    if (scene->formation == FORMATION_SNAKE)
        write_snake(file, robot_scene_modules(scene), &testbed);
    else if (scene->formation == FORMATION_DOUBLE_SNAKES)
        write_double_snakes(file);
    else
        write_pile(file, scene, &testbed);
    text_printf(file, "}\n");
}
