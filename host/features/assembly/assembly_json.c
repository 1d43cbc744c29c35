#include "features/assembly/assembly_json.h"

#include <inttypes.h>
#include <string.h>

#include "base/count_of.h"
#include "base/hash.h"
#include "features/assembly/lattice.h"
#include "features/assembly/parts.h"
#include "features/assembly/tank_draft.h"
#include "features/forces/fluid.h"
#include "io/text/json_names.h"
#include "model/identity.h"

/* Where a scene has that key of a tank, or NULL if it is in "assembly". */
static const char *home_of(const char *key)
{
    static const char *const homes[][2] = {{"agitation", "fluid.agitation"},
                                           {"agitation_torque", "fluid.agitation_torque"},
                                           {"viscosity", "fluid.viscosity"},
                                           {"fluid_density", "fluid.density"},
                                           {"timestep", "timestep"},
                                           {"substeps", "substeps"},
                                           {"tank_radius", "container.radius"},
                                           {"tank_height", "container.height"},
                                           {"tank_length", "container.length"},
                                           {"tank_width", "container.width"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (strcmp(key, homes[i][0]) == 0)
            return homes[i][1];
    return NULL;
}

static bool check_homes(const JsonNode *node, ShoalError *error)
{
    for (const cJSON *member = cJSON_IsObject(node->value) ? node->value->child : NULL; member;
         member = member->next)
        if (home_of(member->string))
            return JSON_BAD_INPUT(node, error,
                                  "in a scene, \"%s\" is the key %s at its top; move it there",
                                  member->string, home_of(member->string));
    return true;
}

ParameterTable assembly_parameters(Parameter *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < tank_parameters.count; i++)
        if (!home_of(tank_parameters.rows[i].about.name))
            rows[count++] = tank_parameters.rows[i];
    return (ParameterTable){rows, count};
}

static void give(ShoalTank *tank, size_t offset, double value)
{
    *(double *)((char *)tank + offset) = value;
    tank_mark_given(tank, offset);
}

#define GIVE(tank, member, value) give(tank, offsetof(ShoalTank, member), value)

static void take_surroundings(ShoalTank *tank, const ShoalScene *scene)
{
    const SceneFluid *fluid = scene_fluid(scene);
    const Container *vessel = &scene->container;
    tank->gravity = -scene->gravity[2];
    /* In the order of the fluid's keys. */
    static const size_t members[] = {offsetof(ShoalTank, fluid_density),
                                     offsetof(ShoalTank, viscosity), offsetof(ShoalTank, agitation),
                                     offsetof(ShoalTank, agitation_torque)};
    for (size_t i = 0; fluid && i < COUNT_OF(members); i++)
        if (fluid->given >> i & 1)
            give(tank, members[i], parameter_load(&fluid_parameters.rows[i], fluid));
    if (vessel->radius > 0)
        GIVE(tank, tank_radius, vessel->radius);
    if (vessel->height > 0)
        GIVE(tank, tank_height, vessel->height);
    tank->tank_length = vessel->length;
    tank->tank_width = vessel->width;
}

static bool read_tank(const JsonObject *object, const ShoalScene *scene, ShoalTank *tank,
                      ShoalError *error)
{
    const JsonNode preset = json_object_member(object, "preset");
    if (preset.value && !json_need_string(&preset, "\"reference\"", error))
        return false;
    ShoalTank *usual = shoal_tank_create(cJSON_GetStringValue(preset.value), error);
    if (!usual) {
        json_locate_error(&preset, error);
        return false;
    }
    *tank = *usual;
    shoal_tank_free(usual);
    take_surroundings(tank, scene);
    for (size_t i = 0; i < object->table->count; i++)
        if (object->values[i])
            tank_mark_given(tank, object->table->rows[i].offset);
    return json_object_read(object, tank, error) &&
           (tank->viscosity > 0 ||
            BAD_INPUT(error, "the sinks of an \"assembly\" act through drag, and a \"fluid\" with "
                             "no viscosity gives none; raise that"));
}

static bool read_switch(const JsonObject *object, const char *key, bool *value, ShoalError *error)
{
    const JsonNode node = json_object_member(object, key);
    *value = cJSON_IsTrue(node.value);
    return !node.value || json_expect(&node, cJSON_True | cJSON_False, "true or false", error);
}

/* A released part would need a free slot of its own kind. */
static bool check_keeps_parts(const JsonObject *object, const char *key, const ShoalTank *tank,
                              const char *strategy, ShoalError *error)
{
    const char *other = json_object_member(object, "from").value       ? "\"from\""
                        : tank->damage > 0                             ? "\"damage\""
                        : strategy && strcmp(strategy, "planned") == 0 ? "the strategy \"planned\""
                                                                       : NULL;
    return !other || !json_object_member(object, key).value ||
           JSON_BAD_INPUT(
               object->node, error,
               "\"%s\" cannot be combined with %s, which lets placed parts go again; remove one",
               key, other);
}

static bool check_module_keys(const JsonObject *object, ShoalError *error)
{
    static const char *const keys[] = {
        "species",      "free_cubes", "concentration", "cube_size", "cube_length", "cube_height",
        "cube_density", "bevel",      "weight_offset", "friction",  "restitution", "replenish"};
    const bool has_modules = json_object_member(object, "parts").value;
    for (size_t i = 0; has_modules && i < COUNT_OF(keys); i++)
        if (json_object_member(object, keys[i]).value)
            return JSON_BAD_INPUT(object->node, error,
                                  "\"%s\" is for plain parts, and \"parts\" names modules, which "
                                  "the robot describes; remove one",
                                  keys[i]);
    return has_modules || !json_object_member(object, "symmetric").value ||
           JSON_BAD_INPUT(object->node, error,
                          "\"symmetric\" is for modules; name them in \"parts\", or remove it");
}

static void forget(void *assembly)
{
    assembly_forget(assembly);
}

static bool read_strategy(const JsonNode *node, ShoalScene *scene, ShoalAssembly *assembly,
                          ShoalError *error)
{
    if (node->value && !json_need_string(node, "\"greedy\" or \"mine.lua\"", error))
        return false;
    const char *name = cJSON_GetStringValue(node->value);
    if (!strategy_is_file(name))
        return true;
    const char *path = scene_resolve_path(scene, name, error);
    if (path && !(assembly->file = strategy_file_load(path, error)))
        json_locate_error(node, error);
    return assembly->file;
}

/* A scene with no container gets the reference tank, or if that is too small, one that fits. */
static bool make_room(const ShoalScene *scene, const ShoalShape *first, const ShoalShape *last,
                      ShoalTank *tank, ShoalError *error)
{
    Blueprint blueprint;
    ShoalTank kept = *tank, roomy = *tank;
    tank_keep_vessel(&kept);
    const bool ok = blueprint_create(&blueprint, first, last, error);
    const bool fits =
        ok && lattice_check_fit(&blueprint, &kept, NULL) && tank_check_vessel(&kept, NULL);
    if (ok)
        lattice_fit_tank(&blueprint, &roomy);
    blueprint_free(&blueprint);
    if (!ok || fits)
        return ok;
    const Container vessel = tank_container(&roomy);
    *tank = roomy;
    return scene->container.height == 0 ||
           BAD_INPUT(error,
                     "the \"container\" is too small for the \"target\" and its parts; try one "
                     "that is %.3g m high and %.3g m across",
                     vessel.height, fmax(2 * vessel.radius, fmax(vessel.length, vessel.width)));
}

static bool prepare(const JsonObject *object, ShoalScene *scene, ShoalTank *tank,
                    ShoalAssembly *assembly, ShoalError *error)
{
    const JsonNode last = json_object_member(object, "target"),
                   first = json_object_member(object, "from");
    const JsonNode strategy = json_object_member(object, "strategy"),
                   species = json_object_member(object, "species");
    const ShoalAssemblyOptions options = {
        .strategy = cJSON_GetStringValue(strategy.value), .runs = 1, .seed = (uint64_t)scene->seed};
    Target target = {0}, from = {0};
    bool ok = scene_adopt_with(scene, assembly, forget, error) &&
              read_strategy(&strategy, scene, assembly, error) &&
              species_read(&species, tank, scene, &assembly->parts, target.symbols, error) &&
              target_read(&last, scene, &target, error) &&
              (!first.value || target_read(&first, scene, &from, error));
    assembly->parts.wanted = target.wanted;
    if (ok && !(ok = make_room(scene, from.shape, target.shape, tank, error) &&
                     assembly_prepare(assembly, from.shape, target.shape, tank, &options, error) &&
                     species_count(assembly, error) &&
                     opening_find(assembly, NULL, &(Opening){0}, error)))
        json_locate_error(object->node, error);
    shoal_shape_free(target.shape);
    shoal_shape_free(from.shape);
    return ok && check_keeps_parts(object, "species", tank, assembly->options.strategy, error) &&
           check_keeps_parts(object, "parts", tank, assembly->options.strategy, error);
}

static void identify(const ShoalAssembly *assembly, Text *lines)
{
    Parameter rows[PARAMETER_MAX_ROWS];
    const ParameterTable table = assembly_parameters(rows);
    const Parts *parts = &assembly->parts;
    identity_of_record(lines, "assembly", &table, &assembly->tank);
    for (uint32_t i = 0; i < assembly->blueprint.stage_count; i++)
        identity_of_shape(lines, i + 1 < assembly->blueprint.stage_count ? "first shape" : "target",
                          assembly->blueprint.stages[i].shape);
    text_printf(lines, "strategy=%s\nsequel=%d\nparts=from body %u%s\n",
                assembly_strategy_label(assembly).text, (int)assembly->sequel, parts->first_body,
                parts->is_symmetric ? ", symmetric" : "");
    if (parts->wanted)
        text_printf(lines, "digest of species=%016" PRIx64 "\n",
                    hash_bytes(HASH_START, parts->wanted, shape_volume(assembly->shape->size)));
}

static bool read_assembly(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    static const char *const other_keys[] = {
        "target",    "from",          "strategy",          "preset", "species", "parts",
        "symmetric", "when_complete", "stop_when_stalled", NULL};
    static const char *const sequels[] = {
        [SEQUEL_STOP] = "stop", [SEQUEL_GO_ON] = "go_on", [SEQUEL_RELEASE] = "release", NULL};
    Parameter rows[PARAMETER_MAX_ROWS];
    const ParameterTable table = assembly_parameters(rows);
    ShoalAssembly *assembly = scene_add_record(scene, &assembly_feature, sizeof *assembly, error);
    JsonObject object;
    ShoalTank tank;
    if (!assembly || !check_homes(node, error) ||
        !json_object_open(&object, node, &table, other_keys, error))
        return false;
    const JsonNode modules = json_object_member(&object, "parts"),
                   when = json_object_member(&object, "when_complete");
    size_t sequel = SEQUEL_STOP;
    if (!json_read_choice(&when, "sequel", sequels, &sequel, error) ||
        !check_module_keys(&object, error) || !read_tank(&object, scene, &tank, error) ||
        (modules.value && !module_parts_read(&modules, scene, &tank, &assembly->parts, error)) ||
        !prepare(&object, scene, &tank, assembly, error) ||
        !read_switch(&object, "symmetric", &assembly->parts.is_symmetric, error) ||
        !read_switch(&object, "stop_when_stalled", &assembly->can_stall, error) ||
        !scene_add_vessel(scene, &assembly->tank, error))
        return false;
    if (sequel == SEQUEL_RELEASE && tank.misplace_rate > 0)
        return JSON_BAD_INPUT(node, error,
                              "\"release\" lets the target go, and \"misplace_rate\" adds parts "
                              "that are not of it; remove one");
    assembly->sequel = (Sequel)sequel;
    return modules.value ||
           (parts_add_bodies(assembly, scene, true, error) &&
            (sequel != SEQUEL_RELEASE || parts_add_structure(assembly, scene, error)));
}

/* Plain parts must come before the robots' bodies, and modules are known only after them. */
bool assembly_read_early(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    return !node->value || cJSON_GetObjectItem(node->value, "parts") ||
           read_assembly(node, scene, error);
}

static bool check_names_differ(const ShoalScene *scene, const ShoalAssembly *assembly,
                               ShoalError *error)
{
    NameIndex names = NAME_INDEX("body", scene->bodies, scene->body_count);
    const bool ok = assembly->parts.first_module ||
                    name_index_check_unique(&names, &(JsonNode){.path = "bodies"}, error);
    name_index_free(&names);
    return ok;
}

static bool check_parts_are_loose(const ShoalScene *scene, const ShoalAssembly *assembly,
                                  ShoalError *error)
{
    const Mechanism *own = &scene->mechanism;
    const uint32_t first = assembly->parts.first_body,
                   count = part_total(assembly) * bodies_in_part(assembly, scene);
    for (const SceneJoint *joint = own->joints; joint && joint < own->joints + own->joint_count;
         joint++)
        if (joint->a - first < count || joint->b - first < count)
            return BAD_INPUT(error,
                             "the joint \"%s\" holds a free part of the \"assembly\", which could "
                             "then not lock; remove it",
                             joint->name);
    return true;
}

static void warn_of_loose_connectors(ShoalScene *scene, const ShoalAssembly *assembly)
{
    const Mechanism *own =
        &scene->population.modules[assembly->parts.first_module].setup->type->mechanism;
    const double gap = assembly->tank.clearance * tank_shortest_edge(&assembly->tank);
    double reach = own->connector_count ? 0 : INFINITY;
    for (size_t i = 0; i < own->connector_count; i++)
        reach =
            fmax(reach, fmax(own->connectors[i].capture_distance, own->connectors[i].pull_range));
    if (gap > reach)
        scene_warn(scene,
                   "the \"clearance\" leaves %.3g mm between modules, which is over their "
                   "\"capture_distance\", so they may drift apart at the release",
                   1e3 * gap);
}

static void warn_of_likely_slips(ShoalScene *scene, const ShoalAssembly *assembly)
{
    const ShoalTank *tank = &assembly->tank;
    if (tank->agitation == 0 && tank->probe_distance == 0)
        scene_warn(scene, "the \"fluid\" has no \"agitation\", so nothing stirs the parts of "
                          "the \"assembly\"");
    if (!tank->replenish && !starts_built(assembly) && tank->probe_distance == 0 &&
        assembly->free_cubes < assembly->shape->cubes)
        scene_warn(scene,
                   "the \"target\" has %zu cells and there are only %u parts, so it cannot "
                   "be completed",
                   (size_t)assembly->shape->cubes, assembly->free_cubes);
    if (assembly->parts.first_module && assembly->sequel == SEQUEL_RELEASE)
        warn_of_loose_connectors(scene, assembly);
}

bool assembly_read_late(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    if (!node->value)
        return true;
    if (scene->particles.group_count > 0)
        return BAD_INPUT(error,
                         "the fluid of an \"assembly\" does not act on \"particles\"; remove one");
    if (!scene_assembly(scene) && !read_assembly(node, scene, error))
        return false;
    const ShoalAssembly *assembly = scene_assembly(scene);
    identify(assembly, &scene->identity);
    warn_of_likely_slips(scene, assembly);
    return check_names_differ(scene, assembly, error) &&
           check_parts_are_loose(scene, assembly, error) && parts_scatter(assembly, scene, error);
}
