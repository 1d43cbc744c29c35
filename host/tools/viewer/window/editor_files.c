/* Opening, saving and quitting, without losing anything. */
#include <stdio.h>
#include <string.h>

#include "io/scene/named_file.h"
#include "io/shapes/shape_file.h"
#include "io/urdf/urdf_file.h"
#include "tools/viewer/window/editor.h"

void editor_ask(Editor *editor, DialogKind kind)
{
    Dialog *dialog = &editor->dialog;
    dialog->next = kind;
    if (dialog->kind == DIALOG_NONE) {
        dialog->kind = kind;
        dialog->age = 0;
    }
}

void editor_start_errand(Editor *editor, Errand errand)
{
    editor->dialog.errand = errand;
    if (editor->document.is_modified)
        editor_ask(editor, DIALOG_UNSAVED);
    else
        editor_finish_errand(editor);
}

void editor_finish_errand(Editor *editor)
{
    Dialog *dialog = &editor->dialog;
    const Errand errand = dialog->errand;
    dialog->errand = ERRAND_NONE;
    editor->is_done = errand == ERRAND_QUIT;
    if ((errand == ERRAND_NEW &&
         document_create(&editor->document, dialog->new_kind, editor_try(editor))) ||
        (errand == ERRAND_OPEN &&
         document_open(&editor->document, dialog->errand_path, editor_try(editor))))
        editor_start_document(editor);
}

bool editor_save_as(Editor *editor, const char *path, ShoalError *error)
{
    if (!document_save(&editor->document, path, error))
        return false;
    autosave_discard(&editor->autosave);
    editor->document.changes++;
    editor_say(editor, phrase("Saved %.180s", editor->document.path).text);
    editor_finish_errand(editor);
    return true;
}

void editor_save(Editor *editor)
{
    if (*editor->document.path)
        editor_save_as(editor, editor->document.path, editor_try(editor));
    else
        editor_ask(editor, DIALOG_SAVE_AS);
}

bool editor_import(Viewer *viewer, const char *path, ShoalError *error)
{
    Editor *editor = viewer->editor;
    Document *document = &editor->document;
    document_begin_group(document);
    const bool ok = edit_import(document, path, error) && edit_rest(document, error);
    document_end_group(document);
    editor->needs_framing |= ok;
    editor->tool = ok ? TOOL_MOVE : editor->tool;
    return ok;
}

static bool is_part_of(const Document *document, const char *path)
{
    if (document->kind == DOCUMENT_TARGET)
        return false;
    if (shape_file_is_mesh(path) || path_ends_with(path, ".png") || urdf_file_is_named(path))
        return true;
    Document trial = {0};
    ShoalError ignored;
    const bool is_module = document->kind == DOCUMENT_SCENE &&
                           document_open(&trial, path, &ignored) && trial.kind == DOCUMENT_MODULE;
    document_free(&trial);
    return is_module;
}

void editor_take_file(Viewer *viewer, const char *path)
{
    Editor *editor = viewer->editor;
    Document *document = &editor->document;
    const Thing *lead = document_lead(document);
    const size_t shared = strlen(document->folder);
    if (editor->dialog.kind || editor->drag.kind != DRAG_NONE)
        return;
    if (path_ends_with(path, ".lua") && !(lead && lead->module)) {
        editor_say(editor, "Select the modules that are to run it, and drop it again.");
    } else if (path_ends_with(path, ".lua")) {
        edit_behaviour(document, path + (strncmp(path, document->folder, shared) == 0 ? shared : 0),
                       editor_try(editor));
    } else if (is_part_of(document, path)) {
        editor_import(viewer, path, editor_try(editor));
    } else {
        snprintf(editor->dialog.errand_path, sizeof editor->dialog.errand_path, "%s", path);
        editor_start_errand(editor, ERRAND_OPEN);
    }
}

bool editor_is_done(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    if (glfwWindowShouldClose(viewer->window)) {
        glfwSetWindowShouldClose(viewer->window, GLFW_FALSE);
        editor->plays_again = false;
        drag_end(viewer, true);
        editor_start_errand(editor, ERRAND_QUIT);
        viewer->frames_due = 4;
    }
    return editor->is_done;
}
