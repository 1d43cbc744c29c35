/* Loading a scene with settings laid over its file. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "io/scene/module_file.h"
#include "io/scene/overlay.h"
#include "io/scene/scene_json.h"
#include "io/scene/stand.h"
#include "io/text/json_syntax.h"
#include "io/urdf/urdf_file.h"

static cJSON *read_json(const char *path, ShoalError *error)
{
    size_t size;
    char *bytes = file_read(path, SCENE_MAX_FILE_BYTES, &size, error);
    cJSON *json = bytes ? json_parse(bytes, size, path, error) : NULL;
    free(bytes);
    return json;
}

static cJSON *describe_urdf(const char *path, ShoalError *error)
{
    ShoalScene *owner = scene_create(path, error);
    const ShoalScene *type = owner ? module_type_load(path, owner, error) : NULL;
    cJSON *json = type ? stand_describe(type, error) : NULL;
    shoal_scene_free(owner);
    return json;
}

static void name_settings(const char *path, const ShoalSetting *settings, size_t count,
                          ShoalError *error)
{
    Text list = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s%.60s=%.40s", i ? ", " : " with ", settings[i].key,
                    settings[i].value);
    error_prefix(error, "%s%.300s", path, list.length ? list.data : "");
    text_free(&list);
}

/* The reader takes any parameter, so a slip in a name would otherwise go unseen. */
static void warn_if_unused(ShoalScene *scene, const char *name)
{
    for (const Behaviour *script = scene->population.behaviours; script; script = script->next)
        if (strstr(script->source, name))
            return;
    scene_warn(scene, "the parameter \"%s\" is set, but no script mentions it", name);
}

static bool take_digest(cJSON *json, uint64_t *digest, ShoalError *error)
{
    cJSON_DeleteItemFromObject(json, "seed");
    char *text = cJSON_PrintUnformatted(json);
    if (!text)
        return FAILURE(error, "out of memory");
    *digest = hash_bytes(HASH_START, text, strlen(text));
    cJSON_free(text);
    return true;
}

static ShoalScene *read_overlaid(cJSON *json, const char *path, const ShoalSetting *settings,
                                 size_t count, ShoalError *error)
{
    const char **added = allocate(count, sizeof *added, error);
    bool ok = added;
    for (size_t i = 0; ok && cJSON_IsObject(json) && i < count; i++)
        ok = overlay_set(json, settings[i], &added[i], error);
    ShoalScene *scene =
        ok ? scene_json_read(json, path, urdf_file_is_named(path) ? "" : path, error) : NULL;
    for (size_t i = 0; scene && i < count; i++)
        if (added[i])
            warn_if_unused(scene, added[i]);
    if (!scene)
        name_settings(path, settings, ok ? count : 0, error);
    free(added);
    return scene;
}

ShoalScene *overlay_load(const char *path, const ShoalSetting *settings, size_t count,
                         uint64_t *digest, ShoalError *error)
{
    cJSON *json = urdf_file_is_named(path) ? describe_urdf(path, error) : read_json(path, error);
    ShoalScene *scene = json ? read_overlaid(json, path, settings, count, error) : NULL;
    const bool ok = scene && (!digest || take_digest(json, digest, error));
    cJSON_Delete(json);
    if (!ok)
        shoal_scene_free(scene);
    return ok ? scene : NULL;
}

ShoalScene *shoal_scene_load_with(const char *path, const ShoalSetting *settings, size_t count,
                                  ShoalError *error)
{
    return count ? overlay_load(path, settings, count, NULL, error) : shoal_scene_load(path, error);
}
