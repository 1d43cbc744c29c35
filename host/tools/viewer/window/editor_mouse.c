/* What a press of the mouse takes hold of. */
#include "base/clock.h"
#include "tools/viewer/window/handles.h"

#define DOUBLE_CLICK_SECONDS 0.35
#define DOUBLE_CLICK_POINTS 4.0

/* A wall is glass, and counts only where nothing but the land is behind it. */
static const Thing *pick_thing(Viewer *viewer, Pick *pick)
{
    const Revision *revision = viewer->editor->document.now;
    const Thing *thing = NULL;
    *pick = (Pick){.guise = GUISE_HIDDEN};
    for (int pass = 0;
         pass < 2 && (!thing || collider_is_terrain(&revision->scene->bodies[pick->body].collider));
         pass++) {
        if (!editor_refresh_picture(viewer, &viewer->failure))
            return NULL;
        const Shot shot = studio_shot(&viewer->studio);
        if (!renderer_pick(&viewer->studio.renderer, &shot, viewer->pointer.spot, pass > 0, pick,
                           &viewer->failure))
            return NULL;
        thing = pick->guise != GUISE_HIDDEN && pick->guise < GUISE_PLACED &&
                        pick->body < revision->lump_count &&
                        revision->owners[pick->body] != NO_THING
                    ? &revision->things[revision->owners[pick->body]]
                    : NULL;
        if (thing && pick->body >= revision->scene->body_count)
            break;
    }
    return thing;
}

static bool press_stock(Viewer *viewer)
{
    const double x = viewer->picture.x + viewer->pointer.spot.x / viewer->studio.scale;
    const double y = viewer->picture.y + viewer->pointer.spot.y / viewer->studio.scale;
    if (viewer->hides_panels || viewer->pointer.spot.x >= 0 || y < viewer->picture.y ||
        y > viewer->picture.y + viewer->picture.height)
        return false;
    FOR_EACH_ITEM (const StockButton, button, &viewer->editor->buttons) {
        const GuiBox box = button->box;
        if (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height) {
            drag_begin(viewer->editor, (Drag){.kind = DRAG_STOCK, .stock = button->stock});
            return true;
        }
    }
    return false;
}

static bool is_second_click(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    const Spot spot = viewer->pointer.spot;
    const bool is_second = clock_seconds() - editor->last_press_time < DOUBLE_CLICK_SECONDS &&
                           hypot(spot.x - editor->last_press.x, spot.y - editor->last_press.y) <
                               DOUBLE_CLICK_POINTS * viewer->studio.scale;
    editor->last_press_time = clock_seconds();
    editor->last_press = spot;
    return is_second;
}

/* The land fills the picture, so a drag on it orbits unless it is by a handle. */
static bool press_to_arrange(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    Document *document = &editor->document;
    const bool is_second = is_second_click(viewer);
    Vector pivot;
    const int axis = is_second || editor->adds_to_selection ? -1 : handles_find(viewer, &pivot);
    if (axis >= 0 || editor->adds_to_selection) {
        drag_begin(editor, axis < 0
                               ? (Drag){.kind = DRAG_BOX}
                               : (Drag){.kind = editor->tool == TOOL_TURN ? DRAG_RING : DRAG_ARROW,
                                        .axis = axis,
                                        .pivot = pivot});
        return true;
    }
    Pick pick;
    const Thing *thing = pick_thing(viewer, &pick);
    const Lump lump = thing ? revision_lump(document->now, pick.body) : (Lump){0};
    if (!thing || collider_is_terrain(&lump.collider))
        return false;
    if (!document_is_selected(document, thing->address))
        document_select_none(document);
    document_select(document, thing->address, true);
    if (is_second)
        document_select_assemblies(document, editor_try(editor));
    drag_begin(editor,
               (Drag){.kind = DRAG_LEVEL, .grip = pick.point, .is_second_click = is_second});
    return true;
}

static bool press_for_connector(Viewer *viewer)
{
    Pick pick;
    if (!pick_thing(viewer, &pick))
        return false;
    edit_add_connector(&viewer->editor->document, pick.body, pick.point,
                       editor_try(viewer->editor));
    return true;
}

static bool press_to_paint(Viewer *viewer)
{
    Drag drag = {.kind = DRAG_BRUSH, .is_due = true};
    if (!sight_on_land(viewer, viewer->pointer.spot, &drag.grip))
        return false;
    drag_begin(viewer->editor, drag);
    drag_continue(viewer);
    return true;
}

/* The cell is the one behind the face that was hit, or for adding, the one before it. */
static bool press_on_cells(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    const Bounds area = editor->portrait.backdrop.bounds;
    Drag drag = {.kind = DRAG_CELLS, .axis = 2};
    Pick pick;
    pick_thing(viewer, &pick);
    if (pick.guise != GUISE_HIDDEN) {
        drag.grip = pick.point;
        for (int axis = 0; axis < 2; axis++)
            drag.axis = fabs(pick.grip.at[axis]) > fabs(pick.grip.at[drag.axis]) ? axis : drag.axis;
    } else if (editor->tool != TOOL_ADD ||
               !sight_on_plane(viewer, viewer->pointer.spot, (Vector){{0}}, vector_axis(2),
                               &drag.grip) ||
               vector_length(vector_sub(drag.grip, bounds_centre(area))) >
                   1.5 * bounds_radius(area)) {
        return false;
    }
    drag.grip.at[drag.axis] = round(drag.grip.at[drag.axis]);
    const bool faces_up_axis =
        camera_eye(&viewer->studio.camera).at[drag.axis] > drag.grip.at[drag.axis];
    drag.sign = faces_up_axis == (editor->tool == TOOL_ADD) ? 1 : -1;
    for (int axis = 0; axis < 3; axis++)
        drag.cells.corners[0][axis] =
            (int)floor(drag.grip.at[axis] + (axis == drag.axis ? 0.5 * drag.sign : 0));
    drag.is_due = true;
    drag_begin(editor, drag);
    drag_continue(viewer);
    return true;
}

bool editor_press(Viewer *viewer, int modifiers)
{
    Editor *editor = viewer->editor;
    editor->adds_to_selection = modifiers & GLFW_MOD_SHIFT;
    editor->clicks_count = !gui_has_menu() && !gui_has_keyboard() && !editor->dialog.kind;
    if (!editor->clicks_count || modifiers & GLFW_MOD_CONTROL)
        return false;
    if (!input_is_over_picture(viewer))
        return press_stock(viewer);
    if (editor->tool <= TOOL_TURN)
        return press_to_arrange(viewer);
    if (editor->adds_to_selection)
        return false;
    return (editor->tool == TOOL_CONNECTOR ? press_for_connector
            : editor->tool <= TOOL_FLATTEN ? press_to_paint
                                           : press_on_cells)(viewer);
}

static void select_by_click(Viewer *viewer, bool toggles)
{
    Document *document = &viewer->editor->document;
    Pick pick;
    const Thing *thing = pick_thing(viewer, &pick);
    if (!toggles)
        document_select_none(document);
    if (thing)
        document_select(document, thing->address, !document_is_selected(document, thing->address));
}

void editor_release(Viewer *viewer, bool is_click)
{
    Editor *editor = viewer->editor;
    const Drag drag = editor->drag;
    const bool has_moved = viewer->pointer.has_moved;
    drag_continue(viewer);
    drag_end(viewer, drag.kind == DRAG_NEW && !input_is_over_picture(viewer));
    if (drag.kind == DRAG_STOCK && !has_moved)
        editor_add_in_view(viewer, &drag.stock);
    else if (!has_moved &&
             (drag.kind == DRAG_BOX || (drag.kind == DRAG_LEVEL && !drag.is_second_click)))
        select_by_click(viewer, drag.kind == DRAG_BOX);
    else if (is_click && editor->clicks_count && editor->tool <= TOOL_TURN)
        select_by_click(viewer, false);
}
