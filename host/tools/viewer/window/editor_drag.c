/* What a drag does to the document. All of it is undone as one. */
#include <stdlib.h>

#include "base/clock.h"
#include "tools/viewer/window/handles.h"

/* In wall seconds. A click is one dab, and holding the button then adds more. */
#define FIRST_REPEAT 0.25
#define NEXT_REPEAT 0.08
/* Of a full stroke, for one that raises or lowers at full strength. */
#define RISE_PER_DAB 0.1

static void hold_start(Editor *editor)
{
    Drag *drag = &editor->drag;
    revision_release(drag->start);
    drag->start = revision_hold(editor->document.now);
    drag->selection.count = 0;
    if (editor->document.selection.count > 0)
        ARRAY_APPEND(&drag->selection, editor->document.selection.items,
                     editor->document.selection.count);
}

static bool go_back(Editor *editor)
{
    return document_accept(&editor->document, revision_hold(editor->drag.start),
                           &editor->drag.selection, editor_try(editor));
}

void drag_begin(Editor *editor, Drag drag)
{
    editor->drag = drag;
    hold_start(editor);
    document_begin_group(&editor->document);
}

static double snapped(const Editor *editor, double value, double step)
{
    return editor->snaps && step > 0 ? round(value / step) * step : value;
}

/* So that the first thing's origin lands on the grid, along the axes on which it moves. */
static Pose snapped_shift(const Editor *editor, Vector shift)
{
    const Vector origin = thing_pose(editor->document.now, document_lead(&editor->document)).at;
    Pose motion = POSE_IDENTITY;
    for (int axis = 0; axis < 3; axis++)
        if (fabs(shift.at[axis]) > 1e-9)
            motion.at.at[axis] =
                snapped(editor, origin.at[axis] + shift.at[axis], editor->grid_step) -
                origin.at[axis];
    return motion;
}

static bool move(Editor *editor, Pose motion)
{
    bool has_docked = false;
    const bool ok =
        editor->snaps ? edit_move_and_dock(&editor->document, motion, &has_docked, &editor->problem)
                      : edit_move(&editor->document, motion, &editor->problem);
    if (ok && has_docked)
        editor_say(editor, "Docked. T turns it, and N tries its next connector.");
    return ok;
}

static bool set_down(Editor *editor, Vector place)
{
    Document *document = &editor->document;
    if (!document_lead(document))
        return true;
    Vector shift = vector_sub(place, bounds_centre(document_selection_bounds(document)));
    shift.at[2] = 0;
    return edit_move(document, snapped_shift(editor, shift), &editor->problem) &&
           edit_rest(document, &editor->problem);
}

void editor_add_in_view(Viewer *viewer, const Stock *stock)
{
    Editor *editor = viewer->editor;
    editor->tool = TOOL_MOVE;
    document_begin_group(&editor->document);
    if (edit_add_stock(&editor->document, stock, editor_try(editor)))
        set_down(editor, viewer->studio.camera.target);
    document_end_group(&editor->document);
}

static void carry_new(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    Drag *drag = &editor->drag;
    if (drag->kind == DRAG_STOCK) {
        if (!input_is_over_picture(viewer) ||
            !edit_add_stock(&editor->document, &drag->stock, editor_try(editor)))
            return;
        drag->kind = DRAG_NEW;
        editor->tool = TOOL_MOVE;
        hold_start(editor);
    }
    Vector land, place;
    if (!go_back(editor) || !sight_on_land(viewer, viewer->pointer.spot, &land))
        return;
    /* The mouse holds it by its middle. */
    const Bounds bounds = document_selection_bounds(&editor->document);
    land.at[2] += 0.5 * (bounds.high.at[2] - bounds.low.at[2]);
    if (sight_on_plane(viewer, viewer->pointer.spot, land, vector_axis(2), &place) &&
        set_down(editor, place))
        move(editor, POSE_IDENTITY);
}

static void carry_selection(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    const Drag *drag = &editor->drag;
    const Spot from = viewer->pointer.pressed_at, to = viewer->pointer.spot;
    const Vector axis = vector_axis(drag->axis);
    Vector place = drag->grip;
    if ((drag->kind == DRAG_LEVEL &&
         !sight_on_plane(viewer, to, drag->grip, vector_axis(2), &place)) ||
        !go_back(editor) || !document_lead(&editor->document))
        return;
    if (drag->kind == DRAG_RING) {
        const double angle = snapped(editor, sight_around(viewer, from, to, drag->pivot, axis),
                                     editor->angle_step * DEGREE);
        const Pose about = {drag->pivot, rotation_about(axis, angle)};
        edit_move(&editor->document,
                  pose_product(about, (Pose){vector_scale(drag->pivot, -1), {.w = 1}}),
                  &editor->problem);
        return;
    }
    const double along =
        sight_along(viewer, to, drag->pivot, axis) - sight_along(viewer, from, drag->pivot, axis);
    move(editor, snapped_shift(editor, drag->kind == DRAG_LEVEL ? vector_sub(place, drag->grip)
                                                                : vector_scale(axis, along)));
}

static void paint(Viewer *viewer)
{
    Editor *editor = viewer->editor;
    Drag *drag = &editor->drag;
    Dab dab = {(Stroke)(editor->tool - TOOL_RAISE), .radius = editor->brush_radius,
               .strength = editor->brush_strength};
    viewer->frames_due += viewer->frames_due < 2;
    if (clock_seconds() < drag->next_dab ||
        !sight_on_land(viewer, viewer->pointer.spot, &dab.centre))
        return;
    dab.centre.at[2] = dab.stroke == STROKE_FLATTEN ? drag->grip.at[2] : dab.centre.at[2];
    dab.strength *= dab.stroke <= STROKE_LOWER ? RISE_PER_DAB : 1;
    edit_paint(&editor->document, &dab, editor_try(editor));
    drag->next_dab = clock_seconds() + (drag->next_dab > 0 ? NEXT_REPEAT : FIRST_REPEAT);
}

static void stretch_cells(Viewer *viewer)
{
    Drag *drag = &viewer->editor->drag;
    Vector place = drag->grip;
    if (viewer->pointer.gesture == GESTURE_EDIT && viewer->pointer.has_moved &&
        !sight_on_plane(viewer, viewer->pointer.spot, drag->grip, vector_axis(drag->axis), &place))
        return;
    for (int axis = 0; axis < 3; axis++)
        drag->cells.corners[1][axis] =
            axis == drag->axis
                ? drag->cells.corners[0][axis] + drag->sign * ((int)viewer->editor->depth - 1)
                : (int)floor(place.at[axis]);
}

void drag_continue(Viewer *viewer)
{
    Drag *drag = &viewer->editor->drag;
    const bool is_due = drag->is_due;
    drag->is_due = false;
    if (drag->kind == DRAG_BRUSH)
        paint(viewer);
    else if (is_due && drag->kind == DRAG_CELLS)
        stretch_cells(viewer);
    else if (is_due && (drag->kind == DRAG_STOCK || drag->kind == DRAG_NEW))
        carry_new(viewer);
    else if (is_due && drag->kind >= DRAG_LEVEL && drag->kind <= DRAG_RING)
        carry_selection(viewer);
}

static bool is_between(double value, double a, double b)
{
    return value >= fmin(a, b) && value <= fmax(a, b);
}

/* Those whose middles are in it. */
static void select_box(Viewer *viewer)
{
    Document *document = &viewer->editor->document;
    const Revision *revision = document->now;
    const Spot from = viewer->pointer.pressed_at, to = viewer->pointer.spot;
    bool *marks = revision_mark(revision, &document->selection, editor_try(viewer->editor));
    if (!marks)
        return;
    for (size_t i = 0; i < revision->first_things[THING_JOINT]; i++) {
        const Lump lump = revision_lump(revision, revision->things[i].first_lump);
        Bounds bounds = NO_BOUNDS;
        Spot spot;
        thing_include(revision, &revision->things[i], &bounds);
        marks[i] |= !collider_is_terrain(&lump.collider) &&
                    camera_project(&viewer->studio.camera, viewer->studio.size,
                                   bounds_centre(bounds), &spot) &&
                    is_between(spot.x, from.x, to.x) && is_between(spot.y, from.y, to.y);
    }
    document_select_marked(document, marks);
    free(marks);
}

void drag_end(Viewer *viewer, bool is_cancelled)
{
    Editor *editor = viewer->editor;
    Drag *drag = &editor->drag;
    if (!is_cancelled && drag->kind == DRAG_CELLS)
        edit_cells(&editor->document, (CellEdit)(editor->tool - TOOL_ADD), drag->cells,
                   editor_try(editor));
    if (!is_cancelled && drag->kind == DRAG_BOX && viewer->pointer.has_moved)
        select_box(viewer);
    if (is_cancelled)
        document_cancel_group(&editor->document, editor_try(editor));
    document_end_group(&editor->document);
    revision_release(drag->start);
    array_free(&drag->selection.any);
    *drag = (Drag){0};
}
