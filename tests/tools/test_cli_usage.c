/* What the command line does with no device: help, shapes and every kind of bad input. */
#include <stdio.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "shoal/shoal.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

static void assert_fails(const char *line, int exit_code, const char *message)
{
    Outcome outcome = program_launch((Launch){.line = line, .without_drivers = true});
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.exit_code, exit_code);
    assert_string_equal(outcome.out, "");
    outcome_free(&outcome);
}

static void assert_each_is_bad_input(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_fails(cases[i][0], SHOAL_BAD_INPUT, cases[i][1]);
}

static void assert_prints(const char *line, const char *part)
{
    Outcome outcome = program_succeed(line);
    assert_contains(outcome.out, part);
    outcome_free(&outcome);
}

static void every_command_has_help_with_examples(UNUSED void **state)
{
    assert_prints("--version", "shoal " SHOAL_VERSION "\n");
    assert_prints("--help", "assemble SHAPE");
    assert_prints("devices --help", "Examples:\n  shoal devices");
    assert_prints("bench --help", "Examples:\n  shoal bench");
    assert_prints("shape -h", "Examples:\n  shoal shape");
    assert_prints("help run", "Examples:\n  shoal run");
    assert_prints("assemble --nonsense --help", "Examples:\n  shoal assemble");
}

static void help_lists_every_key(UNUSED void **state)
{
    Outcome assemble = program_succeed("assemble --help"), run = program_succeed("run --help");
    for (size_t i = 0; shoal_tank_parameter(i); i++)
        assert_contains(assemble.out, shoal_tank_parameter(i)->name);
    for (size_t i = 0; shoal_scene_parameter(i); i++)
        assert_contains(run.out, shoal_scene_parameter(i)->name);
    outcome_free(&assemble);
    outcome_free(&run);
}

static void help_states_the_library_defaults(UNUSED void **state)
{
    const ShoalAssemblyOptions options = shoal_assembly_default_options();
    char expected[64];
    snprintf(expected, sizeof expected, "tanks; default %u\n", options.runs);
    assert_prints("assemble --help", expected);
    snprintf(expected, sizeof expected, "seed + i; default %u\n", (unsigned)options.seed);
    assert_prints("assemble --help", expected);
}

static void mistyped_words_get_a_suggestion(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"asemble wrench", "did you mean \"assemble\"?"},
        {"--verison", "did you mean \"--version\"?"},
        {"assemble wrnech", "did you mean \"wrench\"?"},
        {"assemble wrench --rnus 2", "did you mean \"--runs\"?"},
        {"assemble wrench --strategy gredy", "did you mean \"greedy\"?"},
        {"assemble wrench --preset=recomended", "did you mean \"recommended\"?"},
        {"assemble wrench --json --set flwo=1", "did you mean \"flow\"?"},
        {"assemble wrench flow=1", "did you mean --set flow=1?"},
        {"assemble wrench --set duration=5", "write --duration 5"},
    };
    assert_each_is_bad_input(cases, COUNT_OF(cases));
}

static void bad_usage_exits_with_2(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"", "Usage: shoal COMMAND"},
        {"--json devices", "expected a command before"},
        {"assemble", "assemble needs a SHAPE"},
        {"devices all", "unexpected \"all\""},
        {"devices --device fast", "--device: expected cpu, gpu or a number"},
        {"shape wrench --json=no", "--json takes no value"},
        {"shape wrench --set flow=1", "has no keys"},
        {"assemble wrench --runs", "--runs needs a value"},
        {"assemble wrench --out --json", "--out needs a value"},
        {"assemble wrench --runs 0", "--runs: must be a whole number from 1"},
        {"assemble wrench --runs 2.5", "--runs: must be a whole number"},
        {"assemble wrench --seed -1", "--seed: must be a whole number"},
        {"assemble wrench --seed 18446744073709551616", "--seed: must be a whole number"},
        {"assemble wrench --duration 0", "--duration: must be positive"},
        {"assemble wrench --duration 5cm", "--duration: wrong unit"},
        {"assemble wrench --set flow", "expected KEY=VALUE"},
    };
    assert_each_is_bad_input(cases, COUNT_OF(cases));
}

static void bad_benchmark_request_exits_with_2(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"bench pile pyramd", "did you mean \"pyramid\"?"},
        {"bench pile 1000", "did you mean --sizes 1000?"},
        {"bench old.json", "use --from old.json"},
        {"bench substeps=4", "did you mean --set substeps=4?"},
        {"bench --sizes 10,000", "--sizes: must be a whole number from 100 to 10000000"},
        {"bench --sizes 1e3,", "--sizes: must be a whole number"},
        {"bench --steps 0", "--steps: must be a whole number from 1"},
        {"bench --no-profile=yes", "--no-profile takes no value"},
        {"bench --set subsetps=4", "did you mean \"substeps\"?"},
        {"bench pile --set flow=1", "only dilute and tanks have this key"},
        {"bench pile --set timestep=-1", "timestep: must be"},
        {"bench tanks --set tank_radius=1mm", "tank_radius"},
        {"bench --out absent/a.json", "absent/a.json: cannot write"},
        {"bench --plot a.pdf", "must end in .png or .svg"},
        {"bench --out a.svg --plot a.svg", "also the file of --out"},
        {"bench --compare a.json", "--compare needs two files"},
        {"bench --compare absent.json b.json", "absent.json: cannot read"},
        {"bench --from a.json --sizes 100", "--from runs nothing, so it takes no --sizes"},
    };
    assert_each_is_bad_input(cases, COUNT_OF(cases));
}

static void bad_input_exits_with_2_even_with_no_driver(UNUSED void **state)
{
    scratch_write("ragged.txt", "##\n#\n");
    scratch_write("empty.txt", "");
    scratch_write("wide.txt", "####################\n");
    scratch_write("apart.txt", "S.#\n");
    scratch_write("light.json", "{\"bodies\": [{\"shape\": {\"sphere\": 1}, \"mass\": -2}]}");
    scratch_write("typo.json", "{\"gravty\": [0, 0, 0]}");
    static const char *const cases[][2] = {
        {"assemble ragged.txt --json", "ragged.txt:2: ragged row"},
        {"shape empty.txt", "empty.txt:1: the shape is empty"},
        {"assemble wide.txt", "tank_radius"},
        {"assemble wrench --set tank_height=5cm --device cpu", "tank_height"},
        {"assemble apart.txt", "1 cube has no face-to-face path to a seed"},
        {"assemble wrench --set concentration=0.001%", "less than one cube"},
        {"run light.json", "light.json: bodies[0].mass: must be positive, got -2"},
        {"run typo.json --json", "typo.json: unknown key \"gravty\""},
        {"run absent.json", "absent.json: cannot read"},
    };
    assert_each_is_bad_input(cases, COUNT_OF(cases));
}

static void bad_output_path_is_refused_before_any_work(UNUSED void **state)
{
    scratch_write("void.json", "{}");
    static const char *const cases[][2] = {
        {"run void.json --final absent/final.csv", "absent/final.csv: cannot write"},
        {"run void.json --final ./void.json", "which this command reads"},
        {"assemble wrench --out void.json", "void.json: cannot write there"},
        {"shape wrench --out wrench.OBJ", "does not write .obj; use .txt"},
    };
    assert_each_is_bad_input(cases, COUNT_OF(cases));
    assert_false(scratch_exists("wrench.STL"));
}

static void missing_driver_exits_with_1_and_says_what_to_install(UNUSED void **state)
{
    assert_fails("devices --json", SHOAL_FAILURE, "pocl");
    assert_fails("assemble wrench --json --out unmade", SHOAL_FAILURE, "pocl");
    assert_false(scratch_exists("unmade"));
}

static void output_that_cannot_be_written_exits_with_1(UNUSED void **state)
{
    Outcome outcome = program_launch((Launch){.line = "shape wrench", .out_path = "/dev/full"});
    assert_contains(outcome.err, "cannot write the output");
    assert_int_equal(outcome.exit_code, SHOAL_FAILURE);
    outcome_free(&outcome);
}

static void saved_shape_reports_the_same_counts(UNUSED void **state)
{
    assert_prints("shape wrench --out=copy.txt --device cpu", "wrench: 104 cubes");
    Outcome outcome = program_succeed("shape --json copy.txt");
    assert_near(number_of(outcome.json, "cubes"), 104, 0);
    assert_near(number_of(outcome.json, "exposed_faces"), 212, 0);
    assert_near(number_of(outcome.json, "components"), 1, 0);
    char *size = cJSON_PrintUnformatted(member_of(outcome.json, "size"));
    assert_string_equal(size, "[8,2,14]");
    free(size);
    outcome_free(&outcome);
}

static void shape_in_pieces_is_still_drawn(UNUSED void **state)
{
    scratch_write("pieces.txt", "S..#\n\n#...\n");
    assert_prints("shape pieces.txt", "2 components\n\n1     2\nS..#  #...\n\nLayers from");
}

static void any_file_name_gives_valid_json(UNUSED void **state)
{
    scratch_write("-\"\\\t\xe9", "#");
    Outcome outcome = program_succeed("shape --json -- -\"\\\t\xe9");
    assert_string_equal(string_of(outcome.json, "name"), "-\"\\\t\ufffd");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(help_lists_every_key),
        cmocka_unit_test(help_states_the_library_defaults),
        cmocka_unit_test(mistyped_words_get_a_suggestion),
        cmocka_unit_test(bad_usage_exits_with_2),
        cmocka_unit_test(bad_benchmark_request_exits_with_2),
        cmocka_unit_test(bad_input_exits_with_2_even_with_no_driver),
        cmocka_unit_test(bad_output_path_is_refused_before_any_work),
        cmocka_unit_test(missing_driver_exits_with_1_and_says_what_to_install),
        cmocka_unit_test(output_that_cannot_be_written_exits_with_1),
        cmocka_unit_test(saved_shape_reports_the_same_counts),
        cmocka_unit_test(shape_in_pieces_is_still_drawn),
        cmocka_unit_test(any_file_name_gives_valid_json),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
