/* The top level of a study file. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/choice.h"
#include "base/file.h"
#include "io/text/json_syntax.h"
#include "tools/sweep/axis_json.h"
#include "tools/sweep/journal.h"
#include "tools/sweep/points.h"

enum {
    VERSION = 1,
    MAX_FILE_BYTES = 1 << 20,
    LONGEST_TITLE = 200,
    LONGEST_DESCRIPTION = 10000
};

typedef struct Source {
    Programme *programme;
    const char *path;
    const Overrides *overrides;
} Source;

/* The file's name without its folder or extension, in characters that suit any file system. */
static char *stem_of(const char *path, Arena *arena, ShoalError *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    Text stem = {0};
    for (const char *c = name; *c && (c != dot || c == name); c++)
        text_append(&stem, isalnum((unsigned char)*c) || *c == '-' || (*c & 0x80) ? c : "_", 1);
    return arena_take_text(arena, &stem, error);
}

static bool read_heading(const Source *source, const JsonObject *top, const char **title,
                         const char **description, ShoalError *error)
{
    Arena *arena = &source->programme->arena;
    const JsonNode named = json_object_member(top, "title"),
                   told = json_object_member(top, "description");
    const char *stem = stem_of(source->path, arena, error);
    return stem && (*title = words_read(&named, LONGEST_TITLE, stem, arena, error)) &&
           (*description = words_read(&told, LONGEST_DESCRIPTION, "", arena, error));
}

/* Those of a scene are not known until it has run. */
static bool check_measure(const Study *study, const JsonNode *node, const char *name,
                          ShoalError *error)
{
    const char *names[TANK_MEASURE_COUNT];
    size_t index;
    for (size_t i = 0; i < TANK_MEASURE_COUNT; i++)
        names[i] = tank_measures[i].name;
    if (study->scene_keys || choice_find("measure", name, names, TANK_MEASURE_COUNT, &index, error))
        return true;
    json_locate_error(node, error);
    return false;
}

static bool read_measures(Study *study, const JsonNode *list, Arena *arena, ShoalError *error)
{
    if (!list->value)
        return true;
    if (!json_expect(list, cJSON_Array, "a list such as [\"completion\"]", error))
        return false;
    const char **names = study->chosen_measures =
        arena_allocate(arena, (size_t)cJSON_GetArraySize(list->value) + 1, sizeof *names, error);
    size_t index = 0;
    for (const cJSON *item = list->value->child; names && item; item = item->next, index++) {
        const JsonNode node = json_item(list, item, index);
        if (!(names[index] = words_read(&node, LONGEST_MEASURE_NAME, "", arena, error)) ||
            !check_measure(study, &node, names[index], error))
            return false;
    }
    return names != NULL;
}

/* Anywhere that a setting can stand. */
static bool names_scene(const cJSON *root, const Overrides *overrides)
{
    bool found = cJSON_GetObjectItem(root, "scene") ||
                 cJSON_GetObjectItem(cJSON_GetObjectItem(root, "vary"), "scene");
    const cJSON *cases = cJSON_GetObjectItem(root, "cases");
    for (const cJSON *each = cases ? cases->child : NULL; each; each = each->next)
        found |= cJSON_GetObjectItem(each, "scene") != NULL;
    for (size_t i = 0; i < overrides->assignment_count; i++)
        found |= choice_matches(overrides->assignments[i].key, "scene");
    return found;
}

static bool read_assignments(const Study *study, Overrides *overrides, Arena *arena,
                             ShoalError *error)
{
    for (size_t i = 0; i < overrides->assignment_count; i++) {
        const ShoalSetting *setting = &overrides->assignments[i];
        SettingKey key;
        double number;
        if (!study_find_key(study, setting->key, &key, arena, error)) {
            error_prefix(error, "--set");
            return false;
        }
        overrides->settings.values[key] = setting->value;
        if (!setting_parse(key, setting->value, &number, error)) {
            error_prefix(error, "--set %s", study_key_name(study, key));
            return false;
        }
    }
    return true;
}

static bool check_flags(const Study *study, const Settings *flags, ShoalError *error)
{
    for (SettingKey key = 0; study->scene_keys && key < KEY_FIRST_OF_TANK; key++)
        if (flags->values[key] && !scene_takes_own_key(key))
            return BAD_INPUT(error,
                             "has a \"scene\", but the command line gives \"%s\", which is for a "
                             "study that grows a shape; leave it out",
                             setting_name(key));
    return true;
}

static bool read_fixed_shape(const JsonNode *node, Settings *overrides, ShoalError *error)
{
    if (node->value && !json_expect(node, cJSON_True | cJSON_False, "true or false", error))
        return false;
    const char **values = overrides->values;
    if (cJSON_IsTrue(node->value))
        values[KEY_SHAPE] = values[KEY_FROM] = values[KEY_SIZE] = values[KEY_UP] =
            values[KEY_JOIN] = values[KEY_FIT_TANK] = NULL;
    return true;
}

static bool read_study(const Source *source, const JsonNode *root, Study *study, ShoalError *error)
{
    static const char *const keys[] = {"$schema", "version",  "title",       "description", "vary",
                                       "cases",   "measures", "fixed_shape", NULL};
    Arena *arena = &source->programme->arena;
    Groundwork groundwork = {.path = source->path, .overrides = *source->overrides};
    JsonObject top;
    if (names_scene(root->value, source->overrides) &&
        !(study->scene_keys = arena_allocate(arena, 1, sizeof *study->scene_keys, error)))
        return false;
    if (!study_settings_read(study, &groundwork.base, &top, root, keys, arena, error) ||
        !read_assignments(study, &groundwork.overrides, arena, error))
        return false;
    const JsonNode vary = json_object_member(&top, "vary"),
                   cases = json_object_member(&top, "cases"),
                   measures = json_object_member(&top, "measures"),
                   fixed = json_object_member(&top, "fixed_shape");
    Settings *overrides = &groundwork.overrides.settings;
    /* A trace is fitted to the study's own duration. */
    if (groundwork.base.values[KEY_TRACE] && groundwork.base.values[KEY_DURATION] && *study->folder)
        overrides->values[KEY_DURATION] = NULL;
    return read_heading(source, &top, &study->title, &study->description, error) &&
           read_measures(study, &measures, arena, error) &&
           read_fixed_shape(&fixed, overrides, error) && check_flags(study, overrides, error) &&
           (!vary.value || axes_read(study, &vary, overrides, arena, error)) &&
           (!cases.value || cases_read(study, &cases, arena, error)) &&
           points_make(source->programme, study, &groundwork, error);
}

/* NULL unless it is an object of a version that can be read. */
static cJSON *parse_root(const char *bytes, size_t size, const char *path, ShoalError *error)
{
    cJSON *json = json_parse(bytes, size, path, error);
    const JsonNode root = {.value = json};
    if (!json ||
        (json_expect(&root, cJSON_Object, "an object such as {\"shape\": \"wrench\"}", error) &&
         json_check_version(&root, "study", VERSION, error)))
        return json;
    error_prefix(error, "%s", path);
    cJSON_Delete(json);
    return NULL;
}

static bool read_member(const Source *source, Study *study, ShoalError *error)
{
    size_t size;
    char *bytes = file_read(source->path, MAX_FILE_BYTES, &size, error);
    cJSON *json = bytes ? parse_root(bytes, size, source->path, error) : NULL;
    const bool ok = json &&
                    (!cJSON_GetObjectItem(json, "studies") ||
                     BAD_INPUT(error, "is a collection too; list its studies in the outer one")) &&
                    read_study(source, &(JsonNode){.value = json}, study, error);
    if (json && !ok)
        error_prefix(error, "%s", source->path);
    cJSON_Delete(json);
    free(bytes);
    return ok;
}

static bool add_member(const Source *source, const JsonNode *node, ShoalError *error)
{
    Programme *programme = source->programme;
    Study *study = &programme->studies[programme->study_count++];
    if (!json_expect(node, cJSON_String, "the name of a study's file", error) ||
        !(study->folder = stem_of(node->value->valuestring, &programme->arena, error)))
        return false;
    bool is_taken = strcasecmp(study->folder, JOURNAL_FOLDER) == 0;
    for (const Study *other = programme->studies; other < study; other++)
        is_taken |= strcasecmp(study->folder, other->folder) == 0;
    if (is_taken)
        return JSON_BAD_INPUT(node, error, "the folder \"%s\" is taken; rename the file",
                              study->folder);
    Text path = {0};
    path_beside(&path, source->path, node->value->valuestring);
    const Source member = {programme, arena_take_text(&programme->arena, &path, error),
                           source->overrides};
    return member.path && read_member(&member, study, error);
}

static bool read_collection(const Source *source, const JsonNode *root, ShoalError *error)
{
    static const char *const keys[] = {"$schema",     "version", "title",
                                       "description", "studies", NULL};
    Programme *programme = source->programme;
    JsonObject top;
    if (!json_object_open(&top, root, &(ParameterTable){0}, keys, error) ||
        !read_heading(source, &top, &programme->title, &programme->description, error))
        return false;
    const JsonNode list = json_object_member(&top, "studies");
    const int count = cJSON_IsArray(list.value) ? cJSON_GetArraySize(list.value) : 0;
    if (count < 1 || count > MOST_STUDIES)
        return JSON_BAD_INPUT(&list, error, "expected a list of 1 to %d files", MOST_STUDIES);
    bool ok = (programme->studies =
                   arena_allocate(&programme->arena, (size_t)count, sizeof(Study), error));
    for (const cJSON *item = list.value->child; ok && item; item = item->next) {
        const JsonNode node = json_item(&list, item, programme->study_count);
        ok = add_member(source, &node, error);
    }
    return ok;
}

static bool read_lone_study(const Source *source, const JsonNode *root, ShoalError *error)
{
    Programme *programme = source->programme;
    Study *study = programme->studies = arena_allocate(&programme->arena, 1, sizeof *study, error);
    if (!study)
        return false;
    study->folder = programme->description = "";
    programme->study_count = 1;
    if (!read_study(source, root, study, error))
        return false;
    programme->title = study->title;
    return true;
}

bool programme_parse(Programme *programme, const char *bytes, size_t size, const char *path,
                     const Overrides *overrides, ShoalError *error)
{
    cJSON *json = parse_root(bytes, size, path, error);
    const Source source = {programme, path, overrides};
    const JsonNode root = {.value = json};
    const bool ok =
        json && (cJSON_GetObjectItem(json, "studies") ? read_collection
                                                      : read_lone_study)(&source, &root, error);
    if (json && !ok)
        error_prefix(error, "%s", path);
    cJSON_Delete(json);
    return ok;
}

bool programme_load(Programme *programme, const char *path, const Overrides *overrides,
                    ShoalError *error)
{
    size_t size;
    char *bytes = file_read(path, MAX_FILE_BYTES, &size, error);
    const bool ok = bytes && programme_parse(programme, bytes, size, path, overrides, error);
    free(bytes);
    return ok;
}

void programme_free(Programme *programme)
{
    for (size_t i = 0; i < programme->study_count; i++)
        text_free(&programme->studies[i].scene_warnings);
    points_free_inputs(programme);
    arena_free(&programme->arena);
}
