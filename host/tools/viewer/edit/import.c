/* Adding what a file holds to a document. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "io/scene/named_file.h"
#include "io/shapes/shape_file.h"
#include "io/text/json_writer.h"
#include "io/urdf/urdf_file.h"
#include "tools/viewer/edit/commands.h"

/* A part of a module that is wider than this many metres was drawn in millimetres. */
#define LARGEST_PART 5.0

/* `form` has a %s for the name and one for the file, each as a JSON string. */
static void describe(Clip *clip, const char *form, const char *leaf)
{
    Text name = {0}, file = {0};
    char stem[200];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(leaf + 1, ".") + 1, leaf);
    json_print_string(&name, stem);
    json_print_string(&file, leaf);
    clip->text.length = 0;
    clip->text.failed |= name.failed || file.failed;
    if (!clip->text.failed)
        text_printf(&clip->text, form, name.data, file.data);
    text_free(&name);
    text_free(&file);
}

static bool describe_part(Clip *clip, const char *leaf, ShoalError *error)
{
    describe(
        clip,
        "{\"bodies\": [{\"name\": %s, \"static\": true, \"shape\": {\"mesh\": {\"file\": %s}}}]}",
        leaf);
    Document trial = {0};
    if (!text_check(&clip->text, error) ||
        !document_parse(&trial, DOCUMENT_SCENE, clip->text.data, clip->folder, error))
        return false;
    const bool is_in_millimetres =
        2 * collider_radius_about(&trial.now->scene->bodies->collider, (double[3]){0}) >
        LARGEST_PART;
    document_free(&trial);
    describe(clip,
             is_in_millimetres ? "{\"bodies\": [{\"name\": %s, \"looks\": [{\"shape\": {\"mesh\": "
                                 "{\"file\": %s, \"scale\": 0.001}}}]}]}"
                               : "{\"bodies\": [{\"name\": %s, \"looks\": [{\"shape\": {\"mesh\": "
                                 "{\"file\": %s}}}]}]}",
             leaf);
    return true;
}

/* A module goes into a scene as a robot, and into another module as its parts. */
static bool describe_document(Clip *clip, DocumentKind into, const char *path, const char *leaf,
                              ShoalError *error)
{
    Document source = {0};
    bool ok = urdf_file_is_named(path) || document_open(&source, path, error);
    if (ok && (!source.now || (source.kind == DOCUMENT_MODULE && into == DOCUMENT_SCENE))) {
        describe(clip, "{\"robots\": [{\"name\": %s, \"type\": %s}]}", leaf);
    } else if (ok) {
        for (size_t i = 0; i < source.now->thing_count; i++)
            ARRAY_ADD(&source.selection, source.now->things[i].address);
        ok = (source.now->lump_count > 0 ||
              BAD_INPUT(error, "%s has no bodies, modules or particles to add", path)) &&
             edit_copy(&source, clip, error);
    }
    document_free(&source);
    return ok;
}

bool edit_import(Document *document, const char *path, ShoalError *error)
{
    Clip clip = {0};
    const char *slash = strrchr(path, '/'), *leaf = slash ? slash + 1 : path;
    bool ok = (*leaf || BAD_INPUT(error, "%s is a folder; choose a file", path)) &&
              folder_of(path, clip.folder, error);
    if (ok && path_ends_with(path, ".png"))
        describe(&clip,
                 "{\"bodies\": [{\"name\": %s, \"shape\": {\"heightfield\": {\"size\": [4, 4, "
                 "0.2], \"file\": %s}}}]}",
                 leaf);
    else if (ok && shape_file_is_mesh(path))
        ok = describe_part(&clip, leaf, error);
    else if (ok)
        ok = describe_document(&clip, document->kind, path, leaf, error);
    ok = ok && text_check(&clip.text, error) && edit_paste(document, &clip, error);
    text_free(&clip.text);
    return ok;
}
