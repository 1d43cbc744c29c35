/* Bodies slide and roll over flush tiles as on one slab. */
#include "base/text.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"
#include "support/workshop.h"

enum {
    ROWS = 8,
    COLUMNS = 3
};

typedef enum Paving {
    PAVING_BODIES,
    PAVING_COMPOUND,
    PAVING_MESH
} Paving;

/* Every other row is shifted, so that corners meet edges. */
static Vec middle_of_tile(int index, double tile)
{
    const int row = index / COLUMNS, column = index % COLUMNS;
    return times(vec(row, column - 1.25 + 0.5 * (row % 2), -0.1), tile);
}

static void write_mesh(Text *json, double tile)
{
    text_printf(json, "'shape': {'mesh': {'vertices': [");
    for (int i = 0; i < 4 * ROWS * COLUMNS; i++) {
        const Vec corner = vec(i & 1 ? 0.5 : -0.5, i & 2 ? 0.5 : -0.5, 0.1);
        text_printf(json, "%s" VEC, i ? ", " : "",
                    XYZ(plus(middle_of_tile(i / 4, tile), times(corner, tile))));
    }
    text_printf(json, "], 'triangles': [");
    for (int i = 0; i < 4 * ROWS * COLUMNS; i += 4)
        text_printf(json, "%s[%d, %d, %d], [%d, %d, %d]", i ? ", " : "", i, i + 1, i + 3, i, i + 3,
                    i + 2);
    text_printf(json, "]}}");
}

/* Static bodies whose top is at 0, and which run along x from about the origin. */
static Text floor_of(Paving paving, double tile, double friction)
{
    Text json = {0};
    text_printf(&json, "{'static': true, 'friction': %.17g, ", friction);
    if (paving == PAVING_MESH)
        write_mesh(&json, tile);
    if (paving == PAVING_COMPOUND)
        text_printf(&json, "'shape': {'compound': [{");
    for (int i = 0; paving != PAVING_MESH && i < ROWS * COLUMNS; i++) {
        text_printf(&json, i ? "}, {" : "");
        if (i && paving == PAVING_BODIES)
            text_printf(&json, "'static': true, 'friction': %.17g, ", friction);
        text_printf(&json, "'shape': {'box': " VEC "}, 'position': " VEC, tile, tile, tile / 5,
                    XYZ(middle_of_tile(i, tile)));
    }
    text_printf(&json, paving == PAVING_COMPOUND ? "}]}}" : "}");
    return json;
}

static void check_slide(Dice *dice, Paving paving)
{
    const double tile = dice_scale(dice, 0.1, 1), width = tile * dice_between(dice, 0.3, 0.8);
    const double friction = dice_between(dice, 0.05, 0.3), load = dice_scale(dice, 1, 1000);
    const double reach = 6 * tile, speed = sqrt(2 * friction * GRAVITY * reach);
    const Vec way = unit(vec(1, dice_between(dice, -0.1, 0.1), 0)),
              size = vec(width, width, width / 4);
    const Quat turn = rotation(vec(0, 0, 1), dice_roll(dice, 2) ? dice_between(dice, 0, M_PI) : 0);
    Text floor = floor_of(paving, tile, friction);
    Crowd crowd =
        CROWD("{'bodies': [{'shape': {'box': " VEC "}, %s, 'velocity': " VEC
              ", 'friction': %.17g, 'density': 100}, {'shape': {'box': " VEC
              "}, %s, 'velocity': " VEC ", 'friction': 20, 'density': %g}, %s]}",
              XYZ(size), pose_json(vec(0, 0, size.z / 2), turn).text, XYZ(times(way, speed)),
              friction, XYZ(size), pose_json(vec(0, 0, 1.5 * size.z), turn).text,
              XYZ(times(way, speed)), 100 * load, floor.data);
    crowd_run(&crowd, 2.2 * reach / speed);
    for (int i = 0; i < 2; i++)
        assert_below(distance(crowd.bodies[i].position,
                              plus(times(way, reach), vec(0, 0, (i + 0.5) * size.z))) /
                         reach,
                     0.01);
    text_free(&floor);
    crowd_free(&crowd);
}

static void loaded_box_slides_over_separate_tiles(Dice *dice)
{
    check_slide(dice, PAVING_BODIES);
}

static void loaded_box_slides_over_the_parts_of_a_compound(Dice *dice)
{
    check_slide(dice, PAVING_COMPOUND);
}

static void loaded_box_slides_over_the_patches_of_a_mesh(Dice *dice)
{
    check_slide(dice, PAVING_MESH);
}

static void ball_rolls_over_tiles_and_never_hops(Dice *dice)
{
    const double tile = dice_scale(dice, 0.1, 1), radius = tile * dice_scale(dice, 0.05, 0.5);
    const double speed = tile * dice_scale(dice, 3, 20);
    const Vec velocity = times(unit(vec(1, dice_between(dice, -0.1, 0.1), 0)), speed);
    Text floor = floor_of((Paving)dice_roll(dice, 3), tile, 0.5);
    Crowd crowd = CROWD("{'bodies': [{'shape': {'sphere': %.17g}, 'position': [0, 0, %.17g], "
                        "'velocity': " VEC ", 'angular_velocity': " VEC "}, %s]}",
                        radius, radius, XYZ(velocity), XYZ(cross(vec(0, 0, 1 / radius), velocity)),
                        floor.data);
    double hop = 0;
    for (int step = 0; step * crowd.scene->timestep < 6 * tile / speed; step++) {
        crowd_step(&crowd, 1);
        hop = fmax(hop, fabs(crowd.bodies->position.z - radius));
    }
    assert_below(hop / (2 * radius), 0.01);
    assert_below(distance(crowd.bodies->velocity, velocity) / speed, 0.01);
    text_free(&floor);
    crowd_free(&crowd);
}

/* All but a sliver of it is on the second of two parts, which share one contact with it. */
static void jointed_box_rests_at_the_edge_of_a_part(Dice *dice)
{
    const double sliver = dice_between(dice, 0.0001, 0.0006), side = dice_roll(dice, 2) ? 1 : -1;
    Workshop *shop = WORKSHOP(
        "{'bodies': [{'name': 'foot', 'shape': {'box': [0.1, 0.1, 0.1]}, 'position': [%g, 0, "
        "0.05]}, {'name': 'head', 'shape': {'sphere': 0.02}, 'position': [%g, 0, 0.13]}, "
        "{'static': true, 'position': [0, 0, -0.1], 'shape': {'compound': ["
        "{'shape': {'box': [1, 1, 0.2]}, 'position': [-0.5, 0, 0]}, "
        "{'shape': {'box': [1, 1, 0.2]}, 'position': [0.5, 0, 0]}]}}], "
        "'joints': [{'type': 'fixed', 'a': 'foot', 'b': 'head'}]}",
        side * (0.05 - sliver), side * (0.05 - sliver));
    for (int step = 0; step < 20; step++) {
        workshop_step(shop, 1);
        assert_near(workshop_body(shop, "foot").position[2], 0.05, 1e-4);
    }
    workshop_close(shop);
}

/* The arms are docked to the trunk's upper cube, so that each shares an edge with its lower one. */
static void arms_that_sag_turn_past_a_flush_cube(Dice *dice)
{
    Workshop *shop = WORKSHOP(
        "{'timestep': %g, 'gravity': [0, 0, %g], 'robots': [{'type': 'superbot', 'docking': 'off', "
        "'orientation': [1, 0, -1, 0], 'modules': ['trunk', 'left', 'left_hand', 'right', "
        "'right_hand'], 'connections': [{'a': 'trunk.back', 'b': 'world'}, "
        "{'a': 'trunk.left_b', 'b': 'left.back', 'turn': 1}, "
        "{'a': 'trunk.right_b', 'b': 'right.back', 'turn': -1}, "
        "{'a': 'left.front', 'b': 'left_hand.back'}, "
        "{'a': 'right.front', 'b': 'right_hand.back'}]}]}",
        dice_scale(dice, 0.005, 0.02), -dice_scale(dice, 1, 10));
    workshop_run(shop, dice_between(dice, 0.5, 1));
    const double speed = (dice_roll(dice, 2) ? 1 : -1) * dice_scale(dice, 0.1, 1);
    workshop_drive(shop, 1, "roll", SHOAL_MOTOR_VELOCITY, speed);
    workshop_run(shop, 0.4 / fabs(speed));
    assert_near(workshop_joint(shop, 1, "roll").position / copysign(0.4, speed), 1, 0.1);
    workshop_close(shop);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(loaded_box_slides_over_separate_tiles, 4),
        PROPERTY(loaded_box_slides_over_the_parts_of_a_compound, 9),
        PROPERTY(loaded_box_slides_over_the_patches_of_a_mesh, 2),
        PROPERTY(ball_rolls_over_tiles_and_never_hops, 6),
        PROPERTY(jointed_box_rests_at_the_edge_of_a_part, 4),
        PROPERTY(arms_that_sag_turn_past_a_flush_cube, 8),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
