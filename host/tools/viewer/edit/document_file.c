/* Opening and saving a document. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "io/scene/scene_json.h"
#include "io/shapes/shape_file.h"
#include "io/shapes/shape_text.h"
#include "io/text/json_syntax.h"
#include "io/urdf/urdf_file.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/playback/subject.h"

const char *const document_kind_names[DOCUMENT_KINDS] = {"scene", "module", "target"};

static const char *leaf_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool folder_of(const char *path, char folder[PATH_MAX], ShoalError *error)
{
    char given[PATH_MAX];
    snprintf(given, sizeof given, "%.*s.", (int)(leaf_of(path) - path), path);
    if (!realpath(given, folder))
        return BAD_INPUT(error, "%s: cannot find its folder: %s", path, strerror(errno));
    const size_t length = strlen(folder);
    if (length + 1 + strlen(leaf_of(path)) >= PATH_MAX)
        return BAD_INPUT(error, "%s: the whole path is too long; choose a shorter one", path);
    snprintf(folder + length, PATH_MAX - length, "%s", length > 1 ? "/" : "");
    return true;
}

static void mark_saved(Document *document, const char *folder, const char *path)
{
    const size_t length = (size_t)snprintf(document->path, PATH_MAX, "%s", path ? folder : "");
    snprintf(document->path + length, PATH_MAX - length, "%s", path ? leaf_of(path) : "");
    document->saved_hash =
        hash_bytes(HASH_START, document->now->text.data, document->now->text.length);
    document->is_modified = false;
}

static bool start(Document *document, DocumentKind kind, Revision *revision, const char *folder,
                  const char *path)
{
    if (!revision)
        return false;
    document_free(document);
    document->kind = kind;
    document->now = revision;
    snprintf(document->folder, PATH_MAX, "%s", folder);
    mark_saved(document, folder, path);
    return true;
}

bool document_parse(Document *document, DocumentKind kind, const char *text, const char *folder,
                    ShoalError *error)
{
    char real[PATH_MAX];
    return folder_of(folder ? folder : "", real, error) &&
           start(document, kind, revision_of_text(kind, text, real, error), real, NULL);
}

bool document_create(Document *document, DocumentKind kind, ShoalError *error)
{
    static const char *const blanks[DOCUMENT_KINDS] = {
        "{\"version\": 1, \"ground\": {\"friction\": 0.8}}", "{\"version\": 1, \"about\": \"\"}",
        ""};
    return document_parse(document, kind, blanks[kind], NULL, error);
}

/* A shape from a format that could not hold the edits has no file of its own. */
static bool open_shape(Document *document, const char *path, const char *folder, ShoalError *error)
{
    ShoalShape *shape = shoal_shape_load(path, error);
    if (!shape)
        return false;
    Text text = {0};
    shape_text_write(shape, &text);
    const bool has_file = file_is_same(path, path) && shape_file_keeps_marks(path);
    const bool ok = text_check(&text, error) &&
                    start(document, DOCUMENT_TARGET,
                          revision_of_text(DOCUMENT_TARGET, text.data, folder, error), folder,
                          has_file ? path : NULL);
    text_free(&text);
    shoal_shape_free(shape);
    return ok;
}

static bool open_json(Document *document, const char *path, const char *folder, ShoalError *error)
{
    size_t size;
    char *bytes = file_read(path, SCENE_MAX_FILE_BYTES, &size, error);
    cJSON *tree = bytes ? json_parse(bytes, size, path, error) : NULL;
    free(bytes);
    if (!tree)
        return false;
    const DocumentKind kind = tree_member(tree, "about") || tree_member(tree, "self_collision")
                                  ? DOCUMENT_MODULE
                                  : DOCUMENT_SCENE;
    if (start(document, kind, revision_of_tree(kind, tree, folder, error), folder, path))
        return true;
    error_prefix(error, "%s", path);
    return false;
}

static bool open_urdf(Document *document, const char *path, const char *folder, ShoalError *error)
{
    Document fresh = {.changes = document->changes};
    const bool ok =
        document_parse(&fresh, DOCUMENT_SCENE, "{\"version\": 1, \"ground\": {}}", folder, error) &&
        edit_import(&fresh, path, error) && edit_rest(&fresh, error);
    document_free(ok ? document : &fresh);
    if (ok)
        *document = fresh;
    return ok;
}

bool document_open(Document *document, const char *path, ShoalError *error)
{
    char folder[PATH_MAX];
    const SubjectKind kind = subject_kind_of(path);
    if (kind != SUBJECT_SCENE && kind != SUBJECT_TANKS)
        return BAD_INPUT(error, "%s: only a scene, a module or a shape can be edited", path);
    return folder_of(path, folder, error) &&
           (kind == SUBJECT_TANKS      ? open_shape
            : urdf_file_is_named(path) ? open_urdf
                                       : open_json)(document, path, folder, error);
}

static bool export_shape(const ShoalShape *shape, const char *path, ShoalError *error)
{
    if (!shape)
        return BAD_INPUT(error, "the target is empty; add a cube first");
    if (!shape_file_keeps_marks(path))
        return BAD_INPUT(
            error,
            "%s: that format has no seeds; save as .txt, and convert that with `shoal shape --out`",
            path);
    return shoal_shape_save(shape, path, error);
}

bool document_export(const Document *document, const char *path, ShoalError *error)
{
    if (document->kind == DOCUMENT_TARGET)
        return export_shape(document->now->shape, path, error);
    char folder[PATH_MAX];
    Text text = {0};
    cJSON *tree = cJSON_Duplicate(document->now->tree, true);
    bool ok = (tree || FAILURE(error, "out of memory")) && folder_of(path, folder, error) &&
              tree_move_folder(tree, document->folder, folder, error);
    if (ok)
        tree_print(&text, tree);
    ok = ok && text_save(&text, path, error);
    text_free(&text);
    cJSON_Delete(tree);
    return ok;
}

bool document_name(Document *document, const char *path, ShoalError *error)
{
    char folder[PATH_MAX], given[PATH_MAX];
    snprintf(given, sizeof given, "%s", path);
    if (!folder_of(given, folder, error) || !document_move(document, folder, error))
        return false;
    mark_saved(document, folder, given);
    return true;
}

bool document_save(Document *document, const char *path, ShoalError *error)
{
    return document_export(document, path, error) && document_name(document, path, error);
}
