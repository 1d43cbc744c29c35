/* Impacts: what they conserve, how they bounce, and that nothing passes through. */
#include "base/count_of.h"
#include "support/random_solid.h"
#include "support/rig.h"

typedef enum Meeting {
    BALLS,
    BALL_AND_FACE,
    FACES,
    CROSSED_EDGES,
    CORNER_AND_FACE,
    MEETINGS
} Meeting;

typedef struct Totals {
    Vec momentum, angular_momentum;
    double energy;
} Totals;

/* As shares of the momentum that the bodies brought, and of their energy. */
typedef struct Change {
    double momentum, angular_momentum, energy;
} Change;

static Totals totals_of(const Rig *rig)
{
    Totals sum = {0};
    for (const Solid *body = rig->bodies; body < rig->bodies + rig->count; body++) {
        sum.momentum = plus(sum.momentum, times(body->velocity, body->mass));
        sum.angular_momentum = plus(sum.angular_momentum, solid_angular_momentum(body));
        sum.energy += solid_kinetic_energy(body);
    }
    return sum;
}

/* For two bodies about a metre across, which meet near the origin. */
static Change collide(Rig *rig)
{
    const Solid a = rig->bodies[0], b = rig->bodies[1];
    const double brought = a.mass * length(a.velocity) + b.mass * length(b.velocity);
    const Totals before = totals_of(rig);
    rig_run(rig, 2);
    const Totals after = totals_of(rig);
    assert_above(distance(rig->bodies[0].velocity, a.velocity), 1e-3);
    return (Change){distance(after.momentum, before.momentum) / brought,
                    distance(after.angular_momentum, before.angular_momentum) / brought,
                    after.energy / before.energy - 1};
}

/* Without friction: 1 kg at 2 m/s meets 3 kg at -1 m/s, along x. */
static Rig *rig_with_meeting(Meeting meeting, double restitution, Vec offset)
{
    const Vec left = plus(vec(-2.013, 0, 0), offset), right = {1, 0, 0};
    Rig *rig = rig_in_space();
    Solid *a =
        rig_add(rig, meeting <= BALL_AND_FACE ? solid_ball(0.4, left) : solid_cube(0.8, left));
    Solid *b = rig_add(rig, meeting == BALLS ? solid_ball(0.5, right) : solid_cube(1, right));
    if (meeting == CROSSED_EDGES) {
        a->orientation = rotation(basis(2), 45 * DEGREE);
        b->orientation = rotation(basis(1), 45 * DEGREE);
    }
    if (meeting == CORNER_AND_FACE)
        a->orientation = rotation(cross(vec(1, 1, 1), basis(0)), acos(1 / sqrt(3)));
    a->mass = 1;
    b->mass = 3;
    a->velocity.x = 2;
    b->velocity.x = -1;
    a->friction = 0;
    a->restitution = restitution;
    return rig;
}

static void check_head_on(double restitution)
{
    const double common = (1 * 2 - 3 * 1) / 4.0, parting = 3 * restitution;
    for (Meeting meeting = 0; meeting < MEETINGS; meeting++) {
        Rig *rig = rig_with_meeting(meeting, restitution, vec(0, 0, 0));
        const Change change = collide(rig);
        assert_below(change.momentum, 1e-5);
        assert_below(change.angular_momentum, 1e-3);
        assert_below(distance(rig->bodies[0].velocity, vec(common - 0.75 * parting, 0, 0)), 0.03);
        assert_below(distance(rig->bodies[1].velocity, vec(common + 0.25 * parting, 0, 0)), 0.01);
        assert_near(change.energy, 0.5 * 0.75 * (parting * parting - 9) / 3.5, 0.01);
        rig_free(rig);
    }
}

static void inelastic_head_on_impact_leaves_one_velocity(UNUSED void **state)
{
    check_head_on(0);
}

static void head_on_impact_parts_at_restitution_times_the_approach(UNUSED void **state)
{
    check_head_on(0.5);
    check_head_on(1);
}

static void elastic_glancing_impact_keeps_momenta_and_energy(UNUSED void **state)
{
    for (Meeting meeting = 0; meeting < MEETINGS; meeting++) {
        Rig *rig = rig_with_meeting(meeting, 1, vec(0, 0.3, 0.2));
        const Change change = collide(rig);
        assert_below(change.momentum, 1e-5);
        assert_below(change.angular_momentum, 0.01);
        assert_near(change.energy, 0, 0.02);
        rig_free(rig);
    }
}

static void rough_glancing_impact_keeps_momenta_and_loses_energy(UNUSED void **state)
{
    for (Meeting meeting = 0; meeting < MEETINGS; meeting++) {
        Rig *rig = rig_with_meeting(meeting, 0, vec(0, 0.3, 0.2));
        rig->bodies[0].friction = 0.5;
        const Change change = collide(rig);
        assert_below(change.momentum, 1e-5);
        assert_below(change.angular_momentum, 0.01);
        assert_below(change.energy, -0.1);
        rig_free(rig);
    }
}

/* Both head for points so near the origin that they cannot miss. */
static Rig *rig_with_random_pair(Dice *dice, double restitution, double friction)
{
    const Vec way = random_direction(dice);
    Rig *rig = rig_in_space();
    for (int side = -1; side <= 1; side += 2) {
        const Vec velocity = times(way, side * random_between(dice, 1, 4));
        const Vec start = minus(random_vec(dice, -0.12, 0.12), velocity);
        Solid *body = rig_add(rig, random_solid(dice, 1, start));
        body->velocity = velocity;
        body->spin = random_vec(dice, -3, 3);
        body->mass = pow(10, random_between(dice, -1, 1));
        body->restitution = restitution;
        body->friction = friction;
    }
    return rig;
}

/* The worst of each change over many pairs; for the energy, the largest gain. */
static Change collide_random_pairs(uint64_t seed, double restitution, double friction)
{
    Dice dice = {seed};
    Change worst = {.energy = -1};
    for (int trial = 0; trial < 60; trial++) {
        Rig *rig = rig_with_random_pair(&dice, restitution, friction);
        const Change change = collide(rig);
        worst = (Change){fmax(worst.momentum, change.momentum),
                         fmax(worst.angular_momentum, change.angular_momentum),
                         fmax(worst.energy, change.energy)};
        rig_free(rig);
    }
    return worst;
}

static void random_inelastic_impacts_keep_momenta_and_gain_no_energy(UNUSED void **state)
{
    for (unsigned friction = 0; friction < 2; friction++) {
        const Change worst = collide_random_pairs(1 + friction, 0, friction);
        assert_below(worst.momentum, 1e-5);
        assert_below(worst.angular_momentum, 0.02);
        assert_below(worst.energy, 0);
    }
}

static void random_elastic_impacts_keep_momenta_and_gain_no_energy(UNUSED void **state)
{
    for (unsigned friction = 0; friction < 2; friction++) {
        const Change worst = collide_random_pairs(3 + friction, 1, friction);
        assert_below(worst.momentum, 1e-5);
        assert_below(worst.angular_momentum, 0.02);
        assert_below(worst.energy, 0.02);
    }
}

/* For a body 0.2 m high that is dropped from 2 m. */
static double rebound_share(Solid body, double restitution, double ground_restitution)
{
    const double drop = 2;
    Rig *rig = rig_on_ground();
    rig->ground_restitution = ground_restitution;
    body.position.z = 0.1 + drop;
    body.restitution = restitution;
    const Solid *dropped = rig_add(rig, body);
    rig_run(rig, sqrt(2 * drop / GRAVITY) + 0.1);
    const double apex = dropped->position.z + pow(dropped->velocity.z, 2) / (2 * GRAVITY);
    rig_free(rig);
    return (apex - 0.1) / drop;
}

static void bounce_height_is_restitution_squared(UNUSED void **state)
{
    const double restitutions[] = {0.3, 0.5, 0.8, 1};
    for (size_t i = 0; i < COUNT_OF(restitutions); i++) {
        const double e = restitutions[i];
        assert_near(rebound_share(solid_ball(0.1, vec(0, 0, 0)), e, 0), e * e, 0.02);
        assert_near(rebound_share(solid_cube(0.2, vec(0, 0, 0)), e, 0), e * e, 0.02);
    }
}

static void the_larger_restitution_applies(UNUSED void **state)
{
    assert_near(rebound_share(solid_ball(0.1, vec(0, 0, 0)), 0.3, 0.8), 0.64, 0.02);
    assert_near(rebound_share(solid_ball(0.1, vec(0, 0, 0)), 0.8, 0.3), 0.64, 0.02);
}

static void elastic_ball_keeps_its_height_over_many_bounces(UNUSED void **state)
{
    Rig *rig = rig_on_ground();
    Solid *ball = rig_add(rig, solid_ball(0.1, vec(0, 0, 1.1)));
    ball->restitution = 1;
    rig_run(rig, 20);
    assert_near(ball->position.z - 0.1 + pow(ball->velocity.z, 2) / (2 * GRAVITY), 1, 0.1);
    rig_free(rig);
}

/* Up to 30 of its own lengths in a step, at a wall a tenth as thick as it is. */
static void fast_body_does_not_pass_through_a_thin_wall(UNUSED void **state)
{
    Dice dice = {5};
    for (int trial = 0; trial < 40; trial++) {
        Rig *rig = rig_in_space();
        Solid *body =
            rig_add(rig, random_solid(&dice, 0.1, vec(random_between(&dice, -4, -1), 0, 0)));
        body->velocity =
            times(plus(basis(0), random_vec(&dice, -0.1, 0.1)), random_between(&dice, 20, 300));
        rig_add_static(rig, solid_box(vec(0.01, 200, 200), vec(0, 0, 0)));
        rig_run(rig, 0.3);
        assert_below(body->position.x, 0);
        rig_free(rig);
    }
}

static void struck_bodies_do_not_pass_through_a_thin_wall(UNUSED void **state)
{
    Dice dice = {6};
    for (int trial = 0; trial < 40; trial++) {
        Rig *rig = rig_in_space();
        const int resting = 1 + trial % 3;
        for (int i = 0; i <= resting; i++) {
            const Vec at = {i < resting ? -0.07 - 0.115 * i : random_between(&dice, -2, -1), 0, 0};
            rig_add(rig, trial % 2 ? solid_ball(0.05, at) : solid_cube(0.1, at))->mass = 1;
        }
        rig->bodies[resting].velocity.x = random_between(&dice, 10, 100);
        rig_add_static(rig, solid_box(vec(0.01, 200, 200), vec(0, 0, 0)));
        rig_run(rig, 0.3);
        for (int i = 0; i <= resting; i++)
            assert_below(rig->bodies[i].position.x, 0);
        rig_free(rig);
    }
}

static void fast_body_is_not_stopped_by_what_it_misses(UNUSED void **state)
{
    for (int is_ball = 0; is_ball < 2; is_ball++) {
        const Vec start = {-2.03, 0.13, 0}, velocity = {20, 0, 0};
        Rig *rig = rig_in_space();
        Solid *body = rig_add(rig, is_ball ? solid_ball(0.05, start) : solid_cube(0.1, start));
        body->velocity = velocity;
        rig_add_static(rig, solid_cube(0.1, vec(0, 0, 0)));
        rig_run(rig, 0.3);
        assert_below(distance(body->velocity, velocity), 0.01 * length(velocity));
        rig_free(rig);
    }
}

/* Bodies a metre across, the first few pairs with one centre. */
static void overlapping_bodies_part_without_exploding(UNUSED void **state)
{
    Dice dice = {6};
    for (int trial = 0; trial < 30; trial++) {
        Rig *rig = rig_in_space();
        rig_add(rig, random_solid(&dice, 1, vec(0, 0, 0)));
        const Vec apart = times(random_direction(&dice), trial < 10 ? 0 : 0.3);
        rig_add(rig, random_solid(&dice, 1, apart));
        rig_run(rig, 3);
        assert_below(rig_deepest_overlap(rig), 0.01);
        assert_below(rig_top_speed(rig), 3);
        rig_free(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inelastic_head_on_impact_leaves_one_velocity),
        cmocka_unit_test(head_on_impact_parts_at_restitution_times_the_approach),
        cmocka_unit_test(elastic_glancing_impact_keeps_momenta_and_energy),
        cmocka_unit_test(rough_glancing_impact_keeps_momenta_and_loses_energy),
        cmocka_unit_test(random_inelastic_impacts_keep_momenta_and_gain_no_energy),
        cmocka_unit_test(random_elastic_impacts_keep_momenta_and_gain_no_energy),
        cmocka_unit_test(bounce_height_is_restitution_squared),
        cmocka_unit_test(the_larger_restitution_applies),
        cmocka_unit_test(elastic_ball_keeps_its_height_over_many_bounces),
        cmocka_unit_test(fast_body_does_not_pass_through_a_thin_wall),
        cmocka_unit_test(struck_bodies_do_not_pass_through_a_thin_wall),
        cmocka_unit_test(fast_body_is_not_stopped_by_what_it_misses),
        cmocka_unit_test(overlapping_bodies_part_without_exploding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
