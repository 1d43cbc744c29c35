/* Recording trajectories, and reading them back. test_readers.py tries other people's readers. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "io/trajectory/trajectory_file.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/recordings.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"

static const char *const readable[] = {"t.gsd", "t.XYZ"};
static const char *const fixtures[] = {RECORDINGS "scene.gsd", RECORDINGS "scene.xyz",
                                       RECORDINGS "scene.pvd"};
static const char *const copies[] = {"copy.gsd", "copy.xyz", "copy.pvd"};

static TrajectoryFile *open_file(const char *path)
{
    ShoalError error;
    TrajectoryFile *file = trajectory_file_open(path, &error);
    assert_succeeds(file != NULL, error);
    return file;
}

static size_t frames_in(const char *path)
{
    TrajectoryFile *file = open_file(path);
    const size_t count = trajectory_file_contents(file).frame_count;
    trajectory_file_free(file);
    return count;
}

static Frame frame_in(const char *path, size_t index)
{
    ShoalError error;
    Frame frame;
    TrajectoryFile *file = open_file(path);
    assert_succeeds(trajectory_file_read(file, index, &frame, &error), error);
    trajectory_file_free(file);
    return frame;
}

static void record(const ShoalSim *sim, const ShoalScene *scene, const char *path,
                   ShoalTrajectoryMode mode)
{
    ShoalError error;
    ShoalTrajectory *trajectory = shoal_trajectory_of_sim(sim, scene, path, mode, &error);
    assert_succeeds(trajectory && shoal_trajectory_record(trajectory, &error) &&
                        shoal_trajectory_close(trajectory, &error),
                    error);
}

static void assert_same(const float *saved, const double *read, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_near(saved[i], (float)read[i], 0);
}

static void frames_give_back_every_bit_of_the_state(UNUSED void **state)
{
    ShoalScene *scene = recorded_scene();
    ShoalSim *sim = sim_after(scene, 0);
    ShoalBodyState bodies[RECORDED_BODIES];
    for (size_t index = 0; index < 10; index++) {
        assert_true(shoal_sim_read(sim, bodies, NULL));
        for (size_t i = 0; i < COUNT_OF(readable); i++) {
            record(sim, scene, readable[i], SHOAL_TRAJECTORY_CONTINUE);
            Frame frame = frame_in(readable[i], index);
            assert_near(frame.time, 0.2 * (double)index, 1e-12);
            assert_int_equal(frame.count, EARLY_DROP + (frame.time > 0.5) + (frame.time > 1.5));
            for (const FrameBody *body = frame.bodies; body < frame.bodies + frame.count; body++) {
                assert_same(body->position, bodies[body->id].position, 3);
                assert_same(body->orientation, bodies[body->id].orientation, 4);
                assert_same(body->velocity, bodies[body->id].velocity, 3);
                assert_same(body->angular_velocity, bodies[body->id].angular_velocity, 3);
            }
            free(frame.bodies);
        }
        assert_true(shoal_sim_step(sim, 20, NULL));
    }
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void assert_is_the_fixture(const char *path)
{
    Frame frame = frame_in(path, 1);
    assert_int_equal(frame.step, 100);
    assert_int_equal(frame.count, LATE_DROP);
    assert_near(frame.bodies[FLIER].position[2], 50 + 3 - 9.81 / 2, 1e-3);
    assert_near(frame.bodies[FLIER].orientation[3], sin(0.5), 1e-3);
    assert_int_equal(frame.bodies[POST].status, BODY_FIXED);
    assert_int_equal(frame.bodies[LID].status, BODY_ASLEEP);
    TrajectoryFile *file = open_file(path);
    const ShoalScene *kinds = trajectory_file_contents(file).legend->kinds;
    assert_near(kinds->bodies[frame.bodies[EARLY_DROP].kind].collider.radius, 0.25, 0);
    trajectory_file_free(file);
    free(frame.bodies);
}

static void version_1_is_read_and_continued_and_another_run_is_refused(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene = recorded_scene();
    ShoalSim *behind = sim_after(scene, 60), *ahead = sim_after(scene, 110);
    ShoalAssembly *tanks = recorded_tanks();
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        copy_file(fixtures[i], copies[i]);
        record(behind, scene, copies[i], SHOAL_TRAJECTORY_CONTINUE);
        assert_int_equal(frames_in(copies[i]), 2);
        record(ahead, scene, copies[i], SHOAL_TRAJECTORY_CONTINUE);
        assert_null(
            shoal_trajectory_of_assembly(tanks, 0, copies[i], SHOAL_TRAJECTORY_CONTINUE, &error));
        assert_bad_input(error, "the trajectory is of another run: its kind is scene");
        assert_int_equal(frames_in(copies[i]), 3);
        if (i < COUNT_OF(readable))
            assert_is_the_fixture(copies[i]);
        record(behind, scene, copies[i], SHOAL_TRAJECTORY_REPLACE);
        assert_int_equal(frames_in(copies[i]), 1);
    }
    assert_null(shoal_trajectory_of_assembly(tanks, 2, "a.gsd", SHOAL_TRAJECTORY_REPLACE, &error));
    assert_int_equal(error.status, SHOAL_BAD_INPUT);
    shoal_assembly_free(tanks);
    shoal_sim_free(behind);
    shoal_sim_free(ahead);
    shoal_scene_free(scene);
}

static void frame_that_was_cut_short_is_recorded_again(UNUSED void **state)
{
    ShoalScene *scene = recorded_scene();
    ShoalSim *sim = sim_after(scene, 100);
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        size_t size;
        char *bytes = file_read(fixtures[i], 1 << 20, &size, NULL);
        assert_true(bytes && file_write(copies[i], bytes, size - 60, NULL));
        assert_int_equal(frames_in(copies[i]), 1);
        record(sim, scene, copies[i], SHOAL_TRAJECTORY_CONTINUE);
        assert_int_equal(frames_in(copies[i]), 2);
        if (i < COUNT_OF(readable))
            assert_is_the_fixture(copies[i]);
        free(bytes);
    }
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void xyz_saved_on_windows_reads_the_same(UNUSED void **state)
{
    char *clean = scratch_read(RECORDINGS "scene.xyz");
    Text text = {0};
    text_printf(&text, "\xef\xbb\xbf");
    for (const char *c = clean; *c; c++)
        text_printf(&text, *c == '\n' ? "\r%c" : "%c", *c);
    scratch_write("windows.xyz", text.data);
    assert_is_the_fixture("windows.xyz");
    text_free(&text);
    free(clean);
}

static bool reads_or_is_bad_input(const char *path)
{
    ShoalError error;
    TrajectoryFile *file = trajectory_file_open(path, &error);
    bool ok = file != NULL;
    for (size_t i = 0; ok && i < trajectory_file_contents(file).frame_count; i++) {
        Frame frame;
        ok = trajectory_file_read(file, i, &frame, &error);
        free(frame.bodies);
    }
    trajectory_file_free(file);
    if (!ok)
        assert_bad_input(error, path);
    return ok;
}

static void damage_is_bad_input_and_never_a_crash(UNUSED void **state)
{
    Dice dice = {3};
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        int refusals = 0;
        for (int trial = 0; trial < 300; trial++) {
            size_t size;
            char *bytes = file_read(fixtures[i], 1 << 20, &size, NULL);
            FILE *stream = fopen(copies[i], "wb");
            assert_true(bytes && stream);
            for (int hit = 0; hit < 3; hit++)
                bytes[dice_roll(&dice, (int)size)] = (char)dice_roll(&dice, 256);
            fwrite(bytes, 1, trial % 4 ? size : (size_t)dice_roll(&dice, (int)size), stream);
            fclose(stream);
            refusals += !reads_or_is_bad_input(copies[i]);
            free(bytes);
        }
        assert_above(refusals, 100);
    }
}

static void file_of_another_program_or_a_newer_version_is_refused(UNUSED void **state)
{
    ShoalError error;
    scratch_write("water.xyz", "1\nwater\nO 0 0 0\n");
    assert_null(trajectory_file_open("water.xyz", &error));
    assert_bad_input(error, "water.xyz: not an extended XYZ file that shoal wrote");
    char *text = scratch_read(RECORDINGS "scene.xyz");
    strstr(text, "'version':1")[strlen("'version':")] = '9';
    scratch_write("newer.xyz", text);
    assert_null(trajectory_file_open("newer.xyz", &error));
    assert_bad_input(error, "format version 9, but this shoal reads up to");
    free(text);
}

static void bodies_of_many_sizes_share_a_kind(UNUSED void **state)
{
    ShoalScene *scene =
        scene_printf("{'generators': [{'grid': {'count': [20, 15, 1], 'spacing': [9, 9, 9]},"
                     " 'size_spread': 0.5, 'body': {'shape': {'box': [1, 2, 3]}}}]}");
    ShoalSim *sim = sim_after(scene, 0);
    record(sim, scene, "sizes.gsd", SHOAL_TRAJECTORY_REPLACE);
    Frame frame = frame_in("sizes.gsd", 0);
    TrajectoryFile *file = open_file("sizes.gsd");
    const ShoalScene *kinds = trajectory_file_contents(file).legend->kinds;
    assert_int_equal(kinds->body_count, 1);
    assert_int_equal(frame.count, 300);
    for (size_t i = 0; i < frame.count; i++)
        assert_relative(frame.bodies[i].scale * kinds->bodies[0].collider.size[2],
                        scene->bodies[i].collider.size[2], 1e-6);
    trajectory_file_free(file);
    free(frame.bodies);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

/* Returns how many bodies are placed parts. Any must be the seed's brick. */
static size_t check_bricks(const char *path, size_t index)
{
    Frame frame = frame_in(path, index);
    TrajectoryFile *file = open_file(path);
    const Legend *legend = trajectory_file_contents(file).legend;
    size_t placed = 0;
    assert_true(legend->container.length == 0.08 && legend->container.width == 0.06);
    for (const FrameBody *body = frame.bodies; body < frame.bodies + frame.count; body++) {
        const SceneBody *kind = &legend->kinds->bodies[body->kind];
        assert_true(legend_is_locked(legend, body->kind) == (body->status == BODY_FIXED));
        if (body->status != BODY_FIXED)
            continue;
        placed++;
        assert_near(body->position[0], -0.0075, 1e-8);
        assert_near(kind->collider.size[0], 0.96 * 0.015, 1e-12);
        assert_int_equal(kind->appearance.colour, COLOUR_GIVEN | 0x112233);
    }
    trajectory_file_free(file);
    free(frame.bodies);
    return placed;
}

static void version_2_holds_a_box_and_placed_bricks(UNUSED void **state)
{
    assert_int_equal(check_bricks(BRICKS ".gsd", 1), 1);
    assert_int_equal(check_bricks(BRICKS ".xyz", 1), 1);
    ShoalError error;
    char *text = scratch_read(BRICKS ".xyz");
    strstr(text, "'locked_kinds':3")[strlen("'locked_kinds':")] = '9';
    scratch_write("damaged.xyz", text);
    assert_null(trajectory_file_open("damaged.xyz", &error));
    assert_bad_input(error, "its tank is damaged");
    free(text);
}

static void placed_bricks_are_recorded_until_the_structure_takes_their_place(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(BRICKS ".json", NULL);
    ShoalSim *sim = sim_after(scene, 0);
    size_t frames = 0, with_one = 0;
    for (size_t placed = 0; frames < 1000 && (placed > 0 || with_one == 0); frames++) {
        assert_true(shoal_sim_step(sim, 250, NULL));
        record(sim, scene, "bricks.gsd", SHOAL_TRAJECTORY_CONTINUE);
        with_one += placed = check_bricks("bricks.gsd", frames);
    }
    Frame last = frame_in("bricks.gsd", frames - 1);
    assert_above((double)with_one, 0);
    assert_string_equal(scene->bodies[last.bodies[last.count - 1].id].name, "structure");
    free(last.bodies);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void a_tank_of_version_1_is_read_and_continued(UNUSED void **state)
{
    ShoalError error;
    ShoalAssembly *tanks = recorded_tanks();
    copy_file(RECORDINGS "tank.gsd", "tank.gsd");
    ShoalTrajectory *trajectory =
        shoal_trajectory_of_assembly(tanks, 0, "tank.gsd", SHOAL_TRAJECTORY_CONTINUE, &error);
    assert_succeeds(trajectory && shoal_assembly_step(tanks, 2001, &error) &&
                        shoal_trajectory_record(trajectory, &error) &&
                        shoal_trajectory_close(trajectory, &error),
                    error);
    assert_int_equal(frames_in("tank.gsd"), 3);
    Frame frame = frame_in("tank.gsd", 1);
    TrajectoryFile *file = open_file("tank.gsd");
    const Legend *legend = trajectory_file_contents(file).legend;
    size_t placed = 0;
    for (size_t i = 0; i < frame.count; i++)
        placed += legend_is_locked(legend, frame.bodies[i].kind);
    assert_int_equal(placed, 4);
    assert_true(legend->is_tank && legend->container.radius == 0.06);
    trajectory_file_free(file);
    free(frame.bodies);
    shoal_assembly_free(tanks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_give_back_every_bit_of_the_state),
        cmocka_unit_test(version_1_is_read_and_continued_and_another_run_is_refused),
        cmocka_unit_test(frame_that_was_cut_short_is_recorded_again),
        cmocka_unit_test(xyz_saved_on_windows_reads_the_same),
        cmocka_unit_test(damage_is_bad_input_and_never_a_crash),
        cmocka_unit_test(file_of_another_program_or_a_newer_version_is_refused),
        cmocka_unit_test(bodies_of_many_sizes_share_a_kind),
        cmocka_unit_test(version_2_holds_a_box_and_placed_bricks),
        cmocka_unit_test(placed_bricks_are_recorded_until_the_structure_takes_their_place),
        cmocka_unit_test(a_tank_of_version_1_is_read_and_continued),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
