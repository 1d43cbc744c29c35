/* The tools with their settings, and the palette. */
#include <string.h>

#include "tools/viewer/window/editor.h"

/* In points. A row of buttons leaves room for a scroll bar. */
#define ROW_WIDTH 232.0f
#define SPACING 8.0f
#define LABEL_WIDTH 80.0f

static const struct {
    const char *name, *tip;
} tools[TOOLS] = {{"Move", "Drag things, or their arrows (M)"},
                  {"Turn", "Drag the rings (R)"},
                  {"Connector", "Put a connector on a face"},
                  {"Raise", "Paint hills"},
                  {"Lower", "Paint hollows"},
                  {"Smooth", "Wear down what is rough"},
                  {"Flatten", "Level to the height at which the stroke starts"},
                  {"Add", "Add cubes on a face or on the floor"},
                  {"Remove", "Take cubes away"},
                  {"Seed", "Mark or unmark the cubes that grow from the floor"},
                  {"Skeleton", "Mark or unmark what the skeleton strategy builds first"}};

/* Starts the next of a row's buttons, and returns its width. */
static float next_in_row(int index, int columns)
{
    if (index % columns > 0)
        gui_same_line(0);
    return (ROW_WIDTH + SPACING) / (float)columns - SPACING;
}

static void show_tool_buttons(Editor *editor, Tool first, Tool last, int columns)
{
    for (Tool tool = first; tool <= last; tool++) {
        if (gui_toggle(tools[tool].name, editor->tool == tool,
                       next_in_row((int)(tool - first), columns))) {
            editor->tool = tool;
            editor_say(editor, "");
        }
        gui_tip(tools[tool].tip);
    }
}

static void show_setting(const char *label, double *value, GuiRange range)
{
    gui_label(label, LABEL_WIDTH);
    gui_slider(label, value, range, ROW_WIDTH + 10 - LABEL_WIDTH);
    *value = fmin(fmax(*value, range.low), range.high);
}

/* Two lines whichever the tool, so that the palette stays where it is. */
static void show_tool_settings(Editor *editor)
{
    if (editor->tool >= TOOL_RAISE) {
        show_setting("Radius", &editor->brush_radius, (GuiRange){0.05, 20, true, "%.2f m"});
        show_setting("Strength", &editor->brush_strength, (GuiRange){0.02, 1, false, "%.2f"});
        return;
    }
    gui_checkbox("Snap to steps, and dock", &editor->snaps);
    if (editor->tool == TOOL_TURN)
        show_setting("Step", &editor->angle_step, (GuiRange){1, 90, false, "%.0f deg"});
    else
        show_setting("Step", &editor->grid_step, (GuiRange){0.001, 1, true, "%.3f m"});
}

static void show_target_tools(Editor *editor)
{
    show_tool_buttons(editor, TOOL_ADD, TOOL_SKELETON, 2);
    show_setting("Depth", &editor->depth, (GuiRange){1, 32, false, "%.0f"});
    gui_tip("Layers of cubes that a click or a box reaches");
    for (int axis = 0; axis < 3; axis++) {
        if (gui_button_if(editor->document.now->shape, phrase("Mirror %c", "xyz"[axis]).text,
                          next_in_row(axis, 3)))
            editor->needs_framing = edit_mirror(&editor->document, axis, editor_try(editor));
        gui_tip("Adds a mirror image beyond the far side");
    }
}

/* The mouse finds a button by its box, since a drag begins before the next frame. */
static void show_shelf(Editor *editor, Shelf shelf)
{
    static const char *const titles[SHELVES] = {"Modules", "Objects", "Particles", "Saved"};
    static const int columns[SHELVES] = {2, 3, 4, 2};
    int count = 0, shown = 0;
    FOR_EACH_ITEM (const StockButton, button, &editor->buttons)
        count += button->stock.shelf == shelf;
    if (count == 0 || !gui_section(titles[shelf], true))
        return;
    FOR_EACH_ITEM (StockButton, button, &editor->buttons) {
        const char *name = button->stock.name.text;
        if (button->stock.shelf != shelf)
            continue;
        const int length = (int)(strlen(name) - (shelf == SHELF_SAVED ? strlen(".json") : 0));
        const float width = next_in_row(shown++, columns[shelf]);
        gui_button(phrase("%.*s##%d.%d", length < 150 ? length : 150, name, shelf, shown).text,
                   width);
        button->box = gui_last_box();
        if (shelf == SHELF_SAVED)
            gui_tip(name);
    }
}

void editor_show_tools(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    const DocumentKind kind = editor->document.kind;
    if (kind == DOCUMENT_TARGET) {
        show_target_tools(editor);
        return;
    }
    for (Tool tool = TOOL_MOVE; tool <= TOOL_CONNECTOR; tool++) {
        show_tool_buttons(editor, tool, tool, tool == TOOL_CONNECTOR ? 2 : 4);
        if (tool < TOOL_CONNECTOR)
            gui_same_line(0);
    }
    if (kind == DOCUMENT_SCENE)
        show_tool_buttons(editor, TOOL_RAISE, TOOL_FLATTEN, 4);
    show_tool_settings(editor);
    FOR_EACH_ITEM (StockButton, button, &editor->buttons)
        button->box = (GuiBox){0};
    for (Shelf shelf = 0; shelf < SHELVES; shelf++)
        show_shelf(editor, shelf);
    if (kind == DOCUMENT_MODULE && gui_button("Import a mesh...", ROW_WIDTH))
        editor_act(viewer, ACTION_IMPORT);
}
