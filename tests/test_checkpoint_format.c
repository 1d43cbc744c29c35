/* Which checkpoints open: those of earlier releases do, and damaged or foreign ones do not. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "io/checkpoint/checkpoint_file.h"
#include "model/identity.h"
#include "shared/world.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/recordings.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"

/* The fixture is at 1 s. Each value follows from scene.json. */
static void assert_scene_goes_on_from(const char *path)
{
    ShoalError error;
    ShoalScene *scene = recorded_scene();
    ShoalSim *sim = sim_after(scene, 0);
    ShoalBodyState bodies[RECORDED_BODIES];
    assert_succeeds(shoal_sim_load_checkpoint(sim, path, &error), error);
    assert_int_equal(shoal_sim_info(sim).steps, 100);
    assert_true(shoal_sim_step(sim, 80, NULL));
    assert_true(shoal_sim_read(sim, bodies, NULL));
    assert_near(bodies[FLIER].position[2], 50 + 3 * 1.8 - 9.81 / 2 * 1.8 * 1.8, 1e-3);
    assert_near(bodies[FLIER].orientation[0], cos(0.9), 1e-3);
    assert_near(bodies[SLEDGE].velocity[0], 10 - 0.5 * 9.81 * 1.8, 0.02);
    assert_near(bodies[LATE_DROP].velocity[2], -2 - 9.81 * 0.3, 0.1);
    assert_near(bodies[LID].position[2], 1.1, 1e-3);
    assert_int_equal(shoal_sim_usage(sim).sleeping_bodies, 2);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void version_1_of_a_scene_opens_on_both_schedules(UNUSED void **state)
{
    assert_scene_goes_on_from(RECORDINGS "scene.ckpt");
    setenv("SHOAL_SCHEDULE", "grid", 1);
    assert_scene_goes_on_from(RECORDINGS "scene.ckpt");
    unsetenv("SHOAL_SCHEDULE");
}

static void version_1_of_tanks_opens_and_grows_on(UNUSED void **state)
{
    ShoalError error;
    ShoalAssembly *tanks = recorded_tanks();
    ShoalRun run;
    assert_succeeds(shoal_assembly_load_checkpoint(tanks, RECORDINGS "tanks.ckpt", &error), error);
    assert_true(shoal_assembly_run(tanks, 1, &run, NULL));
    assert_int_equal(run.steps, 3000);
    assert_int_equal(run.placed, 5);
    assert_int_equal(run.state_hash, UINT64_C(0xf29ef032b77e8906));
    const uint64_t placed = shoal_assembly_info(tanks).placed;
    for (int i = 0; i < 100 && shoal_assembly_info(tanks).placed == placed; i++)
        assert_true(shoal_assembly_step(tanks, 1000, NULL));
    assert_true(shoal_assembly_info(tanks).placed > placed);
    shoal_assembly_free(tanks);
}

/* Copies the scene's fixture with one section renamed, resized, or left out if it has no name. */
static void rewrite(const char *name, const char *new_name, size_t new_size, const char *path)
{
    CheckpointReader reader;
    CheckpointWriter writer;
    assert_true(checkpoint_open(&reader, RECORDINGS "scene.ckpt", NULL));
    assert_non_null(checkpoint_find(&reader, name).name);
    bool ok = checkpoint_begin(&writer, path, NULL);
    for (size_t i = 0; ok && i < reader.section_count; i++) {
        Section section = reader.sections[i];
        const SectionRow row = section_take_row(&section);
        const bool is_it = strcmp(section.name, name) == 0;
        if (!is_it || new_name)
            ok = checkpoint_add_section(&writer, is_it ? new_name : section.name,
                                        is_it ? new_size : section.item_size, 1, NULL) &&
                 checkpoint_add_row(&writer, row.items, row.count, NULL);
    }
    assert_true(ok && checkpoint_commit(&writer, NULL));
    checkpoint_close(&reader);
}

static void file_from_before_an_array_or_a_member_existed_opens(UNUSED void **state)
{
    rewrite("knock", NULL, 0, "fewer");
    assert_scene_goes_on_from("fewer");
    rewrite("worlds", "worlds", offsetof(WorldState, spring), "shorter");
    assert_scene_goes_on_from("shorter");
}

static void assert_refused(ShoalSim *sim, const char *path, const char *message)
{
    ShoalError error;
    uint64_t before = 0, after = 1;
    assert_true(shoal_sim_state_hash(sim, &before, NULL));
    assert_false(shoal_sim_load_checkpoint(sim, path, &error));
    assert_bad_input(error, message);
    assert_contains(error.message, path);
    assert_true(shoal_sim_state_hash(sim, &after, NULL) && shoal_sim_step(sim, 1, NULL));
    assert_int_equal(before, after);
}

static void damaged_or_newer_file_is_refused_and_changes_nothing(UNUSED void **state)
{
    ShoalScene *scene = recorded_scene();
    ShoalSim *sim = sim_after(scene, 0);
    size_t size;
    char *bytes = file_read(RECORDINGS "scene.ckpt", 1 << 20, &size, NULL);
    assert_non_null(bytes);
    Dice dice = {2};
    for (int trial = 0; trial < 40; trial++) {
        const size_t place = (size_t)(trial < 20 ? trial : dice_roll(&dice, (int)size));
        assert_true(file_write("cut", bytes, place, NULL));
        assert_refused(sim, "cut", place < 8 ? "not a checkpoint" : "cut short");
        bytes[place] ^= 4;
        assert_true(file_write("flipped", bytes, size, NULL));
        bytes[place] ^= 4;
        assert_refused(sim, "flipped",
                       place < 8                   ? "not a checkpoint"
                       : place >= 12 && place < 16 ? "update shoal"
                                                   : "damaged");
    }
    rewrite("knock", "from_the_future", 4, "newer");
    assert_refused(sim, "newer", "\"from_the_future\" holds state that this shoal does not know");
    rewrite("knock", "worlds", 4, "misfit");
    assert_refused(sim, "misfit", "\"worlds\" does not fit");
    rewrite("identity", NULL, 0, "nameless");
    assert_refused(sim, "nameless", "does not say what it is of");
    free(bytes);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void key_that_one_side_lacks_must_be_at_its_default(UNUSED void **state)
{
    ShoalError error;
    assert_true(identity_check("a=1\n", "a=1\n?new=0\n", "file", "fix it", NULL));
    assert_true(identity_check("?old=0\na=1\n", "?a=1\n", "file", "fix it", NULL));
    assert_false(identity_check("a=1\n", "a=1\nnew=2\n", "file", "fix it", &error));
    assert_bad_input(error, "its new is not set, and this one's is 2; fix it");
    assert_false(identity_check("a=1\nnew=2", "a=1\n", "file", "fix it", &error));
    assert_bad_input(error, "its new is 2, and this one's is not set");
    assert_false(identity_check("?a=1\n", "?a=10\n", "file", "fix it", NULL));
}

/* Otherwise the key, had it just been added, would shut out every earlier file. */
static void every_key_at_its_default_is_marked(UNUSED void **state)
{
    ShoalShape *shape = shoal_shape_load("wrench", NULL);
    ShoalTank *tank = shoal_tank_create(NULL, NULL);
    ShoalScene *scene = scene_printf("{'bodies': []}");
    const ShoalTank resolved = tank_resolved(tank);
    Text lines = {0};
    identity_of_tank(&lines, &resolved, shape, "greedy", 1);
    identity_of_scene(&lines, scene);
    size_t marks = 0;
    for (size_t i = 0; i < lines.length; i++)
        marks += lines.data[i] == '?';
    /* A scene's duration and an automatic stall time have no line. */
    assert_int_equal(marks, tank_parameters.count + scene_parameters.count - 2);
    text_free(&lines);
    shoal_scene_free(scene);
    shoal_tank_free(tank);
    shoal_shape_free(shape);
}

static void any_change_to_a_body_makes_another_run(UNUSED void **state)
{
    static const char *const bodies[] = {
        "{'box': [1, 2, 3]}",
        "{'box': [2, 1, 3]}",
        "{'box': [1, 2, 3]}, 'mass': 5",
        "{'box': [1, 2, 3]}, 'friction': 0.1",
        "{'box': [1, 2, 3]}, 'static': true",
        "{'box': [1, 2, 3]}, 'position': [0, 0, 1]",
        "{'box': [1, 2, 3]}, 'orientation': [0, 0, 0, 1]",
        "{'box': [1, 2, 3]}, 'velocity': [0, 0, 1]",
        "{'box': [1, 2, 3]}, 'angular_velocity': [0, 0, 1]",
    };
    Text lines[COUNT_OF(bodies)] = {{0}};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        ShoalScene *scene = scene_printf("{'bodies': [{'shape': %s}]}", bodies[i]);
        identity_of_scene(&lines[i], scene);
        assert_int_equal(identity_check(lines[0].data, lines[i].data, "", "", NULL), i == 0);
        shoal_scene_free(scene);
    }
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        text_free(&lines[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_of_a_scene_opens_on_both_schedules),
        cmocka_unit_test(version_1_of_tanks_opens_and_grows_on),
        cmocka_unit_test(file_from_before_an_array_or_a_member_existed_opens),
        cmocka_unit_test(damaged_or_newer_file_is_refused_and_changes_nothing),
        cmocka_unit_test(key_that_one_side_lacks_must_be_at_its_default),
        cmocka_unit_test(every_key_at_its_default_is_marked),
        cmocka_unit_test(any_change_to_a_body_makes_another_run),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
