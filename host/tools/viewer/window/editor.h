/* The window's other mode: what the mouse, the keys and the panels do to a document. The edits
 * themselves are the commands of host/tools/viewer/edit. */
#ifndef SHOAL_WINDOW_EDITOR_H
#define SHOAL_WINDOW_EDITOR_H

#include "base/array.h"
#include "tools/viewer/edit/autosave.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/palette.h"
#include "tools/viewer/edit/portrait.h"
#include "tools/viewer/window/input.h"

/* Those that paint, and those for cubes, are in the order of their commands' own. */
typedef enum Tool {
    TOOL_MOVE,
    TOOL_TURN,
    TOOL_CONNECTOR,
    TOOL_RAISE,
    TOOL_LOWER,
    TOOL_SMOOTH,
    TOOL_FLATTEN,
    TOOL_ADD,
    TOOL_REMOVE,
    TOOL_SEED,
    TOOL_SKELETON,
    TOOLS
} Tool;

typedef enum DragKind {
    DRAG_NONE,
    DRAG_STOCK, /* From the palette, and not yet over the picture. */
    DRAG_NEW,   /* And once it is. */
    DRAG_LEVEL,
    DRAG_ARROW,
    DRAG_RING,
    DRAG_BOX,
    DRAG_BRUSH,
    DRAG_CELLS
} DragKind;

/* Each move of the mouse edits the revision at which the drag began, so that a dock is undone by
 * dragging on. */
typedef struct Drag {
    DragKind kind;
    bool is_second_click;
    bool is_due; /* The mouse has moved since the last edit. */
    Revision *start;
    Addresses selection; /* At the start. */
    Vector grip;         /* Where it was taken hold of. */
    Vector pivot;
    int axis, sign; /* Of the handle, or of the face that cells are dragged over. */
    CellBox cells;
    Stock stock;
    double next_dab; /* On the wall clock. */
} Drag;

typedef enum DialogKind {
    DIALOG_NONE,
    DIALOG_OPEN,
    DIALOG_IMPORT,
    DIALOG_SAVE_AS,
    DIALOG_REPLACE,
    DIALOG_UNSAVED,
    DIALOG_RECOVER,
    DIALOG_PALETTE
} DialogKind;

/* What would lose unsaved work, and so waits for an answer. */
typedef enum Errand {
    ERRAND_NONE,
    ERRAND_NEW,
    ERRAND_OPEN,
    ERRAND_QUIT
} Errand;

typedef struct Dialog {
    DialogKind kind, next; /* `next` differs once it is to close. */
    int age;               /* In frames. */
    char folder[PATH_MAX], entry[PATH_MAX];
    FileNames names; /* What is in the folder. */
    Text chosen;
    ShoalError problem;
    Errand errand;
    DocumentKind new_kind;
    char errand_path[PATH_MAX];
} Dialog;

typedef struct StockButton {
    Stock stock;
    GuiBox box;
} StockButton;

typedef ARRAY_OF(StockButton) StockButtons;

struct Editor {
    Document document;
    Portrait portrait;
    uint64_t shown_changes, checked_changes;
    uint64_t checked_state; /* A hash of the text, and of what was saved. */

    Tool tool;
    bool snaps;
    double grid_step, angle_step; /* In metres and degrees. */
    double brush_radius, brush_strength, depth;
    Drag drag;
    double last_press_time;
    Spot last_press;
    bool adds_to_selection; /* Shift was down at the last press. */
    bool clicks_count;      /* It did not merely end some typing, or close a menu. */

    StockButtons buttons;
    FileNames behaviours; /* As of `listed_changes`. */
    uint64_t listed_changes;
    Clip clipboard;
    Dialog dialog;
    Document recovered; /* While the user is asked about it. */
    Autosave autosave, orphan;

    Document stage; /* What is being played. */
    uint64_t stamp;
    double next_look; /* At the files, on the wall clock. */

    ShoalError problem;        /* Of the last command. */
    ShoalError script_problem; /* Or whatever else stopped a run. */
    ShoalError module_problem;
    Phrase notice;

    bool needs_framing, is_done;
    bool starts_with_step, plays_again; /* Of the next run. */
};

/* editor.c */

/* `path` may be NULL. With a kind other than DOCUMENT_KINDS, it is an empty one of those. */
Editor *editor_open(const char *path, DocumentKind kind, ShoalError *error);
Editor *editor_of_subject(const Subject *subject, ShoalError *error);
/* Frees it. Unsaved work that the user did not give up stays in its autosave. */
void editor_close(Editor *editor, bool as_json, Report *report);
/* Shows the document, in place of whatever the studio had. */
bool editor_enter(Viewer *viewer, ShoalError *error);
/* After the document was replaced. */
void editor_start_document(Editor *editor);
/* Before each frame. It fails only if nothing can be drawn. */
bool editor_update(Viewer *viewer, ShoalError *error);
/* Scripts, the module and the autosave: what would be too slow in the middle of a drag. */
void editor_check_document(Editor *editor);
bool editor_refresh_picture(Viewer *viewer, ShoalError *error);
void editor_list_palette(Editor *editor);
Phrase editor_title(const Editor *editor);
const char *editor_name(const Editor *editor);

void editor_say(Editor *editor, const char *notice);
/* The error for a command that the user has asked for, which the status bar then shows. */
ShoalError *editor_try(Editor *editor);

/* editor_run.c */

void editor_play(Viewer *viewer, bool starts_with_step);
bool editor_describe_run(Editor *editor, Request *request, ShoalError *error);
void editor_end_run(Editor *editor, const ShoalError *problem);
/* While editing or playing. A run starts again when one of its files is saved. */
void editor_watch_files(Viewer *viewer);

/* editor_mouse.c */

/* Of the left button. Returns whether it starts a drag of the editor's own. */
bool editor_press(Viewer *viewer, int modifiers);
/* Of any gesture; `is_click` is for one that the editor had left to the camera. */
void editor_release(Viewer *viewer, bool is_click);

/* editor_drag.c */

void drag_begin(Editor *editor, Drag drag);
/* Edits the document for where the mouse is now. */
void drag_continue(Viewer *viewer);
void drag_end(Viewer *viewer, bool is_cancelled);
/* Adds it where the camera looks. */
void editor_add_in_view(Viewer *viewer, const Stock *stock);

/* editor_keys.c */

typedef enum EditAction {
    ACTION_NEW_SCENE,
    ACTION_NEW_MODULE,
    ACTION_NEW_TARGET,
    ACTION_OPEN,
    ACTION_IMPORT,
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_TO_PALETTE,
    ACTION_UNDO, /* The first of the Edit menu. */
    ACTION_REDO,
    ACTION_CUT,
    ACTION_COPY,
    ACTION_PASTE,
    ACTION_DUPLICATE,
    ACTION_DELETE,
    ACTION_SELECT_ALL,
    ACTION_SELECT_ASSEMBLY,
    ACTION_REST,
    ACTION_NEXT_TURN,
    ACTION_NEXT_FACE,
    ACTION_DISCONNECT,
    ACTIONS
} EditAction;

extern const Binding action_bindings[ACTIONS];

/* Whether it makes sense for the kind of document. */
bool editor_offers(const Editor *editor, EditAction action);
void editor_act(Viewer *viewer, EditAction action);
void editor_type(Viewer *viewer, int character);
void editor_strike(Viewer *viewer, int key, int code, int modifiers);

/* editor_files.c */

void editor_ask(Editor *editor, DialogKind kind);
/* Does it at once if nothing would be lost. */
void editor_start_errand(Editor *editor, Errand errand);
void editor_finish_errand(Editor *editor);
/* Both then finish any errand. */
void editor_save(Editor *editor);
bool editor_save_as(Editor *editor, const char *path, ShoalError *error);
bool editor_import(Viewer *viewer, const char *path, ShoalError *error);
/* One that was dropped on the window. */
void editor_take_file(Viewer *viewer, const char *path);
/* Whether the user has asked to quit, and has answered any question about that. */
bool editor_is_done(Viewer *viewer);

/* editor_panels.c, and the files that it names */

GuiBox editor_picture_box(const Viewer *viewer);
void editor_show(Viewer *viewer);
void editor_show_tools(Viewer *viewer);
void editor_show_tree(Editor *editor);
void editor_show_inspector(Viewer *viewer);
void editor_show_dialog(Viewer *viewer);

#endif
