/* A results folder of version 1 stays readable, and today's folders keep all that it has. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/program.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

#define FIXTURE SOURCE_DIR "/tests/fixtures/results-v1/"

/* The command that wrote the fixture. */
static void write_todays_folder(void)
{
    scratch_write("ell.txt", "S#\n#.\n\n#.\n..\n");
    Outcome outcome =
        program_succeed("assemble ell.txt --preset recommended --strategy raster --runs 2 --seed 5 "
                        "--duration 600 --set flow=560cm/s --set replenish=off --out today");
    outcome_free(&outcome);
}

static cJSON *read_json(const char *path)
{
    char *text = scratch_read(path);
    cJSON *json = cJSON_Parse(text);
    free(text);
    assert_non_null(json);
    return json;
}

/* New columns may follow the old ones. */
static void assert_keeps_columns(const char *old_path, const char *new_path)
{
    char *old = scratch_read(old_path), *new = scratch_read(new_path);
    const size_t header = strcspn(old, "\n");
    assert_int_equal(strncmp(old, new, header), 0);
    assert_true(new[header] == '\n' || new[header] == ',');
    free(old);
    free(new);
}

static void assert_keeps_keys(const cJSON *old, const cJSON *new)
{
    for (const cJSON *member = old->child; member; member = member->next)
        assert_int_equal(member_of(new, member->string)->type, member->type);
}

static void todays_folder_has_the_columns_and_keys_of_version_one(UNUSED void **state)
{
    write_todays_folder();
    assert_keeps_columns(FIXTURE "runs.csv", "today/runs.csv");
    assert_keeps_columns(FIXTURE "locks.csv", "today/locks.csv");
    assert_keeps_columns(FIXTURE "target.txt", "today/target.txt");
    cJSON *old = read_json(FIXTURE "parameters.json"), *new = read_json("today/parameters.json");
    assert_keeps_keys(old, new);
    assert_keeps_keys(member_of(old, "device"), member_of(new, "device"));
    assert_keeps_keys(member_of(old, "tank"), member_of(new, "tank"));
    cJSON_Delete(old);
    cJSON_Delete(new);
}

static ShoalTank *tank_from(const cJSON *settings)
{
    ShoalTank *tank = tank_with(NULL);
    for (const cJSON *member = settings->child; member; member = member->next) {
        ShoalError error;
        char value[32];
        snprintf(value, sizeof value, "%.17g",
                 cJSON_IsBool(member) ? cJSON_IsTrue(member) : member->valuedouble);
        assert_succeeds(shoal_tank_set(tank, member->string, value, &error), error);
    }
    return tank;
}

static TankRig start_again(const char *parameters_path, const char *target_path)
{
    ShoalError error;
    cJSON *saved = read_json(parameters_path);
    const ShoalAssemblyOptions options = {.strategy = string_of(saved, "strategy"),
                                          .runs = (uint32_t)number_of(saved, "runs"),
                                          .seed = (uint64_t)number_of(saved, "seed"),
                                          .duration = number_of(saved, "duration")};
    TankRig rig = {.shape = shoal_shape_load(target_path, &error),
                   .tank = tank_from(member_of(saved, "tank")),
                   .runs = options.runs};
    assert_succeeds(rig.shape != NULL, error);
    rig.assembly = shoal_assembly_create(rig.shape, rig.tank, &options, shared_device(), &error);
    assert_succeeds(rig.assembly != NULL, error);
    assert_int_equal(shoal_assembly_info(rig.assembly).target_cubes,
                     number_of(saved, "target_cubes"));
    assert_int_equal(shoal_assembly_info(rig.assembly).free_cubes, number_of(saved, "free_cubes"));
    cJSON_Delete(saved);
    return rig;
}

static void version_one_parameters_and_target_load_back(UNUSED void **state)
{
    TankRig rig = start_again(FIXTURE "parameters.json", FIXTURE "target.txt");
    assert_relative(tank_setting(rig.tank, "flow"), 5.6, 1e-12);
    assert_relative(tank_setting(rig.tank, "weight_offset"), 1.5e-3, 1e-12);
    assert_near(tank_setting(rig.tank, "replenish"), 0, 0);
    assert_int_equal(shoal_shape_cell(rig.shape, 0, 0, 0), SHOAL_CELL_SEED);
    assert_int_equal(shoal_shape_cell(rig.shape, 0, 0, 1), SHOAL_CELL_CUBE);
    tank_free(&rig);
}

static void saved_parameters_and_target_repeat_the_runs_exactly(UNUSED void **state)
{
    write_todays_folder();
    TankRig rig = start_again("today/parameters.json", "today/target.txt");
    tank_step(&rig, UINT64_MAX);
    assert_true(shoal_assembly_save(rig.assembly, "again", NULL));
    char *first = scratch_read("today/runs.csv"), *second = scratch_read("again/runs.csv");
    assert_string_equal(first, second);
    free(first);
    free(second);
    tank_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(todays_folder_has_the_columns_and_keys_of_version_one),
        cmocka_unit_test(version_one_parameters_and_target_load_back),
        cmocka_unit_test(saved_parameters_and_target_repeat_the_runs_exactly),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
