/* Crowds of bodies that start inside each other. */
#include "base/count_of.h"
#include "model/overlap.h"
#include "shoal/sim.h"
#include "support/message.h"
#include "support/scene_text.h"
#include "support/shared_device.h"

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
        "{" ROW(65, 0, BALL) "}",
        "{" ROW(1000, 0.1, BALL) "}",
        "{" ROW(1000, 1, "'shape': {'box': [1, 1, 1]}") "}",
        "{" ROW(1000, 0.001, "'shape': {'capsule': {'radius': 0.01, 'length': 1}}") "}",
        "{" ROW(100, 0, "'shape': {'hull': [[5, 0, 0], [6, 0, 0], [5, 1, 0], [5, 0, 1]]}") "}",
        "{" ROW(100, 0,
                "'shape': {'compound': [{" BALL ", 'position': [2, 0, 0]}, {" BALL
                ", 'position': [-2, 0, 0]}]}") "}",
        "{'robots': [{'type': 'superbot', 'repeat': {'count': [200, 1, 1], 'spacing': [1e-5, 1, "
        "1]}}]}",
        "{" ROW(100, 0, BALL ", 'waiting': true") ", 'script': {'lua': "
                                                  "'function start(scene) for i = 0, 99 do "
                                                  "scene:spawn([[body]] .. i) end end'}}"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_cannot_start(scene_printf("%s", scenes[i]), "bodies start inside each other");
}

static void bodies_that_do_not_meet_may_share_a_position(UNUSED void **state)
{
    static const char *const scenes[] = {
        "{" ROW(64, 0, BALL) "}", "{" ROW(1000, 0, BALL ", 'waiting': true") "}",
        "{" ROW(1000, 0, BALL ", 'static': true") "}",
        "{'generators': [{'emitter': {'count': 1000, 'rate': 1}, 'body': {" BALL
        ", 'velocity': [9, 0, 0]}}]}",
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
        cmocka_unit_test(bodies_that_do_not_meet_may_share_a_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
