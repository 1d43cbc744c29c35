/* A scene as bytes: its text, and every file that was read with it. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/archive.h"
#include "base/error.h"
#include "model/identity.h"

/* No path starts so. */
#define KEY(word) "\n" word

static ShoalScene *read_source(const char *name, const char *json, ShoalError *error)
{
    return json ? shoal_scene_parse(json, name, error) : shoal_scene_load(name, error);
}

static bool fingerprint(const ShoalScene *scene, Text *digits, ShoalError *error)
{
    uint64_t hash;
    const bool ok = identity_hash_scene(scene, &hash, error);
    text_printf(digits, "%016" PRIx64, hash);
    return ok && text_check(digits, error);
}

ShoalScene *shoal_scene_pack(const char *name, const char *json, ShoalPackedScene *packed,
                             ShoalError *error)
{
    Text bytes = {0}, digits = {0};
    archive_record_to(&bytes);
    archive_add(KEY("name"), name, strlen(name));
    if (json)
        archive_add(KEY("json"), json, strlen(json));
    ShoalScene *scene = read_source(name, json, error);
    bool ok = scene && fingerprint(scene, &digits, error);
    if (ok)
        archive_add(KEY("fingerprint"), digits.data, digits.length);
    archive_record_to(NULL);
    text_free(&digits);
    if (!(ok = ok && text_check(&bytes, error))) {
        text_free(&bytes);
        shoal_scene_free(scene);
    }
    *packed = ok ? (ShoalPackedScene){bytes.data, bytes.length} : (ShoalPackedScene){0};
    return ok ? scene : NULL;
}

void shoal_packed_scene_free(ShoalPackedScene *packed)
{
    if (!packed)
        return;
    free(packed->bytes);
    *packed = (ShoalPackedScene){0};
}

ShoalScene *shoal_scene_unpack(const void *bytes, size_t size, ShoalError *error)
{
    archive_replay((Cursor){bytes, size});
    const char *name = archive_find(KEY("name")).at, *saved = archive_find(KEY("fingerprint")).at;
    const bool is_packed =
        (name && saved) || BAD_INPUT(error, "these bytes are not a packed scene, or are cut short");
    ShoalScene *scene = is_packed ? read_source(name, archive_find(KEY("json")).at, error) : NULL;
    archive_replay((Cursor){0});
    Text digits = {0};
    const bool ok = scene && fingerprint(scene, &digits, error) &&
                    (strcmp(digits.data, saved) == 0 ||
                     BAD_INPUT(error,
                               "%s: the scene is not as it was packed, since shoal or a file "
                               "beside one of its meshes has changed; read it afresh",
                               name));
    text_free(&digits);
    if (!ok)
        shoal_scene_free(scene);
    return ok ? scene : NULL;
}
