#include "tools/schema/rows.h"

#include <stdio.h>
#include <string.h>

#include "base/count_of.h"
#include "features/assembly/assembly_json.h"
#include "features/bonds/bonds.h"
#include "features/forces/fluid.h"
#include "features/forces/forces.h"
#include "features/rules/rules.h"
#include "io/scene/module_file.h"
#include "io/scene/robot_json.h"
#include "model/generator.h"
#include "model/terrain_settings.h"
#include "tools/sweep/study.h"

#define LAW_PREFIX "law:"
#define OWN_TYPE "{\"type\": \"string\", \"pattern\": \"[.]cl$\"}"

static const ParameterTable hull_parameters = {&hull_point_parameter, 1};

static const struct NamedTable {
    const char *name;
    const ParameterTable *table;
} tables[] = {
    {"scene", &scene_parameters},
    {"ground", &ground_parameters},
    {"container", &container_parameters},
    {"fluid", &fluid_parameters},
    {"force", &force_parameters},
    {"bonds", &bonds_parameters},
    {"bond_pair", &bond_pair_parameters},
    {"rules", &rules_parameters},
    {"rewrite", &rewrite_parameters},
    {"species", &species_parameters},
    {"body", &body_parameters},
    {"collider", &collider_parameters},
    {"rod", &rod_parameters},
    {"part", &part_parameters},
    {"hull", &hull_parameters},
    {"heightfield", &heightfield_parameters},
    {"mesh", &mesh_parameters},
    {"generator", &generator_parameters},
    {"grid", &rule_parameters[GENERATOR_GRID]},
    {"fill", &rule_parameters[GENERATOR_FILL]},
    {"emitter", &rule_parameters[GENERATOR_EMITTER]},
    {"hinge", &joint_parameters[0]},
    {"slider", &joint_parameters[1]},
    {"turning_motor", &motor_parameters[0]},
    {"sliding_motor", &motor_parameters[1]},
    {"turning_command", &command_parameters[0]},
    {"sliding_command", &command_parameters[1]},
    {"gear", &gear_parameters},
    {"connector", &connector_parameters},
    {"sensor", &sensor_parameters},
    {"module", &module_parameters},
    {"robot", &robot_parameters},
    {"member", &member_parameters},
    {"repeat", &repeat_parameters},
    {"connection", &connection_parameters},
    {"chain", &chain_parameters},
    {"cloth", &matter_parameters[MATTER_CLOTH]},
    {"rope", &matter_parameters[MATTER_ROPE]},
    {"soft", &matter_parameters[MATTER_SOFT]},
    {"liquid", &matter_parameters[MATTER_LIQUID]},
    {"granular", &matter_parameters[MATTER_GRANULAR]},
    {"spout", &spout_parameters},
    {"zone", &zone_parameters},
    {"run", &run_plan_parameters},
    {"tank", &tank_parameters},
};

ParameterTable schema_table(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (strcmp(tables[i].name, name) == 0)
            return *tables[i].table;
    if (strcmp(name, "assembly") == 0) {
        static _Thread_local Parameter rows[PARAMETER_MAX_ROWS];
        return assembly_parameters(rows);
    }
    for (const ForceLaw *const *law = force_laws; *law; law++)
        if (strncmp(name, LAW_PREFIX, strlen(LAW_PREFIX)) == 0 &&
            strcmp((*law)->name, name + strlen(LAW_PREFIX)) == 0)
            return (*law)->keys;
    return (ParameterTable){0};
}

bool schema_add_laws(cJSON *force)
{
    cJSON *type = cJSON_GetObjectItem(cJSON_GetObjectItem(force, "properties"), "type");
    static const char own_law[] =
        "{\"if\": {\"properties\": {\"type\": " OWN_TYPE "}}, \"then\": {\"tables\": [\"force\"], "
        "\"like\": [\"any_force\", \"own_force\"]}}";
    cJSON *kinds = cJSON_Parse("[{\"enum\": []}, " OWN_TYPE "]");
    cJSON *names = cJSON_GetObjectItem(cJSON_GetArrayItem(kinds, 0), "enum");
    if (!cJSON_AddItemToObject(type, "anyOf", kinds)) {
        cJSON_Delete(kinds);
        return false;
    }
    cJSON *cases = cJSON_AddArrayToObject(force, "allOf");
    bool ok = cases && cJSON_AddItemToArray(cases, cJSON_Parse(own_law));
    for (const ForceLaw *const *law = force_laws; ok && *law; law++) {
        char one[512];
        snprintf(one, sizeof one,
                 "{\"if\": {\"properties\": {\"type\": {\"const\": \"%s\"}}}, \"then\": "
                 "{\"tables\": [\"" LAW_PREFIX "%s\", \"force\"], \"like\": [\"any_force\"]}}",
                 (*law)->name, (*law)->name);
        ok = cJSON_AddItemToArray(names, cJSON_CreateString((*law)->name)) &&
             cJSON_AddItemToArray(cases, cJSON_Parse(one));
    }
    return ok;
}

const Parameter *schema_row(const char *table_dot_row)
{
    char name[32];
    const size_t length = strcspn(table_dot_row, ".");
    snprintf(name, sizeof name, "%.*s", (int)length, table_dot_row);
    const ParameterTable table = schema_table(name);
    return parameter_table_find(&table, table_dot_row + length + 1, NULL);
}

void schema_describe_row(JsonWriter *json, const Parameter *row)
{
    const ShoalParameter *about = &row->about;
    char words[512];
    snprintf(words, sizeof words, "%s.%s%s%s%s%s%s", about->help,
             *about->unit ? " A bare number is in " : "", about->unit, *about->unit ? "." : "",
             *about->default_text ? " The default is " : "", about->default_text,
             *about->default_text ? "." : "");
    json_string(json, "description", words);
}

/* A string is a number with its unit. Only the reader knows whether that is in range. */
static void constrain_number(JsonWriter *json, const Parameter *row)
{
    const char *usual = row->about.default_text;
    const bool is_word =
        strcmp(usual, PARAMETER_AUTO) == 0 || strcmp(usual, PARAMETER_UNLIMITED) == 0;
    char pattern[64];
    snprintf(pattern, sizeof pattern, "^( *[-+]?[.]?[0-9][^,]*%s%s)$", is_word ? "|" : "",
             is_word ? usual : "");
    json_begin_list(json, "type");
    json_string(json, NULL, row->type == PARAMETER_INTEGER ? "integer" : "number");
    json_string(json, NULL, "string");
    json_end_list(json);
    json_number(json, "minimum", row->low);
    json_number(json, "maximum", row->high);
    json_string(json, "pattern", pattern);
}

void schema_constrain_row(JsonWriter *json, const Parameter *row)
{
    const size_t count = parameter_components(row);
    if (row->type == PARAMETER_SWITCH) {
        json_string(json, "type", "boolean");
    } else if (count == 1) {
        constrain_number(json, row);
    } else {
        json_string(json, "type", "array");
        json_integer(json, "minItems", count);
        json_integer(json, "maxItems", count);
        json_begin_object(json, "items");
        constrain_number(json, row);
        json_end_object(json);
    }
}

void schema_list_words(JsonWriter *json, const char *list)
{
    SettingKey key;
    const bool is_setting = setting_find(list, &key, NULL);
    const bool takes_files = is_setting && key == KEY_STRATEGY;
    if (takes_files) {
        json_string(json, "type", "string");
        json_begin_list(json, "anyOf");
        json_begin_object(json, NULL);
        json_string(json, "pattern", "\\.(lua|cl)$");
        json_end_object(json);
        json_begin_object(json, NULL);
    }
    json_begin_list(json, "enum");
    for (size_t i = 0; is_setting ? setting_choice(key, i) != NULL : i < TANK_MEASURE_COUNT; i++)
        json_string(json, NULL, is_setting ? setting_choice(key, i) : tank_measures[i].name);
    json_end_list(json);
    if (takes_files) {
        json_end_object(json);
        json_end_list(json);
    }
}

void schema_list_matter(JsonWriter *json, const char *table)
{
    const Parameter *rows = schema_table(table).rows;
    json_begin_list(json, "enum");
    for (const MatterPreset *preset = matter_presets; preset->name; preset++)
        if (!rows || matter_parameters[preset->kind].rows == rows)
            json_string(json, NULL, preset->name);
    json_end_list(json);
}
