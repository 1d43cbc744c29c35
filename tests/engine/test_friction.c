/* Coulomb friction: holding, sliding, stopping and rolling. */
#include "base/count_of.h"
#include "support/rig.h"

typedef struct Slope {
    double angle;
    double heading; /* Of the way down, from the box's x axis. */
    double box_friction;
    double slope_friction;
    bool is_ramp; /* A static box under true gravity, not the ground under tilted gravity. */
} Slope;

static const double headings[] = {0, 20 * DEGREE, 45 * DEGREE, 90 * DEGREE, 215 * DEGREE};
/* Too flat to tip over. */
static const Vec slab = {0.4, 0.3, 0.1};

static double friction_of(Slope slope)
{
    return sqrt(slope.box_friction * slope.slope_friction);
}

static Rig *rig_with_slope(Slope slope)
{
    const Quat tilt = rotation(vec(-sin(slope.heading), cos(slope.heading), 0), slope.angle);
    Rig *rig = rig_on_ground();
    Solid *box = rig_add(rig, solid_box(slab, vec(0, 0, slab.z / 2)));
    box->friction = slope.box_friction;
    if (!slope.is_ramp) {
        rig->gravity = rotate(inverse(tilt), rig->gravity);
        rig->ground_friction = slope.slope_friction;
        return rig;
    }
    Solid *ramp = rig_add_static(rig, solid_box(vec(30, 30, 1), rotate(tilt, vec(0, 0, -0.5))));
    ramp->friction = slope.slope_friction;
    ramp->orientation = box->orientation = tilt;
    box->position = rotate(tilt, box->position);
    rig->has_ground = false;
    return rig;
}

typedef struct Slide {
    double travel, acceleration;
    double veer; /* The angle between the path and the way down. */
} Slide;

/* Over two seconds, after half a second to settle. */
static Slide slide_down(Slope slope)
{
    Rig *rig = rig_with_slope(slope);
    const Solid *box = rig->bodies;
    const Vec normal = solid_axis(box, 2);
    const Vec down = minus(rig->gravity, times(normal, dot(rig->gravity, normal)));
    rig_run(rig, 0.5);
    const Solid settled = *box;
    rig_run(rig, 2);
    const Vec path = minus(box->position, settled.position);
    const Slide slide = {length(path), distance(box->velocity, settled.velocity) / 2,
                         angle_between(path, down)};
    rig_free(rig);
    return slide;
}

static void assert_holds(Slope slope)
{
    assert_below(slide_down(slope).travel, 1e-3 * slab.z);
}

static void assert_slides(Slope slope)
{
    const Slide slide = slide_down(slope);
    const double expected = GRAVITY * (sin(slope.angle) - friction_of(slope) * cos(slope.angle));
    assert_relative(slide.acceleration, expected, 0.02);
    assert_below(slide.veer, 1 * DEGREE);
}

static void check_each_slope(void (*check)(Slope), double beyond_friction_angle)
{
    for (int is_ramp = 0; is_ramp < 2; is_ramp++)
        for (size_t i = 0; i < COUNT_OF(headings); i++)
            check((Slope){atan(0.5) + beyond_friction_angle, headings[i], 0.5, 0.5, is_ramp});
}

static void box_holds_just_below_the_friction_angle(UNUSED void **state)
{
    check_each_slope(assert_holds, -0.5 * DEGREE);
}

static void box_slides_once_slope_exceeds_friction_angle(UNUSED void **state)
{
    check_each_slope(assert_slides, 0.5 * DEGREE);
    check_each_slope(assert_slides, 10 * DEGREE);
}

static void frictions_combine_as_their_geometric_mean(UNUSED void **state)
{
    for (int is_ramp = 0; is_ramp < 2; is_ramp++) {
        assert_holds((Slope){atan(0.29), 0, 0.9, 0.1, is_ramp});
        assert_slides((Slope){atan(0.35), 0, 0.9, 0.1, is_ramp});
        assert_slides((Slope){atan(0.35), 0, 0.1, 0.9, is_ramp});
        assert_slides((Slope){atan(0.1), 0, 5, 0, is_ramp});
    }
}

static void sliding_box_stops_in_the_closed_form_distance(UNUSED void **state)
{
    const double speed = 4;
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        const Vec start = {0, 0, slab.z / 2}, way = {cos(headings[i]), sin(headings[i]), 0};
        const double expected = speed * speed / (2 * 0.5 * GRAVITY);
        Rig *rig = rig_on_ground();
        Solid *box = rig_add(rig, solid_box(slab, start));
        box->velocity = times(way, speed);
        rig_run(rig, 2);
        assert_below(distance(box->position, plus(start, times(way, expected))), 0.01 * expected);
        assert_below(rig_top_speed(rig), 1e-4);
        rig_free(rig);
    }
}

static void sliding_ball_ends_rolling_at_five_sevenths(UNUSED void **state)
{
    Rig *rig = rig_on_ground();
    Solid *ball = rig_add(rig, solid_ball(0.1, vec(0, 0, 0.1)));
    ball->velocity = vec(2.1, 2.8, 0);
    rig_run(rig, 2);
    assert_relative(length(ball->velocity), 3.5 * 5 / 7, 0.01);
    assert_below(distance(ball->velocity, cross(ball->spin, vec(0, 0, 0.1))), 0.01);
    rig_free(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(box_holds_just_below_the_friction_angle),
        cmocka_unit_test(box_slides_once_slope_exceeds_friction_angle),
        cmocka_unit_test(frictions_combine_as_their_geometric_mean),
        cmocka_unit_test(sliding_box_stops_in_the_closed_form_distance),
        cmocka_unit_test(sliding_ball_ends_rolling_at_five_sevenths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
