/* A motor that is told a torque or a force gives none past its top speed. */
#include "support/property.h"
#include "support/scratch.h"
#include "support/trial.h"
#include "support/workshop.h"

typedef struct Drive {
    bool slides;
    double edge, inertia, top_speed, effort; /* The last is signed. */
    double run_up;                           /* The time that it needs with no load. */
} Drive;

static Drive random_drive(Dice *dice)
{
    Drive drive = {.slides = dice_roll(dice, 2)};
    drive.edge = dice_scale(dice, 0.01, 1);
    drive.inertia = 1000 * pow(drive.edge, 3) * (drive.slides ? 1 : drive.edge * drive.edge / 6);
    drive.top_speed = dice_scale(dice, 0.1, drive.slides ? 10 : 300);
    drive.run_up = dice_scale(dice, 1e-3, 0.3);
    drive.effort = (dice_roll(dice, 2) ? 1 : -1) * drive.inertia * drive.top_speed / drive.run_up;
    return drive;
}

static Workshop *open_drive(Drive drive, double friction)
{
    return WORKSHOP("{'gravity': [0, 0, 0], 'bodies': [{'name': 'b', 'shape': {'box': " VEC "}}], "
                    "'joints': [{'name': 'j', 'type': '%s', 'a': 'world', 'b': 'b', 'friction': "
                    "%.17g, 'motor': {'%s': %.17g, 'max_speed': %.17g}}]}",
                    drive.edge, drive.edge, drive.edge, drive.slides ? "slider" : "hinge", friction,
                    drive.slides ? "force" : "torque", drive.effort, drive.top_speed);
}

static void free_motor_runs_up_to_its_top_speed_and_idles(Dice *dice)
{
    const Drive drive = random_drive(dice);
    const double top = copysign(drive.top_speed, drive.effort);
    Workshop *shop = open_drive(drive, 0);
    for (int step = 1; step <= 50; step++) {
        workshop_step(shop, 1);
        assert_near(workshop_joint(shop, 0, "j").velocity / top,
                    fmin(1, step * shop->timestep / drive.run_up), 0.01);
    }
    assert_near(workshop_joint(shop, 0, "j").effort / drive.effort, 0, 0.001);
    workshop_close(shop);
}

static void loaded_motor_gives_only_what_its_load_takes(Dice *dice)
{
    const Drive drive = random_drive(dice);
    const double load = dice_between(dice, 0.1, 0.6);
    Workshop *shop = open_drive(drive, load * fabs(drive.effort));
    workshop_run(shop, 1);
    const ShoalJointState joint = workshop_joint(shop, 0, "j");
    assert_relative(joint.velocity, copysign(drive.top_speed, drive.effort), 0.01);
    assert_relative(joint.effort / drive.effort, load, 0.01);
    workshop_close(shop);
}

static void motor_at_its_top_speed_brakes_with_its_whole_effort(Dice *dice)
{
    Drive drive = random_drive(dice);
    drive.effort *= drive.run_up / 0.2;
    Workshop *shop = open_drive(drive, 0);
    workshop_run(shop, 0.3);
    workshop_drive(shop, 0, "j", SHOAL_MOTOR_EFFORT, -drive.effort);
    workshop_run(shop, 0.2);
    assert_near(workshop_joint(shop, 0, "j").velocity / drive.top_speed, 0, 0.01);
    workshop_close(shop);
}

static void velocity_in_a_urdf_limit_is_the_top_speed(Dice *dice)
{
    const double top_speed = dice_scale(dice, 0.5, 50), torque = dice_scale(dice, 1, 100);
    Text urdf = {0};
    text_printf(&urdf,
                "<robot name='r'><link name='world'/><link name='wheel'><collision><geometry>"
                "<box size='0.1 0.1 0.1'/></geometry></collision></link>"
                "<joint name='j' type='continuous'><parent link='world'/><child link='wheel'/>"
                "<limit effort='100' velocity='%g'/></joint></robot>",
                top_speed);
    scratch_write("wheel.urdf", urdf.data);
    Workshop *shop =
        WORKSHOP("{'robots': [{'type': 'wheel.urdf', 'motors': {'j': {'torque': %g}}}]}", torque);
    workshop_run(shop, 0.5);
    assert_relative(workshop_joint(shop, 1, "j").velocity, top_speed, 0.01);
    text_free(&urdf);
    workshop_close(shop);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(free_motor_runs_up_to_its_top_speed_and_idles, 6),
        PROPERTY(loaded_motor_gives_only_what_its_load_takes, 6),
        PROPERTY(motor_at_its_top_speed_brakes_with_its_whole_effort, 4),
        PROPERTY(velocity_in_a_urdf_limit_is_the_top_speed, 2),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
