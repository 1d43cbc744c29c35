/* The editor in its real window of 1280 by 720, driven by mouse and keyboard events. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "desktop.h"
#include "support/message.h"
#include "support/scratch.h"

static const Area picture = {270, 50, 670, 630}, inspector = {960, 40, 310, 200};

static bool is_ink(Rgb c)
{
    return c.r < 120 && c.g < 120 && c.b < 120;
}

static bool is_white(Rgb c)
{
    return c.r == 255 && c.g == 255 && c.b == 255;
}

static bool is_held_down(Rgb c)
{
    return c.r == 0x6a && c.g == 0xab && c.b == 0xe0;
}

static bool is_red(Rgb c)
{
    return c.r > 150 && c.g < 70 && c.b < 90;
}

static bool shows(int x, int y, Shade *shade)
{
    return desktop_find((Area){x, y, 1, 1}, shade).count > 0;
}

static void click(int x, int y)
{
    desktop_do("mousemove %d %d click 1", x, y);
}

static void drag(int x, int y, int to_x, int to_y)
{
    desktop_do("mousemove %d %d mousedown 1 mousemove %d %d mousemove %d %d mouseup 1", x, y,
               (x + to_x) / 2, (y + to_y) / 2, to_x, to_y);
}

static void choose_tool(int x, int y)
{
    click(x, y);
    await(shows(x, y - 7, is_held_down));
}

/* A dialog dims the rest, and its field is ready once the caret shows. */
static void await_dialog(void)
{
    await(!shows(900, 8, is_white) && shows(890, 140, is_white));
}

static void save_as(const char *name)
{
    desktop_do("key ctrl+s");
    await_dialog();
    await(desktop_find((Area){440, 420, 20, 18}, is_ink).count > 5);
    desktop_do("type %s", name);
    desktop_do("key Return");
    await(desktop_title_after(name) && !desktop_title_after("*") && shows(900, 8, is_white));
}

static void build_a_snake(void)
{
    await(desktop_title_after("0 modules"));
    for (int i = 0; i < 4; i++)
        drag(70, 249, 400 + 72 * i, 330 + 18 * i);
    await(desktop_title_after("4 modules in 1 robot"));
    desktop_keep_picture("edit-snake");

    desktop_do("key a");
    click(1180, 124);
    await(shows(1230, 171, is_white));
    click(1150, 168);
    await(desktop_find((Area){960, 404, 120, 60}, is_ink).count > 20); /* The gait's parameters. */
    choose_tool(35, 82);
    desktop_do("mousemove 880 440 click --repeat 5 --delay 1 1");
    await(desktop_title_after("1 object"));
    desktop_keep_picture("edit-hill");
    save_as("snake");

    desktop_do("key space");
    await(desktop_title_after("playing"));
    desktop_do("key e");
    await(desktop_title_after("snake.json: editing 1 object, 4 modules"));
    desktop_do("key q");
}

static double x_of_first_module(const char *steps)
{
    char line[64];
    snprintf(line, sizeof line, "run snake.json --steps %s --final final.csv", steps);
    Outcome outcome = program_succeed(line);
    char *table = scratch_read("final.csv");
    assert_contains(table, "superbot.1.end_a,");
    const double x = strtod(strchr(strstr(table, "superbot.1.end_a,"), ',') + 1, NULL);
    free(table);
    outcome_free(&outcome);
    return x;
}

static void a_snake_built_with_the_mouse_crawls_toward_its_hill(UNUSED void **state)
{
    Outcome outcome = desktop_use("edit --json", build_a_snake);
    assert_contains(string_of(outcome.json, "path"), "/snake.json");
    assert_true(cJSON_IsFalse(member_of(outcome.json, "modified")));
    char *text = scratch_read("snake.json");
    assert_contains(text, "\"behaviour\": \"caterpillar\"");
    assert_contains(text, ", 0.05");
    assert_above(x_of_first_module("500") - x_of_first_module("1"), 2 * 0.168);
    free(text);
    outcome_free(&outcome);
}

static void draw_a_target(void)
{
    await(desktop_title_after("0 cubes"));
    drag(530, 380, 600, 398);
    await(desktop_title_after("3 cubes"));
    const Blob row = desktop_find(picture, is_amber);
    for (int height = 0; height < 2; height++)
        click(picture.x + row.left + 22, picture.y + row.top + 8 - 32 * height);
    await(desktop_title_after("5 cubes"));
    click(45, 130);
    await(desktop_title_after("10 cubes"));
    desktop_keep_picture("edit-target");
    desktop_do("key ctrl+s");
    await(desktop_title_after("gate.txt: editing"));
    desktop_do("key q");
}

static void a_target_drawn_with_the_mouse_assembles(UNUSED void **state)
{
    Outcome outcome = desktop_use("edit --new target gate.txt", draw_a_target);
    outcome_free(&outcome);
    outcome = program_succeed("assemble gate.txt --strategy planned --runs 1 --json");
    assert_near(number_of(cJSON_GetArrayItem(member_of(outcome.json, "runs"), 0), "placed"), 10, 0);
    outcome_free(&outcome);
    program_refuse("edit --new target gate.txt", "there already");
}

static void design_a_module(void)
{
    await(desktop_title_after("0 objects"));
    drag(45, 154, 520, 340);
    drag(205, 154, 640, 372);
    desktop_do("keydown shift");
    drag(300, 100, 900, 600);
    desktop_do("keyup shift");
    await(desktop_title_after("2 objects") && desktop_find(inspector, is_red).count > 50);
    /* The last of the joints' buttons. Where the first will be, one body has a field's name. */
    await(desktop_find((Area){1205, 142, 40, 16}, is_ink).count > 20);
    click(995, 150);
    await(desktop_find(inspector, is_red).count == 0);
    desktop_keep_picture("edit-module");
    choose_tool(185, 58);
    click(500, 360);
    desktop_do("key ctrl+s");
    await(desktop_title_after("link.json: editing"));
    desktop_do("key q");
}

static void a_module_designed_with_the_mouse_loads(UNUSED void **state)
{
    Outcome outcome = desktop_use("edit --new module link.json", design_a_module);
    outcome_free(&outcome);
    outcome = program_succeed("module link.json");
    assert_contains(outcome.out, "hinge");
    assert_contains(outcome.out, "front");
    outcome_free(&outcome);
}

static void move_by_handles_and_crash(void)
{
    await(desktop_title_after("playing"));
    desktop_do("key e");
    await(desktop_title_after("editing 1 object"));
    desktop_do("key f");
    await(shows(606, 366, is_amber));
    click(606, 366);
    await(desktop_find(picture, is_pink).count > 500);
    const Blob arrow = desktop_find(picture, is_blue);
    drag((int)arrow.x, (int)arrow.y, (int)arrow.x + 30, (int)arrow.y - 60);
    await(desktop_title_after("*"));
    desktop_do("key ctrl+d");
    await(desktop_title_after("2 objects"));
    desktop_do("key ctrl+d ctrl+z q");
    await_dialog();
    desktop_crash();
}

static void recover_and_save(void)
{
    await(desktop_title_after("1 object"));
    await_dialog();
    click(440, 172);
    await(desktop_title_after("*: editing 2 objects") && shows(900, 8, is_white));
    desktop_do("key q");
    await_dialog();
    click(440, 172);
}

static void unsaved_work_is_asked_about_and_survives_a_crash(UNUSED void **state)
{
    scratch_write("box.json", "{\"gravity\": [0, 0, 0], \"bodies\": [{\"shape\": {\"box\": [0.2, "
                              "0.2, 0.2]}}]}");
    Outcome outcome = desktop_use("view box.json", move_by_handles_and_crash);
    outcome_free(&outcome);
    outcome = desktop_use("edit box.json", recover_and_save);
    outcome_free(&outcome);
    char *text = scratch_read("box.json");
    assert_contains(text, "\"position\": [0, 0, 0.1");
    assert_contains(text, "\"body2\"");
    assert_null(strstr(text, "body3"));
    free(text);
}

static void break_and_mend_a_script(void)
{
    await(desktop_title_after("1 module"));
    scratch_write("mind.lua", "function step(self) if end");
    await(desktop_find(inspector, is_red).count > 50);
    scratch_write("mind.lua", "function step(self) end");
    await(desktop_find(inspector, is_red).count == 0);
    desktop_do("key space");
    await(desktop_title_after("playing"));
    scratch_write("mind.lua", "function step(self) assert(self:steps() < 3) end");
    await(desktop_title_after("at step 3"));
    desktop_do("key e");
    await(desktop_title_after("editing") && desktop_find(inspector, is_red).count > 50);
    desktop_do("key q");
}

static void a_lua_file_is_read_again_and_its_errors_show(UNUSED void **state)
{
    scratch_write("mind.lua", "");
    scratch_write("mind.json", "{\"ground\": {}, \"robots\": [{\"type\": \"superbot\", "
                               "\"position\": [0, 0, 0.042], \"behaviour\": \"mind.lua\"}]}");
    Outcome outcome = desktop_use("edit mind.json", break_and_mend_a_script);
    outcome_free(&outcome);
}

static int start(void **state)
{
    char here[PATH_MAX];
    return desktop_start(state) || !getcwd(here, sizeof here) || setenv("XDG_DATA_HOME", here, 1) ||
           setenv("XDG_STATE_HOME", here, 1);
}

#define TEST(name) cmocka_unit_test_teardown(name, desktop_clear)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_snake_built_with_the_mouse_crawls_toward_its_hill),
        TEST(a_target_drawn_with_the_mouse_assembles),
        TEST(a_module_designed_with_the_mouse_loads),
        TEST(unsaved_work_is_asked_about_and_survives_a_crash),
        TEST(a_lua_file_is_read_again_and_its_errors_show),
    };
    return cmocka_run_group_tests(tests, start, desktop_stop);
}
