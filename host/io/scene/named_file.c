#include "io/scene/named_file.h"

#include <stdio.h>
#include <string.h>

#include "base/choice.h"
#include "base/embedded.h"
#include "base/error.h"
#include "base/file.h"

enum {
    MOST_BUILTINS = 32
};

const FileKind module_files = {"module", "modules/", ".json", 16 << 20};
const FileKind behaviour_files = {"behaviour", "behaviours/", ".lua", MOST_LUA_BYTES};

bool named_file_builtin(const FileKind *kind, size_t index, BuiltinFile *file)
{
    for (const EmbeddedFile *own = embedded_shapes; own->path; own++) {
        if (strncmp(own->path, kind->folder, strlen(kind->folder)) != 0 || index-- > 0)
            continue;
        const char *name = own->path + strlen(kind->folder);
        snprintf(file->name, sizeof file->name, "%.*s", (int)strcspn(name, "."), name);
        file->text = own->text;
        return true;
    }
    return false;
}

static bool find_builtin(const FileKind *kind, const char *word, ShoalScene *scene, NamedFile *file,
                         ShoalError *error)
{
    BuiltinFile builtins[MOST_BUILTINS] = {0};
    const char *names[MOST_BUILTINS] = {0};
    size_t count = 0, index = 0;
    for (; count < MOST_BUILTINS && named_file_builtin(kind, count, &builtins[count]); count++)
        names[count] = builtins[count].name;
    if (!choice_find(kind->what, word, names, count, &index, error)) {
        error_prefix(error, "not a %s file, and not built in", kind->ending);
        return false;
    }
    *file = (NamedFile){scene_printf_name(scene, error, "%s", names[index]), builtins[index].text};
    return file->path != NULL;
}

bool named_file_find(const FileKind *kind, const char *name, ShoalScene *scene, NamedFile *file,
                     ShoalError *error)
{
    if (!strpbrk(name, "./"))
        return find_builtin(kind, name, scene, file, error);
    *file = (NamedFile){scene_resolve_path(scene, name, error), NULL};
    return file->path != NULL;
}

char *named_file_read(const FileKind *kind, NamedFile file, size_t *size, ShoalError *error)
{
    if (!file.builtin)
        return file_read(file.path, kind->most_bytes, size, error);
    *size = strlen(file.builtin);
    return string_copy(file.builtin, error);
}
