/* The questions that the editor asks. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/file.h"
#include "tools/viewer/window/editor.h"

/* In points. */
#define DIALOG_WIDTH 520.0f
#define LIST_HEIGHT 260.0f
#define BUTTON_WIDTH 110.0f

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void enter_folder(Dialog *dialog, const char *path)
{
    char real[PATH_MAX];
    const FileName above = {"../"};
    if (!folder_of(path, real, &dialog->problem))
        return;
    snprintf(dialog->folder, sizeof dialog->folder, "%s", real);
    dialog->names.count = 0;
    ARRAY_ADD(&dialog->names, above);
    folder_list(real, NULL, &dialog->names);
}

static const char *choose(Dialog *dialog, const char *name, const char *ending)
{
    dialog->chosen.length = 0;
    text_printf(&dialog->chosen, "%s%s%s", *name == '/' ? "" : dialog->folder, name, ending);
    return dialog->chosen.failed ? "" : dialog->chosen.data;
}

static void start_dialog(Editor *editor)
{
    Dialog *dialog = &editor->dialog;
    const Document *document = &editor->document;
    dialog->problem = (ShoalError){0};
    if (dialog->kind == DIALOG_REPLACE)
        return;
    enter_folder(dialog, *document->path ? document->path : document->folder);
    snprintf(dialog->entry, sizeof dialog->entry, "%s",
             dialog->kind == DIALOG_SAVE_AS && *document->path ? editor_name(editor) : "");
}

static void take_entry(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    Dialog *dialog = &editor->dialog;
    const char *leaf = strrchr(dialog->entry, '/');
    const bool lacks_ending =
        dialog->kind == DIALOG_SAVE_AS && !strchr(leaf ? leaf : dialog->entry, '.');
    dialog->problem = (ShoalError){0};
    dialog->age = 1;
    if (is_folder(choose(dialog, dialog->entry, "/"))) {
        enter_folder(dialog, dialog->chosen.data);
        *dialog->entry = '\0';
        return;
    }
    const char *path = choose(dialog, dialog->entry,
                              !lacks_ending                              ? ""
                              : editor->document.kind == DOCUMENT_TARGET ? ".txt"
                                                                         : ".json");
    if (dialog->kind == DIALOG_OPEN) {
        dialog->next = DIALOG_NONE;
        snprintf(dialog->errand_path, sizeof dialog->errand_path, "%s", path);
        editor_start_errand(editor, ERRAND_OPEN);
    } else if (dialog->kind == DIALOG_SAVE_AS && file_is_same(path, path) &&
               !file_is_same(path, editor->document.path)) {
        dialog->next = DIALOG_REPLACE;
    } else if (dialog->kind == DIALOG_SAVE_AS ? editor_save_as(editor, path, &dialog->problem)
                                              : editor_import(viewer, path, &dialog->problem)) {
        dialog->next = DIALOG_NONE;
    }
}

/* The field of a dialog, with the buttons under it. Returns whether it is confirmed. */
static bool show_entry(Dialog *dialog, const char *verb)
{
    gui_label("Name", 60);
    bool is_confirmed = gui_entry("name", dialog->entry, sizeof dialog->entry, dialog->age <= 2);
    if (dialog->problem.status != SHOAL_OK)
        gui_text(INK_AT_FAULT, dialog->problem.message);
    is_confirmed |= gui_button_if(*dialog->entry, verb, BUTTON_WIDTH);
    gui_same_line(0);
    if (gui_button("Cancel", BUTTON_WIDTH))
        dialog->next = DIALOG_NONE;
    return is_confirmed && *dialog->entry;
}

static void show_files(Viewer *viewer, const char *verb)
{
    Dialog *dialog = &viewer->editor->dialog;
    FileName clicked = {""};
    gui_text(INK_FAINT_TEXT, dialog->folder);
    gui_begin_list("files", fminf(LIST_HEIGHT, 0.4f * viewer->whole.height));
    FOR_EACH_ITEM (const FileName, name, &dialog->names) {
        bool is_clicked;
        gui_row((int)(name - dialog->names.items), name->text, false,
                strcmp(name->text, dialog->entry) == 0, &is_clicked);
        clicked = is_clicked ? *name : clicked;
    }
    gui_end_list();
    const bool is_again = *clicked.text && strcmp(clicked.text, dialog->entry) == 0;
    if (strchr(clicked.text, '/'))
        enter_folder(dialog, choose(dialog, clicked.text, ""));
    else if (*clicked.text)
        snprintf(dialog->entry, sizeof dialog->entry, "%s", clicked.text);
    if (show_entry(dialog, verb) || is_again)
        take_entry(viewer);
}

/* Returns the number of the answer that was pressed, from 1, and then closes. */
static int ask(Dialog *dialog, const char *question, const char *const answers[3])
{
    int pressed = 0;
    gui_text(INK_TEXT, question);
    gui_space(4);
    for (int i = 0; i < 3 && answers[i]; i++) {
        if (i > 0)
            gui_same_line(0);
        pressed = gui_button(answers[i], BUTTON_WIDTH) ? i + 1 : pressed;
    }
    dialog->next = pressed ? DIALOG_NONE : dialog->next;
    return pressed;
}

static void ask_about_unsaved(Editor *editor)
{
    const int answer =
        ask(&editor->dialog,
            phrase("\"%.120s\" has changes that are not saved.", editor_name(editor)).text,
            (const char *[]){"Save", "Discard", "Cancel"});
    if (answer == 1)
        editor_save(editor);
    if (answer == 2)
        editor_finish_errand(editor);
}

static void ask_about_replacing(Editor *editor)
{
    Dialog *dialog = &editor->dialog;
    const int answer = ask(
        dialog, phrase("\"%.140s\" is there already.", strrchr(dialog->chosen.data, '/') + 1).text,
        (const char *[]){"Replace", "Cancel", NULL});
    if (answer == 1)
        editor_save_as(editor, dialog->chosen.data, editor_try(editor));
}

static void ask_about_recovering(Editor *editor)
{
    const char *path = editor->recovered.path;
    const int answer = ask(&editor->dialog,
                           phrase("The editor last ended with unsaved changes to %.130s.",
                                  *path ? strrchr(path, '/') + 1 : "an untitled document")
                               .text,
                           (const char *[]){"Recover", "Discard", "Later"});
    if (answer == 1) {
        document_free(&editor->document);
        autosave_discard(&editor->autosave);
        editor->document = editor->recovered;
        editor->autosave = editor->orphan;
        editor->recovered = (Document){0};
        editor->orphan = (Autosave){0};
        editor_start_document(editor);
    }
    if (answer == 2)
        autosave_discard(&editor->orphan);
}

static void ask_for_palette_name(Editor *editor)
{
    Dialog *dialog = &editor->dialog;
    gui_text(INK_TEXT, editor->document.kind == DOCUMENT_MODULE
                           ? "The module will be on the palette of every scene."
                           : "The selection will be on the palette of every scene.");
    if (!show_entry(dialog, "Add") ||
        !palette_save(&editor->document, dialog->entry, &dialog->problem))
        return;
    dialog->next = DIALOG_NONE;
    editor_list_palette(editor);
    editor_say(editor, "Added it to the palette.");
}

void editor_show_dialog(Viewer *viewer)
{
    static const char *const titles[] = {"",
                                         "Open",
                                         "Import",
                                         "Save as",
                                         "Replace the file?",
                                         "Save the changes?",
                                         "Recover the changes?",
                                         "Add to the palette"};
    Editor *editor = viewer->editor;
    Dialog *dialog = &editor->dialog;
    const DialogKind kind = dialog->kind;
    /* Clicks that came before the key which opened it are not for the dialog. */
    if (kind == DIALOG_NONE || (dialog->age == 0 && gui_has_input_waiting()))
        return;
    if (dialog->age++ == 0)
        start_dialog(editor);
    gui_begin_dialog(titles[kind], DIALOG_WIDTH);
    if (kind <= DIALOG_SAVE_AS)
        show_files(viewer, kind == DIALOG_SAVE_AS ? "Save" : titles[kind]);
    else
        (kind == DIALOG_REPLACE   ? ask_about_replacing
         : kind == DIALOG_UNSAVED ? ask_about_unsaved
         : kind == DIALOG_RECOVER ? ask_about_recovering
                                  : ask_for_palette_name)(editor);
    gui_end_dialog(dialog->next != kind);
    /* ImGui fades the rest out over some frames. */
    if (dialog->next != kind || dialog->age < 8)
        viewer->frames_due = 3;
    if (dialog->next == kind)
        return;
    dialog->kind = dialog->next;
    dialog->age = 0;
    autosave_abandon(&editor->orphan);
}
