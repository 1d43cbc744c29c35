#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/choice.h"
#include "features/assembly/assembly_json.h"
#include "features/forces/fluid.h"
#include "model/generator.h"
#include "model/robot.h"
#include "model/terrain_settings.h"
#include "tools/viewer/edit/property.h"

enum {
    FIELD_CHARACTERS = 23 /* Numbers that need more are shown to four decimals. */
};

typedef struct Lister {
    const cJSON *json;
    Properties *properties;
} Lister;

const char *property_key(const Property *property)
{
    const char *slash = strrchr(property->path, '/');
    return slash ? slash + 1 : property->path;
}

static double degrees(double radians)
{
    return round(radians * 180e4 / M_PI) / 1e4 + 0.0;
}

/* Pointing straight up or down, the first and the last turn are one, and the last takes it. */
static void write_turn(Text *text, Rotation turn)
{
    const Pose pose = {.turn = turn};
    const Vector x = pose_axis(pose, 0), y = pose_axis(pose, 1), z = pose_axis(pose, 2);
    const double level = hypot(x.at[0], x.at[1]);
    const bool is_upright = level < 1e-6;
    text_printf(text, "%g, %g, %g", is_upright ? 0 : degrees(atan2(y.at[2], z.at[2])),
                degrees(atan2(-x.at[2], level)),
                degrees(is_upright ? atan2(-y.at[0], y.at[1]) : atan2(x.at[1], x.at[0])));
}

static void write_value(Text *text, const cJSON *value, bool is_brief)
{
    const bool is_list = cJSON_IsArray(value);
    for (const cJSON *item = is_list ? value->child : value; item;
         item = is_list ? item->next : NULL) {
        if (cJSON_IsString(item))
            text_printf(text, "%s", item->valuestring);
        else if (cJSON_IsNumber(item))
            text_printf(text, "%.7g",
                        is_brief ? round(1e4 * item->valuedouble) / 1e4 + 0.0 : item->valuedouble);
        else
            tree_print_flat(text, item);
        text_printf(text, "%s", is_list && item->next ? ", " : "");
    }
}

static void add(const Lister *lister, PropertyKind kind, const char *folder, ShoalParameter about,
                const char *const *choices)
{
    Property property = {.kind = kind, .about = about, .choices = choices};
    if (snprintf(property.path, sizeof property.path, "%s%s", folder, about.name) >=
        (int)sizeof property.path)
        return;
    FOR_EACH_ITEM (const Property, known, lister->properties)
        if (strcmp(known->path, property.path) == 0)
            return;
    property.about.name = NULL;
    const cJSON *value = tree_at(lister->json, property.path);
    Text text = {0};
    if (kind == PROPERTY_PART)
        text_printf(&text, "%s", value ? "true" : "false");
    else if (kind == PROPERTY_TURN)
        write_turn(&text, tree_pose(tree_at(lister->json, folder)).turn);
    else if (value)
        write_value(&text, value, false);
    if (text.length > FIELD_CHARACTERS && kind == PROPERTY_NUMBERS) {
        text.length = 0;
        write_value(&text, value, true);
    }
    snprintf(property.text, sizeof property.text, "%s", text.data ? text.data : "");
    text_free(&text);
    ARRAY_ADD(lister->properties, property);
}

static void add_table(const Lister *lister, const char *folder, const ParameterTable *table)
{
    for (const Parameter *row = table->rows; row < table->rows + table->count; row++) {
        const ShoalParameter turn = {row->about.name, "deg", "0, 0, 0",
                                     "Turns about x, then y, then z"};
        if (row->type == PARAMETER_QUATERNION)
            add(lister, PROPERTY_TURN, folder, turn, NULL);
        else
            add(lister, row->type == PARAMETER_SWITCH ? PROPERTY_SWITCH : PROPERTY_NUMBERS, folder,
                row->about, NULL);
    }
}

static void add_if_there(const Lister *lister, const char *folder, const ParameterTable *table)
{
    if (cJSON_IsObject(tree_at(lister->json, folder)))
        add_table(lister, folder, table);
}

static void add_word(const Lister *lister, const char *folder, const char *key, const char *help)
{
    add(lister, PROPERTY_WORD, folder, (ShoalParameter){key, "", "", help}, NULL);
}

static void add_choice(const Lister *lister, const char *key, const char *help,
                       const char *const *choices)
{
    add(lister, PROPERTY_CHOICE, "", (ShoalParameter){key, "", choices[0], help}, choices);
}

static void add_part(const Lister *lister, const char *key, const char *help,
                     const ParameterTable *table)
{
    char folder[32];
    snprintf(folder, sizeof folder, "%s/", key);
    add(lister, PROPERTY_PART, "", (ShoalParameter){key, "", "false", help}, NULL);
    add_if_there(lister, folder, table);
}

static void add_shape(const Lister *lister, const char *owner)
{
    static const struct {
        const char *key;
        const ParameterTable *table;
    } forms[] = {{"capsule", &rod_parameters},
                 {"cylinder", &rod_parameters},
                 {"mesh", &mesh_parameters},
                 {"hull", &mesh_parameters}};
    char folder[64];
    snprintf(folder, sizeof folder, "%sshape/", owner);
    const cJSON *shape = tree_at(lister->json, folder);
    for (size_t i = 0; i < collider_parameters.count; i++)
        if (tree_member(shape, collider_parameters.rows[i].about.name))
            add_table(lister, folder, &(ParameterTable){&collider_parameters.rows[i], 1});
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        snprintf(folder, sizeof folder, "%sshape/%s/", owner, forms[i].key);
        add_if_there(lister, folder, forms[i].table);
    }
    const bool is_generated =
        !tree_at(shape, "heightfield/heights") && !tree_at(shape, "heightfield/file");
    snprintf(folder, sizeof folder, "%sshape/heightfield/", owner);
    add_if_there(lister, folder,
                 &(ParameterTable){heightfield_parameters.rows,
                                   is_generated ? heightfield_parameters.count : 1});
}

static void add_body(const Lister *lister, const char *folder)
{
    add_word(lister, folder, "name", "By which joints and scripts know it");
    add_shape(lister, folder);
    if (!*folder && !tree_member(lister->json, "shape"))
        add_shape(lister, "looks/0/");
    add_table(lister, folder, &body_parameters);
    add_word(lister, folder, "colour", "As #rrggbb");
}

/* A behaviour declares none, so they are the names that its code looks up. */
static void add_parameters(const Lister *lister, const Behaviour *behaviour)
{
    static const char lookup[] = "parameters.";
    for (const char *at = behaviour ? behaviour->source : ""; (at = strstr(at, lookup));) {
        char name[40] = "";
        at += strlen(lookup);
        for (size_t i = 0; i + 1 < sizeof name && (isalnum((unsigned char)at[i]) || at[i] == '_');
             i++)
            name[i] = at[i];
        const cJSON *value = tree_member(tree_member(lister->json, "parameters"), name);
        if (*name && !cJSON_IsObject(value) &&
            !(cJSON_IsArray(value) && !cJSON_IsNumber(value->child)))
            add(lister, PROPERTY_NUMBERS, "parameters/",
                (ShoalParameter){name, "", "", "For its Lua to read, in SI units"}, NULL);
    }
}

/* A preset, the parts' size or their module may stand in for a key's default. */
static void add_assembly(const Lister *lister, const ShoalTank *tank)
{
    Parameter rows[PARAMETER_MAX_ROWS];
    const ParameterTable table = assembly_parameters(rows);
    ShoalTank usual = {0};
    parameter_table_set_defaults(&table, &usual, NULL);
    for (Parameter *row = rows; row < rows + table.count; row++) {
        if (parameter_load(row, tank) == parameter_load(row, &usual) ||
            tree_member(tree_member(lister->json, "assembly"), row->about.name))
            continue;
        row->about.default_text = row->type != PARAMETER_SWITCH    ? PARAMETER_AUTO
                                  : parameter_load(row, tank) != 0 ? "true"
                                                                   : "false";
    }
    add_table(lister, "assembly/", &table);
}

static void add_scene(const Lister *lister, const Document *document)
{
    if (document->kind == DOCUMENT_MODULE) {
        if (!cJSON_IsArray(tree_member(lister->json, "about")))
            add_word(lister, "", "about", "What it is, and where its figures come from");
        add(lister, PROPERTY_SWITCH, "",
            (ShoalParameter){"self_collision", "", "false", "Let its own bodies collide"}, NULL);
        return;
    }
    add_table(lister, "", &scene_parameters);
    if (!cJSON_IsObject(tree_member(lister->json, "script")))
        add_word(lister, "", "script", "A Lua file that spawns, scores and declares the goal");
    add_part(lister, "ground", "The plane z = 0", &ground_parameters);
    add_if_there(lister, "container/", &container_parameters);
    add_part(lister, "fluid", "Drag, buoyancy and stirring", &fluid_parameters);
    if (scene_assembly(document->now->scene))
        add_assembly(lister, &scene_assembly(document->now->scene)->tank);
    add_parameters(lister, document->now->scene->population.modules[0].setup->behaviour);
}

static void add_joint(const Lister *lister, const SceneJoint *joint)
{
    static const char *const types[] = {"hinge", "slider", "ball", "fixed", NULL};
    add_choice(lister, "type", "How b may move on a", types);
    add_word(lister, "", "a", "A body, or world");
    add_word(lister, "", "b", "The other body");
    add_table(lister, "", &joint_parameters[joint->kind == JOINT_SLIDER]);
    if (joint->kind != JOINT_HINGE && joint->kind != JOINT_SLIDER)
        return;
    add_part(lister, "motor", "Drives it, or holds it where it starts",
             &motor_parameters[joint->kind == JOINT_SLIDER]);
    if (joint->has_motor)
        add(lister, PROPERTY_NUMBERS, "motor/",
            (ShoalParameter){"amplitude", "", "0", "Of a wave about its target"}, NULL);
}

static void add_generator(const Lister *lister)
{
    static const char *const rules[GENERATOR_KINDS] = {"grid/", "fill/", "emitter/"};
    add_table(lister, "", &generator_parameters);
    for (int i = 0; i < GENERATOR_KINDS; i++)
        add_if_there(lister, rules[i], &rule_parameters[i]);
    add_body(lister, "body/");
}

static void add_robot(const Lister *lister, const SceneModule *module)
{
    static const char *const modes[] = {"on", "off", "grab", NULL};
    add_table(lister, "", &robot_parameters);
    for (size_t i = 0; i < ground_parameters.count; i++) {
        ShoalParameter about = ground_parameters.rows[i].about;
        about.default_text = ""; /* Each body has its own. */
        add(lister, PROPERTY_NUMBERS, "", about, NULL);
    }
    if (!cJSON_IsObject(tree_member(lister->json, "docking")))
        add_choice(lister, "docking", "Whether its free connectors dock while it runs", modes);
    add_if_there(lister, "repeat/", &repeat_parameters);
    add_parameters(lister, module->setup->behaviour);
}

void properties_of_thing(const Document *document, const Thing *thing, Properties *properties)
{
    static const char *const genders[] = {"neutral", "male", "female", NULL};
    static const ParameterTable *const plain[THING_KINDS] = {[THING_DRAIN] = &zone_parameters,
                                                             [THING_GEAR] = &gear_parameters,
                                                             [THING_CONNECTOR] =
                                                                 &connector_parameters,
                                                             [THING_SENSOR] = &sensor_parameters};
    const Lister lister = {thing->json, properties};
    const ShoalScene *scene = document->now->scene;
    const ThingKind kind = thing->address.kind;
    if (kind != THING_GENERATOR && kind != THING_DRAIN && kind != THING_GEAR)
        add_word(&lister, "", "name", "By which joints and scripts know it");
    if (kind == THING_BODY)
        add_body(&lister, "");
    if (kind == THING_GENERATOR)
        add_generator(&lister);
    if (kind == THING_MODULE)
        add_robot(&lister, thing->module);
    if (kind == THING_JOINT)
        add_joint(&lister, &scene->mechanism.joints[thing->address.index]);
    if (kind == THING_PARTICLES) {
        add_shape(&lister, "");
        add_table(&lister, "",
                  &matter_parameters[scene->particles.groups[thing->address.index].kind]);
        add_if_there(&lister, "emitter/", &spout_parameters);
    }
    if (kind == THING_CONNECTOR) {
        add_word(&lister, "", "standard", "Only connectors of one standard dock");
        add_word(&lister, "", "code", "By which the scene's bonds know it");
        add_choice(&lister, "gender", "Two that are male, or two that are female, do not dock",
                   genders);
    }
    if (plain[kind])
        add_table(&lister, "", plain[kind]);
}

/* A preset's own defaults stand in for its table's. */
static void show_preset(const Thing *thing, Properties *properties)
{
    const char *type = cJSON_GetStringValue(tree_member(thing->json, "type"));
    for (const MatterPreset *preset = matter_presets; type && preset->name; preset++)
        for (size_t i = 0; choice_matches(type, preset->name) && preset->settings[i][0]; i++)
            FOR_EACH_ITEM (Property, property, properties)
                if (strcmp(property->path, preset->settings[i][0]) == 0)
                    property->about.default_text = preset->settings[i][1];
}

void properties_list(const Document *document, Properties *properties)
{
    const Thing *lead = document_lead(document);
    if (lead)
        properties_of_thing(document, lead, properties);
    else if (document->now->scene)
        add_scene(&(Lister){document->now->tree, properties}, document);
    Property *first = properties->items;
    if (lead && first && strcmp(first->path, "name") == 0 && !*first->text)
        snprintf(first->text, sizeof first->text, "%s",
                 lead->module ? document->now->scene->population.robots[lead->module->robot].name
                              : lead->name);
    if (lead && lead->address.kind == THING_PARTICLES)
        show_preset(lead, properties);
}
