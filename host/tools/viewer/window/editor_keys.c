/* The actions that the menus, the buttons and the keys share. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "tools/viewer/window/editor.h"

const Binding action_bindings[ACTIONS] = {{"Ctrl+N", "New scene"},
                                          {"", "New module"},
                                          {"", "New target"},
                                          {"Ctrl+O", "Open..."},
                                          {"Ctrl+I", "Import..."},
                                          {"Ctrl+S", "Save"},
                                          {"Ctrl+Shift+S", "Save as..."},
                                          {"", "Add to the palette..."},
                                          {"Ctrl+Z", "Undo"},
                                          {"Ctrl+Y", "Redo"},
                                          {"Ctrl+X", "Cut"},
                                          {"Ctrl+C", "Copy"},
                                          {"Ctrl+V", "Paste"},
                                          {"Ctrl+D", "Duplicate"},
                                          {"Delete", "Delete"},
                                          {"Ctrl+A", "Select all"},
                                          {"A", "Select the assembly"},
                                          {"G", "Rest on the ground"},
                                          {"T", "Turn on its dock"},
                                          {"N", "Dock by its next connector"},
                                          {"D", "Disconnect"}};

static void select_all(Document *document)
{
    document_select_none(document);
    for (size_t i = 0; i < document->now->thing_count; i++)
        ARRAY_ADD(&document->selection, document->now->things[i].address);
}

void editor_act(Viewer *viewer, EditAction action)
{
    static bool (*const commands[ACTIONS])(Document *, ShoalError *) = {
        [ACTION_UNDO] = document_undo,
        [ACTION_REDO] = document_redo,
        [ACTION_DUPLICATE] = edit_duplicate,
        [ACTION_DELETE] = edit_delete,
        [ACTION_SELECT_ASSEMBLY] = document_select_assemblies,
        [ACTION_REST] = edit_rest,
        [ACTION_NEXT_TURN] = edit_next_turn,
        [ACTION_NEXT_FACE] = edit_next_face,
        [ACTION_DISCONNECT] = edit_disconnect};
    static const DialogKind dialogs[ACTIONS] = {[ACTION_OPEN] = DIALOG_OPEN,
                                                [ACTION_IMPORT] = DIALOG_IMPORT,
                                                [ACTION_SAVE_AS] = DIALOG_SAVE_AS,
                                                [ACTION_TO_PALETTE] = DIALOG_PALETTE};
    Editor *editor = viewer->editor;
    Document *document = &editor->document;
    if (editor->drag.kind != DRAG_NONE || editor->dialog.kind || !editor_offers(editor, action))
        return;
    ShoalError *error = editor_try(editor);
    editor->dialog.errand = ERRAND_NONE;
    if (commands[action]) {
        commands[action](document, error);
    } else if (dialogs[action]) {
        editor_ask(editor, dialogs[action]);
    } else if (action <= ACTION_NEW_TARGET) {
        editor->dialog.new_kind = (DocumentKind)(action - ACTION_NEW_SCENE);
        editor_start_errand(editor, ERRAND_NEW);
    } else if (action == ACTION_SAVE) {
        editor_save(editor);
    } else if (action == ACTION_PASTE) {
        edit_paste_beside(document, &editor->clipboard, error);
    } else if (action == ACTION_SELECT_ALL) {
        select_all(document);
    } else if (edit_copy(document, &editor->clipboard, error) && action == ACTION_CUT) {
        edit_delete(document, error);
    }
}

bool editor_offers(const Editor *editor, EditAction action)
{
    const DocumentKind kind = editor->document.kind;
    if (kind == DOCUMENT_TARGET)
        return action <= ACTION_REDO && action != ACTION_IMPORT && action != ACTION_TO_PALETTE;
    return kind == DOCUMENT_SCENE || action < ACTION_NEXT_TURN;
}

static void act_on_keys(Viewer *viewer, const char *keys)
{
    for (EditAction action = 0; action < ACTIONS; action++)
        if (strcmp(action_bindings[action].keys, keys) == 0)
            editor_act(viewer, action);
}

void editor_type(Viewer *viewer, int character)
{
    Editor *editor = viewer->editor;
    if (editor->drag.kind != DRAG_NONE)
        return;
    if (character == ' ' || character == '.')
        editor_play(viewer, character == '.');
    else if ((character == 'm' || character == 'r') && editor->document.kind != DOCUMENT_TARGET)
        editor->tool = character == 'm' ? TOOL_MOVE : TOOL_TURN;
    else
        act_on_keys(viewer, (char[]){(char)toupper(character), 0});
}

static void escape(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    if (editor->dialog.kind)
        editor->dialog.next = DIALOG_NONE;
    else if (editor->drag.kind != DRAG_NONE)
        drag_end(viewer, true);
    else if (editor->tool > TOOL_TURN && editor->tool < TOOL_ADD)
        editor->tool = TOOL_MOVE;
    else
        document_select_none(&editor->document);
}

/* A key with Ctrl gives no character, so it goes by the letter that the layout prints on it. */
void editor_strike(Viewer *viewer, int key, int code, int modifiers)
{
    if (key == GLFW_KEY_ESCAPE)
        escape(viewer);
    if (key == GLFW_KEY_DELETE || key == GLFW_KEY_BACKSPACE)
        editor_act(viewer, ACTION_DELETE);
    if (!(modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) || key < GLFW_KEY_SPACE ||
        key > GLFW_KEY_GRAVE_ACCENT)
        return;
    const char *name = glfwGetKeyName(key, code);
    const int letter = name && !name[1] ? toupper((unsigned char)*name) : key;
    const bool is_shifted = modifiers & GLFW_MOD_SHIFT;
    char keys[16];
    snprintf(keys, sizeof keys, "Ctrl+%s%c", is_shifted ? "Shift+" : "", letter);
    act_on_keys(viewer, is_shifted && letter == 'Z' ? "Ctrl+Y" : keys);
}
