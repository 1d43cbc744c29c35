#include "io/shapes/shape_file.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/archive.h"
#include "base/choice.h"
#include "base/count_of.h"
#include "base/embedded.h"
#include "base/file.h"
#include "io/shapes/shape_formats.h"
#include "io/shapes/shape_sniff.h"
#include "io/shapes/shape_text.h"

enum {
    MAX_FILE_BYTES = 256 << 20
};

typedef struct Format {
    const char *extension;
    const char *up; /* By the format's convention. */
    ShapeReader *read;
    ShapeWriter *write;
    bool keeps_marks;
} Format;

static bool write_layers(const ShoalShape *shape, Text *text, ShoalError *error)
{
    shape_text_write(shape, text);
    return text_check(text, error);
}

static const Format text_format = {NULL, "z", shape_layers_read, write_layers, true};

static const Format formats[] = {{"csv", "z", shape_csv_read, shape_csv_write, true},
                                 {"tsv", "z", shape_csv_read, NULL, false},
                                 {"json", "z", shape_json_read, shape_json_write, true},
                                 {"vox", "z", shape_vox_read, shape_vox_write, false},
                                 {"binvox", "y", shape_binvox_read, NULL, false},
                                 {"stl", "z", shape_mesh_read, shape_stl_write, false},
                                 {"ply", "z", shape_mesh_read, NULL, false},
                                 {"off", "z", shape_mesh_read, NULL, false},
                                 {"obj", "y", shape_mesh_read, NULL, false},
                                 {"gltf", "y", shape_mesh_read, NULL, false},
                                 {"glb", "y", shape_mesh_read, NULL, false},
                                 {"dae", "y", shape_mesh_read, NULL, false},
                                 /* Known, so that they are not taken for text. */
                                 {.extension = "3ds"},
                                 {.extension = "3mf"},
                                 {.extension = "amf"},
                                 {.extension = "blend"},
                                 {.extension = "fbx"},
                                 {.extension = "qb"},
                                 {.extension = "schem"},
                                 {.extension = "step"},
                                 {.extension = "stp"},
                                 {.extension = "usd"},
                                 {.extension = "vdb"},
                                 {.extension = "vtk"},
                                 {.extension = "xls"},
                                 {.extension = "xlsx"}};

/* Each is embedded as NAME.txt. */
static const char *const builtin_names[] = {"wrench", "legged-robot", "hollow-box",
                                            "arch",   "torus",        "frame"};

static const Format *find_format(const char *extension)
{
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return &text_format;
}

static const Format *format_named_by(const char *path)
{
    const char *dot = strrchr(path, '.');
    return find_format(dot ? dot + 1 : NULL);
}

static ShoalShape *read_as(const Format *format, ShapeInput input, const ShoalShapeOptions *options,
                           ShoalError *error)
{
    const ShoalShapeOptions given = options ? *options : (ShoalShapeOptions){0};
    Sketch sketch = {.upright = upright_find(given.up ? given.up : format->up, error),
                     .source.format = format->extension};
    input.format = format->extension;
    input.mesh_size = given.size;
    input.obeys_up_axis = !given.up && format == find_format("dae");
    if (input.obeys_up_axis)
        shape_note(&sketch.source, "Took the file's <up_axis> as up; --up turns it.");
    else if (!given.up && strcmp(format->up, "z") != 0)
        shape_note(&sketch.source, "Took %s as up; --up turns it.", format->up);
    ShoalShape *shape = sketch.upright && format->read(&input, &sketch, error)
                            ? sketch_to_shape(&sketch, input.name, given.join, error)
                            : NULL;
    sketch_free(&sketch);
    return shape;
}

static bool check_readable(const char *path, ShoalError *error)
{
    const Format *format = format_named_by(path);
    return format->read ||
           BAD_INPUT(error, "%s: shoal does not read .%s; export it as .stl, .obj, .vox or .csv",
                     path, format->extension);
}

ShoalShape *shape_read(const char *bytes, size_t size, const char *name,
                       const ShoalShapeOptions *options, ShoalError *error)
{
    if (!check_readable(name, error))
        return NULL;
    const Format *format = format_named_by(name);
    /* Text can go by any name, even that of a cell list. */
    if (format == &text_format || shape_sniff_layers(bytes, size))
        format = find_format(shape_sniff(bytes, size));
    return read_as(format, (ShapeInput){.bytes = bytes, .size = size, .name = name}, options,
                   error);
}

static ShoalShape *load_file(const char *path, const ShoalShapeOptions *options, ShoalError *error)
{
    size_t size;
    char *bytes =
        check_readable(path, error) ? file_read(path, MAX_FILE_BYTES, &size, error) : NULL;
    ShoalShape *shape = bytes ? shape_read(bytes, size, path, options, error) : NULL;
    free(bytes);
    return shape;
}

static ShoalShape *load_builtin(const char *word, const ShoalShapeOptions *options,
                                ShoalError *error)
{
    size_t index;
    if (!choice_find("built-in shape", word, builtin_names, COUNT_OF(builtin_names), &index,
                     error)) {
        error_prefix(error, "no file named \"%s\"", word);
        return NULL;
    }
    const char *name = builtin_names[index];
    for (const EmbeddedFile *file = embedded_shapes; file->path; file++)
        if (strncmp(file->path, name, strlen(name)) == 0 && file->path[strlen(name)] == '.')
            return shape_read(file->text, strlen(file->text), name, options, error);
    error_set(error, SHOAL_FAILURE, "this build lacks shapes/%s.txt", name);
    return NULL;
}

/* A directory does not hide a built-in shape, so `assemble wrench --out wrench` works twice. */
static bool is_file(const char *path)
{
    struct stat status;
    return archive_find(path).at || (stat(path, &status) == 0 && !S_ISDIR(status.st_mode));
}

ShoalShape *shape_import_beside(const char *name, const char *path,
                                const ShoalShapeOptions *options, ShoalError *error)
{
    const bool is_builtin = !is_file(path) && !strchr(name, '/');
    return is_builtin ? load_builtin(name, options, error) : load_file(path, options, error);
}

ShoalShape *shoal_shape_import(const char *source, const ShoalShapeOptions *options,
                               ShoalError *error)
{
    return shape_import_beside(source, source, options, error);
}

ShoalShape *shoal_shape_load(const char *source, ShoalError *error)
{
    return shoal_shape_import(source, NULL, error);
}

ShoalShape *shoal_shape_parse(const char *text, const char *name, ShoalError *error)
{
    const ShapeInput input = {.bytes = text, .size = strlen(text), .name = name ? name : "shape"};
    return read_as(&text_format, input, NULL, error);
}

bool shoal_shape_save(const ShoalShape *shape, const char *path, ShoalError *error)
{
    const Format *format = format_named_by(path);
    if (!format->write)
        return BAD_INPUT(error, "%s: shoal does not write .%s; use .txt, .csv, .json, .vox or .stl",
                         path, format->extension);
    Text bytes = {0};
    bool ok = format->write(shape, &bytes, error);
    if (!ok)
        error_prefix(error, "%s", path);
    ok = ok && text_save(&bytes, path, error);
    text_free(&bytes);
    return ok;
}

bool shape_file_is_as_saved(const char *path)
{
    const Format *format = format_named_by(path);
    const bool could_be = format->write && !shape_file_is_mesh(path);
    size_t size = 0;
    char *bytes = could_be ? file_read(path, MAX_FILE_BYTES, &size, NULL) : NULL;
    ShoalShape *shape = bytes ? shape_read(bytes, size, path, NULL, NULL) : NULL;
    Text saved = {0};
    const bool is_same = shape && format->write(shape, &saved, NULL) && saved.length == size &&
                         memcmp(saved.data, bytes, size) == 0;
    text_free(&saved);
    shoal_shape_free(shape);
    free(bytes);
    return is_same;
}

bool shape_file_is_mesh(const char *path)
{
    return format_named_by(path)->read == shape_mesh_read;
}

bool shape_file_keeps_marks(const char *path)
{
    return format_named_by(path)->keeps_marks;
}

const char *shoal_shape_builtin_name(size_t index)
{
    return index < COUNT_OF(builtin_names) ? builtin_names[index] : NULL;
}
