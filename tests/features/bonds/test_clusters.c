/* Clusters and yields, and `run --measures`. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/workshop.h"

#define CUBE(x, y, z) "{'position': [" #x "e-2, " #y "e-2, " #z "e-2]}"
#define TURNED(x, y, z)                                                                            \
    "{'position': [" #x "e-2, " #y "e-2, " #z "e-2], 'orientation': [1, 1, 1, 1]}"
#define SCREW "[[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]"

/* A screw of four that lies askew, another, their mirror image, a square and a lone cube. */
static const char clusters[] =
    "{'gravity': [0, 0, 0], 'bonds': {'structure': %s}, 'robots': ["
    "{'type': 'cube', 'orientation': [1, 0.3, 0.5, 0.2], 'modules': [" CUBE(0, 0, 0) "," TURNED(
        5, 0,
        0) "," CUBE(5, 5,
                    0) "," CUBE(5, 5,
                                5) "]},"
                                   "{'type': 'cube', 'position': [1, 0, 0], 'modules': "
                                   "[" TURNED(0, 0, 0) "," CUBE(0, 5, 0) "," CUBE(0, 5, 5) "," CUBE(
                                       5, 5,
                                       5) "]},"
                                          "{'type': 'cube', 'position': [2, 0, 0], 'modules': "
                                          "[" CUBE(0, 0, 0) "," CUBE(5, 0, 0) "," CUBE(
                                              5, 5,
                                              0) "," CUBE(5, 5,
                                                          -5) "]},"
                                                              "{'type': 'cube', 'position': [3, 0, "
                                                              "0], "
                                                              "'modules': [" CUBE(0, 0, 0) "," CUBE(
                                                                  5, 0,
                                                                  0) "," CUBE(5, 5,
                                                                              0) "," CUBE(0, 5,
                                                                                          0) "]},"
                                                                                             "{'"
                                                                                             "type'"
                                                                                             ": "
                                                                                             "'cube"
                                                                                             "', "
                                                                                             "'posi"
                                                                                             "tion'"
                                                                                             ": "
                                                                                             "[4, "
                                                                                             "0, "
                                                                                             "0]}, "
                                                                                             "{'"
                                                                                             "type'"
                                                                                             ": "
                                                                                             "'cube"
                                                                                             "', "
                                                                                             "'wait"
                                                                                             "ing':"
                                                                                             " "
                                                                                             "true}"
                                                                                             "], "
                                                                                             "'bodi"
                                                                                             "es': "
                                                                                             "[{'"
                                                                                             "shape"
                                                                                             "': "
                                                                                             "{'"
                                                                                             "spher"
                                                                                             "e': "
                                                                                             "0.1},"
                                                                                             " "
                                                                                             "'posi"
                                                                                             "tion'"
                                                                                             ": "
                                                                                             "[0, "
                                                                                             "2, "
                                                                                             "0]}]"
                                                                                             "}";

static void yield_counts_copies_in_any_rotation_but_no_mirror_image(UNUSED void **state)
{
    static const struct {
        const char *structure;
        double parts;
    } cases[] = {{SCREW, 8},
                 {"[[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, -1]]", 4},
                 {"'square.csv'", 4},
                 {"[[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]", 0},
                 {"4", 16},
                 {"3", 0},
                 {"1", 1}};
    scratch_write("square.csv", "x,y,z\n0,0,0\n0,1,0\n0,0,1\n0,1,1\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workshop *shop = WORKSHOP(clusters, cases[i].structure);
        workshop_step(shop, 2);
        assert_near(workshop_measure(shop, "yield"), cases[i].parts / 17, 1e-12);
        workshop_close(shop);
    }
}

static void clusters_leave_out_what_waits_or_has_no_connector(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(clusters, "4");
    assert_near(workshop_measure(shop, "clusters"), 17, 0);
    workshop_step(shop, 2);
    assert_near(workshop_measure(shop, "bonds"), 13, 0);
    assert_near(workshop_measure(shop, "clusters"), 5, 0);
    assert_near(workshop_measure(shop, "largest_cluster"), 4, 0);
    assert_near(workshop_measure(shop, "mean_cluster"), 17.0 / 5, 1e-12);
    ShoalClusterSizes sizes;
    assert_true(shoal_sim_cluster_sizes(shop->sim, 0, &sizes, NULL));
    assert_int_equal(sizes.count, 18);
    assert_memory_equal(sizes.clusters, ((size_t[]){1, 0, 0, 4, 0}), 5 * sizeof(size_t));
    workshop_close(shop);
}

static void module_is_one_part_and_a_long_chain_is_in_the_last_size(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'robots': [{'type': 'superbot', 'modules': 130, 'chain': {'a': 'front', 'b': 'back'}}]}");
    assert_near(workshop_measure(shop, "largest_cluster"), 130, 0);
    assert_near(workshop_measure(shop, "bonds"), 129, 0);
    ShoalClusterSizes sizes;
    assert_true(shoal_sim_cluster_sizes(shop->sim, 0, &sizes, NULL));
    assert_int_equal(sizes.clusters[sizes.count - 1], 1);
    workshop_close(shop);
}

/* From left to right the gaps are 0, 2 mm from a face to an edge, and 4 mm from an edge to a ball.
 */
static void parts_within_the_gap_count_as_bonded(UNUSED void **state)
{
    for (int i = 0; i < 4; i++) {
        Workshop *shop = WORKSHOP(
            "{'bonds': {'gap': %g}, 'robots': [{'type': 'cube'}], 'bodies': ["
            "{'shape': {'box': [0.05, 0.05, 0.05]}, 'position': [0.05, 0.02, 0]}, "
            "{'shape': {'box': [0.05, 0.05, 0.05]}, 'position': [0.112355, 0.02, 0], "
            "'orientation': [1, 0, 0, 0.414214]}, "
            "{'shape': {'sphere': 0.02}, 'position': [0.17171, 0.02, 0]}, "
            "{'shape': {'box': [1, 1, 0.05]}, 'position': [0, 0, -0.05], 'static': true}]}",
            (double[]){0, 0.0019, 0.0021, 0.0041}[i]);
        assert_near(workshop_measure(shop, "largest_cluster"), ((double[]){2, 2, 3, 4})[i], 0);
        workshop_close(shop);
    }
}

/* The third cube docks first, and the first later. */
#define MEETING(pull)                                                                              \
    "{\"gravity\": [0, 0, 0], \"timestep\": 0.005, \"bonds\": {\"structure\": 3, \"pull\": " pull  \
    ", \"pairs\": [[\"A\", \"A\"]]}, \"robots\": [{\"type\": \"cube\", \"codes\": \"A\", "         \
    "\"modules\": [{}, {\"position\": [0.065, 0, 0]}, {\"position\": [0.12, 0, 0]}]}]}"
#define RUN "run meet.json --every 20 "

static void succeed(const char *line)
{
    Outcome outcome = program_succeed(line);
    outcome_free(&outcome);
}

static void run_prints_and_records_the_measures(UNUSED void **state)
{
    scratch_write("meet.json", MEETING("2"));
    Outcome json = program_succeed(RUN "--steps 210 --measures whole.csv --json");
    assert_near(number_of(member_of(json.json, "measures"), "yield"), 1, 0);
    assert_near(number_of(member_of(json.json, "measures"), "largest_cluster"), 3, 0);
    Outcome summary = program_succeed(RUN "--steps 210 --measures whole.csv");
    assert_contains(summary.out, "  Largest cluster 3\n");
    assert_contains(summary.out, "whole.csv has 12 rows");
    char *table = scratch_read("whole.csv");
    assert_contains(table, "step,time,run,bonds,clusters,largest_cluster,mean_cluster,yield,"
                           "clusters_of_1,clusters_of_2,clusters_of_3\n0,0,");
    assert_contains(table, ",0,3,1,1,0,3,0,0\n20,0.1,");
    assert_contains(table, "\n210,1.05,");
    assert_string_equal(table + strlen(table) - strlen(",2,1,3,3,1,0,0,1\n"), ",2,1,3,3,1,0,0,1\n");
    free(table);
    outcome_free(&json);
    outcome_free(&summary);
}

static void resumed_run_leaves_the_table_of_a_whole_one(UNUSED void **state)
{
    scratch_write("meet.json", MEETING("2"));
    succeed(RUN "--steps 90 --measures once.csv");
    succeed(RUN "--steps 7 --measures parts.csv --checkpoint c");
    succeed(RUN "--steps 33 --measures parts.csv --checkpoint c --resume c");
    succeed(RUN "--steps 25 --measures parts.csv --resume c");
    succeed(RUN "--steps 50 --measures parts.csv --resume c");
    char *once = scratch_read("once.csv"), *parts = scratch_read("parts.csv");
    assert_string_equal(parts, once);
    free(once);
    free(parts);

    program_refuse(RUN "--steps 50 --measures once.csv", "once.csv holds 0.45 simulated seconds");
    program_refuse("run meet.json --steps 90 --every 45 --measures once.csv", "holds 6 rows");
    program_refuse(RUN "--measures meet.json", "which this command reads");
    scratch_write("notes.csv", "step,time\n1,2\n");
    program_refuse(RUN "--measures notes.csv", "is not a table from --measures");
    scratch_write("other.json", MEETING("3"));
    program_refuse("run other.json --resume c", "bonds");
    succeed("run other.json --steps 5 --measures other.csv");
    program_refuse(RUN "--steps 90 --resume c --measures other.csv", "of another run");
    scratch_write("bare.json", "{\"robots\": [{\"type\": \"rover\"}]}");
    program_refuse("run bare.json --measures bare.csv", "this scene measures nothing");
    assert_false(scratch_exists("bare.csv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yield_counts_copies_in_any_rotation_but_no_mirror_image),
        cmocka_unit_test(clusters_leave_out_what_waits_or_has_no_connector),
        cmocka_unit_test(module_is_one_part_and_a_long_chain_is_in_the_last_size),
        cmocka_unit_test(parts_within_the_gap_count_as_bonded),
        cmocka_unit_test(run_prints_and_records_the_measures),
        cmocka_unit_test(resumed_run_leaves_the_table_of_a_whole_one),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
