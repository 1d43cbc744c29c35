#include "tools/viewer/window/handles.h"

#include "geometry/region.h"
#include "tools/viewer/window/overlay.h"

/* In points. */
#define HANDLE_LENGTH 72.0
#define HANDLE_REACH 7.0
/* In the distance to the camera's target. */
#define FURTHEST_SIGHT 8.0

enum {
    RING_POINTS = 49,
    LAND_STEPS = 1024
};

static const uint32_t axis_inks[3] = {0xd55e00, 0x009e73, 0x0072b2};

static Vector sight_through(const Studio *studio, Spot spot)
{
    return vector_direction(
        vector_sub(camera_unproject(&studio->camera, studio->size, spot, studio->camera.target),
                   camera_eye(&studio->camera)));
}

bool sight_on_plane(const Viewer *viewer, Spot spot, Vector origin, Vector normal, Vector *point)
{
    const Camera *camera = &viewer->studio.camera;
    const Vector eye = camera_eye(camera), sight = sight_through(&viewer->studio, spot);
    const double distance = vector_dot(vector_sub(origin, eye), normal) / vector_dot(sight, normal);
    *point = vector_add_scaled(eye, sight, distance);
    return distance > 0 && distance < FURTHEST_SIGHT * camera->distance;
}

double sight_along(const Viewer *viewer, Spot spot, Vector origin, Vector direction)
{
    const Vector sight = sight_through(&viewer->studio, spot);
    const Vector across = vector_add_scaled(direction, sight, -vector_dot(direction, sight));
    return vector_dot(vector_sub(camera_eye(&viewer->studio.camera), origin), across) /
           fmax(vector_dot(across, across), 1e-3);
}

double sight_around(const Viewer *viewer, Spot from, Spot to, Vector pivot, Vector axis)
{
    const Studio *studio = &viewer->studio;
    Spot centre;
    camera_project(&studio->camera, studio->size, pivot, &centre);
    const double clockwise =
        atan2(to.y - centre.y, to.x - centre.x) - atan2(from.y - centre.y, from.x - centre.x);
    return vector_dot(axis, vector_sub(camera_eye(&studio->camera), pivot)) > 0 ? -clockwise
                                                                                : clockwise;
}

bool sight_on_land(const Viewer *viewer, Spot spot, Vector *point)
{
    const Revision *revision = viewer->editor->document.now;
    const Camera *camera = &viewer->studio.camera;
    const Vector eye = camera_eye(camera), sight = sight_through(&viewer->studio, spot);
    double nearest = INFINITY;
    FOR_EACH_THING (thing, revision, THING_BODY) {
        const Lump lump = revision_lump(revision, thing->first_lump);
        const Pose inward = pose_inverse(lump.pose);
        for (int i = 1; lump.collider.kind == COLLIDER_HEIGHTFIELD && i <= LAND_STEPS; i++) {
            const double distance = 0.5 * FURTHEST_SIGHT * camera->distance * i / LAND_STEPS;
            const Vector probe = vector_add_scaled(eye, sight, distance);
            const double height = collider_distance(&lump.collider, pose_apply(inward, probe));
            if (height > 0 || distance >= nearest)
                continue;
            nearest = distance;
            *point = vector_add_scaled(probe, pose_axis(lump.pose, 2), -height);
        }
    }
    return isfinite(nearest) || sight_on_plane(viewer, spot, (Vector){{0}}, vector_axis(2), point);
}

static GuiPoint place_of(const Viewer *viewer, Spot spot)
{
    return (GuiPoint){viewer->picture.x + (float)(spot.x / viewer->studio.scale),
                      viewer->picture.y + (float)(spot.y / viewer->studio.scale)};
}

static bool locate(const Viewer *viewer, Vector point, GuiPoint *place)
{
    const Shot shot = studio_shot(&viewer->studio);
    return overlay_locate(&shot, viewer->picture, point, place);
}

/* These return the number of points, or 0 if one is behind the camera. */
static size_t trace_ring(const Viewer *viewer, Vector centre, int axis, double radius,
                         GuiPoint *points)
{
    for (int i = 0; i < RING_POINTS; i++) {
        const Rotation turn = rotation_about(vector_axis(axis), 2 * M_PI * i / (RING_POINTS - 1));
        if (!locate(viewer,
                    vector_add_scaled(centre, rotation_apply(turn, vector_axis((axis + 1) % 3)),
                                      radius),
                    &points[i]))
            return 0;
    }
    return RING_POINTS;
}

/* An arrow starts clear of the middle, by which the thing itself is dragged. */
static size_t trace_handle(const Viewer *viewer, Vector pivot, int axis, GuiPoint *points)
{
    const Studio *studio = &viewer->studio;
    const double depth = vector_dot(vector_sub(camera_eye(&studio->camera), pivot),
                                    camera_axes(&studio->camera).back);
    const double length = HANDLE_LENGTH * studio->scale * depth / camera_focal_length(studio->size);
    if (viewer->editor->tool == TOOL_TURN)
        return trace_ring(viewer, pivot, axis, length, points);
    return locate(viewer, vector_add_scaled(pivot, vector_axis(axis), 0.35 * length), &points[0]) &&
                   locate(viewer, vector_add_scaled(pivot, vector_axis(axis), length), &points[1])
               ? 2
               : 0;
}

static double distance_to(GuiPoint point, GuiPoint a, GuiPoint b)
{
    const double x = b.x - a.x, y = b.y - a.y;
    const double share =
        fmin(fmax(((point.x - a.x) * x + (point.y - a.y) * y) / fmax(x * x + y * y, 1e-9), 0), 1);
    return hypot(a.x + share * x - point.x, a.y + share * y - point.y);
}

static bool find_pivot(const Editor *editor, Vector *pivot)
{
    if (editor->tool > TOOL_TURN || !document_lead(&editor->document))
        return false;
    *pivot = editor->drag.kind == DRAG_RING
                 ? editor->drag.pivot
                 : bounds_centre(document_selection_bounds(&editor->document));
    return true;
}

int handles_find(const Viewer *viewer, Vector *pivot)
{
    const GuiPoint mouse = place_of(viewer, viewer->pointer.spot);
    const bool has_handles = find_pivot(viewer->editor, pivot);
    double least = HANDLE_REACH;
    int found = -1;
    for (int axis = 0; has_handles && axis < 3; axis++) {
        GuiPoint points[RING_POINTS];
        const size_t count = trace_handle(viewer, *pivot, axis, points);
        for (size_t i = 1; i < count; i++) {
            const double distance = distance_to(mouse, points[i - 1], points[i]);
            found = distance < least ? axis : found;
            least = fmin(least, distance);
        }
    }
    return found;
}

static void paint_handles(const Viewer *viewer)
{
    static const char *const names[3] = {"x", "y", "z"};
    const Drag *drag = &viewer->editor->drag;
    Vector pivot;
    if (!find_pivot(viewer->editor, &pivot) || drag->kind == DRAG_NEW)
        return;
    const bool is_held = drag->kind == DRAG_ARROW || drag->kind == DRAG_RING;
    const int active = is_held                   ? drag->axis
                       : drag->kind == DRAG_NONE ? handles_find(viewer, &pivot)
                                                 : -1;
    for (int axis = 0; axis < 3; axis++) {
        GuiPoint points[RING_POINTS];
        const size_t count = trace_handle(viewer, pivot, axis, points);
        gui_line(points, count, 0xffffff, axis == active ? 7 : 4.5f);
        gui_line(points, count, axis_inks[axis], axis == active ? 5 : 2.5f);
        if (count != 2)
            continue;
        gui_disc(points[1], 8, axis_inks[axis]);
        gui_write((GuiPoint){points[1].x, points[1].y - 8}, 0.5f, GUI_BODY, 0xffffff, names[axis]);
    }
}

static void paint_cells(const Viewer *viewer, const CellBox *cells)
{
    for (int edge = 0; edge < 12; edge++) {
        GuiPoint ends[2];
        bool is_seen = true;
        for (int end = 0; end < 2; end++) {
            Vector corner;
            for (int i = 0; i < 3; i++) {
                const int axis = (edge / 4 + i) % 3, a = cells->corners[0][axis],
                          b = cells->corners[1][axis];
                corner.at[axis] =
                    (i == 0 ? end : edge >> (i - 1) & 1) ? fmax(a, b) + 1 : fmin(a, b);
            }
            is_seen &= locate(viewer, corner, &ends[end]);
        }
        gui_line(ends, is_seen ? 2 : 0, INK_TEXT, 2);
    }
}

void handles_paint(const Viewer *viewer)
{
    const Editor *editor = viewer->editor;
    const Pointer *pointer = &viewer->pointer;
    const GuiPoint mouse = place_of(viewer, pointer->spot),
                   start = place_of(viewer, pointer->pressed_at);
    GuiPoint ring[RING_POINTS];
    Vector centre;
    gui_clip(&viewer->picture);
    paint_handles(viewer);
    if (editor->drag.kind == DRAG_CELLS)
        paint_cells(viewer, &editor->drag.cells);
    if (editor->drag.kind == DRAG_BOX) {
        gui_fill((GuiBox){fminf(start.x, mouse.x), fminf(start.y, mouse.y),
                          fabsf(mouse.x - start.x), fabsf(mouse.y - start.y)},
                 INK_FLOW, 0.15f, 0);
        gui_line((GuiPoint[]){start, {mouse.x, start.y}, mouse, {start.x, mouse.y}, start}, 5,
                 INK_FLOW, 1);
    }
    if (editor->tool >= TOOL_RAISE && editor->tool <= TOOL_FLATTEN &&
        input_is_over_picture(viewer) && sight_on_land(viewer, pointer->spot, &centre))
        gui_line(ring, trace_ring(viewer, centre, 2, editor->brush_radius, ring), INK_TEXT, 1.5f);
    gui_clip(NULL);
}
