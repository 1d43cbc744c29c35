#include "io/trajectory/vtu.h"

#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/error.h"
#include "io/trajectory/surface_mesh.h"

enum {
    VTK_VERTEX = 1,
    VTK_TRIANGLE = 5,
    MOST_TRIANGLES = 4000000 /* About 200 MB a frame. */
};

typedef struct PointArray {
    const char *name;
    const char *type;
    Column column;
    bool is_on_surfaces;
} PointArray;

static const PointArray point_arrays[] = {
    {"id", "UInt32", COLUMN(id), true},
    {"kind", "UInt32", COLUMN(kind), false},
    {"status", "UInt32", COLUMN(status), true},
    {"scale", "Float32", COLUMN(scale), false},
    {"orientation", "Float32", COLUMN(orientation), false},
    {"velocity", "Float32", COLUMN(velocity), true},
    {"angular_velocity", "Float32", COLUMN(angular_velocity), false},
};

/* The file so far, and the bytes of the array that is open. */
typedef struct Grid {
    Text xml, data;
} Grid;

static void add_bytes(Grid *grid, const void *bytes, size_t size)
{
    text_append(&grid->data, bytes, size);
}

/* Not raw appended bytes, whose offsets meshio can mix up. */
static void append_base64(Text *text, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? bytes[at + i] : 0u);
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < 4 && at + i <= size; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        text_append(text, group, sizeof group);
    }
}

static void end_array(Grid *grid)
{
    if (grid->data.length == 0)
        return;
    append_base64(&grid->xml, (const unsigned char *)grid->data.data, grid->data.length);
    text_printf(&grid->xml, "</DataArray>\n");
    grid->data.length = 0;
}

static void add_tags(Grid *grid, const char *tags)
{
    end_array(grid);
    text_printf(&grid->xml, "%s", tags);
}

static void begin_array(Grid *grid, const char *name, const char *type, size_t width, size_t count)
{
    const uint64_t size = count * width * (strcmp(type, "UInt8") == 0 ? 1 : 4);
    end_array(grid);
    text_printf(&grid->xml,
                "<DataArray Name=\"%s\" type=\"%s\" NumberOfComponents=\"%zu\" format=\"binary\">",
                name, type, width);
    add_bytes(grid, &size, sizeof size);
}

static void begin_grid(Grid *grid, size_t points, size_t cells)
{
    text_printf(&grid->xml,
                "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
                "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n<UnstructuredGrid>\n"
                "<Piece NumberOfPoints=\"%zu\" NumberOfCells=\"%zu\">\n<PointData>\n",
                points, cells);
}

static void begin_points(Grid *grid, size_t points)
{
    add_tags(grid, "</PointData>\n<Points>\n");
    begin_array(grid, "position", "Float32", 3, points);
}

static void begin_cells(Grid *grid, size_t corners)
{
    add_tags(grid, "</Points>\n<Cells>\n");
    begin_array(grid, "connectivity", "Int32", 1, corners);
}

static bool save_grid(Grid *grid, size_t cells, uint8_t type, const char *path, ShoalError *error)
{
    const uint32_t corners = type == VTK_TRIANGLE ? 3 : 1;
    begin_array(grid, "offsets", "Int32", 1, cells);
    for (uint32_t end = corners; end <= cells * corners; end += corners)
        add_bytes(grid, &end, sizeof end);
    begin_array(grid, "types", "UInt8", 1, cells);
    for (size_t i = 0; i < cells; i++)
        add_bytes(grid, &type, sizeof type);
    add_tags(grid, "</Cells>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
    const bool ok = text_check(&grid->data, error) && text_save(&grid->xml, path, error);
    text_free(&grid->xml);
    text_free(&grid->data);
    return ok;
}

bool vtu_save_bodies(const Frame *frame, const char *path, ShoalError *error)
{
    Grid grid = {0};
    begin_grid(&grid, frame->count, frame->count);
    for (const PointArray *array = point_arrays; array < point_arrays + COUNT_OF(point_arrays);
         array++) {
        begin_array(&grid, array->name, array->type, array->column.width, frame->count);
        frame_append_column(&grid.data, frame, array->column);
    }
    begin_points(&grid, frame->count);
    frame_append_column(&grid.data, frame, (Column)COLUMN(position));
    begin_cells(&grid, frame->count);
    for (uint32_t i = 0; i < frame->count; i++)
        add_bytes(&grid, &i, sizeof i);
    return save_grid(&grid, frame->count, VTK_VERTEX, path, error);
}

static void add_surface_array(Grid *grid, const PointArray *array, const SurfaceMesh *meshes,
                              const Frame *frame, size_t points)
{
    begin_array(grid, array->name, array->type, array->column.width, points);
    for (const FrameBody *body = frame->bodies; body < frame->bodies + frame->count; body++)
        for (size_t i = 0; i < meshes[body->kind].point_count; i++)
            add_bytes(grid, (const char *)body + array->column.offset,
                      array->column.width * sizeof(uint32_t));
}

static void add_surface_points(Grid *grid, const SurfaceMesh *mesh, const FrameBody *body)
{
    const float *q = body->orientation;
    const Rotation turn = {q[0], {{q[1], q[2], q[3]}}};
    for (size_t i = 0; i < mesh->point_count; i++) {
        const Vector offset = rotation_apply(turn, vector_scale(mesh->points[i], body->scale));
        float point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = (float)(body->position[axis] + offset.at[axis]);
        add_bytes(grid, point, sizeof point);
    }
}

/* Leaves each body's first point in `firsts`. */
static void add_triangles(Grid *grid, const SurfaceMesh *meshes, const Frame *frame,
                          uint32_t *firsts)
{
    uint32_t first = 0;
    for (const FrameBody *body = frame->bodies; body < frame->bodies + frame->count; body++) {
        const SurfaceMesh *mesh = &meshes[body->kind];
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            const uint32_t *own = mesh->triangles[i];
            const uint32_t corners[3] = {first + own[0], first + own[1], first + own[2]};
            add_bytes(grid, corners, sizeof corners);
        }
        firsts[body - frame->bodies] = first;
        first += (uint32_t)mesh->point_count;
    }
    for (size_t i = 0; i < frame->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            add_bytes(grid, &firsts[frame->triangles[i][k]], sizeof *firsts);
}

static bool save_meshes(const SurfaceMesh *meshes, Frame frame, const char *path, ShoalError *error)
{
    uint32_t *firsts = allocate(frame.count, sizeof *firsts, error);
    if (!firsts)
        return false;
    size_t points = 0, triangles = frame.triangle_count;
    for (size_t i = 0; i < frame.count; i++) {
        points += meshes[frame.bodies[i].kind].point_count;
        triangles += meshes[frame.bodies[i].kind].triangle_count;
    }
    if (triangles > MOST_TRIANGLES)
        frame.count = frame.triangle_count = points = triangles = 0;
    Grid grid = {0};
    begin_grid(&grid, points, triangles);
    for (size_t i = 0; i < COUNT_OF(point_arrays); i++)
        if (point_arrays[i].is_on_surfaces)
            add_surface_array(&grid, &point_arrays[i], meshes, &frame, points);
    begin_points(&grid, points);
    for (size_t i = 0; i < frame.count; i++)
        add_surface_points(&grid, &meshes[frame.bodies[i].kind], &frame.bodies[i]);
    begin_cells(&grid, 3 * triangles);
    add_triangles(&grid, meshes, &frame, firsts);
    free(firsts);
    return save_grid(&grid, triangles, VTK_TRIANGLE, path, error);
}

/* A particle of cloth or of a soft body is a corner for the frame's triangles. Others are nothing.
 */
static bool create_mesh(SurfaceMesh *mesh, const Legend *legend, size_t kind, ShoalError *error)
{
    const MatterKind matter = legend_matter(legend, kind);
    if (matter == MATTER_KINDS)
        return surface_mesh_create(mesh, &legend->kinds->bodies[kind].collider, error);
    mesh->point_count = matter == MATTER_CLOTH || matter == MATTER_SOFT;
    return (mesh->points = allocate(1, sizeof *mesh->points, error));
}

bool vtu_save_surfaces(const Legend *legend, const Frame *frame, const char *path,
                       ShoalError *error)
{
    const ShoalScene *kinds = legend->kinds;
    SurfaceMesh *meshes = allocate(kinds->body_count, sizeof *meshes, error);
    bool ok = meshes != NULL;
    for (size_t kind = 0; ok && kind < kinds->body_count; kind++)
        ok = create_mesh(&meshes[kind], legend, kind, error);
    ok = ok && save_meshes(meshes, *frame, path, error);
    for (size_t kind = 0; meshes && kind < kinds->body_count; kind++)
        surface_mesh_free(&meshes[kind]);
    free(meshes);
    return ok;
}
