/* The top level of a scene file. */
#include "io/scene/scene_json.h"

#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "features/feature.h"
#include "io/scene/body_json.h"
#include "io/scene/container_json.h"
#include "io/scene/generator_json.h"
#include "io/scene/matter_json.h"
#include "io/scene/mechanism_json.h"
#include "io/scene/module_file.h"
#include "io/scene/robot_json.h"
#include "io/scene/setup_json.h"
#include "io/scene/stand.h"
#include "io/text/json_syntax.h"
#include "io/urdf/urdf_file.h"

enum {
    VERSION = 1
};

static bool read_ground(const JsonObject *top, ShoalScene *scene, ShoalError *error)
{
    const JsonNode node = json_object_member(top, "ground");
    JsonObject ground;
    scene->has_ground = node.value != NULL;
    const JsonNode container = json_object_member(top, "container");
    return (!node.value || (json_object_open(&ground, &node, &ground_parameters, NULL, error) &&
                            json_object_read(&ground, &scene->ground, error))) &&
           container_json_read(&container, scene, error);
}

static bool read_bodies(const JsonObject *top, ShoalScene *scene, ShoalError *error)
{
    const JsonNode node = json_object_member(top, "bodies");
    return !node.value || body_json_read_list(&node, BODY_OF_SCENE, scene, error);
}

static bool read_generators(const JsonObject *top, ShoalScene *scene, ShoalError *error)
{
    const JsonNode node = json_object_member(top, "generators");
    return !node.value || generator_json_read_list(&node, scene, error);
}

static bool read_robots(const JsonObject *top, ShoalScene *scene, ShoalError *error)
{
    const JsonNode robots = json_object_member(top, "robots"),
                   code = json_object_member(top, "script");
    const JsonNode settings = json_object_member(top, "parameters");
    const Behaviour *script = NULL;
    const char *parameters = NULL;
    return robot_json_read_list(&robots, scene, error) &&
           mechanism_json_read(top, scene, true, error) &&
           setup_json_read_behaviour(&code, scene, &script, error) &&
           setup_json_read_parameters(&settings, scene, &parameters, error) &&
           population_admit_scene(scene, script, parameters, error);
}

static bool hold_back_waiting(ShoalScene *scene, ShoalError *error)
{
    for (size_t i = 0; i < scene->body_count; i++) {
        SceneBody *body = &scene->bodies[i];
        if (body->is_waiting && body->is_static)
            return BAD_INPUT(error,
                             "\"%s\" is both %s and waiting; only what moves freely can be spawned",
                             body->name, body->is_kinematic ? "kinematic" : "static");
        body->birth = body->is_waiting ? INFINITY : body->birth;
    }
    return true;
}

static bool check_not_module(const cJSON *json, ShoalError *error)
{
    return !(cJSON_GetObjectItem(json, "about") || cJSON_GetObjectItem(json, "self_collision")) ||
           BAD_INPUT(error, "only a module has \"about\" or \"self_collision\"; to run one, name "
                            "its file in a scene, as in {\"robots\": [{\"type\": \"arm.json\"}]}");
}

static bool read_scene(const cJSON *json, ShoalScene *scene, ShoalError *error)
{
    static const char *const own_keys[] = {"$schema",    "version",      "ground",   "container",
                                           "bodies",     "generators",   "robots",   "script",
                                           "parameters", MECHANISM_KEYS, MATTER_KEYS};
    const char *other_keys[COUNT_OF(own_keys) + MOST_FEATURE_KEYS];
    memcpy(other_keys, own_keys, sizeof own_keys);
    features_list_keys(other_keys, COUNT_OF(own_keys), false);
    const JsonNode root = {.value = json};
    JsonObject top;
    const bool ok =
        json_expect(&root, cJSON_Object, "an object such as {\"bodies\": [...]}", error) &&
        json_check_version(&root, "scene", VERSION, error) && check_not_module(json, error) &&
        json_object_open(&top, &root, &scene_parameters, other_keys, error) &&
        json_object_read(&top, scene, error) && read_ground(&top, scene, error) &&
        read_bodies(&top, scene, error) && read_generators(&top, scene, error) &&
        features_read_early(&top, scene, error) && read_robots(&top, scene, error) &&
        hold_back_waiting(scene, error) && matter_json_read(&top, scene, error) &&
        features_read(&top, scene, false, error) && container_check_contents(scene, error);
    if (ok)
        features_fit_timestep(scene, json_object_member(&top, "timestep").value);
    return ok;
}

ShoalScene *scene_json_read(const cJSON *json, const char *name, const char *path,
                            ShoalError *error)
{
    ShoalScene *scene = scene_create(name, error);
    if (scene && scene_enter_folder_of(scene, path, error) && read_scene(json, scene, error))
        return scene;
    shoal_scene_free(scene);
    return NULL;
}

/* `path` is "" for text that came from no file. */
static ShoalScene *parse(const char *bytes, size_t size, const char *name, const char *path,
                         ShoalError *error)
{
    cJSON *json = json_parse(bytes, size, name, error);
    ShoalScene *scene = json ? scene_json_read(json, name, path, error) : NULL;
    if (json && !scene)
        error_prefix(error, "%s", name);
    cJSON_Delete(json);
    return scene;
}

ShoalScene *shoal_scene_parse(const char *json, const char *name, ShoalError *error)
{
    return parse(json, strlen(json), name ? name : "scene", "", error);
}

static ShoalScene *stand_module(const char *path, ShoalError *error)
{
    ShoalScene *scene = scene_create(path, error);
    const ShoalScene *type = scene ? module_type_load(path, scene, error) : NULL;
    cJSON *json = type ? stand_describe(type, error) : NULL;
    const bool ok = json && read_scene(json, scene, error);
    cJSON_Delete(json);
    if (!ok)
        shoal_scene_free(scene);
    return ok ? scene : NULL;
}

ShoalScene *shoal_scene_load(const char *path, ShoalError *error)
{
    if (urdf_file_is_named(path))
        return stand_module(path, error);
    size_t size;
    char *bytes = file_read(path, SCENE_MAX_FILE_BYTES, &size, error);
    ShoalScene *scene = bytes ? parse(bytes, size, path, path, error) : NULL;
    free(bytes);
    return scene;
}
