#include "io/scene/setup_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/encoding.h"
#include "features/joints/motor_json.h"
#include "io/scene/module_file.h"
#include "io/scene/named_file.h"

typedef struct Draft {
    ShoalScene *scene;
    const Mechanism *mechanism;
    NameIndex joints, connectors;
    double *coordinates;
    MotorCommand *commands;
    enum Docking *docking;
    const char **codes;
} Draft;

typedef bool EntryReader(const JsonNode *node, uint32_t index, const Draft *draft,
                         ShoalError *error);

static bool read_angle(const JsonNode *node, uint32_t index, const Draft *draft, ShoalError *error)
{
    const SceneJoint *joint = &draft->mechanism->joints[index];
    if (joint->kind != JOINT_HINGE && joint->kind != JOINT_SLIDER)
        return JSON_BAD_INPUT(node, error, "only a hinge or a slider can be set");
    Parameter row = command_parameters[joint->kind == JOINT_SLIDER].rows[0];
    row.offset = 0;
    /* A limit and an angle may be the same but for the rounding of their units. */
    row.low = fmax(row.low, joint->lower - 1e-9);
    row.high = fmin(row.high, joint->upper + 1e-9);
    return json_read_value(node, &row, &draft->coordinates[index], error);
}

static bool read_motor(const JsonNode *node, uint32_t index, const Draft *draft, ShoalError *error)
{
    return motor_json_read_command(node, draft->scene, &draft->mechanism->joints[index],
                                   &draft->commands[index], error);
}

static bool read_mode(const JsonNode *node, uint32_t index, const Draft *draft, ShoalError *error)
{
    static const char *const modes[] = {"off", "on", "grab", NULL};
    size_t mode = cJSON_IsTrue(node->value) ? DOCKING_ON : DOCKING_OFF;
    const bool ok =
        cJSON_IsBool(node->value) || json_read_choice(node, "mode", modes, &mode, error);
    draft->docking[index] = (enum Docking)mode;
    return ok;
}

static bool read_code(const JsonNode *node, uint32_t index, const Draft *draft, ShoalError *error)
{
    return json_read_name(node, "", 0, draft->scene, &draft->codes[index], error);
}

/* An object whose keys are names. */
static bool read_entries(const JsonNode *node, NameIndex *names, EntryReader *read,
                         const Draft *draft, ShoalError *error)
{
    if (!node->value)
        return true;
    if (!cJSON_IsObject(node->value))
        return JSON_BAD_INPUT(node, error, "expected an object with a key for each %s",
                              names->what);
    for (const cJSON *item = node->value->child; item; item = item->next) {
        JsonNode entry = {.value = item};
        snprintf(entry.path, sizeof entry.path, "%.60s.%.30s", node->path, item->string);
        uint32_t index;
        if (!name_index_find(names, item->string, node, &index, error) ||
            !read(&entry, index, draft, error))
            return false;
    }
    return true;
}

/* One value for all connectors, or an object with those of some. */
static bool read_by_connector(const JsonNode *node, bool is_of_type, EntryReader *read,
                              Draft *draft, ShoalError *error)
{
    if (!node->value || cJSON_IsObject(node->value))
        return !is_of_type || read_entries(node, &draft->connectors, read, draft, error);
    for (uint32_t i = 0; i < draft->connectors.count; i++)
        if (!read(node, i, draft, error))
            return false;
    return true;
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

static const Behaviour *add_behaviour(ShoalScene *scene, const char *name, char *source,
                                      ShoalError *error)
{
    Behaviour *added = source && scene_adopt(scene, source, error)
                           ? scene_allocate(scene, sizeof *added, error)
                           : NULL;
    Behaviour **last = &scene->population.behaviours;
    if (!added || !name)
        return NULL;
    *added = (Behaviour){*last, name, source, *last ? (*last)->number + 1 : 0, NULL};
    *last = added;
    Arena *arena = scene_allocate(scene, sizeof *arena, error);
    return arena && scene_adopt_with(scene, arena, free_arena, error) &&
                   lua_files_add_required(last, scene->folder, arena, error)
               ? added
               : NULL;
}

static const Behaviour *load_behaviour(const char *name, ShoalScene *scene, ShoalError *error)
{
    NamedFile file;
    if (!named_file_find(&behaviour_files, name, scene, &file, error))
        return NULL;
    if (!file.builtin && !path_ends_with(name, behaviour_files.ending)) {
        error_set(error, SHOAL_BAD_INPUT, "\"%.255s\" is not a .lua file", name);
        return NULL;
    }
    for (const Behaviour *known = scene->population.behaviours; known; known = known->next)
        if (!known->required_as && strcmp(known->name, file.path) == 0)
            return known;
    size_t size;
    char *bytes = named_file_read(&behaviour_files, file, &size, error);
    char *source = bytes ? encoding_decode(bytes, size, file.path, error) : NULL;
    free(bytes);
    return add_behaviour(scene, file.path, source, error);
}

bool setup_json_read_behaviour(const JsonNode *node, ShoalScene *scene, const Behaviour **behaviour,
                               ShoalError *error)
{
    if (!node->value)
        return true;
    const cJSON *code = cJSON_GetObjectItem(node->value, "lua");
    if (cJSON_IsString(code) && cJSON_GetArraySize(node->value) == 1)
        return (*behaviour = add_behaviour(scene, scene_printf_name(scene, error, "%s", node->path),
                                           string_copy(code->valuestring, error), error));
    if (!json_expect(node, cJSON_String, "a file such as \"crawl.lua\", or {\"lua\": \"CODE\"}",
                     error))
        return false;
    if (!(*behaviour = load_behaviour(node->value->valuestring, scene, error)))
        json_locate_error(node, error);
    return *behaviour != NULL;
}

bool setup_json_read_parameters(const JsonNode *node, ShoalScene *scene, const char **parameters,
                                ShoalError *error)
{
    if (!node->value)
        return true;
    if (!json_expect(node, cJSON_Object, "an object", error))
        return false;
    /* A list of objects, of which the later ones win. */
    char *text = cJSON_PrintUnformatted(node->value);
    const char *earlier = *parameters ? *parameters : "[]";
    *parameters = text ? scene_printf_name(scene, error, "%.*s%s%s]", (int)strlen(earlier) - 1,
                                           earlier, *parameters ? "," : "", text)
                       : NULL;
    cJSON_free(text);
    return *parameters || FAILURE(error, "out of memory");
}

/* A robot's joints, connectors and links are those of its own type. */
static bool read_layer(const JsonObject *object, bool is_of_type, Draft *draft, ModuleSetup *setup,
                       ShoalError *error)
{
    const JsonNode angles = json_object_member(object, "angles"),
                   motors = json_object_member(object, "motors");
    const JsonNode docking = json_object_member(object, "docking"),
                   codes = json_object_member(object, "codes");
    const JsonNode behaviour = json_object_member(object, "behaviour");
    const JsonNode parameters = json_object_member(object, "parameters");
    return (!is_of_type || (read_entries(&angles, &draft->joints, read_angle, draft, error) &&
                            read_entries(&motors, &draft->joints, read_motor, draft, error))) &&
           read_by_connector(&docking, is_of_type, read_mode, draft, error) &&
           read_by_connector(&codes, is_of_type, read_code, draft, error) &&
           surface_json_read(object, is_of_type, draft->scene, setup, error) &&
           setup_json_read_behaviour(&behaviour, draft->scene, &setup->behaviour, error) &&
           setup_json_read_parameters(&parameters, draft->scene, &setup->parameters, error);
}

static bool start_draft(Draft *draft, ModuleSetup *setup, Pose **posture, ShoalError *error)
{
    ShoalScene *scene = draft->scene;
    const Mechanism *own = draft->mechanism = &setup->type->mechanism;
    draft->joints = NAME_INDEX("joint", own->joints, own->joint_count);
    draft->connectors = NAME_INDEX("connector", own->connectors, own->connector_count);
    if (!(setup->coordinates = draft->coordinates =
              scene_allocate(scene, own->joint_count * sizeof(double), error)) ||
        !(setup->commands = draft->commands =
              scene_allocate(scene, own->joint_count * sizeof(MotorCommand), error)) ||
        !(setup->docking = draft->docking =
              scene_allocate(scene, own->connector_count * sizeof(enum Docking), error)) ||
        !(setup->codes = draft->codes =
              scene_allocate(scene, own->connector_count * sizeof(char *), error)) ||
        !(setup->posture = *posture =
              scene_allocate(scene, setup->type->body_count * sizeof(Pose), error)))
        return false;
    for (size_t i = 0; i < own->joint_count; i++)
        draft->commands[i] = own->joints[i].motor.command;
    mechanism_choose_start(own, draft->coordinates);
    for (size_t i = 0; i < own->connector_count; i++) {
        draft->docking[i] = DOCKING_ON;
        draft->codes[i] = own->connectors[i].code;
    }
    return true;
}

bool setup_json_has_keys(const JsonObject *object)
{
    static const char *const keys[] = {SETUP_KEYS};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_object_member(object, keys[i]).value)
            return true;
    return false;
}

const ModuleSetup *setup_json_read(const JsonObject *robot, const JsonObject *member,
                                   ShoalScene *scene, ShoalError *error)
{
    const JsonNode usual = json_object_member(robot, "type");
    const JsonNode own = member ? json_object_member(member, "type") : usual;
    const bool is_of_type =
        !own.value || !usual.value || cJSON_Compare(own.value, usual.value, false);
    ModuleSetup *setup = scene_allocate(scene, sizeof *setup, error);
    Draft draft = {.scene = scene};
    Pose *posture;
    bool ok = setup && (setup->type = module_type_read(own.value ? &own : &usual, scene, error)) &&
              start_draft(&draft, setup, &posture, error) &&
              read_layer(robot, is_of_type, &draft, setup, error) &&
              (!member || read_layer(member, true, &draft, setup, error));
    if (ok)
        mechanism_follow_mimics(draft.mechanism, draft.coordinates);
    ok = ok && module_posture(setup->type, setup->coordinates, posture, error);
    name_index_free(&draft.joints);
    name_index_free(&draft.connectors);
    return ok ? setup : NULL;
}
