/* `shoal view` with no display: screenshots, videos, replays and bad input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/filter.h"
#include "picture.h"
#include "support/message.h"
#include "support/program.h"
#include "support/recordings.h"
#include "support/scratch.h"
#include "support/shared_device.h"

#define SMALL " --resolution 200x150 --json"

static const char crate[] = "{\"ground\": {}, \"bodies\": [{\"shape\": {\"box\": [3, 1, 1]}, "
                            "\"position\": [0, 0, 2], \"angular_velocity\": [0, 1, 0]}]}";

/* `outcome` may be NULL. */
static Picture photograph(const char *arguments, const char *hidden, Outcome *outcome)
{
    char line[512];
    snprintf(line, sizeof line, "view %s --hide legend,%s --screenshot out.png" SMALL, arguments,
             hidden);
    Outcome own = program_succeed(line);
    if (outcome)
        *outcome = own;
    else
        outcome_free(&own);
    return picture_load("out.png");
}

static Text output_of(char *const *words)
{
    ShoalError error;
    Text output = {0};
    assert_succeeds(filter_run(words, words[0], "", &output, &error), error);
    return output;
}

static bool is_not_background(Rgb colour)
{
    return !is_background(colour);
}

static void a_box_covers_the_pixels_that_a_pinhole_camera_gives(UNUSED void **state)
{
    scratch_write("box.json",
                  "{\"bodies\": [{\"shape\": {\"box\": [3, 2, 1]}, \"position\": [5, 6, 7]}]}");
    Outcome outcome;
    const Picture picture =
        photograph("box.json --steps 0 --camera 0,0 --colour state", "", &outcome);
    const double depth = number_of(member_of(outcome.json, "camera"), "distance") - 1;
    const double metre = 75 / tan(14 * M_PI / 180) / depth;
    const Blob box = picture_find(picture, is_not_background),
               face = picture_find(picture, is_amber);
    assert_true(picture.width == 200 && picture.height == 150);
    assert_near(box.right - box.left, 3 * metre + 1, 1.1);
    assert_near(box.bottom - box.top, metre + 1, 1.1);
    assert_near(face.x, 100, 1);
    assert_near(face.y, 75, 1);
    assert_relative(face.count, 3 * metre * metre, 0.08);
    free(picture.pixels);
    outcome_free(&outcome);
}

static void a_body_shades_the_ground_away_from_the_light(UNUSED void **state)
{
    scratch_write("crate.json", crate);
    const char *from_above = "crate.json --steps 0 --camera 0,90,0.7 --colour state";
    const Picture shaded = photograph(from_above, "", NULL),
                  flat = photograph(from_above, "shadows", NULL);
    double darkening[2] = {0, 0};
    for (int i = 0; i < 200 * 150; i++)
        darkening[i % 200 >= 100 && i / 200 < 75] += flat.pixels[i].r - shaded.pixels[i].r;
    assert_above(darkening[1], 10000);
    assert_above(darkening[1], darkening[0]);
    free(shaded.pixels);
    free(flat.pixels);
}

static void far_bodies_drawn_as_points_still_cover_their_area(UNUSED void **state)
{
    scratch_write("sheet.json",
                  "{\"generators\": [{\"grid\": {\"count\": [120, 1, 40], \"spacing\": "
                  "[1.01, 1.01, 1.01]}, \"body\": {\"shape\": {\"box\": [1, 1, 1]}}}]}");
    Outcome outcome;
    const Picture picture =
        photograph("sheet.json --steps 0 --camera 0,0,0.6 --colour state", "", &outcome);
    const double metre =
        75 / tan(14 * M_PI / 180) / number_of(member_of(outcome.json, "camera"), "distance");
    assert_below(metre, 1);
    assert_relative(picture_find(picture, is_amber).count, 121.2 * 40.4 * metre * metre, 0.08);
    free(picture.pixels);
    outcome_free(&outcome);
}

static void a_maze_is_framed_with_its_walls(UNUSED void **state)
{
    Outcome outcome;
    const Picture picture = photograph(SOURCE_DIR "/examples/maze.json --steps 0", "", &outcome);
    assert_above(number_of(member_of(outcome.json, "camera"), "distance"), 3);
    free(picture.pixels);
    outcome_free(&outcome);
}

static void filming_tanks_with_every_layer_leaves_their_bits_alone(UNUSED void **state)
{
    Outcome viewed =
        program_succeed("view wrench --runs 3 --seed 5 --duration 120 --speed 360 --show "
                        "flow,forces,contacts --video a$b.mp4" SMALL);
    Outcome alone = program_succeed("assemble wrench --runs 3 --seed 5 --duration 120 --json");
    for (int run = 0; run < 3; run++)
        assert_string_equal(
            string_of(cJSON_GetArrayItem(member_of(viewed.json, "runs"), run), "state_hash"),
            string_of(cJSON_GetArrayItem(member_of(alone.json, "runs"), run), "state_hash"));
    assert_above(number_of(viewed.json, "placed"), 1);

    Text stream =
        output_of((char *[]){"ffprobe", "-v", "error", "-show_entries",
                             "stream=width,height,nb_frames", "-of", "csv", "a$b.mp4", NULL});
    assert_string_equal(stream.data, "stream,200,150,11\n");
    text_free(&stream);
    outcome_free(&viewed);
    outcome_free(&alone);
}

static void a_replayed_frame_looks_like_the_live_one(UNUSED void **state)
{
    scratch_write("crate.json", crate);
    Outcome run =
        program_succeed("run crate.json --steps 60 --every 20 --trajectory crate.gsd --json");
    Outcome viewed, replayed;
    const Picture live = photograph("crate.json --steps 60 --colour state", "", &viewed);
    const Picture replay = photograph("crate.gsd --colour state", "", &replayed);
    assert_string_equal(string_of(viewed.json, "state_hash"), string_of(run.json, "state_hash"));
    assert_int_equal(number_of(replayed.json, "steps"), 60);
    assert_above(picture_find(live, is_amber).count, 1000);
    assert_below(picture_difference(live, replay), 10);
    free(live.pixels);
    free(replay.pixels);
    outcome_free(&run);
    outcome_free(&viewed);
    outcome_free(&replayed);
}

static void write_results(const char *locks)
{
    mkdir("saved", 0777);
    scratch_write("saved/parameters.json",
                  "{\"tank\": {\"cube_size\": 0.01, \"tank_radius\": 0.03, "
                  "\"tank_height\": 0.04, \"timestep\": 0.02}}");
    scratch_write("saved/target.txt", "S##\n");
    scratch_write("saved/runs.csv",
                  "run,seed,end,placed,steps\n0,1,stalled,0,500\n1,2,stalled,2,500\n");
    scratch_write("saved/locks.csv", locks);
}

/* Seen from the side: a green look on a larger collider, a ghost, and a body that waits. */
static void a_robot_is_drawn_by_its_looks_both_live_and_replayed(UNUSED void **state)
{
    scratch_write(
        "robot.json",
        "{\"gravity\": [0, 0, 0], \"bodies\": [{\"shape\": {\"sphere\": 1}, \"waiting\": true}], "
        "\"robots\": [{\"type\": {\"bodies\": [{\"name\": \"a\", \"shape\": {\"box\": [4, 4, 4]}, "
        "\"looks\": ["
        "{\"shape\": {\"box\": [2, 0.1, 1]}, \"colour\": \"#00c060\"}]}, "
        "{\"name\": \"b\", \"shape\": {\"box\": [3, 3, 3]}, \"ghost\": true}], "
        "\"joints\": [{\"type\": \"hinge\", \"a\": \"a\", \"b\": \"b\"}]}}]}");
    Outcome run = program_succeed("run robot.json --steps 1 --trajectory robot.gsd");
    outcome_free(&run);
    const char *const subjects[] = {"robot.json --steps 0 --camera 0,0", "robot.gsd --camera 0,0"};
    for (size_t i = 0; i < 2; i++) {
        const Picture picture = photograph(subjects[i], "", NULL);
        const Blob all = picture_find(picture, is_not_background),
                   look = picture_find(picture, is_green);
        assert_relative((double)(all.right - all.left) / (all.bottom - all.top), 2, 0.1);
        assert_above(look.count, 0.7 * all.count);
        free(picture.pixels);
    }
}

static void a_saved_run_shows_its_cubes_and_its_hole(UNUSED void **state)
{
    write_results("run,placed,seconds,x,y,z\n1,1,2,0,0,0\n1,2,4,1,0,0\n");
    const Picture picture = photograph("saved --run 1 --camera 0,0 --colour state", "glass", NULL);
    const Blob cubes = picture_find(picture, is_blue), hole = picture_find(picture, is_vermilion);
    assert_between((double)cubes.count / hole.count, 1.9, 2.8);
    assert_near(hole.left, cubes.right, 3);
    free(picture.pixels);

    program_refuse("view saved --run 2", "there is no run 2");
    write_results("run,placed,seconds,x,y,z\n0,1,2,3,0,0\n");
    program_refuse("view saved", "lock 1 of run 0 does not fit");
}

static void what_a_cut_off_run_has_yet_to_build_is_no_hole(UNUSED void **state)
{
    Outcome saved = program_succeed("assemble wrench --runs 1 --duration 1 --out cut");
    outcome_free(&saved);
    const char *const subjects[] = {"cut", "wrench --duration 1", "wrench"};
    for (size_t i = 0; i < 3; i++) {
        const Picture picture = photograph(subjects[i], "glass,sinks", NULL);
        assert_int_equal(picture_find(picture, is_vermilion).count > 20, i == 2);
        free(picture.pixels);
    }
}

static bool is_brown(Rgb c)
{
    return c.r > c.b + 25 && c.r < 1.9 * c.b && c.g > c.b + 10 && c.r > c.g + 10;
}

static bool is_violet(Rgb c)
{
    return c.b > c.g + 40 && c.r > c.g + 8;
}

static bool is_lemon(Rgb c)
{
    return c.r > c.b + 80 && c.g > 0.88 * c.r && c.r > 0.95 * c.g;
}

static bool is_pale_blue(Rgb c)
{
    return c.b > c.r + 45 && c.r > 0.55 * c.b && c.g > 0.85 * c.b;
}

static bool is_charcoal(Rgb c)
{
    return c.b < 0x55 && c.r > 0.7 * c.b && c.r < c.b;
}

/* From the front, in a quick tank. */
static Picture photograph_growth(const char *shape, const char *arguments)
{
    char line[400];
    scratch_write("shape.txt", shape);
    snprintf(line, sizeof line,
             "shape.txt --camera 0,0 --set tank_radius=4cm --set tank_height=5cm --set flow=30 "
             "--set lock_distance=3mm --set lock_angle=30deg %s",
             arguments);
    return photograph(line, "glass,target,sinks,shadows,holes", NULL);
}

static void a_plan_runs_from_its_seed_and_shows_its_scaffolds(UNUSED void **state)
{
    const Picture tower =
        photograph_growth("S\n\n#\n\n#\n", "--strategy planned --colour plan --steps 0");
    const Blob first = picture_find(tower, is_violet), last = picture_find(tower, is_lemon);
    assert_above(last.count, 30);
    assert_relative(first.count, (double)last.count, 0.3);
    assert_near(first.x, last.x, 1);
    assert_relative(first.y - last.y, 4.0 * (last.right - last.left), 0.2);
    const Picture hook = photograph_growth(
        "S.#\n\n#.#\n\n###\n", "--strategy planned --set extra_seeds=off --colour plan --steps 0");
    assert_above(picture_find(hook, is_brown).count, picture_find(tower, is_brown).count + 30);
    free(tower.pixels);
    free(hook.pixels);
    program_refuse("view wrench --colour plan --screenshot out.png", "--strategy planned");
}

static void faulty_and_repaired_cubes_have_colours_of_their_own(UNUSED void **state)
{
    const struct {
        const char *shape, *arguments;
        Shade *shade;
    } cases[] = {{"S#\n", "--set dead_module_rate=100% --duration 300", is_charcoal},
                 /* Long enough for a leak to catch a cube before the run ends. */
                 {"#S#\n\n.#.\n\n.#.\n", "--set misplace_rate=100% --duration 1000", is_pink},
                 {"S#\n", "--strategy planned --set damage=50%", is_pale_blue}};
    const Picture sound = photograph_growth("S#\n", "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Picture picture = photograph_growth(cases[i].shape, cases[i].arguments);
        assert_below(picture_find(sound, cases[i].shade).count, 30);
        assert_above(picture_find(picture, cases[i].shade).count, 150);
        free(picture.pixels);
    }
    free(sound.pixels);
}

static void bad_input_is_refused_before_a_display_is_needed(UNUSED void **state)
{
    scratch_write("crate.json", crate);
    scratch_write("junk.gsd", "junk");
    program_refuse("view wrnch", "wrench");
    program_refuse("view wrench --screenshot a.jpg", "ends in .png");
    program_refuse("view wrench --video missing/a.mp4", "missing/a.mp4");
    program_refuse("view wrench --resolution 100", "WIDTHxHEIGHT");
    program_refuse("view wrench --camera 0,100", "--camera");
    program_refuse("view wrench --speed 0", "--speed");
    program_refuse("view wrench --show flow,forcs", "did you mean \"forces\"");
    program_refuse("view wrench --set tank_height=5cm", "cubes tall");
    program_refuse("view crate.json --runs 2", "is a scene");
    program_refuse("view junk.gsd", "junk.gsd");
    program_refuse("view .", "assemble --out");
    program_refuse("bench frames pile", "runs alone");
}

static void assert_fails(const char *line, const char *message)
{
    Outcome outcome = program_launch((Launch){.line = line});
    assert_int_equal(outcome.exit_code, 1);
    assert_contains(outcome.err, message);
    outcome_free(&outcome);
}

static void with_no_display_the_message_points_to_screenshot(UNUSED void **state)
{
    assert_fails("view wrench", "there is no display");
    assert_fails("view wrench", "--screenshot FILE.png");
}

static void a_failed_encoder_leaves_the_old_video(UNUSED void **state)
{
    write_results("run,placed,seconds,x,y,z\n");
    scratch_write("old.mp4", "....ftyp, as a video starts");
    char *path = string_copy(getenv("PATH"), NULL);
    setenv("PATH", ".", 1);
    assert_fails("view saved --video old.mp4" SMALL, "install the package ffmpeg");
    scratch_write("ffmpeg", "#!/bin/sh\necho no codec >&2\nexit 1\n");
    chmod("ffmpeg", 0777);
    assert_fails("view saved --video old.mp4" SMALL, "ffmpeg failed: no codec");
    setenv("PATH", path, 1);
    free(path);
    char *kept = scratch_read("old.mp4");
    assert_string_equal(kept, "....ftyp, as a video starts");
    free(kept);
}

static void the_frame_benchmark_reports_three_times_for_each_size(UNUSED void **state)
{
    Outcome outcome = program_succeed("bench frames --sizes 100 --steps 1 --json");
    const cJSON *results = member_of(outcome.json, "results"), *result;
    assert_int_equal(cJSON_GetArraySize(results), 2);
    cJSON_ArrayForEach(result, results)
    {
        const double total = number_of(result, "ms_per_step") +
                             number_of(result, "ms_per_transfer") +
                             number_of(result, "ms_per_draw");
        assert_relative(number_of(result, "frames_per_second"), 1e3 / total, 1e-9);
        assert_true(cJSON_IsTrue(member_of(result, "valid")));
    }
    assert_int_equal(number_of(cJSON_GetArrayItem(results, 1), "bodies"), 100);
    outcome_free(&outcome);
}

static void shoal_itself_links_no_graphics(UNUSED void **state)
{
    Text libraries = output_of((char *[]){"ldd", SHOAL_PROGRAM, NULL});
    assert_contains(libraries.data, "libOpenCL");
    assert_false(strstr(libraries.data, "GL") || strstr(libraries.data, "libX"));
    text_free(&libraries);
}

/* From the front, where the plinth stands out by 2.1 mm and is 2.4 mm thick. */
static void a_replayed_scene_has_its_box_and_its_placed_brick(UNUSED void **state)
{
    Outcome outcome;
    const Picture picture =
        photograph(BRICKS ".gsd --camera 0,0 --colour state", "shadows", &outcome);
    const double distance = number_of(member_of(outcome.json, "camera"), "distance");
    const double metre = 75 / tan(14 * M_PI / 180) / (distance - 0.0321);
    const Blob box = picture_find(picture, is_not_background);
    assert_near(box.right - box.left, 0.0842 * metre + 1, 2);
    assert_near(box.bottom - box.top, 0.0424 * metre + 1, 2);
    assert_near(number_of(outcome.json, "placed"), 1, 0);
    assert_below(picture_find(picture, is_blue).x, 100);
    assert_above(picture_find(picture, is_blue).count, 50);
    free(picture.pixels);
    outcome_free(&outcome);
}

static void saved_bricks_keep_their_proportions(UNUSED void **state)
{
    assert_int_equal(mkdir("bricks", 0777), 0);
    scratch_write("bricks/parameters.json",
                  "{\"tank\": {\"cube_size\": 0.01, \"cube_length\": 0.03, \"bevel\": 0.1, "
                  "\"tank_radius\": 1, \"tank_length\": 0.06, \"tank_width\": 0.04, "
                  "\"tank_height\": 0.02, \"timestep\": 0.02}}");
    scratch_write("bricks/target.txt", "S\n");
    scratch_write("bricks/runs.csv", "run,seed,end,placed,steps\n0,1,complete,1,50\n");
    scratch_write("bricks/locks.csv", "run,placed,seconds,x,y,z\n0,1,1,0,0,0\n");
    const Picture picture = photograph("bricks --camera 0,90 --colour state", "glass", NULL);
    const Blob brick = picture_find(picture, is_blue);
    assert_above(brick.right - brick.left, 60);
    assert_relative(brick.right - brick.left, 3 * (brick.bottom - brick.top), 0.1);
    free(picture.pixels);
}

int main(void)
{
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_covers_the_pixels_that_a_pinhole_camera_gives),
        cmocka_unit_test(a_body_shades_the_ground_away_from_the_light),
        cmocka_unit_test(far_bodies_drawn_as_points_still_cover_their_area),
        cmocka_unit_test(filming_tanks_with_every_layer_leaves_their_bits_alone),
        cmocka_unit_test(a_maze_is_framed_with_its_walls),
        cmocka_unit_test(a_replayed_frame_looks_like_the_live_one),
        cmocka_unit_test(a_robot_is_drawn_by_its_looks_both_live_and_replayed),
        cmocka_unit_test(a_saved_run_shows_its_cubes_and_its_hole),
        cmocka_unit_test(a_replayed_scene_has_its_box_and_its_placed_brick),
        cmocka_unit_test(saved_bricks_keep_their_proportions),
        cmocka_unit_test(what_a_cut_off_run_has_yet_to_build_is_no_hole),
        cmocka_unit_test(a_plan_runs_from_its_seed_and_shows_its_scaffolds),
        cmocka_unit_test(faulty_and_repaired_cubes_have_colours_of_their_own),
        cmocka_unit_test(bad_input_is_refused_before_a_display_is_needed),
        cmocka_unit_test(with_no_display_the_message_points_to_screenshot),
        cmocka_unit_test(a_failed_encoder_leaves_the_old_video),
        cmocka_unit_test(the_frame_benchmark_reports_three_times_for_each_size),
        cmocka_unit_test(shoal_itself_links_no_graphics),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
