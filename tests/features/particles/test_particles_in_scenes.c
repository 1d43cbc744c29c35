/* Particles with the rest of a scene: cloth, sensors, conveyors, distance and refined steps. */
#include "base/count_of.h"
#include "support/dice.h"
#include "support/matter.h"
#include "support/message.h"
#include "support/scratch.h"

#define G 9.81

static void nothing_falls_through_a_pinned_cloth(UNUSED void **state)
{
    static const char *const kinds[] = {"sand", "water", "sand"};
    Dice dice = {3};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const double d = 0.005 * (2 + dice_roll(&dice, 4)), hem = 6.9 * d;
        Workshop *shop = WORKSHOP(
            "{'particle_spacing': %g, 'particles': [{'type': 'cloth', 'length': %g, 'width': %g, "
            "'pins': [{'min': [-1, -1, 0], 'max': [%g, 1, 0]}, {'min': [%g, -1, 0], 'max': [1, 1, "
            "0]}, {'min': [-1, -1, 0], 'max': [1, %g, 0]}, {'min': [-1, %g, 0], 'max': [1, 1, "
            "0]}]}, {'type': '%s', 'shape': {'box': [%g, %g, %g]}, 'position': [0, 0, %g]}]}",
            d, 14 * d, 14 * d, -hem, hem, -hem, hem, kinds[i], 5 * d, 5 * d, 6 * d,
            (10 + dice_roll(&dice, 10)) * d);
        size_t through = 0;
        for (int k = 0; k < 20; k++) {
            workshop_step(shop, 2);
            const double lowest = cloud_of(shop, 0).low.at[2];
            const Cloud load = cloud_of(shop, 1);
            for (const ShoalParticleState *p = load.particles; p < load.particles + load.count; p++)
                through += p->position[2] < lowest &&
                           fmax(fabs(p->position[0]), fabs(p->position[1])) < 5 * d;
        }
        assert_int_equal(through, 0);
        workshop_close(shop);
    }
}

/* Each falls on the middle of a hole between four particles. */
static void small_and_thin_bodies_stay_on_a_cloth(UNUSED void **state)
{
    static const char *const bodies[] = {"'shape': {'sphere': 0.003}, 'mass': 0.001",
                                         "'shape': {'sphere': 0.012}, 'mass': 0.2",
                                         "'shape': {'box': [0.004, 0.004, 0.1]}, 'mass': 0.02"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        Workshop *shop = WORKSHOP("{'bodies': [{'name': 'b', %s, 'position': [0.01, 0.0102, "
                                  "0.15]}], 'particles': [{'type': 'cloth', "
                                  "'length': 0.28, 'width': 0.28, 'drag': 3, 'pins': [{'min': [-1, "
                                  "-1, 0], 'max': [-0.139, 1, 0]}, "
                                  "{'min': [0.139, -1, 0], 'max': [1, 1, 0]}]}]}",
                                  bodies[i]);
        for (int k = 0; k < 15; k++) {
            workshop_step(shop, 2);
            assert_above(workshop_body(shop, "b").position[2], cloud_of(shop, 0).low.at[2]);
        }
        workshop_close(shop);
    }
}

/* Two rails draw it out to four times its length, and then a jet falls on it. */
static void nothing_falls_through_a_stretched_cloth(UNUSED void **state)
{
    static const char *const kinds[] = {"sand", "water"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Workshop *shop = WORKSHOP(
            "{'bodies': [{'name': 'a', 'shape': {'sphere': 0.01}, 'kinematic': true, 'position': "
            "[-0.1, 0, -1], 'velocity': [-1, 0, 0]}, "
            "{'name': 'b', 'shape': {'sphere': 0.01}, 'kinematic': true, 'position': [0.1, 0, -1], "
            "'velocity': [1, 0, 0]}], "
            "'particles': [{'type': 'cloth', 'length': 0.2, 'width': 0.4, 'shear': 1, 'drag': 5, "
            "'pins': [{'min': [-1, -1, 0], 'max': [-0.099, 1, 0], 'body': 'a'}, "
            "{'min': [0.099, -1, 0], 'max': [1, 1, 0], 'body': 'b'}]}, {'type': '%s', 'emitter': "
            "{'radius': 0.05, 'start': 0.3, 'duration': 0.06}, "
            "'velocity': [0, 0, -1], 'position': [0, 0, 0.06]}], 'script': {'lua': 'function "
            "step(self) if self:time() > 0.295 then "
            "self:steer([[a]], {velocity = {0, 0, 0}}) self:steer([[b]], {velocity = {0, 0, 0}}) "
            "end end'}}",
            kinds[i]);
        workshop_run(shop, 0.42);
        assert_relative(cloud_of(shop, 0).high.at[0], 0.4, 0.01);
        const double lowest = cloud_of(shop, 0).low.at[2];
        assert_above(cloud_of(shop, 1).low.at[2], lowest);
        workshop_close(shop);
    }
}

/* A heavy plate falls on it, and is then lifted off. */
static void crushed_soft_body_takes_its_shape_again(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'ground': {}, 'bodies': [{'name': 'b', 'shape': {'box': [0.3, 0.3, "
                              "0.04]}, 'mass': 30, 'position': [0, 0, 0.3]}], "
                              "'joints': [{'name': 'lift', 'type': 'slider', 'a': 'world', 'b': "
                              "'b', 'axis': [0, 0, 1], 'motor': {'off': true}}], "
                              "'particles': [{'type': 'soft', 'modulus': '20kPa', 'drag': 3, "
                              "'shape': {'box': [0.1, 0.1, 0.1]}, 'position': [0, 0, 0.06]}]}");
    Vector rest[216];
    const Cloud start = cloud_of(shop, 0);
    assert_int_equal(start.count, COUNT_OF(rest));
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        rest[i] = vector_of(start.particles[i].position);
    workshop_run(shop, 0.6);
    workshop_drive(shop, 0, "lift", SHOAL_MOTOR_POSITION, 0);
    workshop_run(shop, 1.4);
    const ShoalParticleState *end = cloud_of(shop, 0).particles;
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        for (size_t j = 0; j < i; j++)
            worst = fmax(worst, fabs(distance_between(end[i].position, end[j].position) -
                                     distance_between(rest[i].at, rest[j].at)));
    assert_below(worst, 0.006);
    workshop_close(shop);
}

static Workshop *box_on(const char *kind, double mass)
{
    return WORKSHOP(
        "{'ground': {}, 'linear_damping': 5, 'bodies': [{'name': 'b', 'shape': {'box': [0.12, "
        "0.12, "
        "0.04]}, 'mass': %g, 'position': [0.1, 0.1, 0.085]}, {'name': 'eye', 'shape': {'sphere': "
        "0.01}, 'static': true, 'position': [0.02, 0.02, 0.5]}, %s], 'particles': [{'type': '%s', "
        "'shape': {'box': [0.2, 0.2, 0.06]}, 'position': [0.1, 0.1, 0.03]}], 'sensors': [{'name': "
        "'c', 'type': 'contact', 'body': 'b'}, {'name': 'r', 'type': 'range', 'body': 'eye', "
        "'direction': [0, 0, -1]}]}",
        mass, walls_round(0.2, 0.2), kind);
}

static void sensors_feel_and_see_sand_and_water(UNUSED void **state)
{
    Dice dice = {8};
    for (int is_water = 0; is_water < 2; is_water++) {
        const double mass = is_water ? 0.1 : 0.1 * (1 + dice_roll(&dice, 5));
        Workshop *shop = box_on(is_water ? "water" : "sand", mass);
        assert_near(workshop_sense(shop, 0, "c", 0), 0, 0);
        workshop_run(shop, 1);
        /* Water presses on its sides too. */
        assert_between(workshop_sense(shop, 0, "c", 0) / (mass * G), is_water ? 0.8 : 0.98,
                       is_water ? 1.5 : 1.02);
        assert_near(workshop_sense(shop, 0, "r", 0), 0.44, 0.02);
        workshop_close(shop);
    }
}

static void checkpoint_keeps_what_a_contact_sensor_reads(UNUSED void **state)
{
    Workshop *first = box_on("sand", 0.2), *resumed = box_on("sand", 0.2);
    ShoalError error;
    workshop_step(first, 15);
    assert_succeeds(shoal_sim_save_checkpoint(first->sim, "sand.ckpt", &error), error);
    assert_succeeds(shoal_sim_load_checkpoint(resumed->sim, "sand.ckpt", &error), error);
    assert_above(workshop_sense(first, 0, "c", 0), 0);
    assert_near(workshop_sense(resumed, 0, "c", 0), workshop_sense(first, 0, "c", 0), 0);
    workshop_close(first);
    workshop_close(resumed);
}

static void conveyor_and_kinematic_body_carry_sand_and_rope(UNUSED void **state)
{
    static const char *const motions[] = {"'static': true, 'surface_velocity'",
                                          "'kinematic': true, 'velocity'"};
    for (int is_kinematic = 0; is_kinematic < 2; is_kinematic++) {
        Workshop *shop = WORKSHOP(
            "{'bodies': [{'name': 'b', 'shape': {'box': [1, 1, 0.1]}, %s: [0.2, 0, 0]}], "
            "'particles': [{'type': 'sand', 'shape': {'box': [0.1, 0.1, 0.02]}, 'position': [0, 0, "
            "0.07]}, {'type': 'rope', 'position': [0, 0, -0.07], 'to': [0, 0, -0.2], 'pins': "
            "[{'at': [0, 0, -0.07], 'body': 'b'}]}]}",
            motions[is_kinematic]);
        workshop_run(shop, 0.5);
        const Cloud sand = cloud_of(shop, 0);
        assert_relative(sand.momentum.at[0] / sand.mass, 0.2, 0.02);
        assert_near(cloud_of(shop, 1).particles[0].position[0], is_kinematic ? 0.1 : 0, 0.001);
        workshop_close(shop);
    }
}

/* A slow tray carries sand, a rope hangs from it, and a drop falls into a drain. */
static void particles_ten_kilometres_out_move_as_at_the_origin(UNUSED void **state)
{
    Vector ends[2][3];
    for (int is_far = 0; is_far < 2; is_far++) {
        const double x = is_far ? 10000.0003 : 0;
        Workshop *shop = WORKSHOP(
            "{'bodies': [{'name': 'b', 'shape': {'box': [0.4, 0.4, 0.1]}, 'kinematic': true, "
            "'velocity': [0.01, 0, 0], 'position': [%.12g, 0, 0]}], 'drains': [{'min': [%.12g, "
            "0.9, "
            "-9], 'max': [%.12g, 1.1, -0.2]}], 'particles': [{'type': 'sand', 'shape': {'box': "
            "[0.1, 0.1, 0.02]}, 'position': [%.12g, 0, 0.07]}, {'type': 'rope', 'position': "
            "[%.12g, "
            "0, -0.07], 'to': [%.12g, 0.1, -0.07], 'drag': 10, 'pins': [{'at': [%.12g, 0, -0.07], "
            "'body': 'b'}]}, {'type': 'goo', 'shape': {'box': [0.06, 0.06, 0.06]}, 'position': "
            "[%.12g, 0.12, 0.08]}, {'type': 'water', 'shape': {'sphere': 0.03}, 'position': "
            "[%.12g, 1, 0]}]}",
            x, x - 0.1, x + 0.1, x, x, x, x, x + 0.12, x);
        workshop_run(shop, 0.4);
        for (size_t group = 0; group < 3; group++)
            ends[is_far][group] = vector_sub(cloud_of(shop, group).centre, (Vector){{x, 0, 0}});
        assert_int_equal(cloud_of(shop, 3).count, 0);
        workshop_close(shop);
    }
    for (size_t group = 0; group < 3; group++)
        assert_below(distance_between(ends[0][group].at, ends[1][group].at), 2e-4);
}

/* Each is 20,000 spacings from the middle, where a float's grain is 30 micrometres. */
static void groups_far_apart_keep_their_slow_motions(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'gravity': [0, 0, 0], 'particles': [{'type': 'sand', 'shape': {'box': [0.05, "
                 "0.05, 0.05]}, "
                 "'position': [-400, 0, 0], 'velocity': [0.001, 0, 0]}, {'type': 'rope', "
                 "'position': [400, 0, 0], 'to': [400, 0.2, 0], 'velocity': [0.001, 0, 0]}]}");
    const double before[] = {cloud_of(shop, 0).centre.at[0], cloud_of(shop, 1).centre.at[0]};
    workshop_run(shop, 2);
    for (size_t group = 0; group < 2; group++)
        assert_relative(cloud_of(shop, group).centre.at[0] - before[group], 0.002, 0.05);
    workshop_close(shop);
}

static void groups_too_far_apart_for_their_spacing_are_refused(UNUSED void **state)
{
    ShoalScene *scene = scene_printf("{'particles': [{'type': 'cloth'}, {'type': 'cloth', "
                                     "'position': [10000, 0, 0]}]}");
    ShoalError error;
    assert_null(shoal_sim_create(scene, shared_device(), &error));
    assert_bad_input(error, "run the groups in separate scenes");
    shoal_scene_free(scene);
}

/* A ghost that spins fast has each step cut into slices, from the time that its motor starts. */
static void refined_steps_leave_sand_and_water_as_they_were(UNUSED void **state)
{
    static const char *const kinds[] = {"sand", "water"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Workshop *shop = WORKSHOP(
            "{'ground': {}, 'bodies': [{'name': 'wheel', 'ghost': true, 'shape': {'box': [0.04, "
            "0.02, 0.01]}, 'position': [1, 0, 0.1]}, %s], 'joints': [{'name': 'axle', 'type': "
            "'hinge', 'a': 'world', 'b': 'wheel', 'axis': [0, 0, 1], 'motor': {}}], 'particles': "
            "[{'type': '%s', "
            "'drag': 5, 'shape': {'box': [0.1, 0.1, 0.14]}, 'position': [0.05, 0.05, 0.07]}]}",
            walls_round(0.1, 0.1), kinds[i]);
        workshop_run(shop, 1);
        const double height = cloud_of(shop, 0).centre.at[2];
        workshop_drive(shop, 0, "axle", SHOAL_MOTOR_VELOCITY, 600);
        for (int k = 0; k < 10; k++) {
            workshop_step(shop, 1);
            assert_near(cloud_of(shop, 0).centre.at[2], height, 1e-4);
            assert_below(cloud_of(shop, 0).top_speed, 0.03);
        }
        assert_relative(workshop_joint(shop, 0, "axle").velocity, 600, 0.01);
        workshop_close(shop);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_falls_through_a_pinned_cloth),
        cmocka_unit_test(small_and_thin_bodies_stay_on_a_cloth),
        cmocka_unit_test(nothing_falls_through_a_stretched_cloth),
        cmocka_unit_test(crushed_soft_body_takes_its_shape_again),
        cmocka_unit_test(sensors_feel_and_see_sand_and_water),
        cmocka_unit_test(checkpoint_keeps_what_a_contact_sensor_reads),
        cmocka_unit_test(conveyor_and_kinematic_body_carry_sand_and_rope),
        cmocka_unit_test(particles_ten_kilometres_out_move_as_at_the_origin),
        cmocka_unit_test(groups_far_apart_keep_their_slow_motions),
        cmocka_unit_test(groups_too_far_apart_for_their_spacing_are_refused),
        cmocka_unit_test(refined_steps_leave_sand_and_water_as_they_were),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
