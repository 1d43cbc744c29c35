/* Nothing passes through cloth, rope or the surface of a soft body, however it is stretched. */
#include <stdio.h>

#include "support/matter.h"
#include "support/message.h"
#include "support/property.h"
#include "support/trial.h"

#define G 9.81
#define THROWN 1.3 /* Times its energy. */
#define HALF 0.1   /* Of a cloth's side, or of a rope. */

enum {
    SIDE = 11, /* In particles. */
    KNOTS = SIDE * SIDE
};

static const Vector far_below = {{0.0013, 0.0007, -1000}}, far_above = {{0.0013, 0.0007, 1000}};

static size_t read_places(Workshop *shop, size_t group, Vector places[KNOTS])
{
    const Cloud cloud = cloud_of(shop, group);
    assert_in_range(cloud.count, 1, KNOTS);
    for (size_t i = 0; i < cloud.count; i++)
        places[i] = vector_of(cloud.particles[i].position);
    return cloud.count;
}

static bool is_right_handed(Vector from, Vector a, Vector b, Vector c)
{
    return vector_dot(vector_cross(vector_sub(a, from), vector_sub(b, from)), vector_sub(c, from)) >
           0;
}

static bool pierces(Vector from, Vector to, Vector a, Vector b, Vector c)
{
    const bool way = is_right_handed(from, to, a, b);
    return is_right_handed(from, a, b, c) != is_right_handed(to, a, b, c) &&
           way == is_right_handed(from, to, b, c) && way == is_right_handed(from, to, c, a);
}

/* Within the frame, a line that falls from a point above the cloth pierces it an odd number of
 * times. A point that has left the frame is no longer watched. */
static void assert_on_cloth(const Vector cloth[KNOTS], Vector point, double frame, bool *has_left)
{
    const bool is_within = fmax(fabs(point.at[0]), fabs(point.at[1])) < frame - 0.005;
    *has_left |= !is_within && point.at[2] > -0.02;
    bool is_above = false;
    for (const Vector *at = cloth; at < cloth + KNOTS - SIDE; at++)
        if ((at - cloth) % SIDE < SIDE - 1)
            is_above ^= pierces(point, far_below, at[0], at[1], at[SIDE + 1]) !=
                        pierces(point, far_below, at[0], at[SIDE + 1], at[SIDE]);
    assert_true(is_above || !is_within || *has_left);
}

/* Of any shape and of 1,000 to 20,000 kg/m3, as if it had fallen up to 3 m. It starts above
 * `floor`. */
static const char *falling_body(Dice *dice, double floor)
{
    static char json[1024], shape[512];
    const double size = dice_scale(dice, 0.005, 0.1), thin = size * dice_between(dice, 0.05, 0.3),
                 half = size / 2;
    switch (dice_roll(dice, 7)) {
    case 0:
        snprintf(shape, sizeof shape, "'sphere': %g", half);
        break;
    case 1:
        snprintf(shape, sizeof shape, "'box': [%g, %g, %g]", size, size, size);
        break;
    case 2:
        snprintf(shape, sizeof shape, "'box': [%g, %g, %g]", size, thin, size);
        break;
    case 3:
        snprintf(shape, sizeof shape, "'box': [%g, %g, %g]", thin, thin, size);
        break;
    case 4:
        snprintf(shape, sizeof shape, "'capsule': {'radius': %g, 'length': %g}", thin, size);
        break;
    case 5:
        snprintf(shape, sizeof shape, "'cylinder': {'radius': %g, 'length': %g}", half,
                 dice_roll(dice, 2) ? size : thin);
        break;
    default:
        snprintf(shape, sizeof shape,
                 "'hull': [[%g, 0, %g], [%g, %g, %g], [%g, %g, %g], [0, 0, %g]]", half, thin,
                 -half / 2, half, thin, -half / 2, -half, thin, -3 * thin);
    }
    double numbers[5];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = dice_between(dice, -1, 1);
    const double density = dice_scale(dice, 1000, 20000);
    snprintf(json, sizeof json,
             "{'name': 'b', 'shape': {%s}, 'density': %g, 'position': [%g, %g, %g], 'orientation': "
             "[1, %g, %g, %g], 'velocity': [0, 0, %g]}",
             shape, density, 0.03 * numbers[0], 0.03 * numbers[1], floor + size + 0.012, numbers[2],
             numbers[3], numbers[4], -sqrt(2 * G * dice_scale(dice, 0.1, 3)));
    return json;
}

#define HEMS(a, b, c, d)                                                                           \
    "{'type': 'cloth', 'length': 0.2, 'width': 0.2, 'pins': [{'min': [-1, -1, 0], 'max': [-0.1, "  \
    "1, 0]" a "}, {'min': [0.1, -1, 0], 'max': [1, 1, 0]" b "}, {'min': [-1, -1, 0], 'max': [1, "  \
    "-0.1, 0]" c "}, {'min': [-1, 0.1, 0], 'max': [1, 1, 0]" d "}]}"
#define FRAMED_CLOTH HEMS("", "", "", "")

/* For each kilogram, without its spin. */
static double energy_of(Workshop *shop)
{
    const ShoalBodyState body = workshop_body(shop, "b");
    return G * body.position[2] + pow(vector_length(vector_of(body.velocity)), 2) / 2;
}

/* The first group's particles at a height of nothing, by rows. */
static void find_sheet(Workshop *shop, size_t sheet[KNOTS])
{
    const Cloud cloud = cloud_of(shop, 0);
    for (size_t i = 0; i < cloud.count; i++) {
        const double *at = cloud.particles[i].position;
        if (fabs(at[2]) < 1e-4)
            sheet[lround((at[0] + HALF) / 0.02) + SIDE * lround((at[1] + HALF) / 0.02)] = i;
    }
}

/* The body stays on that sheet, and so does a second group if `has_load`. Returns the most energy
 * that the body had, over its first. */
static double watch_sheet(Workshop *shop, int steps, double frame, bool has_load)
{
    size_t sheet[KNOTS] = {0};
    find_sheet(shop, sheet);
    bool has_left[KNOTS + 1] = {0};
    const double first = energy_of(shop);
    double most = first;
    for (int step = 0; step < steps; step++) {
        Vector cloth[KNOTS], load[KNOTS];
        workshop_step(shop, 1);
        const Cloud cloud = cloud_of(shop, 0);
        for (size_t i = 0; i < KNOTS; i++)
            cloth[i] = vector_of(cloud.particles[sheet[i]].position);
        assert_on_cloth(cloth, vector_of(workshop_body(shop, "b").position), frame,
                        has_left + KNOTS);
        for (size_t i = has_load ? read_places(shop, 1, load) : 0; i-- > 0;)
            assert_on_cloth(cloth, load[i], frame, has_left + i);
        most = fmax(most, energy_of(shop));
    }
    workshop_close(shop);
    return most / first;
}

static void cloth_catches_any_body(Dice *dice)
{
    Workshop *shop =
        WORKSHOP("{'bodies': [%s], 'particles': [" FRAMED_CLOTH "]}", falling_body(dice, 0));
    assert_below(watch_sheet(shop, 25, HALF, false), THROWN);
}

static void cloth_catches_what_a_body_drives_into_it(Dice *dice)
{
    static const char *const loads[] = {
        ("'type': 'cloth', 'length': 0.12, 'width': 0.12, 'orientation': [1, 0, 0, 0.2], "
         "'position': [0.01, 0.01, 0.02]"),
        "'type': 'cloth', 'length': 0.12, 'width': 0.12, 'position': [0.01, 0.01, 0.02]",
        "'type': 'rope', 'position': [-0.07, -0.02, 0.02], 'to': [0.07, 0.03, 0.02]"};
    const char *load = loads[dice_roll(dice, COUNT_OF(loads))];
    Workshop *shop = WORKSHOP("{'bodies': [%s], 'particles': [" FRAMED_CLOTH ", {%s}]}",
                              falling_body(dice, 0.02), load);
    assert_below(watch_sheet(shop, 20, HALF, true), THROWN);
}

#define SLAB                                                                                       \
    "{'type': 'soft', 'shape': {'box': [0.2, 0.2, 0.06]}, 'position': [0, 0, -0.03], 'pins': "     \
    "[{'min': [-1, -1, -1], 'max': [1, 1, -0.06]}]}"

static void soft_slab_keeps_out_any_body(Dice *dice)
{
    Workshop *shop = WORKSHOP("{'bodies': [%s], 'particles': [" SLAB "]}", falling_body(dice, 0));
    assert_below(watch_sheet(shop, 10, 0.7 * HALF, false), THROWN);
}

static void soft_slab_keeps_out_what_a_body_drives_into_it(Dice *dice)
{
    static const char *const loads[] = {
        "'type': 'soft', 'shape': {'box': [0.06, 0.06, 0.02]}, 'position': [0.01, 0.01, 0.03]",
        "'type': 'rope', 'position': [-0.06, 0.01, 0.02], 'to': [0.06, 0.01, 0.02]"};
    const char *load = loads[dice_roll(dice, COUNT_OF(loads))];
    Workshop *shop =
        WORKSHOP("{'bodies': [%s], 'particles': [" SLAB ", {%s}]}", falling_body(dice, 0.04), load);
    assert_below(watch_sheet(shop, 10, 0.7 * HALF, true), THROWN);
}

#define RAIL(name, x, y, z)                                                                        \
    "{'name': '" name "', 'shape': {'sphere': 0.01}, 'kinematic': true, 'position': [0, 0, " #z    \
    "], "                                                                                          \
    "'velocity': [" x ", " y ", 0]}"

/* Four rails draw the cloth out without end, while a second one and a body fall on it. */
static void cloth_that_is_drawn_out_still_catches(Dice *dice)
{
    const double along = dice_between(dice, 0.5, 2), across = dice_between(dice, 0, 2),
                 mass = dice_scale(dice, 0.01, 1), height = dice_between(dice, 0.03, 0.1);
    watch_sheet(
        WORKSHOP("{'bodies': [" RAIL("w", "-%g", "0", 1) "," RAIL("e", "%g", "0", 2) "," RAIL(
                     "s", "0", "-%g",
                     3) "," RAIL("n", "0", "%g",
                                 4) ", {'name': 'b', 'shape': {'box': [0.05, 0.05, 0.05]}, "
                                    "'mass': %g, 'position': [0.01, 0, %g]}], 'particles': "
                                    "[" HEMS(", 'body': 'w'", ", 'body': 'e'", ", 'body': 's'",
                                             ", 'body': 'n'") ", {'type': 'cloth', 'length': "
                                                              "0.08, 'width': 0.08, 'position': "
                                                              "[0, 0.01, %g]}]}",
                 along, along, across, across, mass, height + 0.05, height),
        25, 0.8 * HALF, true);
}

/* The rope runs along x. A line that lies over it, with both ends led far below, is linked with the
 * loop that the rope makes with a point far above. */
static void assert_over_rope(Workshop *shop, const Vector *line, size_t count)
{
    Vector rope[KNOTS];
    bool is_linked = false;
    for (size_t i = read_places(shop, 0, rope); --i > 0;)
        for (size_t k = 0; k <= count; k++)
            is_linked ^= pierces(k ? line[k - 1] : far_below, k < count ? line[k] : far_below,
                                 rope[i - 1], rope[i], far_above);
    assert_true(is_linked);
}

#define TAUT_ROPE                                                                                  \
    "{'type': 'rope', 'position': [-0.1, 0, 0], 'to': [0.1, 0, 0], 'pins': [{'at': [-0.1, 0, "     \
    "0]}, "                                                                                        \
    "{'at': [0.1, 0, 0]}]}"
#define SLIDER "'joints': [{'type': 'slider', 'a': 'world', 'b': 'b', 'axis': [0, 0, 1]}]"

static void rope_catches_any_bar(Dice *dice)
{
    const double width = dice_scale(dice, 0.002, 0.05), mass = dice_scale(dice, 0.1, 50),
                 x = dice_between(dice, -0.04, 0.04), speed = dice_scale(dice, 1, 7);
    char shape[128];
    if (dice_roll(dice, 2))
        snprintf(shape, sizeof shape, "'box': [%g, 0.03, 1]", width);
    else
        snprintf(shape, sizeof shape, "'cylinder': {'radius': %g, 'length': 1}", width / 2);
    Workshop *shop =
        WORKSHOP("{'bodies': [{'name': 'b', 'shape': {%s}, 'mass': %g, 'position': [%g, "
                 "0, 0.04], 'orientation': [1, 1, 0, 0], 'velocity': [0, 0, %g]}], " SLIDER
                 ", 'particles': [" TAUT_ROPE "]}",
                 shape, mass, x, -speed);
    for (int step = 0; step < 30; step++) {
        workshop_step(shop, 1);
        const double z = workshop_body(shop, "b").position[2];
        assert_over_rope(shop, (Vector[]){{{x, -0.5, z}}, {{x, 0.5, z}}}, 2);
    }
    workshop_close(shop);
}

/* Both ends of the second are tied to a weight. */
static void rope_catches_a_rope(Dice *dice)
{
    const double mass = dice_scale(dice, 0.1, 50), x = dice_between(dice, -0.03, 0.03),
                 y = dice_between(dice, -0.01, 0.01), speed = dice_scale(dice, 1, 7);
    Workshop *shop =
        WORKSHOP("{'bodies': [{'name': 'b', 'shape': {'sphere': 0.05}, 'ghost': true, 'mass': %g, "
                 "'velocity': [0, 0, %g]}], " SLIDER ", 'particles': [" TAUT_ROPE
                 ", {'type': 'rope', 'position': [%g, %g, 0.03], 'to': [%g, %g, 0.03], 'velocity': "
                 "[0, 0, %g], "
                 "'pins': [{'min': [-1, -1, 0], 'max': [1, %g, 1], 'body': 'b'}, {'min': [-1, %g, "
                 "0], 'max': [1, 1, 1], 'body': 'b'}]}]}",
                 mass, -speed, x, y - HALF, x, y + HALF, -speed, y - HALF, y + HALF);
    for (int step = 0; step < 30; step++) {
        Vector second[KNOTS];
        workshop_step(shop, 1);
        assert_over_rope(shop, second, read_places(shop, 1, second));
    }
    workshop_close(shop);
}

/* The mesh is a thin blade along y, or a spike if that has almost no length. */
static void heavy_cloth_and_rope_hang_on_a_sharp_mesh(Dice *dice)
{
    const bool is_rope = dice_roll(dice, 2);
    const double x = dice_between(dice, -0.01, 0.01), y = dice_between(dice, -0.01, 0.01),
                 density = dice_scale(dice, 1, 30), half = is_rope ? 0.3 : 0.001;
    Workshop *shop =
        WORKSHOP("{'bodies': [{'name': 'b', 'position': [%g, %g, 0], 'shape': {'mesh': "
                 "{'vertices': [[0, %g, 0], [0, %g, 0], "
                 "[-0.02, 0, -0.5], [0.02, 0, -0.5]], 'triangles': [[0, 1, 2], [1, 0, 3], [0, 2, "
                 "3], [1, 3, 2]]}}, 'static': true}], "
                 "'particles': [{%s, 'density': %g, 'velocity': [0, 0, -2]}]}",
                 x, y, -half, half,
                 is_rope ? "'type': 'rope', 'position': [-0.2, 0, 0.02], 'to': [0.2, 0, 0.02]"
                         : "'type': 'cloth', 'length': 0.2, 'width': 0.2, 'position': [0, 0, 0.02]",
                 density);
    workshop_step(shop, 15);
    assert_above(cloud_of(shop, 0).high.at[2], -0.06);
    workshop_close(shop);
}

static void what_starts_in_the_ground_or_under_a_box_is_not_thrown(Dice *dice)
{
    static const char *const kinds[] = {
        "'type': 'cloth', 'length': 0.2, 'width': 0.2",
        "'type': 'rope', 'position': [-0.1, 0, 0], 'to': [0.1, 0, 0]",
        "'type': 'soft', 'shape': {'box': [0.06, 0.06, 0.04]}, 'position': [0.2, 0, 0.02]"};
    const char *kind = kinds[dice_roll(dice, COUNT_OF(kinds))];
    Workshop *shop = WORKSHOP(
        "{'ground': {}, 'bodies': [{'name': 'b', 'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': %g, "
        "'position': [0, 0, 0.05]}], 'particles': [{%s}]}",
        dice_scale(dice, 0.1, 3), kind);
    for (int step = 0; step < 30; step++) {
        workshop_step(shop, 1);
        assert_below(workshop_body(shop, "b").position[2], 0.09);
        assert_below(cloud_of(shop, 0).centre.at[2], 0.04);
    }
    workshop_close(shop);
}

static void run_stops_before_a_ram_is_through_a_cloth(Dice *dice)
{
    const double radius = dice_scale(dice, 0.003, 0.03), x = dice_between(dice, -0.02, 0.02),
                 y = dice_between(dice, -0.02, 0.02);
    Workshop *shop =
        WORKSHOP("{'bodies': [{'shape': {'sphere': %g}, 'kinematic': true, 'position': "
                 "[%g, %g, 0.04], 'velocity': [0, 0, -8]}], 'particles': [" FRAMED_CLOTH "]}",
                 radius, x, y);
    ShoalError error;
    assert_false(shoal_sim_step(shop->sim, 30, &error));
    assert_contains(error.message, "would tear");
    workshop_close(shop);
}

/* The second cloth starts half in the first, so there are dents to keep as well as snags. */
static void checkpoint_during_a_blow_gives_the_same_bits(Dice *dice)
{
    Workshop *shops[2];
    for (size_t i = 0; i < COUNT_OF(shops); i++)
        shops[i] = WORKSHOP(
            "{'bodies': [{'shape': {'box': [0.03, 0.03, 0.03]}, 'mass': 1, 'position': [0.01, 0, "
            "0.04], 'velocity': [0, 0, -2]}], "
            "'particles': [" FRAMED_CLOTH
            ", {'type': 'cloth', 'length': 0.1, 'width': 0.1, 'position': [0, 0, 0.01]}]}");
    ShoalError error;
    workshop_step(shops[0], 2 + (uint64_t)dice_roll(dice, 4));
    assert_succeeds(shoal_sim_save_checkpoint(shops[0]->sim, "blow.ckpt", &error), error);
    assert_succeeds(shoal_sim_load_checkpoint(shops[1]->sim, "blow.ckpt", &error), error);
    workshop_step(shops[0], 3);
    workshop_step(shops[1], 3);
    assert_int_equal(workshop_hash(shops[1]), workshop_hash(shops[0]));
    workshop_close(shops[0]);
    workshop_close(shops[1]);
}

int main(UNUSED int count, char **arguments)
{
    static const Property properties[] = {
        PROPERTY(cloth_catches_any_body, 2),
        PROPERTY(cloth_catches_what_a_body_drives_into_it, 1),
        PROPERTY(cloth_that_is_drawn_out_still_catches, 1),
        PROPERTY(soft_slab_keeps_out_any_body, 1),
        PROPERTY(soft_slab_keeps_out_what_a_body_drives_into_it, 1),
        PROPERTY(rope_catches_any_bar, 1),
        PROPERTY(rope_catches_a_rope, 1),
        PROPERTY(heavy_cloth_and_rope_hang_on_a_sharp_mesh, 2),
        PROPERTY(what_starts_in_the_ground_or_under_a_box_is_not_thrown, 2),
        PROPERTY(run_stops_before_a_ram_is_through_a_cloth, 1),
        PROPERTY(checkpoint_during_a_blow_gives_the_same_bits, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
