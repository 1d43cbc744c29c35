/* The damping and the dry friction of ball joints, against closed forms. */
#include <string.h>

#include "support/crowd.h"
#include "support/property.h"
#include "support/robot_text.h"
#include "support/trial.h"
#include "support/workshop.h"

static Vec spin_of(Workshop *shop, const char *name)
{
    const ShoalBodyState body = workshop_body(shop, name);
    return vec(body.angular_velocity[0], body.angular_velocity[1], body.angular_velocity[2]);
}

/* Two balls of inertia 1, joined at their common centre, share a spin about any axis. */
static void spin_passes_through_the_joint(Dice *dice)
{
    const Vec way = dice_direction(dice);
    const double c = dice_scale(dice, 0.1, 1), f = dice_scale(dice, 0.1, 0.5), time = 0.5;
    for (int kind = 0; kind < 3; kind++) {
        const double damping = kind == 1 ? 0 : c, friction = kind == 0 ? 0 : f;
        Workshop *shop = WORKSHOP(
            "{'gravity': [0, 0, 0], 'bodies': [{'name': 'a', 'shape': {'sphere': 1}, 'mass': 2.5, "
            "'angular_velocity': " VEC "}, {'name': 'b', 'shape': {'sphere': 1}, 'mass': 2.5}], "
            "'joints': [{'type': 'ball', 'a': 'a', 'b': 'b', 'damping': %.17g, 'friction': "
            "%.17g}]}",
            XYZ(times(way, 3)), damping, friction);
        workshop_run(shop, time);
        const double slip =
            damping > 0 ? (3 + friction / damping) * exp(-2 * damping * time) - friction / damping
                        : 3 - 2 * friction * time;
        assert_below(distance(spin_of(shop, "a"), times(way, (3 + slip) / 2)), 0.005);
        assert_below(distance(spin_of(shop, "b"), times(way, (3 - slip) / 2)), 0.005);
        workshop_close(shop);
    }
}

/* A small bob of 1 kg starts level on an arm of 1 m. Returns the angle that it has dropped by. */
static double droop(Dice *dice, const char *dynamics, double time)
{
    const double bearing = dice_between(dice, 0, 2 * M_PI), inertia = dice_scale(dice, 1e-4, 0.01);
    const Vector arm = {{cos(bearing), sin(bearing), 0}};
    Text robot = {0};
    text_printf(&robot,
                "<link name='world'/><link name='a'><inertial><origin xyz='%.17g %.17g 0'/><mass "
                "value='1'/><inertia ixx='%g' iyy='%g' izz='%g'/></inertial></link>" JOINT(
                    "spherical", "world", "a", "<dynamics %s/>"),
                arm.at[0], arm.at[1], inertia, inertia, inertia, dynamics);
    ShoalScene *scene = load_robot("bob.urdf", robot.data);
    assert_null(strstr(shoal_scene_warnings(scene), "spherical"));
    shoal_scene_free(scene);
    text_free(&robot);
    Workshop *shop = WORKSHOP("{'robots': [{'name': 'r', 'type': 'bob.urdf'}]}");
    workshop_run(shop, time);
    const ShoalBodyState bob = workshop_body(shop, "r.a");
    workshop_close(shop);
    const Vector now = rotation_apply(rotation_of(bob.orientation), arm);
    return atan2(-now.at[2], vector_dot(now, arm));
}

static void friction_holds_an_arm_or_stops_it_where_its_work_says(Dice *dice)
{
    assert_near(droop(dice, "friction='10'", 2), 0, 1e-3);
    /* It stops where m g l sin(a) = friction a, which is at 1 rad for this one. */
    assert_near(droop(dice, "friction='8.2548'", 3), 1, 0.02);
}

/* With no inertia to speak of, sin(a) = tanh(m g l t / damping). */
static void damped_arm_creeps_down(Dice *dice)
{
    assert_relative(droop(dice, "damping='100'", 3), asin(tanh(GRAVITY * 3 / 100)), 0.01);
}

/* Rows mix balls that have drag with joints that have none, in other ways in a batch. */
static void chain_has_the_same_bits_in_a_batch(Dice *dice)
{
    const Vec spin = times(dice_direction(dice), 5);
    ShoalBodyState ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        Workshop *shop = workshop_open(
            scene_printf(
                "{'bodies': [{'name': 'a', 'shape': {'box': [1, 0.1, 0.1]}, 'position': [0.5, 0, "
                "0]}, "
                "{'name': 'b', 'shape': {'box': [1, 0.1, 0.1]}, 'position': [1.5, 0, 0], "
                "'angular_velocity': " VEC "}, "
                "{'name': 'c', 'shape': {'box': [1, 0.1, 0.1]}, 'position': [2.5, 0, 0]}], "
                "'joints': ["
                "{'type': 'hinge', 'a': 'world', 'b': 'a', 'anchor': [0, 0, 0], 'axis': [0, 1, "
                "0]}, "
                "{'type': 'ball', 'a': 'a', 'b': 'b', 'anchor': [1, 0, 0], 'friction': 2, 'upper': "
                "0.5}, "
                "{'type': 'ball', 'a': 'b', 'b': 'c', 'anchor': [2, 0, 0], 'damping': 1}]}",
                XYZ(spin)),
            1 + 6 * i);
        workshop_run(shop, 2);
        shop->world = 5 * i;
        ends[i] = workshop_body(shop, "c");
        assert_below(shoal_sim_info(shop->sim).peak_joint_gap, 1e-3);
        workshop_close(shop);
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(spin_passes_through_the_joint, 4),
        PROPERTY(friction_holds_an_arm_or_stops_it_where_its_work_says, 4),
        PROPERTY(damped_arm_creeps_down, 4),
        PROPERTY(chain_has_the_same_bits_in_a_batch, 2),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
