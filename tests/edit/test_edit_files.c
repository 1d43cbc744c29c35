/* Opening, saving, autosaves and files that change. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "desk.h"
#include "model/identity.h"
#include "shoal/sim.h"
#include "tools/viewer/edit/autosave.h"
#include "tools/viewer/edit/palette.h"
#include "tools/viewer/edit/watch.h"

/* Its identity goes into `lines`. */
static uint64_t hash_after_steps(const char *path, Text *lines)
{
    uint64_t hash = 0;
    ShoalScene *scene = shoal_scene_load(path, &desk_error);
    ShoalSim *sim = scene ? shoal_sim_create(scene, shared_device(), &desk_error) : NULL;
    assert_succeeds(sim && shoal_sim_step(sim, scene->body_count < 100000 ? 3 : 0, &desk_error) &&
                        shoal_sim_state_hash(sim, &hash, &desk_error),
                    desk_error);
    identity_of_scene(lines, scene);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
    return hash;
}

static void every_example_saved_elsewhere_runs_to_the_same_bits(UNUSED void **state)
{
    glob_t examples;
    assert_int_equal(glob(SOURCE_DIR "/examples/*.json", 0, NULL, &examples), 0);
    assert_above((double)examples.gl_pathc, 20);
    for (size_t i = 0; i < examples.gl_pathc; i++) {
        Text lines[2] = {{0}};
        DO(document_open, &desk, examples.gl_pathv[i]);
        DO(document_save, &desk, "example.json");
        document_free(&desk);
        assert_true(hash_after_steps("example.json", &lines[0]) ==
                    hash_after_steps(examples.gl_pathv[i], &lines[1]));
        assert_string_equal(lines[0].data, lines[1].data);
        text_free(&lines[0]);
        text_free(&lines[1]);
    }
    globfree(&examples);
}

static void a_scene_keeps_its_files_wherever_it_is_saved(UNUSED void **state)
{
    DO(directory_make, "one/scripts");
    DO(directory_make, "two");
    scratch_write("one/scripts/go.lua", "function step(self) end");
    scratch_write(
        "one/a.json",
        "\xef\xbb\xbf{\"Robots\": [{\"TYPE\": \"cube\", \"Behaviour\": \"scripts/go.lua\",\r\n"
        "\"parameters\": {\"file\": \"mine.txt\"}, \"Position\": [0.1234567890123456789, 0, 1]}]}");
    DO(document_open, &desk, "one/a.json");
    DO(document_save, &desk, "two/b.json");
    char *text = scratch_read("two/b.json");
    assert_contains(text, "\"../one/scripts/go.lua\"");
    assert_contains(text, "\"mine.txt\"");
    assert_contains(text, "0.12345678901234568");
    free(text);
    desk_select("robot0");
    DO(edit_move, &desk, shift_by(0, 1, 0));
    assert_contains(desk.now->text.data, "[0.123456789, 1, 1]");
    assert_true(desk.is_modified);
    assert_false(document_save(&desk, "three/c.json", &desk_error));
    assert_true(desk.is_modified);
    assert_contains(desk.path, "/two/b.json");

    FileNames names = {0};
    DO(document_save, &desk, "one/a.json");
    DO(document_undo, &desk);
    assert_contains(desk.now->text.data, "\"scripts/go.lua\"");
    palette_list_behaviours(&desk, &names);
    assert_string_equal(names.items[names.count - 1].text, "scripts/go.lua");
    array_free(&names.any);
    const uint64_t stamp = watch_stamp(desk.now);
    scratch_write("one/scripts/go.lua", "function start(self) end");
    assert_true(watch_stamp(desk.now) != stamp);
    DO(document_reload, &desk);
    assert_contains(desk_thing("robot0")->module->setup->behaviour->source, "start");
}

static void a_bad_file_leaves_the_document_as_it_was(UNUSED void **state)
{
    desk_start("{'bodies': [{'name': 'kept', 'shape': {'sphere': 1}}]}");
    scratch_write("bad.json", "{\"bodies\": [{\"shape\": {\"sphere\": -1}}]}");
    scratch_write("cut.json", "{\"bodies\": [");
    REFUSE("bad.json: bodies[0].shape.sphere", document_open, &desk, "bad.json");
    REFUSE("cut.json:1:", document_open, &desk, "cut.json");
    REFUSE("only a scene", document_open, &desk, ".");
    desk_thing("kept");
    DO(document_open, &desk, SOURCE_DIR "/shapes/modules/rover.json");
    assert_int_equal(desk.kind, DOCUMENT_MODULE);
    DO(document_open, &desk, SOURCE_DIR "/tests/fixtures/arm.urdf");
    assert_string_equal(desk.path, "");
    DO(document_open, &desk, "wrench");
    assert_string_equal(desk.path, "");
}

/* Edits, autosaves and says so, and then dies without tidying up once the pipe is closed. */
static void edit_and_crash(int ready, int go)
{
    Autosave autosave = {0};
    char byte = (char)(edit_add_stock(&desk, stock_named("box"), &desk_error) &&
                       autosave_update(&autosave, &desk, &desk_error));
    _exit(write(ready, &byte, 1) != 1 || read(go, &byte, 1) != 0);
}

static void an_autosave_is_offered_only_after_its_editor_has_died(UNUSED void **state)
{
    int ready[2] = {0}, go[2] = {0};
    char byte = 0;
    Autosave found = {0};
    Document recovered = {0};
    DO(document_create, &desk, DOCUMENT_SCENE);
    DO(document_save, &desk, "work.json");
    assert_true(pipe(ready) == 0 && pipe(go) == 0);
    const pid_t child = fork();
    if (child == 0 && close(go[1]) == 0)
        edit_and_crash(ready[1], go[0]);
    assert_true(read(ready[0], &byte, 1) == 1 && byte);
    assert_false(autosave_recover(&found, "", &recovered));
    close(go[1]);
    waitpid(child, NULL, 0);
    assert_false(autosave_recover(&found, "/another.json", &recovered));
    assert_true(autosave_recover(&found, desk.path, &recovered));
    assert_true(recovered.is_modified);
    assert_int_equal(recovered.now->scene->body_count, 1);
    DO(document_save, &recovered, recovered.path);
    DO(autosave_update, &found, &recovered);
    assert_false(autosave_recover(&found, "", &recovered));
    document_free(&recovered);
}

static void an_autosave_of_version_1_opens(UNUSED void **state)
{
    Autosave found = {0};
    char *text = scratch_read(SOURCE_DIR "/tests/fixtures/autosave-v1.json");
    DO(directory_make, "shoal/autosaves");
    scratch_write("shoal/autosaves/1.json", text);
    scratch_write("shoal/autosaves/2.json", "{\"version\": 2}");
    free(text);
    assert_true(autosave_recover(&found, "", &desk));
    assert_int_equal(desk.now->scene->population.connection_count, 1);
    autosave_discard(&found);
    assert_true(scratch_exists("shoal/autosaves/2.json"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_saved_elsewhere_runs_to_the_same_bits),
        cmocka_unit_test(a_scene_keeps_its_files_wherever_it_is_saved),
        cmocka_unit_test(a_bad_file_leaves_the_document_as_it_was),
        cmocka_unit_test(an_autosave_is_offered_only_after_its_editor_has_died),
        cmocka_unit_test(an_autosave_of_version_1_opens),
    };
    return cmocka_run_group_tests(tests, desk_enter, desk_leave);
}
