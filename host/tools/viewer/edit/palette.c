#include "tools/viewer/edit/palette.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/error.h"
#include "base/file.h"
#include "io/scene/named_file.h"
#include "tools/viewer/edit/commands.h"

#define VOLUME "\"shape\": {\"box\": [0.2, 0.2, 0.1]}"

static const Stock builtin_stock[] = {
    {SHELF_OBJECTS, {"box"}, "\"shape\": {\"box\": [0.1, 0.1, 0.1]}, \"colour\": \"#f0b030\""},
    {SHELF_OBJECTS, {"ball"}, "\"shape\": {\"sphere\": 0.05}, \"colour\": \"#56b4e9\""},
    {SHELF_OBJECTS,
     {"cylinder"},
     "\"shape\": {\"cylinder\": {\"radius\": 0.05, \"length\": 0.1}}, \"colour\": \"#2bb08c\""},
    {SHELF_OBJECTS,
     {"capsule"},
     "\"shape\": {\"capsule\": {\"radius\": 0.03, \"length\": 0.1}}, \"colour\": \"#9a8fd0\""},
    {SHELF_OBJECTS, {"wall"}, "\"shape\": {\"box\": [1, 0.04, 0.2]}, \"static\": true"},
    {SHELF_OBJECTS,
     {"terrain"},
     "\"friction\": 0.8, \"shape\": {\"heightfield\": {\"size\": [4, 4, 1e-5], \"samples\": [81, "
     "81]}}"},
    {SHELF_PARTICLES, {"water"}, VOLUME},
    {SHELF_PARTICLES, {"oil"}, VOLUME},
    {SHELF_PARTICLES, {"goo"}, VOLUME},
    {SHELF_PARTICLES, {"sand"}, VOLUME},
    {SHELF_PARTICLES, {"debris"}, VOLUME},
    {SHELF_PARTICLES, {"soft"}, "\"shape\": {\"box\": [0.1, 0.1, 0.1]}"},
    {SHELF_PARTICLES, {"cloth"}, "\"length\": 0.4, \"width\": 0.4"},
    {SHELF_PARTICLES, {"rope"}, "\"position\": [-0.25, 0, 0], \"to\": [0.25, 0, 0]"},
};

enum {
    PRIMITIVES = 4 /* The first, of which a module can be made. */
};

const Stock *stock_named(const char *name)
{
    const Stock *stock = builtin_stock;
    while (stock + 1 < builtin_stock + COUNT_OF(builtin_stock) &&
           strcmp(stock->name.text, name) != 0)
        stock++;
    return stock;
}

static void add_builtin_names(const FileKind *kind, FileNames *names)
{
    BuiltinFile file;
    for (size_t i = 0; named_file_builtin(kind, i, &file); i++) {
        FileName name = {{0}};
        snprintf(name.text, sizeof name.text, "%s", file.name);
        ARRAY_ADD(names, name);
    }
}

static void shelve(Shelf shelf, FileNames *names, Stocks *stocks)
{
    FOR_EACH_ITEM (const FileName, name, names) {
        const Stock stock = {shelf, *name, NULL};
        ARRAY_ADD(stocks, stock);
    }
    array_free(&names->any);
}

void palette_list(DocumentKind kind, Stocks *stocks)
{
    FileNames names = {0};
    char folder[PATH_MAX];
    if (kind == DOCUMENT_TARGET)
        return;
    if (kind == DOCUMENT_SCENE)
        add_builtin_names(&module_files, &names);
    shelve(SHELF_MODULES, &names, stocks);
    ARRAY_APPEND(stocks, builtin_stock,
                 kind == DOCUMENT_SCENE ? COUNT_OF(builtin_stock) : PRIMITIVES);
    if (user_folder(FOLDER_PALETTE, folder, NULL))
        folder_list(folder, ".json", &names);
    shelve(SHELF_SAVED, &names, stocks);
}

static bool path_in_palette(const char *name, const char *ending, Text *path, ShoalError *error)
{
    char folder[PATH_MAX];
    if (!user_folder(FOLDER_PALETTE, folder, error) || !directory_make(folder, error))
        return false;
    text_printf(path, "%s%s%s", folder, name, ending);
    return text_check(path, error);
}

bool edit_add_stock(Document *document, const Stock *stock, ShoalError *error)
{
    const char *name = stock->name.text;
    Clip clip = {.folder = "/"};
    Text path = {0};
    if (stock->shelf == SHELF_MODULES)
        text_printf(&clip.text, "{\"robots\": [{\"name\": \"%s\", \"type\": \"%s\"}]}", name, name);
    else if (stock->shelf == SHELF_OBJECTS)
        text_printf(&clip.text, "{\"bodies\": [{\"name\": \"%s\", %s}]}", name, stock->json);
    else if (stock->shelf == SHELF_PARTICLES)
        text_printf(&clip.text, "{\"particles\": [{\"name\": \"%s\", \"type\": \"%s\", %s}]}", name,
                    name, stock->json);
    const bool ok =
        stock->shelf == SHELF_SAVED
            ? path_in_palette(name, "", &path, error) && edit_import(document, path.data, error)
            : text_check(&clip.text, error) && edit_paste(document, &clip, error);
    text_free(&path);
    text_free(&clip.text);
    return ok;
}

static bool save_selection(const Document *document, const char *path, ShoalError *error)
{
    Clip clip = {0};
    Document assembly = {0};
    const bool ok = edit_copy(document, &clip, error) &&
                    document_parse(&assembly, DOCUMENT_SCENE, clip.text.data, clip.folder, error) &&
                    document_export(&assembly, path, error);
    document_free(&assembly);
    text_free(&clip.text);
    return ok;
}

bool palette_save(const Document *document, const char *name, ShoalError *error)
{
    if (!*name || *name == '.' || strchr(name, '/') || strlen(name) > 200)
        return BAD_INPUT(
            error,
            "give it a name of up to 200 bytes, with no slash in it and no dot at its start");
    Text path = {0};
    const bool ok =
        path_in_palette(name, path_ends_with(name, ".json") ? "" : ".json", &path, error) &&
        (access(path.data, F_OK) != 0 ||
         BAD_INPUT(error, "%s is there already; choose another name", path.data)) &&
        (document->kind == DOCUMENT_MODULE
             ? document_check_module(document, error) && document_export(document, path.data, error)
             : save_selection(document, path.data, error));
    text_free(&path);
    return ok;
}

void palette_list_behaviours(const Document *document, FileNames *names)
{
    static const char *const places[] = {"", "scripts/"};
    add_builtin_names(&behaviour_files, names);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Text folder = {0};
        FileNames files = {0};
        text_printf(&folder, "%s%s", document->folder, places[i]);
        if (!folder.failed)
            folder_list(folder.data, behaviour_files.ending, &files);
        FOR_EACH_ITEM (const FileName, file, &files) {
            FileName name = {{0}};
            if (snprintf(name.text, sizeof name.text, "%s%s", places[i], file->text) <
                (int)sizeof name.text)
                ARRAY_ADD(names, name);
        }
        text_free(&folder);
        array_free(&files.any);
    }
}
