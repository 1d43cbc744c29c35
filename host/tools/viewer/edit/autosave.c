#include "tools/viewer/edit/autosave.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/error.h"
#include "base/file.h"
#include "io/text/json_node.h"
#include "io/text/json_syntax.h"
#include "io/text/json_writer.h"
#include "tools/viewer/edit/user_folder.h"

enum {
    VERSION = 1,
    MOST_BYTES = 256 << 20
};

static Text lock_path(const Autosave *autosave)
{
    Text path = {0};
    text_printf(&path, "%s.lock", autosave->path.data);
    return path;
}

static bool take(Autosave *autosave, const char *folder, const char *name)
{
    text_printf(&autosave->path, "%s%s", folder, name);
    Text path = lock_path(autosave);
    struct flock whole = {.l_type = F_WRLCK};
    autosave->lock = path.failed ? -1 : open(path.data, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    text_free(&path);
    if (autosave->lock >= 0 && fcntl(autosave->lock, F_SETLK, &whole) == 0)
        return true;
    autosave_abandon(autosave);
    return false;
}

void autosave_abandon(Autosave *autosave)
{
    if (autosave->path.length > 0 && autosave->lock >= 0)
        close(autosave->lock);
    text_free(&autosave->path);
    *autosave = (Autosave){0};
}

void autosave_discard(Autosave *autosave)
{
    if (autosave->path.length == 0)
        return;
    Text lock = lock_path(autosave);
    unlink(autosave->path.data);
    if (!lock.failed)
        unlink(lock.data);
    text_free(&lock);
    autosave_abandon(autosave);
}

/* Names sort by the time. */
static bool start(Autosave *autosave, ShoalError *error)
{
    char folder[PATH_MAX], name[64];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(name, sizeof name, "%012lld.%09ld-%d.json", (long long)now.tv_sec, now.tv_nsec,
             (int)getpid());
    return user_folder(FOLDER_AUTOSAVES, folder, error) && directory_make(folder, error) &&
           (take(autosave, folder, name) ||
            FAILURE(error, "%s: cannot keep an autosave there: %s", folder, strerror(errno)));
}

bool autosave_update(Autosave *autosave, const Document *document, ShoalError *error)
{
    if (!document->is_modified) {
        autosave_discard(autosave);
        return true;
    }
    Text text = {0};
    JsonWriter json = json_begin(&text);
    json_integer(&json, "version", VERSION);
    json_string(&json, "kind", document_kind_names[document->kind]);
    json_string(&json, "path", document->path);
    json_string(&json, "folder", document->folder);
    json_string(&json, "text", document->now->text.data);
    json_end(&json);
    const bool ok = (autosave->path.length > 0 || start(autosave, error)) &&
                    text_save(&text, autosave->path.data, error);
    text_free(&text);
    return ok;
}

static bool read_copy(const cJSON *json, const char *wanted, Document *document)
{
    const char *kind = cJSON_GetStringValue(tree_member(json, "kind")),
               *path = cJSON_GetStringValue(tree_member(json, "path"));
    const char *folder = cJSON_GetStringValue(tree_member(json, "folder")),
               *text = cJSON_GetStringValue(tree_member(json, "text"));
    ShoalError error;
    size_t index;
    if (!kind || !path || !folder || !text || (*wanted && strcmp(wanted, path) != 0) ||
        !json_check_version(&(JsonNode){.value = json}, "autosave", VERSION, &error) ||
        !choice_find("kind", kind, document_kind_names, DOCUMENT_KINDS, &index, &error) ||
        !(document_parse(document, (DocumentKind)index, text, folder, &error) ||
          document_parse(document, (DocumentKind)index, text, NULL, &error)))
        return false;
    snprintf(document->path, sizeof document->path, "%s", path);
    document->saved_hash = 0;
    document->is_modified = true;
    return true;
}

static bool open_copy(const char *file, const char *wanted, Document *document)
{
    ShoalError error;
    size_t size;
    char *bytes = file_read(file, MOST_BYTES, &size, &error);
    cJSON *json = bytes ? json_parse(bytes, size, file, &error) : NULL;
    const bool ok = json && read_copy(json, wanted, document);
    cJSON_Delete(json);
    free(bytes);
    return ok;
}

bool autosave_recover(Autosave *autosave, const char *path, Document *document)
{
    char folder[PATH_MAX];
    FileNames names = {0};
    if (user_folder(FOLDER_AUTOSAVES, folder, NULL))
        folder_list(folder, ".json", &names);
    for (size_t i = names.count; i-- > 0 && autosave->path.length == 0;)
        if (take(autosave, folder, names.items[i].text) &&
            !open_copy(autosave->path.data, path, document))
            autosave_abandon(autosave);
    array_free(&names.any);
    return autosave->path.length > 0;
}
