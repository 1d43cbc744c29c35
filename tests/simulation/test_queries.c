/* Pushes, contacts and rays, against closed forms. */
#include <stdlib.h>

#include "geometry/pose.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/worlds.h"

static double dice_between(Dice *dice, double low, double high)
{
    return low + (high - low) * dice_roll(dice, 1001) / 1000;
}

static Vector dice_vector(Dice *dice, double most)
{
    Vector vector;
    for (int i = 0; i < 3; i++)
        vector.at[i] = dice_between(dice, -most, most);
    return vector;
}

static void assert_vector_near(Vector got, Vector wanted, double tolerance)
{
    assert_below(vector_length(vector_sub(got, wanted)), tolerance);
}

/* The brick's moments about x, y and z are 5, 13 and 10 twelfths. */
static ShoalScene *adrift(void)
{
    return scene_printf(
        "{'gravity': [0, 0, 0], 'sleep': true, 'bodies': [{'name': 'rock', 'shape': {'sphere': 1},"
        " 'static': true, 'position': [90, 0, 0]}, {'shape': {'box': [3, 1, 2]}, 'mass': 1,"
        " 'orientation': [1, 0, 0, 0]}]}");
}

static void a_push_accelerates_its_own_world_until_a_reset(Dice *dice)
{
    force_schedule(dice_roll(dice, 2) ? "grid" : "resident");
    ShoalSim *sim = worlds_start(adrift(), 3), *resumed = worlds_start(adrift(), 3);
    force_schedule(NULL);
    const int axis = dice_roll(dice, 3);
    const Vector force = dice_vector(dice, 3);
    ShoalPush pushes[2] = {{.force = {0}}};
    vector_store(force, pushes[1].force);
    pushes[1].torque[axis] = 0.1;
    MUST(shoal_sim_step(sim, 90, &error) &&
         shoal_sim_push(sim, (uint32_t[]){1}, 1, pushes, &error) &&
         shoal_sim_step(sim, 50, &error) && shoal_sim_save_checkpoint(sim, "pushed.ckpt", &error) &&
         shoal_sim_load_checkpoint(resumed, "pushed.ckpt", &error) &&
         shoal_sim_step(resumed, 50, &error));
    const ShoalBodyState brick = worlds_body(resumed, 1, 1);
    assert_vector_near(vector_of(brick.position), vector_scale(force, 0.5), 1e-4);
    assert_relative(brick.angular_velocity[axis], 1.2 / ((double[]){5, 13, 10}[axis]), 1e-3);
    MUST(shoal_sim_reset(resumed, (uint32_t[]){1}, 1, NULL, &error) &&
         shoal_sim_step(resumed, 5, &error));
    assert_as_if_alone(resumed, 1, adrift(), 5);
    assert_as_if_alone(resumed, 2, adrift(), 195);
    pushes[0].force[0] = 1;
    REFUSED(shoal_sim_push(sim, NULL, 1, pushes, &error), "\"rock\" is static");
    shoal_sim_free(resumed);
    shoal_sim_free(sim);
}

static ShoalScene *crate(double push)
{
    return scene_printf(
        "{'ground': {'friction': 0.5}, 'sleep': true, 'bodies': [{'name': 'crate', 'shape':"
        " {'box': [1, 1, 0.2]}, 'position': [0, 0, 0.1], 'mass': 2, 'friction': 0.5}],"
        " 'script': {'lua': 'function step(scene) if scene:steps() == 100 then"
        " scene:push([[crate]], {force = {%g, 0, 0}}) end end'}}",
        push);
}

static void friction_holds_a_script_s_push_up_to_its_limit(UNUSED Dice *dice)
{
    for (int slides = 0; slides < 2; slides++) {
        ShoalSim *sim = worlds_start(crate(9.81 * (slides ? 1.2 : 0.9)), 1);
        MUST(shoal_sim_step(sim, 200, &error));
        assert_near(worlds_body(sim, 0, 0).position[0], slides * 0.5 * 0.981, slides ? 0.01 : 1e-4);
        shoal_sim_free(sim);
    }
}

static void worlds_that_are_not_pushed_keep_their_bits(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(crate(0), 2);
    MUST(shoal_module_push(worlds_module(sim, 0, 0), 0, (ShoalPush){.force = {30}}, &error) &&
         shoal_sim_step(sim, 60, &error));
    assert_above(worlds_body(sim, 0, 0).position[0], 1);
    assert_as_if_alone(sim, 1, crate(0), 60);
    shoal_sim_free(sim);
}

static void a_suspended_ball_reaches_the_speed_of_stokes(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(
        scene_printf(
            "{'tolerance': 0, 'container': {'radius': 1, 'height': 1}, 'fluid': {'viscosity': 2},"
            " 'bodies': [{'shape': {'sphere': 0.01}, 'position': [0, 0, 0.5]}]}"),
        1);
    MUST(shoal_sim_push(sim, NULL, 1, &(ShoalPush){.force = {1e-3}}, &error) &&
         shoal_sim_step(sim, 100, &error));
    assert_relative(worlds_body(sim, 0, 0).velocity[0], 1e-3 / (6 * M_PI * 2 * 0.01), 1e-3);
    shoal_sim_free(sim);
}

/* A box carries a smaller one, under a gravity that leans and a push from the side. */
static void contacts_balance_the_forces_and_their_moments(Dice *dice)
{
    const Vector gravity = {{dice_between(dice, -2, 2), dice_between(dice, -2, 2), -9}};
    const double push = dice_between(dice, -3, 3);
    force_schedule(dice_roll(dice, 2) ? "grid" : "resident");
    ShoalSim *sim = worlds_start(
        scene_printf(
            "{'gravity': [%g, %g, -9], 'ground': {'friction': 1}, 'bodies': ["
            "{'shape': {'box': [0.4, 0.4, 0.2]}, 'position': [1.1, 2, 0.4], 'mass': 2, 'friction': "
            "1},"
            "{'shape': {'box': [1, 1, 0.3]}, 'position': [1, 2, 0.15], 'mass': 3, 'friction': 1}]}",
            gravity.at[0], gravity.at[1]),
        2);
    force_schedule(NULL);
    const ShoalPush pushes[2] = {{.force = {0, push}}};
    ShoalContact contacts[16] = {{0}};
    size_t total = 0, again = 0;
    MUST(shoal_sim_push(sim, (uint32_t[]){1}, 1, pushes, &error) &&
         shoal_sim_step(sim, 100, &error) &&
         shoal_sim_contacts(sim, (uint32_t[]){1}, 1, NULL, 0, &total, &error) &&
         shoal_sim_contacts(sim, (uint32_t[]){1}, 1, contacts, 16, &again, &error));
    assert_int_equal(total, again);
    assert_between((double)total, 6, 8);
    for (int32_t body = 0; body < 2; body++) {
        const Vector centre = vector_of(worlds_body(sim, 1, (size_t)body).position);
        Vector force = vector_add(vector_scale(gravity, 2 + body), vector_of(pushes[body].force)),
               moment = {{0}};
        for (const ShoalContact *own = contacts; own < contacts + total; own++) {
            const Vector felt =
                vector_scale(vector_of(own->force), (own->body == body) - (own->other == body));
            force = vector_add(force, felt);
            moment = vector_add(moment,
                                vector_cross(vector_sub(vector_of(own->position), centre), felt));
            assert_int_equal(own->world, 1);
            assert_near(own->position[2], own->other == SHOAL_BOUNDARY ? 0 : 0.3, 2e-3);
            assert_near(vector_dot(vector_of(own->force), vector_of(own->normal)),
                        own->normal_force, 1e-4);
        }
        assert_below(vector_length(force), 0.05);
        assert_below(vector_length(moment), 0.02);
    }
    shoal_sim_free(sim);
}

enum {
    BALLS = 12,
    RAYS = 40
};

static ShoalRayHit search_every_ball(const ShoalSim *sim, uint32_t world, ShoalRay ray)
{
    Pose frame = POSE_IDENTITY;
    if (ray.body != SHOAL_NOTHING) {
        const ShoalBodyState mount = worlds_body(sim, world, (size_t)ray.body);
        frame = pose_of(mount.position, mount.orientation);
    }
    const Vector origin = pose_apply(frame, vector_of(ray.origin)),
                 way = rotation_apply(frame.turn, vector_direction(vector_of(ray.direction)));
    ShoalRayHit hit = {ray.range, SHOAL_NOTHING};
    const double floor = origin.at[2] <= 0 ? 0 : -origin.at[2] / way.at[2];
    if (floor >= 0 && floor < hit.distance)
        hit = (ShoalRayHit){floor, SHOAL_BOUNDARY};
    for (int32_t ball = 0; ball < BALLS; ball++) {
        const Vector apart =
            vector_sub(vector_of(worlds_body(sim, world, (size_t)ball).position), origin);
        const double along = vector_dot(apart, way),
                     half = sqrt(0.16 - vector_dot(apart, apart) + along * along);
        if (ball != ray.body && along + half >= 0 && fmax(along - half, 0) < hit.distance)
            hit = (ShoalRayHit){fmax(along - half, 0), ball};
    }
    return hit;
}

static void rays_meet_what_a_search_of_every_body_finds(Dice *dice)
{
    ShoalSim *sim = worlds_start(
        scene_printf(
            "{'ground': {}, 'generators': [{'grid': {'count': [2, 3, 2], 'spacing': [1, 1, 1]},"
            " 'body': {'shape': {'sphere': 0.4}, 'position': [-0.5, -1, 2], 'angular_velocity': "
            "[3, 2, 1]}}]}"),
        3);
    ShoalRay rays[3 * RAYS];
    ShoalRayHit hits[3 * RAYS];
    for (ShoalRay *ray = rays; ray < rays + COUNT_OF(rays); ray++) {
        *ray = (ShoalRay){.range = dice_between(dice, 0.5, 5),
                          .body = dice_roll(dice, 2) ? dice_roll(dice, BALLS) : SHOAL_NOTHING};
        vector_store(dice_vector(dice, 1), ray->origin);
        vector_store(dice_vector(dice, 7), ray->direction);
        ray->origin[2] += ray->body == SHOAL_NOTHING ? 2 : 0;
    }
    MUST(shoal_sim_step(sim, 30, &error) && shoal_sim_reset(sim, NULL, 1, NULL, &error) &&
         shoal_sim_cast_rays(sim, rays, RAYS, hits, &error));
    int balls_met = 0;
    for (uint32_t i = 0; i < 3 * RAYS; i++) {
        const ShoalRayHit wanted = search_every_ball(sim, i / RAYS, rays[i]);
        assert_int_equal(hits[i].body, wanted.body);
        assert_near(hits[i].distance, wanted.distance, 1e-3);
        balls_met += wanted.body >= 0;
    }
    assert_between(balls_met, 10, 3 * RAYS - 10);
    rays[RAYS + 1] = (ShoalRay){.range = 1, .body = SHOAL_NOTHING};
    REFUSED(shoal_sim_cast_rays(sim, rays, RAYS, hits, &error), "ray 1 of world 1: its direction");
    shoal_sim_free(sim);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(a_push_accelerates_its_own_world_until_a_reset, 4),
        PROPERTY(friction_holds_a_script_s_push_up_to_its_limit, 1),
        PROPERTY(worlds_that_are_not_pushed_keep_their_bits, 1),
        PROPERTY(a_suspended_ball_reaches_the_speed_of_stokes, 1),
        PROPERTY(contacts_balance_the_forces_and_their_moments, 6),
        PROPERTY(rays_meet_what_a_search_of_every_body_finds, 3),
    };
    setenv("SHOAL_SORT_INTERVAL", "1", false);
    return run_properties(properties, COUNT_OF(properties), arguments);
}
