/* The editor's bars, and where its panels go. */
#include "tools/viewer/edit/clearance.h"
#include "tools/viewer/window/handles.h"
#include "tools/viewer/window/panels.h"

/* In points. */
#define LEFT_PANEL 262.0f
#define RIGHT_PANEL 330.0f
#define LEAST_PICTURE 80.0f

GuiBox editor_picture_box(const Viewer *viewer)
{
    const GuiBox whole = viewer->whole;
    if (viewer->hides_panels)
        return whole;
    const float right = whole.width >= LEFT_PANEL + RIGHT_PANEL + LEAST_PICTURE ? RIGHT_PANEL : 0;
    return (GuiBox){LEFT_PANEL, TOP_BAR, fmaxf(whole.width - LEFT_PANEL - right, 1),
                    whole.height - TOP_BAR - BOTTOM_BAR};
}

static void show_menu(Viewer *viewer, const char *name, EditAction first, EditAction end)
{
    EditAction chosen = ACTIONS;
    if (gui_begin_menu(name, 48)) {
        for (EditAction action = first; action < end; action++)
            if (editor_offers(viewer->editor, action) &&
                gui_menu_item(action_bindings[action].action, action_bindings[action].keys))
                chosen = action;
        gui_end_menu();
    }
    if (chosen != ACTIONS)
        editor_act(viewer, chosen);
    gui_same_line(0);
}

static void show_top_bar(Viewer *viewer)
{
    const Document *document = &viewer->editor->document;
    show_menu(viewer, "File", ACTION_NEW_SCENE, ACTION_UNDO);
    show_menu(viewer, "Edit", ACTION_UNDO, ACTIONS);
    if (gui_button_if(document->past.count > 0, "Undo", 56))
        editor_act(viewer, ACTION_UNDO);
    gui_same_line(0);
    if (gui_button_if(document->future.count > 0, "Redo", 56))
        editor_act(viewer, ACTION_REDO);
    gui_same_line(LEFT_PANEL + 10);
    if (gui_button("Play", 72))
        editor_play(viewer, false);
    gui_same_line(0);
    if (gui_button("Step", 72))
        editor_play(viewer, true);
    gui_same_line(0);
    if (gui_button("Frame all", 72))
        viewer_frame_all(viewer);
}

static const char *hint_for(const Editor *editor)
{
    switch (editor->tool) {
    case TOOL_MOVE:
    case TOOL_TURN:
        return editor->document.now->thing_count == 0 ? "Drag something in from the palette."
                                                      : "Click selects. Shift adds, or drags a "
                                                        "box. A double click takes the assembly.";
    case TOOL_CONNECTOR:
        return "Click a face of a body to put a connector on it.";
    default:
        return editor->tool < TOOL_ADD
                   ? "Hold the button on the land. With Ctrl, a drag orbits."
                   : "Click a face, or drag over a box of cells. With Ctrl, a drag orbits.";
    }
}

static void show_status(const Editor *editor)
{
    const size_t overlaps = editor->portrait.overlap_count;
    const ShoalScene *scene = editor->document.now->scene;
    if (editor->problem.status != SHOAL_OK) {
        gui_text(INK_AT_FAULT, editor->problem.message);
        gui_tip(editor->problem.message);
        return;
    }
    if (overlaps > 0) {
        gui_text(INK_AT_FAULT, phrase("%zu %s, in red.", overlaps,
                                      overlaps == 1 ? "body overlaps" : "bodies overlap")
                                   .text);
        gui_same_line(0);
    } else if (scene && scene->body_count > OVERLAP_MOST_BODIES) {
        gui_text(INK_TEXT, "Too many bodies to look for overlaps.");
        gui_same_line(0);
    }
    gui_text(*editor->notice.text ? INK_TEXT : INK_FAINT_TEXT,
             *editor->notice.text ? editor->notice.text : hint_for(editor));
}

void editor_show(Viewer *viewer)
{
    const GuiBox whole = viewer->whole, picture = viewer->picture;
    const float edge = picture.x + picture.width;
    handles_paint(viewer);
    if (!viewer->hides_panels) {
        gui_begin_panel("edit bar", (GuiBox){0, 0, whole.width, TOP_BAR}, true);
        show_top_bar(viewer);
        gui_end_panel();
        gui_begin_panel("tools", (GuiBox){0, picture.y - 1, picture.x, picture.height + 2}, false);
        editor_show_tools(viewer);
        editor_show_tree(viewer->editor);
        gui_end_panel();
        gui_begin_panel("edit status",
                        (GuiBox){0, whole.height - BOTTOM_BAR, whole.width, BOTTOM_BAR}, true);
        show_status(viewer->editor);
        gui_end_panel();
    }
    if (whole.width - edge >= 1) {
        gui_begin_panel("inspector", (GuiBox){edge, picture.y - 1, RIGHT_PANEL, picture.height + 2},
                        false);
        editor_show_inspector(viewer);
        gui_end_panel();
    }
    editor_show_dialog(viewer);
}
