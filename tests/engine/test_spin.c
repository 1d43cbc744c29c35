/* Tops, flywheels and coins against the mechanics of rigid bodies, up to 2,000 rad/s. */
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"
#include "support/workshop.h"

#define UP vec(0, 0, 1)

/* Its moments are for a unit of mass, and about whatever point it turns about. */
typedef struct Disc {
    double radius, thickness, axial, across;
} Disc;

static Disc disc_of(double radius, double thickness)
{
    return (Disc){radius, thickness, radius * radius / 2,
                  radius * radius / 4 + thickness * thickness / 12};
}

static Vec momentum_of(Disc disc, Vec axis, Vec spin)
{
    return plus(times(spin, disc.across),
                times(axis, (disc.axial - disc.across) * dot(spin, axis)));
}

/* From a to b, as seen along a unit vector. */
static double turn_about(Vec pole, Vec a, Vec b)
{
    return atan2(dot(cross(a, b), pole), dot(a, b) - dot(a, pole) * dot(b, pole));
}

typedef struct Top {
    Vec axis, momentum;
} Top;

static Top top_moved(Top from, Top at, Disc disc, double arm, double time)
{
    return (Top){plus(from.axis, times(cross(at.momentum, at.axis), time / disc.across)),
                 plus(from.momentum, times(cross(UP, at.axis), time * GRAVITY * arm))};
}

typedef struct Course {
    double precession;
    double least_tilt, most_tilt;
} Course;

static void follow(Course *course, Vec before, Vec after)
{
    course->precession += turn_about(UP, before, after);
    course->least_tilt = fmin(course->least_tilt, angle_between(after, UP));
    course->most_tilt = fmax(course->most_tilt, angle_between(after, UP));
}

/* By the midpoint rule, in very short steps. */
static Top top_after(Top start, Disc disc, double arm, double time, Course *course)
{
    const int steps = (int)(500 * time * length(start.momentum) / disc.across) + 100;
    const double h = time / steps;
    Top top = start;
    for (int step = 0; step < steps; step++) {
        const Top next = top_moved(top, top_moved(top, top, disc, arm, h / 2), disc, arm, h);
        follow(course, top.axis, next.axis);
        top = next;
    }
    return top;
}

static void check_gyroscope(Dice *dice, double nods)
{
    const double radius = dice_scale(dice, 0.01, 0.2), arm = radius * dice_between(dice, 0.5, 1.5);
    Disc disc = disc_of(radius, radius / 5);
    disc.across += arm * arm;
    const double rough_nod = dice_scale(dice, 0.5, 15) * DEGREE;
    const double spin = fmin(2000, sqrt(2 * GRAVITY * arm * disc.across / rough_nod) / disc.axial);
    const double tilt = dice_between(dice, 30, 100) * DEGREE;
    const Quat turn = rotation(vec(0, 1, 0), tilt);
    const Vec start = rotate(turn, UP);
    Crowd crowd = CROWD(
        "{'bodies': [{'name': 'b', 'shape': {'cylinder': {'radius': %.17g, 'length': %.17g}}, %s, "
        "'density': %g, 'angular_velocity': " VEC "}], "
        "'joints': [{'type': 'ball', 'a': 'world', 'b': 'b', 'anchor': [0, 0, 0]}]}",
        radius, disc.thickness, pose_json(times(start, arm), turn).text, dice_scale(dice, 100, 1e4),
        XYZ(times(start, spin)));
    const double period = 2 * M_PI * disc.across / (disc.axial * spin);
    Course found = {0}, seen = {0}, right = {0};
    Top top = {start, times(start, disc.axial * spin)};
    Vec axis = start;
    /* It may nod once in a step, so the lowest and highest are sought over many. */
    double time = 0;
    while (time < fmax(2 * nods * period, 1)) {
        const double step = crowd_run(&crowd, 0);
        if (time <= nods * period)
            found.least_tilt = found.most_tilt = right.least_tilt = right.most_tilt =
                seen.most_tilt = tilt;
        follow(&found, axis, solid_axis(crowd.bodies, 2));
        axis = solid_axis(crowd.bodies, 2);
        top = top_after(top, disc, arm, step, &right);
        follow(&seen, top.axis, top.axis);
        time += step;
    }
    assert_relative(found.precession, right.precession, 0.05);
    /* The ends of steps may all miss the lowest point. */
    assert_between(found.most_tilt - tilt, 0.95 * (seen.most_tilt - tilt),
                   1.05 * (right.most_tilt - tilt));
    assert_below(tilt - found.least_tilt, 0.05 * (right.most_tilt - tilt));
    crowd_free(&crowd);
}

static void gyroscope_precesses_and_nods_as_a_heavy_top(Dice *dice)
{
    check_gyroscope(dice, 2);
}

static void gyroscope_keeps_nodding(Dice *dice)
{
    check_gyroscope(dice, 20);
}

static void free_disc_wobbles_about_its_momentum(Dice *dice)
{
    const double radius = dice_scale(dice, 0.005, 1);
    const Disc disc = disc_of(radius, radius * dice_scale(dice, 0.1, 6));
    const double cone = dice_between(dice, 5, 60) * DEGREE, speed = dice_scale(dice, 20, 2000);
    const Quat turn = dice_rotation(dice);
    const Vec spin = rotate(turn, vec(speed * sin(cone), 0, speed * cos(cone)));
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [{'shape': {'cylinder': {'radius': "
                        "%.17g, 'length': %.17g}}, %s, 'angular_velocity': " VEC "}]}",
                        radius, disc.thickness, pose_json(vec(0, 0, 0), turn).text, XYZ(spin));
    Vec axis = rotate(turn, UP);
    const Vec momentum = momentum_of(disc, axis, spin), pole = unit(momentum);
    const double opening = angle_between(axis, pole), rate = length(momentum) / disc.across;
    double time = 0, lead = 0;
    while (time < 1) {
        const double step = crowd_run(&crowd, 0);
        /* It may go round several times in a step. */
        const Vec due = rotate(rotation(pole, rate * step), axis);
        axis = solid_axis(crowd.bodies, 2);
        lead += turn_about(pole, due, axis);
        time += step;
    }
    assert_near(lead / (rate * time), 0, 0.01);
    assert_relative(angle_between(axis, pole), opening, 0.05);
    assert_below(distance(momentum_of(disc, axis, crowd.bodies->spin), momentum) / length(momentum),
                 0.01);
    crowd_free(&crowd);
}

static void tumbling_box_keeps_its_momentum_and_energy(Dice *dice)
{
    const double edge = dice_scale(dice, 0.005, 2), speed = dice_scale(dice, 20, 2000);
    const double width = edge * dice_between(dice, 0.2, 1),
                 depth = edge * dice_scale(dice, 0.05, 1);
    const Vec spin = times(dice_direction(dice), speed);
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': " VEC
                        "}, 'angular_velocity': " VEC "}]}",
                        edge, width, depth, XYZ(spin));
    const Solid start = crowd.bodies[0];
    const Vec momentum = solid_angular_momentum(&start);
    crowd_run(&crowd, 1);
    assert_below(distance(solid_angular_momentum(crowd.bodies), momentum) / length(momentum), 0.01);
    assert_relative(solid_kinetic_energy(crowd.bodies), solid_kinetic_energy(&start), 0.02);
    crowd_free(&crowd);
}

/* A motor spins a wheel up inside one cube, which is welded to a second on the same axis. */
static void flywheel_turns_its_frame_back_and_breaks_nothing(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 0.5), mass = 1000 * pow(edge, 3);
    const Disc disc = disc_of(0.4 * edge, 0.16 * edge);
    const double wheel_mass = mass * dice_scale(dice, 0.02, 2), speed = dice_scale(dice, 200, 2000);
    const double wheel = wheel_mass * disc.axial, frame = 2 * mass * edge * edge / 6;
    const double torque = speed / (1 / wheel + 1 / frame);
    const Quat turn = dice_rotation(dice);
    const Vec axis = rotate(turn, UP);
    const Json middle = pose_json(vec(0, 0, 0), turn);
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'bodies': [{'name': 'frame', 'shape': {'box': " VEC "}, %s}, "
        "{'name': 'fellow', 'shape': {'box': " VEC "}, %s}, {'name': 'wheel', 'ghost': true, "
        "'shape': {'cylinder': {'radius': %.17g, 'length': %.17g}}, %s, 'mass': %.17g}], "
        "'joints': [{'name': 'axle', 'type': 'hinge', 'a': 'frame', 'b': 'wheel', 'axis': " VEC
        ", 'motor': {'torque': %.17g}}, "
        "{'name': 'weld', 'type': 'fixed', 'a': 'frame', 'b': 'fellow', 'break_torque': %.17g}]}",
        edge, edge, edge, middle.text, edge, edge, edge, pose_json(times(axis, edge), turn).text,
        disc.radius, disc.thickness, middle.text, wheel_mass, XYZ(axis), torque, 10 * torque);
    workshop_run(shop, 1);
    const ShoalBodyState a = workshop_body(shop, "frame"), b = workshop_body(shop, "wheel");
    const double *back = a.angular_velocity, *forth = b.angular_velocity;
    assert_below(distance(times(vec(back[0], back[1], back[2]), -frame / torque), axis), 0.01);
    assert_below(distance(times(vec(forth[0], forth[1], forth[2]), wheel / torque), axis), 0.01);
    /* A turn that went uncounted would show. */
    assert_near(workshop_joint(shop, 0, "axle").position, speed / 2, 0.002 * speed);
    assert_false(workshop_joint(shop, 0, "weld").is_broken);
    workshop_close(shop);
}

static Vec gyrostat_momentum(const Crowd *crowd, Disc disc)
{
    const Solid *wheel = &crowd->bodies[1];
    return plus(solid_angular_momentum(crowd->bodies),
                times(momentum_of(disc, solid_axis(wheel, 2), wheel->spin), wheel->mass));
}

static void tumbling_frame_with_a_flywheel_keeps_its_momentum(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 0.5), speed = dice_scale(dice, 100, 2000);
    const Disc disc = disc_of(0.4 * edge, 0.16 * edge);
    const Vec way = dice_direction(dice), tumble = times(way, dice_scale(dice, 0.5, 10));
    Crowd crowd = CROWD(
        "{'gravity': [0, 0, 0], 'bodies': [{'name': 'frame', 'shape': {'box': " VEC "}, "
        "'angular_velocity': " VEC "}, {'name': 'wheel', 'ghost': true, 'shape': {'cylinder': "
        "{'radius': %.17g, 'length': %.17g}}, 'density': %g, 'angular_velocity': " VEC "}], "
        "'joints': [{'type': 'hinge', 'a': 'frame', 'b': 'wheel'}]}",
        edge, 1.5 * edge, 0.8 * edge, XYZ(tumble), disc.radius, disc.thickness,
        dice_scale(dice, 1000, 2e4), XYZ(plus(tumble, times(UP, speed))));
    const Vec momentum = gyrostat_momentum(&crowd, disc);
    crowd_run(&crowd, 1);
    assert_below(distance(gyrostat_momentum(&crowd, disc), momentum) / length(momentum), 0.01);
    crowd_free(&crowd);
}

/* What is left of the balance of torques, for a coin that circles with no slip. */
static double unbalanced_torque(Disc disc, Vec axis, Vec to_ground, double circling, double roll)
{
    const Vec pole = times(UP, circling), spin = plus(pole, times(axis, roll));
    const Vec force = plus(cross(pole, cross(to_ground, spin)), times(UP, GRAVITY));
    return minus(cross(pole, momentum_of(disc, axis, spin)), cross(to_ground, force)).y;
}

static void leaning_coin_rolls_in_its_circle(Dice *dice)
{
    const double radius = dice_scale(dice, 0.008, 0.3), lean = dice_between(dice, 6, 20) * DEGREE;
    const Disc disc = disc_of(radius, radius * dice_between(dice, 0.05, 0.15));
    const Quat turn = rotation(vec(0, 1, 0), M_PI / 2 - lean);
    const Vec axis = rotate(turn, UP),
              to_ground = rotate(turn, vec(radius, 0, -disc.thickness / 2));
    const double circling =
        2.0 / 3 * to_ground.x / radius * sqrt(GRAVITY / radius) / dice_between(dice, 1.2, 3);
    const double still = unbalanced_torque(disc, axis, to_ground, circling, 0);
    const double roll = still / (still - unbalanced_torque(disc, axis, to_ground, circling, 1));
    const Vec spin = plus(times(UP, circling), times(axis, roll));
    Crowd crowd = CROWD(
        "{'ground': {'friction': 1}, 'bodies': [{'shape': {'cylinder': {'radius': %.17g, "
        "'length': %.17g}}, 'friction': 1, %s, 'velocity': " VEC ", 'angular_velocity': " VEC "}]}",
        radius, disc.thickness, pose_json(times(to_ground, -1), turn).text,
        XYZ(cross(to_ground, spin)), XYZ(spin));
    double heading = 0, time = 0, worst = 0;
    for (Vec last = axis; time < 2;) {
        time += crowd_run(&crowd, 0);
        const Vec next = solid_axis(crowd.bodies, 2);
        heading += turn_about(UP, last, next);
        worst = fmax(worst, fabs(asin(next.z) - lean));
        last = next;
    }
    assert_below(worst / lean, 0.05);
    assert_relative(heading, circling * time, 0.05);
    crowd_free(&crowd);
}

static void unbalanced_rotor_keeps_its_spin(Dice *dice)
{
    const double speed = dice_scale(dice, 100, 2000), offset = dice_scale(dice, 0.001, 0.02);
    Crowd crowd =
        CROWD("{'bodies': [{'name': 'b', 'shape': {'cylinder': {'radius': 0.05, 'length': 0.02}}, "
              "'position': [%.17g, 0, 0], "
              "'velocity': [0, %.17g, 0], 'angular_velocity': [0, 0, %.17g]}], "
              "'joints': [{'type': 'hinge', 'a': 'world', 'b': 'b', 'anchor': [0, 0, 0]}]}",
              offset, offset * speed, speed);
    crowd_run(&crowd, 3);
    assert_relative(crowd.bodies->spin.z, speed, 0.01);
    crowd_free(&crowd);
}

static void cube_stays_on_the_wall_of_a_centrifuge(Dice *dice)
{
    const double speed = dice_scale(dice, 5, 300), out = dice_scale(dice, 0.05, 0.5);
    Crowd crowd = CROWD(
        "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': [0.02, 0.02, 0.02]}, 'position': "
        "[%.17g, 0, 0], "
        "'velocity': [0, %.17g, 0], 'angular_velocity': [0, 0, %.17g]}, {'kinematic': true, "
        "'angular_velocity': [0, 0, %.17g], "
        "'shape': {'compound': [{'shape': {'box': [0.02, 0.1, 0.1]}, 'position': [%.17g, 0, 0]}, "
        "{'shape': {'box': [0.02, 0.1, 0.1]}, 'position': [%.17g, 0, 0]}]}}]}",
        out, out * speed, speed, speed, out + 0.02, -out - 0.02);
    crowd_run(&crowd, 0.5);
    assert_near(dot(crowd.bodies[0].position, solid_axis(crowd.bodies + 1, 0)), out, 0.01 * 0.02);
    assert_relative(length(crowd.bodies[0].velocity), out * speed, 0.02);
    crowd_free(&crowd);
}

/* With over eight cubes, the drum is split among their contacts. */
/* With no friction, nothing tells either that the other turns. */
static void smooth_wheels_spin_side_by_side(Dice *dice)
{
    const double radius = dice_scale(dice, 0.01, 0.5), other = radius * dice_scale(dice, 0.3, 3);
    const double spin = dice_scale(dice, 3, 300);
    const char *kind = dice_roll(dice, 2) ? "cylinder" : "capsule";
    Crowd crowd = CROWD(
        "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'%s': {'radius': %.17g, 'length': %.17g}}, "
        "'friction': 0, "
        "'angular_velocity': [0, 0, %.17g]}, {'shape': {'%s': {'radius': %.17g, 'length': %.17g}}, "
        "'position': [%.17g, 0, 0], 'angular_velocity': [0, 0, %.17g]}]}",
        kind, radius, radius, spin, kind, other, radius, radius + other,
        spin * dice_between(dice, 0.9, 1.1));
    crowd_run(&crowd, 0.2);
    for (size_t i = 0; i < 2; i++)
        assert_below(length(crowd.bodies[i].velocity) / (spin * radius), 1e-3);
    crowd_free(&crowd);
}

static void smooth_balls_slip_off_each_other_with_their_spin(Dice *dice)
{
    const double radius = dice_scale(dice, 0.01, 0.5), other = radius * dice_scale(dice, 0.3, 3);
    const Vec spin = times(dice_direction(dice), dice_scale(dice, 3, 100));
    const Vec above = plus(vec(0, 0, radius), times(vec(0.28, 0, 0.96), radius + other));
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'shape': {'sphere': %.17g}, 'friction': 0, 'position': "
              "[0, 0, %.17g], "
              "'angular_velocity': " VEC "}, {'shape': {'sphere': %.17g}, 'position': " VEC
              ", 'angular_velocity': " VEC "}]}",
              radius, radius, XYZ(spin), other, XYZ(above), XYZ(spin));
    crowd_run(&crowd, 1.5 * sqrt(radius / GRAVITY));
    for (size_t i = 0; i < 2; i++)
        assert_below(distance(crowd.bodies[i].spin, spin) / length(spin), 0.005);
    crowd_free(&crowd);
}

static void free_drum_keeps_its_spin_whatever_it_carries(Dice *dice)
{
    enum {
        WALLS = 12
    };
    const double speed = dice_scale(dice, 10, 300), mass = dice_scale(dice, 0.005, 0.1);
    const int stride = 1 + 5 * dice_roll(dice, 2);
    Text walls = {0}, cubes = {0};
    for (int i = 0; i < WALLS; i++) {
        const Quat turn = rotation(vec(0, 0, 1), 2 * M_PI * i / WALLS);
        text_printf(&walls, "%s{'shape': {'box': [0.02, 0.1, 0.1]}, %s}", i ? ", " : "",
                    pose_json(rotate(turn, vec(0.21, 0, 0)), turn).text);
        if (i % stride == 0)
            text_printf(&cubes,
                        ", {'shape': {'box': [0.02, 0.02, 0.02]}, 'mass': %g, %s, 'velocity': " VEC
                        ", 'angular_velocity': [0, 0, %.17g]}",
                        mass, pose_json(rotate(turn, vec(0.19, 0, 0)), turn).text,
                        XYZ(rotate(turn, vec(0, 0.19 * speed, 0))), speed);
    }
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [{'name': 'drum', 'mass': 1, 'shape': "
                        "{'compound': [%s]}, 'angular_velocity': [0, 0, %.17g]}%s], "
                        "'joints': [{'type': 'hinge', 'a': 'world', 'b': 'drum'}]}",
                        walls.data, speed, cubes.data);
    crowd_run(&crowd, 0.5);
    assert_relative(crowd.bodies->spin.z, speed, 0.005);
    text_free(&walls);
    text_free(&cubes);
    crowd_free(&crowd);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(gyroscope_precesses_and_nods_as_a_heavy_top, 6),
        PROPERTY(gyroscope_keeps_nodding, 6),
        PROPERTY(free_disc_wobbles_about_its_momentum, 6),
        PROPERTY(tumbling_box_keeps_its_momentum_and_energy, 6),
        PROPERTY(flywheel_turns_its_frame_back_and_breaks_nothing, 6),
        PROPERTY(tumbling_frame_with_a_flywheel_keeps_its_momentum, 6),
        PROPERTY(unbalanced_rotor_keeps_its_spin, 4),
        PROPERTY(cube_stays_on_the_wall_of_a_centrifuge, 4),
        PROPERTY(smooth_wheels_spin_side_by_side, 6),
        PROPERTY(smooth_balls_slip_off_each_other_with_their_spin, 6),
        PROPERTY(free_drum_keeps_its_spin_whatever_it_carries, 4),
        PROPERTY(leaning_coin_rolls_in_its_circle, 6),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
