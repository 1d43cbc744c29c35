/* Crowds of bodies that start inside each other. */
#include "base/count_of.h"
#include "geometry/convex_part.h"
#include "model/overlap.h"
#include "shoal/sim.h"
#include "support/message.h"
#include "support/random_solid.h"
#include "support/scene_text.h"
#include "support/shared_device.h"
#include "tools/bench/convex_overlap.h"

#define ROW(count, jitter, body)                                                                   \
    "'generators': [{'grid': {'count': [" #count                                                   \
    ", 1, 1], 'spacing': [1e-6, 1, 1], 'jitter': " #jitter "}, 'body': {" body "}}]"
#define BALL "'shape': {'sphere': 0.5}"

static void assert_cannot_start(ShoalScene *scene, const char *message)
{
    ShoalError error;
    assert_null(shoal_sim_create(scene, shared_device(), &error));
    assert_bad_input(error, message);
    shoal_scene_free(scene);
}

static void listed_bodies_of_any_size_at_one_position_are_named(UNUSED void **state)
{
    Text list = {0};
    for (int i = 0; i < 1000; i++)
        text_printf(&list, ", {'shape': {'sphere': %g}, 'position': [1, 2, 3]}", 0.001 * (i + 1));
    assert_cannot_start(scene_printf("{'bodies': [{" BALL "}%s]}", list.data),
                        "pile.json: 1000 bodies start inside each other at (1, 2, 3): \"body1\", "
                        "\"body2\", \"body3\" ... \"body1000\"");
    text_free(&list);
}

static void generated_scattered_and_spawned_crowds_are_refused(UNUSED void **state)
{
    static const char *const scenes[] = {
        "{" ROW(129, 0, BALL) "}",
        "{" ROW(1000, 0.1, BALL) "}",
        "{" ROW(1000, 1, "'shape': {'box': [1, 1, 1]}") "}",
        "{" ROW(1000, 0.001, "'shape': {'capsule': {'radius': 0.01, 'length': 1}}") "}",
        "{" ROW(200, 0, "'shape': {'hull': [[5, 0, 0], [6, 0, 0], [5, 1, 0], [5, 0, 1]]}") "}",
        "{" ROW(200, 0,
                "'shape': {'compound': [{" BALL ", 'position': [2, 0, 0]}, {" BALL
                ", 'position': [-2, 0, 0]}]}") "}",
        "{'robots': [{'type': 'superbot', 'repeat': {'count': [200, 1, 1], 'spacing': [1e-5, 1, "
        "1]}}]}",
        "{" ROW(200, 0, BALL ", 'waiting': true") ", 'script': {'lua': "
                                                  "'function start(scene) for i = 0, 199 do "
                                                  "scene:spawn([[body]] .. i) end end'}}"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_cannot_start(scene_printf("%s", scenes[i]), "bodies start inside each other");
}

/* No centre of theirs is inside many others. */
static void crossing_rods_and_plates_are_refused(UNUSED void **state)
{
    Dice dice = {1};
    Text spokes = {0};
    for (int i = 0; i < 1000; i++) {
        const Vec way = random_direction(&dice);
        text_printf(&spokes,
                    ", {'shape': {'box': [0.02, 0.02, 1]}, 'position': [%g, %g, %g], "
                    "'orientation': [%g, %g, %g, 0]}",
                    0.4 * way.x, 0.4 * way.y, 0.4 * way.z, 1 + way.z, -way.y, way.x);
    }
    assert_cannot_start(scene_printf("{'bodies': [%s]}", spokes.data + 1),
                        "1000 bodies start inside each other");
    text_free(&spokes);
    static const char *const shapes[] = {"{'box': [1, 0.02, 0.02]}", "{'box': [1, 1, 0.002]}",
                                         "{'cylinder': {'radius': 0.5, 'length': 0.002}}"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_cannot_start(
            scene_printf("{'generators': [{'grid': {'count': [10, 10, 10], 'spacing': [0.01, 0.01, "
                         "0.01]}, 'random_orientation': true, 'body': {'shape': %s}}]}",
                         shapes[i]),
            "bodies start inside each other");
}

static void crowds_count_their_parts_and_the_static_bodies_among_them(UNUSED void **state)
{
    Text parts = {0};
    for (int i = 0; i < 16; i++)
        text_printf(&parts, ", {" BALL ", 'position': [%g, 0, 0]}", 0.01 * i);
    assert_cannot_start(
        scene_printf("{" ROW(20, 0, "'shape': {'compound': [%s]}") "}", parts.data + 1),
        "20 bodies start inside each other");
    ShoalScene *few =
        scene_printf("{" ROW(4, 0, "'shape': {'compound': [%s]}") "}", parts.data + 1);
    ShoalError error;
    assert_succeeds(overlap_check_start(few, &error), error);
    shoal_scene_free(few);
    text_free(&parts);
    assert_cannot_start(
        scene_printf("{'generators': [{'grid': {'count': [20, 1, 1], 'spacing': [1e-6, 1, 1]}, "
                     "'body': {" BALL "}}, {'grid': {'count': [2000, 1, 1], 'spacing': [1e-6, 1, "
                     "1]}, 'body': {" BALL ", 'static': true}}]}"),
        "2020 bodies start inside each other");
}

static void spawned_modules_crowd_even_if_their_first_body_is_a_ghost(UNUSED void **state)
{
    Text robots = {0};
    for (int i = 0; i < 200; i++)
        text_printf(&robots,
                    ", {'name': 'r%d', 'waiting': true, 'type': {'bodies': [{'name': 'a', " BALL
                    ", 'ghost': true}, {'name': 'b', " BALL
                    "}], 'joints': [{'type': 'ball', 'a': 'a', 'b': 'b'}]}}",
                    i);
    assert_cannot_start(
        scene_printf("{'robots': [%s], 'script': {'lua': 'function start(scene) for "
                     "i = 0, 199 do scene:spawn([[r]] .. i) end end'}}",
                     robots.data + 1),
        "bodies start inside each other");
    text_free(&robots);
}

static void a_crowd_is_found_beside_taller_stacks_of_cards(UNUSED void **state)
{
    assert_cannot_start(
        scene_printf("{'generators': [{'grid': {'count': [20, 1, 400], 'spacing': [4, 1, 1e-4]}, "
                     "'body': {'shape': {'box': [1, 1, 1e-4]}}}, {'grid': {'count': [200, 1, 1], "
                     "'spacing': [1e-6, 1, 1]}, 'body': {" BALL ", 'position': [0, 9, 0]}}]}"),
        "200 bodies start inside each other");
}

static void a_large_body_may_be_spawned_over_many_small_ones(UNUSED void **state)
{
    ShoalScene *scene = scene_printf(
        "{'bodies': [{'name': 'lid', 'shape': {'box': [99, 99, 1]}, 'waiting': true}], "
        "'generators': [{'grid': {'count': [20, 20, 1], 'spacing': [2, 2, 2]}, 'body': {" BALL
        "}}], 'script': {'lua': 'function start(scene) scene:spawn([[lid]]) end'}}");
    ShoalError error;
    ShoalSim *sim = shoal_sim_create(scene, shared_device(), &error);
    assert_succeeds(sim != NULL, error);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

/* Half of the pairs are square to each other on a grid, where GJK meets ties. */
static void boxes_of_any_size_overlap_when_no_axis_separates_them(UNUSED void **state)
{
    Dice dice = {2};
    int overlapping = 0;
    for (int i = 0; i < 4000; i++) {
        const double unit = pow(10, dice_roll(&dice, 8) - 5);
        double at[3], turn[4] = {1};
        const ConvexPart box = {{.kind = COLLIDER_BOX}, POSE_IDENTITY};
        ConvexPart parts[2] = {box, box};
        SceneBody shrunk[2] = {0};
        for (int k = 0; k < 3; k++) {
            at[k] = unit * (i % 2 ? random_between(&dice, -2, 2) : dice_roll(&dice, 5) - 2);
            turn[k + 1] = i % 2 ? random_between(&dice, -2, 2) : 0;
            for (int n = 0; n < 2; n++)
                parts[n].collider.size[k] = unit * (1 + dice_roll(&dice, 3));
        }
        const Rotation rotation = rotation_of(turn);
        const double length = hypot(1, vector_length(rotation.v));
        parts[1].pose = (Pose){vector_of(at), {1 / length, vector_scale(rotation.v, 1 / length)}};
        for (int n = 0; n < 2; n++)
            shrunk[n].collider = collider_scaled(&parts[n].collider, CONVEX_PART_SHRUNK);
        ShoalScene scene = {.bodies = shrunk, .body_count = 2};
        const Linkage linkage = {
            .scene = &scene, .module_of = (uint32_t[2]){0}, .docked = &(uint64_t){0}};
        double depth;
        assert_true(
            convex_overlap_deepest(&linkage, (Pose[]){parts[0].pose, parts[1].pose}, &depth, NULL));
        assert_int_equal(convex_parts_overlap(&parts[0], &parts[1]), depth > 0);
        overlapping += depth > 0;
    }
    assert_between(overlapping, 1000, 3000);
}

static void bodies_that_do_not_meet_may_share_a_position(UNUSED void **state)
{
    static const char *const scenes[] = {
        "{" ROW(128, 0, BALL) "}",
        "{" ROW(1000, 0, BALL ", 'waiting': true") "}",
        "{" ROW(1000, 0, BALL ", 'static': true") "}",
        "{'generators': [{'emitter': {'count': 1000, 'rate': 1}, 'body': {" BALL
        ", 'velocity': [9, 0, 0]}}]}",
        ("{'generators': [{'grid': {'count': [40, 40, 1]}, "
         "'body': {'shape': {'capsule': {'radius': 0.005, 'length': 1}}}}]}"),
        ("{'generators': [{'grid': {'count': [1, 1, 1000]}, "
         "'body': {'shape': {'box': [1, 1, 1e-4]}}}]}")};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        ShoalScene *scene = scene_printf("%s", scenes[i]);
        ShoalError error;
        assert_succeeds(overlap_check_start(scene, &error), error);
        shoal_scene_free(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_bodies_of_any_size_at_one_position_are_named),
        cmocka_unit_test(generated_scattered_and_spawned_crowds_are_refused),
        cmocka_unit_test(crossing_rods_and_plates_are_refused),
        cmocka_unit_test(crowds_count_their_parts_and_the_static_bodies_among_them),
        cmocka_unit_test(spawned_modules_crowd_even_if_their_first_body_is_a_ghost),
        cmocka_unit_test(a_crowd_is_found_beside_taller_stacks_of_cards),
        cmocka_unit_test(a_large_body_may_be_spawned_over_many_small_ones),
        cmocka_unit_test(boxes_of_any_size_overlap_when_no_axis_separates_them),
        cmocka_unit_test(bodies_that_do_not_meet_may_share_a_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
