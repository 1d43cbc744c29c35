/* Which checkpoints open: those of earlier releases do, and damaged or foreign ones do not. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "io/checkpoint/state_types.h"
#include "model/identity.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/recordings.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"

#define FIXTURES SOURCE_DIR "/tests/fixtures/"
#define VERSION_2 FIXTURES "checkpoints-v2/"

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

static void both_versions_of_a_scene_open_on_both_schedules(UNUSED void **state)
{
    assert_scene_goes_on_from(VERSION_2 "scene.ckpt");
    assert_scene_goes_on_from(RECORDINGS "scene.ckpt");
    setenv("SHOAL_SCHEDULE", "grid", 1);
    assert_scene_goes_on_from(RECORDINGS "scene.ckpt");
    assert_scene_goes_on_from(VERSION_2 "scene.ckpt");
    unsetenv("SHOAL_SCHEDULE");
}

static void assert_tanks_grow_on_from(const char *path)
{
    ShoalError error;
    ShoalAssembly *tanks = recorded_tanks();
    ShoalRun run;
    assert_succeeds(shoal_assembly_load_checkpoint(tanks, path, &error), error);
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

static void both_versions_of_tanks_open_and_grow_on(UNUSED void **state)
{
    assert_tanks_grow_on_from(RECORDINGS "tanks.ckpt");
    assert_tanks_grow_on_from(VERSION_2 "tanks.ckpt");
}

static uint64_t hash_after_resuming(const char *scene_path, const char *path, double *score)
{
    ShoalError error;
    uint64_t hash = 0;
    ShoalScene *scene = shoal_scene_load(scene_path, &error);
    assert_succeeds(scene, error);
    ShoalSim *sim = sim_after(scene, 0);
    assert_succeeds(shoal_sim_load_checkpoint(sim, path, &error) &&
                        shoal_sim_step(sim, 11, &error) && shoal_sim_state_hash(sim, &hash, &error),
                    error);
    assert_int_equal(shoal_sim_info(sim).steps, 21);
    *score = shoal_sim_info(sim).score;
    shoal_sim_free(sim);
    shoal_scene_free(scene);
    return hash;
}

/* Each is a fixture of version 1 that was loaded and saved. Other tests say how those go on. */
static void version_2_of_robots_and_particles_goes_on_as_version_1_does(UNUSED void **state)
{
    double old, new;
    assert_int_equal(
        hash_after_resuming(FIXTURES "robots-v1/scene.json", FIXTURES "robots-v1/step-10.ckpt",
                            &old),
        hash_after_resuming(FIXTURES "robots-v1/scene.json", VERSION_2 "robots.ckpt", &new));
    assert_near(new, old, 0);
    assert_above(new, 40);
    assert_int_equal(
        hash_after_resuming(FIXTURES "particles-v1/scene.json",
                            FIXTURES "particles-v1/step-10.ckpt", &old),
        hash_after_resuming(FIXTURES "particles-v1/scene.json", VERSION_2 "particles.ckpt", &new));
}

static void every_byte_of_a_saved_record_has_one_name_of_its_own(UNUSED void **state)
{
    ARRAY_OF(SectionName) names = {0};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const RecordType type = state_type(field);
        const Lifetime lifetime = field_info[field].lifetime;
        assert_int_equal(type.count > 0, lifetime == STARTED || lifetime == KEPT);
        /* The inverse mass is not state. */
        for (size_t byte = 0; byte < (field == FIELD_velocity ? 12 : type.size); byte++) {
            int owners = 0;
            for (size_t i = 0; i < type.count; i++)
                owners += byte - type.quantities[i].offset < type.quantities[i].size;
            assert_int_equal(owners, 1);
        }
        for (size_t i = 0; i < type.count; i++) {
            const SectionName name = section_name(&type, &type.quantities[i]);
            assert_in_range(strlen(name.text), 0, SECTION_NAME_BYTES - 2);
            for (size_t k = 0; *name.text && k < names.count; k++)
                assert_string_not_equal(name.text, names.items[k].text);
            ARRAY_ADD(&names, name);
        }
    }
    array_free(&names.any);
}

static void quantities_are_stored_by_name_type_and_components(UNUSED void **state)
{
    ShoalScene *scene = recorded_scene();
    ShoalSim *sim = sim_after(scene, 3);
    CheckpointReader reader;
    assert_true(shoal_sim_save_checkpoint(sim, "named", NULL));
    assert_true(checkpoint_open(&reader, "named", NULL));
    Section steps = checkpoint_find(&reader, "world.step");
    Section velocities = checkpoint_find(&reader, "body.velocity");
    assert_int_equal(steps.quantity.scalar, SCALAR_U32);
    assert_memory_equal(section_take_row(&steps).items, "\3\0\0\0", 4);
    assert_int_equal(velocities.quantity.scalar, SCALAR_F32);
    assert_int_equal(velocities.item_size, sizeof(float[3]));
    float velocity[RECORDED_BODIES][3];
    assert_int_equal(velocities.longest_row, RECORDED_BODIES);
    memcpy(velocity, section_take_row(&velocities).items, sizeof velocity);
    assert_near(velocity[FLIER][2], 3 - 9.81 * 0.03, 1e-5);
    checkpoint_close(&reader);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

/* Copies a fixture with its sections in reverse, and one renamed, or left out if it has no name. */
static void rewrite(const char *fixture, const char *name, const char *new_name, const char *path)
{
    CheckpointReader reader;
    CheckpointWriter writer;
    assert_true(checkpoint_open(&reader, fixture, NULL));
    assert_non_null(checkpoint_find(&reader, name).rows);
    bool ok = checkpoint_begin(&writer, path, NULL);
    for (size_t i = reader.sections.count; ok && i-- > 0;) {
        Section section = reader.sections.items[i];
        const char *own = strcmp(section.name.text, name) == 0 ? new_name : section.name.text;
        ok =
            !own || checkpoint_add_section(&writer, own, section.quantity, section.row_count, NULL);
        while (ok && own && section.row_count > 0) {
            const SectionRow row = section_take_row(&section);
            ok = checkpoint_add_row(&writer, row.items, section.item_size, row.count, NULL);
        }
    }
    assert_true(ok && checkpoint_commit(&writer, NULL));
    checkpoint_close(&reader);
}

static void file_from_before_an_array_or_a_member_existed_opens(UNUSED void **state)
{
    rewrite(VERSION_2 "scene.ckpt", "body.nudge", NULL, "fewer");
    assert_scene_goes_on_from("fewer");
    rewrite(VERSION_2 "scene.ckpt", "world.progress", NULL, "shorter");
    assert_scene_goes_on_from("shorter");
}

static void caches_of_another_layout_are_rebuilt(UNUSED void **state)
{
    rewrite(VERSION_2 "scene.ckpt", "cache.contact.point", "cache.manifold", "foreign");
    assert_scene_goes_on_from("foreign");
    ShoalScene *scene = recorded_scene();
    ShoalSim *sim = sim_after(scene, 0);
    assert_true(shoal_sim_load_checkpoint(sim, VERSION_2 "scene.ckpt", NULL));
    assert_int_equal(shoal_sim_usage(sim).sleeping_bodies, 2);
    assert_true(shoal_sim_load_checkpoint(sim, "foreign", NULL));
    assert_int_equal(shoal_sim_usage(sim).sleeping_bodies + shoal_sim_usage(sim).contacts, 0);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
    rewrite(VERSION_2 "tanks.ckpt", "cache.pair.due", "cache.pair.age", "foreign");
    assert_tanks_grow_on_from("foreign");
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
    char *bytes = file_read(VERSION_2 "scene.ckpt", 1 << 20, &size, NULL);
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
    rewrite(VERSION_2 "scene.ckpt", "body.nudge", "from_the_future", "newer");
    assert_refused(sim, "newer", "\"from_the_future\" holds state that this shoal does not know");
    rewrite(VERSION_2 "scene.ckpt", "body.is_stuck", "world.step", "misfit");
    assert_refused(sim, "misfit", "\"world.step\" does not fit");
    rewrite(VERSION_2 "scene.ckpt", "identity", NULL, "nameless");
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
        cmocka_unit_test(both_versions_of_a_scene_open_on_both_schedules),
        cmocka_unit_test(both_versions_of_tanks_open_and_grow_on),
        cmocka_unit_test(version_2_of_robots_and_particles_goes_on_as_version_1_does),
        cmocka_unit_test(every_byte_of_a_saved_record_has_one_name_of_its_own),
        cmocka_unit_test(quantities_are_stored_by_name_type_and_components),
        cmocka_unit_test(caches_of_another_layout_are_rebuilt),
        cmocka_unit_test(file_from_before_an_array_or_a_member_existed_opens),
        cmocka_unit_test(damaged_or_newer_file_is_refused_and_changes_nothing),
        cmocka_unit_test(key_that_one_side_lacks_must_be_at_its_default),
        cmocka_unit_test(every_key_at_its_default_is_marked),
        cmocka_unit_test(any_change_to_a_body_makes_another_run),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
