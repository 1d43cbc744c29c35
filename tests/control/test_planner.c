/* Plans against an independent inspector, and verdicts against exhaustive search. */
#include <stdlib.h>
#include <string.h>

#include "control/planner/plan.h"
#include "support/inspector.h"
#include "support/message.h"
#include "support/program.h"
#include "support/random_shape.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

static Site site;

static Plan plan_of(const ShoalShape *shape, bool adds_seeds, bool quickens)
{
    ShoalError error;
    Plan plan;
    const PlanRequest request = {
        {100, 100, {0, 0}}, .adds_seeds = adds_seeds, .quickens = quickens};
    assert_succeeds(plan_create(&plan, shape, &request, &error), error);
    return plan;
}

static bool is_ready(const Plan *plan, const bool *is_done, size_t index)
{
    const PlanStep *step = &plan->steps[index];
    for (size_t i = 0; i < plan->step_count; i++) {
        int offset = 0;
        for (int axis = 2; axis >= 0; axis--) {
            const int apart = plan->steps[i].cell[axis] - step->cell[axis];
            offset = abs(apart) > 1 ? -100 : 3 * offset + apart + 1;
        }
        if (!is_done[i] && offset >= 0 && step->rule >> offset & 1)
            return false;
    }
    return step->rule & (RULE_PASSAGE | RULE_SEED) || site_touches_cube(&site, step->cell);
}

/* In the plan's own order without dice, and with them in any that its rules allow. */
static void replay(const ShoalShape *shape, const Plan *plan, Dice *dice)
{
    bool *is_done = calloc(plan->step_count, sizeof *is_done);
    size_t cubes = 0;
    for (size_t done = 0; done < plan->step_count; done++) {
        size_t index = dice ? (size_t)dice_roll(dice, (int)plan->step_count) : done, tries = 0;
        for (; is_done[index] || !is_ready(plan, is_done, index);
             index = (index + 1) % plan->step_count)
            assert_true(dice && ++tries < plan->step_count);
        const PlanStep *step = &plan->steps[index];
        is_done[index] = true;
        const bool is_of_shape =
            shoal_shape_cell(shape, step->cell[0], step->cell[1], step->cell[2]);
        assert_int_equal(is_of_shape, !(step->rule & (RULE_PASSAGE | RULE_SCAFFOLD)));
        assert_true(step->cell[2] == 0 || !(step->rule & RULE_SEED));
        assert_false(site_is_solid(&site, step->cell));
        assert_true(step->rule & RULE_PASSAGE || site_has_way_out(&site, step->cell, shape->size));
        site_set(&site, step->cell, !(step->rule & RULE_PASSAGE));
        cubes += is_of_shape;
    }
    assert_int_equal(cubes, shape->cubes);
    for (size_t i = 0; i < plan->step_count; i++)
        site_set(&site, plan->steps[i].cell, false);
    free(is_done);
}

static void built_in_shapes_are_feasible_in_any_order_that_their_plans_allow(UNUSED void **state)
{
    Dice dice = {1};
    for (size_t i = 0; shoal_shape_builtin_name(i); i++) {
        ShoalShape *shape = tank_shape(shoal_shape_builtin_name(i));
        Plan plan = plan_of(shape, false, false);
        assert_int_equal(plan.verdict, VERDICT_FEASIBLE);
        for (int round = 0; round < 4; round++)
            replay(shape, &plan, round ? &dice : NULL);
        plan_free(&plan);
        shoal_shape_free(shape);
    }
}

static void random_shapes_get_sound_plans_and_remedies(UNUSED void **state)
{
    Dice dice = {2};
    size_t scaffolds = 0, seeds = 0, passages = 0;
    for (int i = 0; i < 60; i++) {
        const size_t cubes = 50 + (size_t)dice_roll(&dice, 130);
        ShoalShape *shape = (i % 3 ? random_tangle : random_shape)(&dice, 7, cubes);
        Plan plan = plan_of(shape, i % 2, i < 2);
        assert_true(plan.step_count > 0 || i % 2 == 0);
        assert_int_equal(plan.fault_count == 0, plan.verdict == VERDICT_FEASIBLE);
        assert_true(plan.extra_seeds == 0 || i % 2);
        for (int round = 0; plan.step_count && round < 2; round++)
            replay(shape, &plan, round ? &dice : NULL);
        scaffolds += plan.scaffolds;
        seeds += plan.extra_seeds;
        passages += plan.step_count ? plan.step_count - plan.scaffolds - cubes : 0;
        plan_free(&plan);
        shoal_shape_free(shape);
    }
    assert_true(scaffolds > 0 && seeds > 0 && passages > 0);
}

/* Every cell that is ready is as likely as any other to fill next. */
static double mean_time_to_build(const Plan *plan, Dice *dice)
{
    enum {
        BUILDS = 25
    };
    double time = 0;
    for (int build = 0; build < BUILDS; build++) {
        bool is_done[MOST_CUBES] = {false};
        for (size_t done = 0; done < plan->step_count; done++) {
            int ready = 0;
            size_t chosen = 0;
            for (size_t i = 0; i < plan->step_count; i++)
                if (!is_done[i] && is_ready(plan, is_done, i) && dice_roll(dice, ++ready) == 0)
                    chosen = i;
            is_done[chosen] = true;
            site_set(&site, plan->steps[chosen].cell, true);
            time += 1.0 / ready;
        }
        for (size_t i = 0; i < plan->step_count; i++)
            site_set(&site, plan->steps[i].cell, false);
    }
    return time / BUILDS;
}

static void quickened_plan_is_sound_and_takes_less_time(UNUSED void **state)
{
    Dice dice = {3};
    ShoalShape *shape = tank_shape("wrench");
    Plan plain = plan_of(shape, false, false), quick = plan_of(shape, false, true);
    replay(shape, &quick, &dice);
    assert_below(mean_time_to_build(&quick, &dice), 0.93 * mean_time_to_build(&plain, &dice));
    plan_free(&plain);
    plan_free(&quick);
    shoal_shape_free(shape);
}

/* A long arm along each axis makes the box large. */
static ShoalShape *with_arms(ShoalShape *core)
{
    const int size[3] = {46, 46, 46};
    uint8_t *cells = calloc(shape_volume(size), 1);
    bool has_arm[3] = {false};
    for (size_t i = 0; i < shape_volume(core->size); i++)
        for (int axis = 0; core->cells[i] && axis < 3; axis++) {
            int at[3];
            shape_coordinates(core->size, i, at);
            cells[shape_index(size, at[0], at[1], at[2])] = core->cells[i];
            if (has_arm[axis] || at[axis] + 1 < core->size[axis])
                continue;
            has_arm[axis] = true;
            while (++at[axis] < size[axis])
                cells[shape_index(size, at[0], at[1], at[2])] = SHOAL_CELL_CUBE;
        }
    ShoalShape *shape = shape_create("armed", size, cells, NULL);
    free(cells);
    shoal_shape_free(core);
    return shape;
}

/* There the planner adds seeds to a teardown that is under way, and does not begin again. */
static void shape_in_a_large_box_gets_a_sound_remedy(UNUSED void **state)
{
    Dice dice = {2};
    ShoalShape *shape = with_arms(random_tangle(&dice, 7, 150));
    Plan plan = plan_of(shape, true, false);
    assert_true(plan.extra_seeds > 0 && !plan.has_unseeded_feet && plan.scaffolds == 0);
    replay(shape, &plan, &dice);
    plan_free(&plan);
    shoal_shape_free(shape);
}

enum {
    MOST_CUBES_OF_ALL = 8,
    MOST_CANDIDATES = 200000
};

/* Its cells as 1 + x + 8y + 64z, in falling order, and then zeros. */
typedef struct Polycube {
    uint16_t codes[MOST_CUBES_OF_ALL];
} Polycube;

static int decode(const Polycube *polycube, int cells[][3])
{
    int count = 0;
    for (; count < MOST_CUBES_OF_ALL && polycube->codes[count]; count++)
        for (int axis = 0; axis < 3; axis++)
            cells[count][axis] = (polycube->codes[count] - 1) >> 3 * axis & 7;
    return count;
}

static int compare_polycubes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Polycube));
}

/* The least of its eight turns and mirror images about the vertical, which the rules cannot tell
 * apart. */
static Polycube encode(int cells[][3], int count)
{
    Polycube least = {{0}};
    for (int form = 0; form < 8; form++) {
        int moved[MOST_CUBES_OF_ALL][3], low[3] = {9, 9, 9};
        for (int i = 0; i < 3 * count; i++) {
            const int axis = i % 3, value = cells[i / 3][axis < 2 ? axis ^ form >> 2 : 2];
            moved[i / 3][axis] = axis < 2 && form >> axis & 1 ? -value : value;
            low[axis] = moved[i / 3][axis] < low[axis] ? moved[i / 3][axis] : low[axis];
        }
        Polycube each = {{0}};
        for (int i = 0; i < count; i++) {
            const int code =
                1 + moved[i][0] - low[0] + 8 * (moved[i][1] - low[1]) + 64 * (moved[i][2] - low[2]);
            int place = i;
            for (; place > 0 && each.codes[place - 1] < code; place--)
                each.codes[place] = each.codes[place - 1];
            each.codes[place] = (uint16_t)code;
        }
        least = form == 0 || compare_polycubes(&each, &least) < 0 ? each : least;
    }
    return least;
}

static size_t add_a_cube(const Polycube *from, size_t count, Polycube *to)
{
    size_t found = 0, distinct = 0;
    for (size_t i = 0; i < count; i++) {
        int cells[MOST_CUBES_OF_ALL][3];
        const int cubes = decode(&from[i], cells);
        for (int side = 0; side < 6 * cubes; side++) {
            memcpy(cells[cubes], cells[side / 6], sizeof *cells);
            cells[cubes][side % 6 / 2] += side % 2 * 2 - 1;
            bool is_new = true;
            for (int k = 0; k < cubes; k++)
                is_new &= memcmp(cells[k], cells[cubes], sizeof *cells) != 0;
            if (is_new)
                to[found++] = encode(cells, cubes + 1);
        }
    }
    qsort(to, found, sizeof *to, compare_polycubes);
    for (size_t i = 0; i < found; i++)
        if (i == 0 || compare_polycubes(&to[i], &to[distinct - 1]) != 0)
            to[distinct++] = to[i];
    return distinct;
}

/* Visits every set of cubes that some order can reach. */
static bool can_be_built(int cells[][3], int count, int seed, const int size[3])
{
    bool is_reached[1 << MOST_CUBES_OF_ALL] = {true};
    for (int set = 0; set < 1 << count; set++) {
        for (int i = 0; is_reached[set] && i < count; i++)
            site_set(&site, cells[i], set >> i & 1);
        for (int i = 0; is_reached[set] && i < count; i++)
            if (!is_reached[set | 1 << i] && (i == seed || site_touches_cube(&site, cells[i])))
                is_reached[set | 1 << i] = site_has_way_out(&site, cells[i], size);
    }
    for (int i = 0; i < count; i++)
        site_set(&site, cells[i], false);
    return is_reached[(1 << count) - 1];
}

/* With each cube on the floor as the seed in turn. Returns how many of those are impossible. */
static int check_verdicts(const Polycube *polycube)
{
    int cells[MOST_CUBES_OF_ALL][3], size[3] = {0}, impossible = 0;
    const int count = decode(polycube, cells);
    for (int i = 0; i < 3 * count; i++)
        size[i % 3] = cells[i / 3][i % 3] < size[i % 3] ? size[i % 3] : cells[i / 3][i % 3] + 1;
    for (int seed = count - 1; seed >= 0 && cells[seed][2] == 0; seed--) {
        uint8_t box[64] = {0};
        for (int i = 0; i < count; i++)
            box[shape_index(size, cells[i][0], cells[i][1], cells[i][2])] =
                i == seed ? SHOAL_CELL_SEED : SHOAL_CELL_CUBE;
        ShoalShape *shape = shape_create("polycube", size, box, NULL);
        Plan plan;
        assert_true(plan_create(&plan, shape,
                                &(PlanRequest){{100, 100, {0, 0}}, .verdict_alone = true}, NULL));
        assert_int_equal(plan.verdict, can_be_built(cells, count, seed, size) ? VERDICT_FEASIBLE
                                                                              : VERDICT_IMPOSSIBLE);
        if (plan.verdict == VERDICT_FEASIBLE)
            replay(shape, &plan, NULL);
        impossible += plan.verdict == VERDICT_IMPOSSIBLE;
        plan_free(&plan);
        shoal_shape_free(shape);
    }
    return impossible;
}

static void
verdicts_match_exhaustive_search_on_every_shape_of_up_to_eight_cubes(UNUSED void **state)
{
    /* Polycubes as they lie in space. Each of ours stands for one to eight of them. */
    static const double known_counts[MOST_CUBES_OF_ALL] = {1, 3, 15, 86, 534, 3481, 23502, 162913};
    static Polycube levels[2][MOST_CANDIDATES] = {{{{0}}}};
    levels[0][0].codes[0] = 1;
    size_t count = 1;
    int impossible = 0;
    for (int level = 0; level < MOST_CUBES_OF_ALL; level++) {
        count = level ? add_a_cube(levels[(level + 1) % 2], count, levels[level % 2]) : 1;
        assert_between((double)count, known_counts[level] / 8, known_counts[level]);
        for (size_t i = 0; i < count; i++)
            impossible += check_verdicts(&levels[level % 2][i]);
    }
    assert_above(impossible, 1000);
}

static void lid_that_touches_the_shape_counts_as_a_solid(UNUSED void **state)
{
    scratch_write("post.txt", "S\n\n#\n\n#\n");
    for (int has_room = 0; has_room < 2; has_room++) {
        Outcome outcome = program_succeed(has_room ? "plan post.txt --json --set tank_height=3.5cm"
                                                   : "plan post.txt --json --set tank_height=3cm");
        assert_int_equal(cJSON_IsTrue(member_of(outcome.json, "feasible")), has_room);
        assert_int_equal(cJSON_GetArraySize(member_of(outcome.json, "order")), has_room ? 3 : 0);
        outcome_free(&outcome);
    }
}

static void command_shows_the_faults_and_every_remedy(UNUSED void **state)
{
    scratch_write("hook.txt", "S.#\n\n#.#\n\n###\n");
    Outcome outcome = program_succeed("plan hook.txt --json");
    assert_string_equal(string_of(outcome.json, "verdict"), "impossible");
    assert_contains(outcome.out, "\"faults\": [\n    [2, 0, 0]\n  ]");
    assert_contains(outcome.out, "\"extra_seeds\": [\n      [2, 0, 0]\n    ]");
    assert_contains(outcome.out, "\"-z\"");
    outcome_free(&outcome);
    outcome = program_succeed("plan hook.txt --set extra_seeds=off");
    assert_contains(outcome.out, "S.!");
    assert_contains(outcome.out, "3 scaffold cubes");
    outcome_free(&outcome);
    for (int turns = 0; turns < 2; turns++) {
        outcome = program_succeed(turns ? "plan hook.txt --turn -z --out fixed.txt"
                                        : "plan hook.txt --out fixed.txt");
        outcome_free(&outcome);
        outcome = program_succeed("plan fixed.txt --json");
        assert_true(cJSON_IsTrue(member_of(outcome.json, "feasible")));
        outcome_free(&outcome);
    }
    scratch_write("apart.txt", "S.#\n");
    outcome = program_succeed("plan apart.txt --json");
    assert_contains(string_of(outcome.json, "reason"), "no face-to-face path");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_shapes_are_feasible_in_any_order_that_their_plans_allow),
        cmocka_unit_test(random_shapes_get_sound_plans_and_remedies),
        cmocka_unit_test(quickened_plan_is_sound_and_takes_less_time),
        cmocka_unit_test(shape_in_a_large_box_gets_a_sound_remedy),
        cmocka_unit_test(verdicts_match_exhaustive_search_on_every_shape_of_up_to_eight_cubes),
        cmocka_unit_test(lid_that_touches_the_shape_counts_as_a_solid),
        cmocka_unit_test(command_shows_the_faults_and_every_remedy),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
