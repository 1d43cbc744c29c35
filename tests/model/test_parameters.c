/* The parameter tables, the tank's presets and checks, and the reference page. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/text.h"
#include "features/assembly/assembly_json.h"
#include "features/bonds/bonds.h"
#include "features/forces/fluid.h"
#include "features/forces/forces.h"
#include "features/rules/rules.h"
#include "model/generator.h"
#include "model/robot.h"
#include "model/tank.h"
#include "model/terrain_settings.h"
#include "support/message.h"
#include "support/scratch.h"

static ShoalTank preset(const char *name)
{
    ShoalTank *created = shoal_tank_create(name, NULL);
    assert_non_null(created);
    const ShoalTank tank = *created;
    shoal_tank_free(created);
    return tank;
}

static double get(const ShoalTank *tank, const char *key)
{
    double value = NAN;
    assert_true(shoal_tank_get(tank, key, &value, NULL));
    return value;
}

static void default_tank_is_the_published_reference(UNUSED void **state)
{
    const ShoalTank tank = preset(NULL);
    assert_string_equal(tank.preset, "reference");
    assert_true(tank.flow == 7 && tank.agitation == 4e-7 && tank.near_field == 7e-6);
    assert_true(tank.friction == 0.95 && tank.weight_offset == 0 && tank.viscosity == 1e-3);
    assert_true(tank.replenish && tank.substeps == 0 && tank_resolved(&tank).timestep == 0.02);
    assert_relative(tank.lock_angle, M_PI / 12, 1e-14);
    assert_relative(tank_cube_mass(&tank), 1e-3, 1e-14);
    assert_near(tank_free_cubes(&tank), 18, 0);
    assert_true(tank_check(&tank, NULL));
}

static void presets_change_only_their_own_keys(UNUSED void **state)
{
    const ShoalTank advised = preset("recommended"), printed = preset("As_Printed");
    assert_near(tank_free_cubes(&advised), 72, 0);
    assert_true(advised.friction == 0.5 && advised.weight_offset == 1.5e-3);
    assert_true(advised.near_field == 7e-6 && printed.near_field == 7e-7);
    assert_true(printed.friction == 0.95);
    assert_string_equal(printed.preset, "as-printed");
}

static void every_tank_key_accepts_its_limits_and_nothing_beyond(UNUSED void **state)
{
    ShoalTank tank = preset(NULL);
    for (size_t i = 0; i < tank_parameters.count; i++) {
        const Parameter *key = &tank_parameters.rows[i];
        const double values[] = {key->low, key->high, key->low - 1, key->high + 1};
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            char text[32];
            snprintf(text, sizeof text, "%.17g", values[j]);
            assert_int_equal(shoal_tank_set(&tank, key->about.name, text, NULL), j < 2);
            assert_true(get(&tank, key->about.name) == (j == 0 ? key->low : key->high));
        }
    }
}

static void lock_distance_follows_cube_size_until_it_is_set(UNUSED void **state)
{
    ShoalTank tank = preset(NULL);
    assert_true(shoal_tank_set(&tank, "cube_size", "2mm", NULL));
    assert_relative(get(&tank, "lock_distance"), 3e-4, 1e-14);
    assert_true(shoal_tank_set(&tank, "lock_distance", "0.5mm", NULL));
    assert_near(get(&tank, "lock_distance"), 5e-4, 0);
    assert_true(shoal_tank_set(&tank, "lock_distance", "auto", NULL));
    assert_relative(get(&tank, "lock_distance"), 3e-4, 1e-14);
}

static void bad_settings_name_the_key_and_the_fix(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"lock_angle", "15",
         "lock_angle: must be from 0.01 to 45 deg, got 15; did you mean 15deg?"},
        {"concentration", "4", "did you mean 4%?"},
        {"concentration", "41%", "to 40%, got 41%"},
        {"cube_density", "-2", "cube_density: must be positive, got -2"},
        {"flow", "-1", "flow: must not be negative"},
        {"flow", "7cm", "flow: wrong unit"},
        {"flow", "auto", "expected a number"},
        {"friction", "0,5", "decimal point"},
        {"substeps", "2.5", "must be a whole number"},
        {"replenish", "maybe", "must be true or false"},
        {"agitaton", "1", "unknown key \"agitaton\"; did you mean \"agitation\"?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalTank tank = preset(NULL);
        ShoalError error;
        assert_false(shoal_tank_set(&tank, cases[i][0], cases[i][1], &error));
        assert_bad_input(error, cases[i][2]);
    }
}

static void automatic_timestep_halves_until_each_motion_is_resolved(UNUSED void **state)
{
    static const struct {
        const char *key, *value;
        double timestep;
    } cases[] = {
        {"agitation", "4e-3mJ", 0.01},     {"agitation", "4e-2mJ", 0.0025},
        {"near_field", "0.7mN", 0.01},     {"weight_offset", "1.5mm", 0.02},
        {"weight_offset", "5mm", 0.01},    {"viscosity", "1", 0.000625},
        {"timestep", "0.03", 0.03},        {"sink_radius", "0.5cm", 0.00125},
        {"sink_gain", "25", 0.00125},      {"flow", "175m/s", 0.00125},
        {"agitation", "4e-6mJ", 0.01},     {"agitation", "0", 0.02},
        {"cube_density", "1005", 0.005},   {"cube_density", "995", 0.005},
        {"cube_density", "2000", 0.00125}, {"reverse_period", "0.25s", 0.005},
        {"cycle_period", "0.1s", 0.01},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalTank tank = preset(NULL);
        assert_true(shoal_tank_set(&tank, cases[i].key, cases[i].value, NULL));
        assert_near(get(&tank, "timestep"), cases[i].timestep, 0);
    }
}

static void conflicts_between_keys_are_found(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"tank_radius", "1.9cm", "tank_radius: must be at least 2 cube edges"},
        {"tank_height", "1.9cm", "tank_height: must be at least 2 cube edges"},
        {"concentration", "0.01%", "less than one cube; try --set concentration=0.055%"},
        {"lock_distance", "4.1mm", "lock_distance: must be at most 0.4 cube edges"},
        {"weight_offset", "5.1mm", "weight_offset: must be at most 0.5 cube edges"},
        {"agitation", "1mJ", "try --set timestep=0.01s"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalTank tank = preset(NULL);
        ShoalError error;
        assert_true(shoal_tank_set(&tank, "timestep", "0.02", NULL));
        assert_true(shoal_tank_set(&tank, cases[i][0], cases[i][1], NULL));
        assert_false(tank_check(&tank, &error));
        assert_bad_input(error, cases[i][2]);
    }
}

static void append_markdown_table(Text *page, const ParameterTable *table)
{
    text_printf(page, "| Key | SI unit | Default | Range | Meaning |\n|---|---|---|---|---|\n");
    for (size_t i = 0; i < table->count; i++) {
        const ShoalParameter *about = &table->rows[i].about;
        const RangeText range = parameter_range(&table->rows[i]);
        text_printf(page, "| `%s` | %s | %s | %s | %s |\n", about->name, about->unit,
                    about->default_text, range.text, about->help);
    }
}

static bool holds_table(const char *page, const ParameterTable *table)
{
    Text expected = {0};
    append_markdown_table(&expected, table);
    const char *found = strstr(page, expected.data);
    const bool holds = found && found[expected.length] != '|';
    if (!holds)
        printf("docs/parameters.md should hold this table:\n\n%s", expected.data);
    text_free(&expected);
    return holds;
}

static void reference_page_agrees_with_the_tables(UNUSED void **state)
{
    const ParameterTable *tables[] = {&tank_parameters,
                                      &scene_parameters,
                                      &ground_parameters,
                                      &body_parameters,
                                      &collider_parameters,
                                      &rod_parameters,
                                      &part_parameters,
                                      &heightfield_parameters,
                                      &mesh_parameters,
                                      &generator_parameters,
                                      &rule_parameters[GENERATOR_GRID],
                                      &rule_parameters[GENERATOR_FILL],
                                      &rule_parameters[GENERATOR_EMITTER],
                                      &joint_parameters[0],
                                      &motor_parameters[0],
                                      &gear_parameters,
                                      &connector_parameters,
                                      &sensor_parameters,
                                      &robot_parameters,
                                      &member_parameters,
                                      &repeat_parameters,
                                      &matter_parameters[MATTER_LIQUID],
                                      &matter_parameters[MATTER_GRANULAR],
                                      &matter_parameters[MATTER_CLOTH],
                                      &matter_parameters[MATTER_ROPE],
                                      &matter_parameters[MATTER_SOFT],
                                      &spout_parameters,
                                      &container_parameters,
                                      &fluid_parameters,
                                      &force_parameters,
                                      &bonds_parameters,
                                      &bond_pair_parameters,
                                      &rules_parameters,
                                      &rewrite_parameters,
                                      &species_parameters};
    char *page = scratch_read(SOURCE_DIR "/docs/parameters.md");
    bool agrees = true;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        agrees &= holds_table(page, tables[i]);
    for (size_t i = 0; force_laws[i]; i++)
        agrees &= holds_table(page, &force_laws[i]->keys);
    free(page);
    assert_true(agrees);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_tank_is_the_published_reference),
        cmocka_unit_test(presets_change_only_their_own_keys),
        cmocka_unit_test(every_tank_key_accepts_its_limits_and_nothing_beyond),
        cmocka_unit_test(lock_distance_follows_cube_size_until_it_is_set),
        cmocka_unit_test(bad_settings_name_the_key_and_the_fix),
        cmocka_unit_test(automatic_timestep_halves_until_each_motion_is_resolved),
        cmocka_unit_test(conflicts_between_keys_are_found),
        cmocka_unit_test(reference_page_agrees_with_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
