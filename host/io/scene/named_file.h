/* A file that a scene names: one of its own, or a built-in one. */
#ifndef SHOAL_SCENE_NAMED_FILE_H
#define SHOAL_SCENE_NAMED_FILE_H

#include "base/file.h"
#include "model/scene.h"

typedef struct FileKind {
    const char *what;   /* Such as "module". */
    const char *folder; /* Of the built-in ones, below shapes/ and with its slash. */
    const char *ending;
    size_t most_bytes;
} FileKind;

typedef struct NamedFile {
    const char *path;    /* The plain name, for a built-in one. */
    const char *builtin; /* Its text, or NULL. */
} NamedFile;

extern const FileKind module_files, behaviour_files;

typedef struct BuiltinFile {
    char name[32];
    const char *text;
} BuiltinFile;

/* False past the last one. */
bool named_file_builtin(const FileKind *kind, size_t index, BuiltinFile *file);

/* A name with no dot or slash is a built-in one's. */
bool named_file_find(const FileKind *kind, const char *name, ShoalScene *scene, NamedFile *file,
                     ShoalError *error);
/* The caller frees the bytes. */
char *named_file_read(const FileKind *kind, NamedFile file, size_t *size, ShoalError *error);

#endif
