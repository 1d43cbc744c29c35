/* Any sequence of edits can be undone, redone, saved and loaded. Scenes are compared by the
 * identity that checkpoints use, which covers all that a run depends on. */
#include <string.h>

#include "base/count_of.h"
#include "desk.h"
#include "model/identity.h"
#include "support/dice.h"
#include "tools/viewer/edit/palette.h"
#include "tools/viewer/edit/portrait.h"
#include "tools/viewer/edit/property.h"

enum {
    EDITS = 40,
    EDIT_KINDS = 16
};

static uint64_t identity_of(const ShoalScene *scene)
{
    Text lines = {0};
    assert_non_null(scene);
    identity_of_scene(&lines, scene);
    const uint64_t hash = identity_hash(lines.data);
    text_free(&lines);
    return hash;
}

static double roll_between(Dice *dice, double low, double high)
{
    return low + (high - low) * dice_roll(dice, 1001) / 1000;
}

static void select_some(Dice *dice)
{
    document_select_none(&desk);
    for (int left = dice_roll(dice, 4) * (desk.now->thing_count > 0); left > 0; left--)
        document_select(
            &desk, desk.now->things[dice_roll(dice, (int)desk.now->thing_count)].address, true);
    if (dice_roll(dice, 4) == 0)
        DO(document_select_assemblies, &desk);
}

static bool add_any_stock(Dice *dice)
{
    Stocks stocks = {0};
    palette_list(DOCUMENT_SCENE, &stocks);
    const Stock stock = stocks.items[dice_roll(dice, dice_roll(dice, 2) ? 6 : (int)stocks.count)];
    array_free(&stocks.any);
    return edit_add_stock(&desk, &stock, &desk_error);
}

static bool set_any_property(Dice *dice)
{
    static const char *const texts[] = {"",        "0.3",           "2",    "true",
                                        "false",   "0.1, 0.2, 0.3", "5 mm", "caf\xc3\xa9 \"x\"",
                                        "#aabbcc", "ball"};
    Properties properties = {0};
    properties_list(&desk, &properties);
    const Property property = properties.items[dice_roll(dice, (int)properties.count)];
    array_free(&properties.any);
    return edit_property(&desk, &property, texts[dice_roll(dice, COUNT_OF(texts))], &desk_error);
}

/* A copy of a robot, set down a module's length from it, mostly docks. */
static bool dock_a_copy(Dice *dice, bool *has_docked)
{
    const Thing *lead = document_lead(&desk);
    if (!lead || !lead->module)
        return false;
    const Pose seat =
        pose_product(thing_pose(desk.now, lead), shift_by(0, roll_between(dice, -0.1, 0.1), 0));
    const Address address = lead->address;
    document_select_none(&desk);
    document_select(&desk, address, true);
    return edit_duplicate(&desk, &desk_error) &&
           edit_move_and_dock(
               &desk, pose_product(seat, pose_inverse(thing_pose(desk.now, document_lead(&desk)))),
               has_docked, &desk_error) &&
           *has_docked;
}

static bool edit_at_random(Dice *dice, int kind, Clip *clip)
{
    static bool (*const plain[])(Document *, ShoalError *) = {
        edit_rest, edit_duplicate, edit_delete, edit_next_turn, edit_next_face, edit_disconnect};
    static const char *const joints[] = {"roll", "pitch_a", "tilt", "middle"},
                             *const behaviours[] = {"twist", "caterpillar", NULL};
    const Vector point = {
        {roll_between(dice, -1, 1), roll_between(dice, -1, 1), roll_between(dice, 0.1, 1)}};
    bool has_docked = false;
    switch (kind) {
    case 6:
        return add_any_stock(dice);
    case 7:
        return edit_move(
            &desk, (Pose){point, rotation_about(vector_direction(point), roll_between(dice, 0, 6))},
            &desk_error);
    case 8:
        return dock_a_copy(dice, &has_docked);
    case 9:
        return edit_angle(&desk, joints[dice_roll(dice, 4)], roll_between(dice, -2, 2),
                          &desk_error);
    case 10:
        return edit_behaviour(&desk, behaviours[dice_roll(dice, 3)], &desk_error);
    case 11:
        return set_any_property(dice);
    case 12:
        return edit_paint(&desk, &(Dab){(Stroke)dice_roll(dice, 4), point, 0.5, 0.5}, &desk_error);
    case 13:
        return edit_add_joint(&desk, dice_roll(dice, 2) ? "hinge" : "fixed", &desk_error);
    case 14:
        return edit_add_connector(&desk, (uint32_t)dice_roll(dice, 4), point, &desk_error);
    case 15:
        return clip->text.length > 0 && dice_roll(dice, 2) ? edit_paste(&desk, clip, &desk_error)
                                                           : edit_copy(&desk, clip, &desk_error);
    default:
        return plain[kind](&desk, &desk_error);
    }
}

static void check_saves_and_draws(void)
{
    Portrait portrait = {0};
    DO(portrait_update, &portrait, &desk);
    portrait_free(&portrait);
    DO(document_export, &desk, "saved.json");
    ShoalScene *loaded = shoal_scene_load("saved.json", &desk_error);
    assert_succeeds(loaded, desk_error);
    assert_true(identity_of(loaded) == identity_of(desk.now->scene));
    shoal_scene_free(loaded);
}

/* Counts the edits of each kind that changed the scene. */
static void edit_and_undo(const char *path, uint64_t seed, int *counts)
{
    Dice dice = {seed};
    Clip clip = {0};
    DO(document_open, &desk, path);
    const uint64_t start = identity_of(desk.now->scene);
    for (int i = 0; i < EDITS; i++) {
        const int kind = dice_roll(&dice, EDIT_KINDS);
        select_some(&dice);
        Revision *before = revision_hold(desk.now);
        desk_error = (ShoalError){0};
        if (edit_at_random(&dice, kind, &clip))
            counts[kind] += strcmp(before->text.data, desk.now->text.data) != 0;
        else if (kind != 8)
            assert_ptr_equal(desk.now, before);
        assert_int_not_equal(desk_error.status, SHOAL_FAILURE);
        revision_release(before);
        if (dice_roll(&dice, 10) == 0)
            DO(document_undo, &desk);
        if (i % 8 == 7)
            check_saves_and_draws();
    }
    const uint64_t end = identity_of(desk.now->scene);
    size_t steps = 0;
    for (; desk.past.count > 0; steps++)
        DO(document_undo, &desk);
    assert_true(identity_of(desk.now->scene) == start);
    assert_false(desk.is_modified);
    while (steps-- > 0)
        DO(document_redo, &desk);
    assert_true(identity_of(desk.now->scene) == end);
    text_free(&clip.text);
}

static void any_edits_undone_give_the_start_and_saved_give_the_same(UNUSED void **state)
{
    static const char *const scenes[] = {
        SOURCE_DIR "/examples/snake.json",       SOURCE_DIR "/examples/pick-and-place.json",
        SOURCE_DIR "/examples/rope-pull.json",   SOURCE_DIR "/examples/docking.json",
        SOURCE_DIR "/examples/reconfigure.json", SOURCE_DIR "/tests/gpu/robots.json"};
    int counts[EDIT_KINDS] = {0};
    for (uint64_t seed = 1; seed <= 12; seed++)
        edit_and_undo(scenes[seed % COUNT_OF(scenes)], seed, counts);
    for (int kind = 0; kind < EDIT_KINDS; kind++)
        assert_above(counts[kind], 1);
}

static void a_group_is_one_step_and_a_cancelled_one_is_none(UNUSED void **state)
{
    desk_start("{'bodies': [{'name': 'a', 'shape': {'sphere': 1}}]}");
    desk_select("a");
    for (int round = 0; round < 2; round++) {
        document_begin_group(&desk);
        for (int i = 0; i < 3; i++)
            DO(edit_move, &desk, shift_by(1, 0, 0));
        if (round == 0)
            document_end_group(&desk);
    }
    DO(document_cancel_group, &desk);
    DO(document_redo, &desk);
    assert_same_pose(desk_body("a"), shift_by(3, 0, 0));
    DO(edit_delete, &desk);
    DO(document_undo, &desk);
    assert_string_equal(document_lead(&desk)->name, "a");
    DO(document_undo, &desk);
    assert_false(desk.is_modified);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_edits_undone_give_the_start_and_saved_give_the_same),
        cmocka_unit_test(a_group_is_one_step_and_a_cancelled_one_is_none),
    };
    return cmocka_run_group_tests(tests, desk_enter, desk_leave);
}
