/* What follows from bodies that are put somewhere between steps: joints, docks and sensors. */
#include "geometry/pose.h"
#include "support/property.h"
#include "support/workshop.h"
#include "support/worlds.h"

static bool try_move(Workshop *shop, size_t first, size_t end, Pose move, ShoalError *error)
{
    ShoalBodyState states[8];
    assert_true(shoal_sim_read(shop->sim, states, error));
    for (ShoalBodyState *own = states + first; own < states + end; own++) {
        const Pose pose = pose_product(move, pose_of(own->position, own->orientation));
        vector_store(pose.at, own->position);
        rotation_store(pose.turn, own->orientation);
    }
    return shoal_sim_write_worlds(shop->sim, 0, 1, states, error);
}

static Pose shift(double x, double y, double z)
{
    return (Pose){{{x, y, z}}, {.w = 1}};
}

static Pose turn(int axis, double angle)
{
    return (Pose){.turn = rotation_about(vector_axis(axis), angle)};
}

/* Over the next second. */
static double top_speed(Workshop *shop)
{
    ShoalBodyState states[8];
    double top = 0;
    for (int step = 0; step < 100; step++) {
        workshop_step(shop, 1);
        MUST(shoal_sim_read(shop->sim, states, &error));
        for (size_t i = 0; i < shoal_sim_most_bodies(shop->sim); i++)
            top = fmax(top, vector_length(vector_of(states[i].velocity)));
    }
    return top;
}

/* The next step measures the joint itself, which is the check. */
static void a_joint_reads_at_once_what_the_next_step_finds(Dice *dice)
{
    static const char *const types[] = {"hinge", "slider", "ball"};
    const int type = dice_roll(dice, 3), is_reversed = dice_roll(dice, 2);
    const double amount = 0.1 + 0.1 * dice_roll(dice, 25), rate = dice_roll(dice, 2) - 0.4;
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'timestep': 0.001, 'bodies': [{'name': 'link', 'shape': {'sphere': "
        "0.3}}],"
        " 'joints': [{'name': 'j', 'type': '%s', 'a': '%s', 'b': '%s', 'axis': [0, 1, 0]}],"
        " 'sensors': [{'name': 'encoder', 'type': 'joint', 'joint': 'j'}, {'name': 'imu', 'type': "
        "'imu', 'body': 'link'}]}",
        types[type], is_reversed ? "link" : "world", is_reversed ? "world" : "link");
    workshop_step(shop, 3);
    const int axis = type == 2 ? 0 : 1;
    ShoalBodyState state = {.position = {0, type == 1 ? amount : 0, 0}};
    rotation_store(turn(axis, type == 1 ? 0 : amount).turn, state.orientation);
    (type == 1 ? state.velocity : state.angular_velocity)[axis] = rate;
    MUST(shoal_sim_write_worlds(shop->sim, 0, 1, &state, &error));
    const ShoalJointState written = workshop_joint(shop, 0, "j");
    assert_near(fabs(written.position), amount, 1e-5);
    assert_near(workshop_sense(shop, 0, "encoder", 1), written.velocity, 0);
    for (size_t i = 0; i < 3; i++)
        assert_near(workshop_sense(shop, 0, "imu", i), 0, 1e-6);
    workshop_step(shop, 1);
    assert_near(workshop_joint(shop, 0, "j").position, written.position + 0.001 * written.velocity,
                1e-4);
    assert_near(workshop_joint(shop, 0, "j").velocity, written.velocity, 1e-3);
    workshop_close(shop);
}

static Workshop *pair(const char *more)
{
    return WORKSHOP(
        "{'gravity': [0, 0, 0], 'robots': [{'name': 'pair', 'type': 'superbot', 'modules': 2,"
        " 'chain': {'a': 'front', 'b': 'back'}%s}]}",
        more);
}

static void modules_that_are_written_apart_let_go_and_stay_calm(Dice *dice)
{
    const double gap = dice_scale(dice, 0.01, 5);
    Workshop *shop = pair("");
    workshop_step(shop, (uint64_t)dice_roll(dice, 2) * 40);
    MUST(try_move(shop, 4, 8, shift(gap, 0, 0), &error));
    assert_int_equal(workshop_connector(shop, 1, "front").dock, SHOAL_UNDOCKED);
    assert_int_equal(workshop_connector(shop, 2, "back").dock, SHOAL_UNDOCKED);
    assert_below(top_speed(shop), 1e-3);
    workshop_close(shop);
}

static void a_small_gap_is_closed_gently_and_a_whole_robot_stays_docked(Dice *dice)
{
    Workshop *shop = pair("");
    workshop_step(shop, 40);
    MUST(try_move(shop, 0, 8, pose_product(shift(3, 1, 2), turn(2, 1)), &error) &&
         try_move(shop, 0, 8, pose_product(turn(2, -1), shift(-3, -1, -2)), &error));
    assert_int_equal(workshop_connector(shop, 1, "front").dock, SHOAL_DOCKED);
    MUST(try_move(shop, 4, 8, shift(dice_scale(dice, 5e-4, 7e-3), 0, 0), &error));
    assert_below(top_speed(shop), 0.1);
    assert_int_equal(workshop_connector(shop, 1, "front").dock, SHOAL_DOCKED);
    workshop_close(shop);
}

static void a_robot_that_was_fixed_to_the_world_comes_free(UNUSED Dice *dice)
{
    Workshop *shop = pair(", 'connections': [{'a': '1.back', 'b': 'world'}]");
    MUST(try_move(shop, 0, 8, shift(0, 0, 1), &error));
    assert_int_equal(workshop_connector(shop, 1, "back").dock, SHOAL_UNDOCKED);
    assert_below(top_speed(shop), 1e-3);
    workshop_close(shop);
}

static void what_would_tear_a_joint_or_a_gear_is_refused(UNUSED Dice *dice)
{
    Workshop *shop = pair("");
    const uint64_t before = workshop_hash(shop);
    REFUSED(try_move(shop, 1, 8, shift(0.1, 0, 0), &error),
            "the joint \"pair.1.pitch_a\": it would be opened by 0.1 m");
    REFUSED(try_move(shop, 2, 8, turn(2, 0.5), &error), "pair.1.roll");
    const Pose about_pitch =
        pose_product(shift(0.042, 0, 0), pose_product(turn(1, 2), shift(-0.042, 0, 0)));
    REFUSED(try_move(shop, 3, 8, about_pitch, &error), "past its limit");
    assert_int_equal(workshop_hash(shop), before);
    workshop_close(shop);

    shop = WORKSHOP("{'gravity': [0, 0, 0], 'bodies': [{'name': 'a', 'shape': {'sphere': 0.1}},"
                    " {'name': 'b', 'shape': {'sphere': 0.1}, 'position': [0, 0, 1]}], 'joints': ["
                    " {'name': 'in', 'type': 'hinge', 'a': 'world', 'b': 'a'}, {'name': 'out', "
                    "'type': 'hinge', 'a': 'world', 'b': 'b'}],"
                    " 'gears': [{'driver': 'in', 'driven': 'out', 'ratio': 1}]}");
    REFUSED(try_move(shop, 0, 1, turn(2, 1), &error), "its gear");
    MUST(try_move(shop, 0, 2, turn(2, 1), &error));
    workshop_close(shop);
}

static void a_spawn_does_not_stretch_a_dock_either(UNUSED Dice *dice)
{
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'robots': [{'name': 'late', 'type': 'superbot', 'waiting': true,"
        " 'connections': [{'a': '1.back', 'b': 'world'}]}], 'script': {'lua':"
        " 'function start(scene) scene:spawn([[late]], {position = {1, 0, 0}}) end'}}");
    assert_below(top_speed(shop), 1e-3);
    workshop_close(shop);
}

static void sensors_feel_a_lifted_body_no_longer(UNUSED Dice *dice)
{
    Workshop *shop = WORKSHOP(
        "{'ground': {}, 'sleep': true, 'bodies': [{'name': 'top', 'shape': {'box': [1, 1, 1]}, "
        "'position': [0, 0, 1.5], 'mass': 1},"
        " {'name': 'base', 'shape': {'box': [1, 1, 1]}, 'position': [0, 0, 0.5], 'mass': 1}],"
        " 'sensors': [{'name': 'top', 'type': 'contact', 'body': 'top'}, {'name': 'base', 'type': "
        "'contact', 'body': 'base'}]}");
    workshop_step(shop, 150);
    assert_relative(workshop_sense(shop, 0, "top", 0), 9.81, 0.01);
    MUST(try_move(shop, 0, 1, shift(5, 0, 3), &error));
    assert_near(workshop_sense(shop, 0, "top", 0), 0, 0);
    assert_relative(workshop_sense(shop, 0, "base", 0), 2 * 9.81, 0.01);
    workshop_step(shop, 20);
    assert_relative(workshop_sense(shop, 0, "base", 0), 9.81, 0.01);
    workshop_close(shop);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(a_joint_reads_at_once_what_the_next_step_finds, 16),
        PROPERTY(modules_that_are_written_apart_let_go_and_stay_calm, 5),
        PROPERTY(a_small_gap_is_closed_gently_and_a_whole_robot_stays_docked, 8),
        PROPERTY(a_robot_that_was_fixed_to_the_world_comes_free, 1),
        PROPERTY(what_would_tear_a_joint_or_a_gear_is_refused, 1),
        PROPERTY(a_spawn_does_not_stretch_a_dock_either, 1),
        PROPERTY(sensors_feel_a_lifted_body_no_longer, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
