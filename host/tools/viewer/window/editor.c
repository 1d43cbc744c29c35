#include "tools/viewer/window/editor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/plural.h"
#include "control/lua/script.h"
#include "io/shapes/shape_text.h"
#include "io/text/json_writer.h"
#include "tools/viewer/edit/watch.h"

void editor_list_palette(Editor *editor)
{
    Stocks stocks = {0};
    palette_list(editor->document.kind, &stocks);
    editor->buttons.count = 0;
    FOR_EACH_ITEM (const Stock, stock, &stocks) {
        const StockButton button = {.stock = *stock};
        ARRAY_ADD(&editor->buttons, button);
    }
    array_free(&stocks.any);
}

void editor_start_document(Editor *editor)
{
    editor->tool = editor->document.kind == DOCUMENT_TARGET ? TOOL_ADD : TOOL_MOVE;
    editor->document.changes = editor->shown_changes + editor->checked_changes + 1;
    editor->needs_framing = true;
    editor->script_problem = (ShoalError){0};
    editor_list_palette(editor);
}

static Editor *finish_opening(Editor *editor, bool ok)
{
    if (!ok) {
        document_free(&editor->document);
        free(editor);
        return NULL;
    }
    editor->snaps = true;
    editor->grid_step = 0.01;
    editor->angle_step = 15;
    editor->brush_radius = 0.4;
    editor->brush_strength = 0.3;
    editor->depth = 1;
    editor_start_document(editor);
    editor->needs_framing = false;
    if (autosave_recover(&editor->orphan, editor->document.path, &editor->recovered))
        editor_ask(editor, DIALOG_RECOVER);
    return editor;
}

static bool create_named(Document *document, DocumentKind kind, const char *path, ShoalError *error)
{
    if (path && access(path, F_OK) == 0)
        return BAD_INPUT(error, "--new: %s is there already; leave the flag out to open it", path);
    return document_create(document, kind, error) &&
           (!path || (file_check_writable(path, error) && document_name(document, path, error)));
}

Editor *editor_open(const char *path, DocumentKind kind, ShoalError *error)
{
    Editor *editor = allocate(1, sizeof *editor, error);
    if (!editor)
        return NULL;
    Document *document = &editor->document;
    const bool is_new = !path || kind != DOCUMENT_KINDS;
    return finish_opening(
        editor,
        is_new ? create_named(document, kind == DOCUMENT_KINDS ? DOCUMENT_SCENE : kind, path, error)
               : document_open(document, path, error));
}

/* A shape may have been read with flags that the file alone does not give. */
Editor *editor_of_subject(const Subject *subject, ShoalError *error)
{
    Editor *editor = editor_open(subject->name, DOCUMENT_KINDS, error);
    if (editor || !subject->shape || !(editor = allocate(1, sizeof *editor, error)))
        return editor;
    Text text = {0};
    shape_text_write(subject->shape, &text);
    const bool ok = text_check(&text, error) &&
                    document_parse(&editor->document, DOCUMENT_TARGET, text.data, NULL, error);
    text_free(&text);
    return finish_opening(editor, ok);
}

void editor_close(Editor *editor, bool as_json, Report *report)
{
    Document *document = &editor->document;
    ShoalError ignored;
    const bool is_kept = !editor->is_done && document->is_modified &&
                         autosave_update(&editor->autosave, document, &ignored);
    if (!is_kept)
        autosave_discard(&editor->autosave);
    if (as_json) {
        JsonWriter json = json_begin(&report->text);
        json_string(&json, "kind", document_kind_names[document->kind]);
        json_string(&json, "path", document->path);
        json_bool(&json, "modified", document->is_modified);
        json_end(&json);
    } else if (is_kept) {
        text_printf(&report->text,
                    "The next `shoal edit` will offer the changes that were not saved.\n");
    }
    autosave_abandon(&editor->autosave);
    autosave_abandon(&editor->orphan);
    portrait_free(&editor->portrait);
    revision_release(editor->drag.start);
    array_free(&editor->drag.selection.any);
    array_free(&editor->buttons.any);
    array_free(&editor->behaviours.any);
    text_free(&editor->clipboard.text);
    array_free(&editor->dialog.names.any);
    text_free(&editor->dialog.chosen);
    document_free(&editor->recovered);
    document_free(&editor->stage);
    document_free(document);
    free(editor);
}

bool editor_refresh_picture(Viewer *viewer, ShoalError *error)
{
    Editor *editor = viewer->editor;
    Studio *studio = &viewer->studio;
    if (editor->shown_changes == editor->document.changes)
        return true;
    if (editor->portrait.revision != editor->document.now)
        renderer_forget_meshes(&studio->renderer);
    editor->shown_changes = editor->document.changes;
    viewer->is_picture_stale = true;
    viewer->frames_due += viewer->frames_due < 2;
    const Wishes wishes = {.inspected = NO_BODY};
    return portrait_update(&editor->portrait, &editor->document, error) &&
           feed_capture(studio->shown, &editor->portrait.session, &wishes, error);
}

bool editor_enter(Viewer *viewer, ShoalError *error)
{
    Editor *editor = viewer->editor;
    studio_unload(&viewer->studio);
    document_free(&editor->stage);
    viewer->studio.look = look_default(COLOUR_BY_OWN);
    viewer->is_editing = true;
    editor->shown_changes = editor->document.changes - 1;
    return editor_refresh_picture(viewer, error);
}

void editor_check_document(Editor *editor)
{
    const Document *document = &editor->document;
    const uint64_t state =
        hash_bytes(document->saved_hash, document->now->text.data, document->now->text.length);
    editor->checked_changes = document->changes;
    if (state == editor->checked_state)
        return;
    editor->checked_state = state;
    editor->stamp = watch_stamp(document->now);
    editor->module_problem = editor->script_problem = (ShoalError){0};
    if (document->kind == DOCUMENT_MODULE)
        document_check_module(document, &editor->module_problem);
    if (document->kind == DOCUMENT_SCENE)
        script_check_syntax(document->now->scene, &editor->script_problem);
    autosave_update(&editor->autosave, document, &editor->problem);
}

bool editor_update(Viewer *viewer, ShoalError *error)
{
    Editor *editor = viewer->editor;
    drag_continue(viewer);
    if (editor->drag.kind == DRAG_NONE && !gui_has_grip()) {
        document_end_group(&editor->document);
        if (editor->checked_changes != editor->document.changes)
            editor_check_document(editor);
    }
    if (!editor_refresh_picture(viewer, error))
        return false;
    if (editor->needs_framing)
        viewer_frame_all(viewer);
    editor->needs_framing = false;
    if (editor->plays_again)
        editor_play(viewer, false);
    return true;
}

const char *editor_name(const Editor *editor)
{
    const char *slash = strrchr(editor->document.path, '/');
    return slash ? slash + 1 : "untitled";
}

Phrase editor_title(const Editor *editor)
{
    const Document *document = &editor->document;
    const Revision *revision = editor->portrait.revision;
    const ShoalScene *scene = revision->scene;
    const size_t cubes = revision->shape ? revision->shape->cubes : 0,
                 objects = revision->first_things[THING_MODULE];
    const Population *all = scene ? &scene->population : NULL;
    const Phrase contents =
        all ? phrase("%zu object%s, %zu module%s in %zu robot%s", objects, plural(objects),
                     all->module_count - 1, plural(all->module_count - 1), all->robot_count,
                     plural(all->robot_count))
            : phrase("%zu cube%s", cubes, plural(cubes));
    return phrase("%.80s%s: editing %.80s - shoal", editor_name(editor),
                  document->is_modified ? "*" : "", contents.text);
}

void editor_say(Editor *editor, const char *notice)
{
    editor->problem = (ShoalError){0};
    editor->notice = phrase("%s", notice);
}

ShoalError *editor_try(Editor *editor)
{
    editor_say(editor, "");
    return &editor->problem;
}
