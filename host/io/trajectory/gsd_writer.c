/* Writes GSD with the HOOMD schema. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/trajectory/gsd.h"
#include "io/trajectory/surface_mesh.h"
#include "shoal/shoal.h"

const ChunkInfo gsd_chunks[CHUNKS] = {
    [CHUNK_LEGEND] = {"shoal/legend", GSD_UINT8, {0}},
    [CHUNK_TYPES] = {"particles/types", GSD_INT8, {0}},
    [CHUNK_TYPE_SHAPES] = {"particles/type_shapes", GSD_INT8, {0}},
    [CHUNK_STEP] = {"configuration/step", GSD_UINT64, {0}},
    [CHUNK_BOX] = {"configuration/box", GSD_FLOAT, {0}},
    [CHUNK_COUNT] = {"particles/N", GSD_UINT32, {0}},
    [CHUNK_DIAMETER] = {"particles/diameter", GSD_FLOAT, {0}},
    [CHUNK_KIND] = {"particles/typeid", GSD_UINT32, COLUMN(kind)},
    [CHUNK_POSITION] = {"particles/position", GSD_FLOAT, COLUMN(position)},
    [CHUNK_ORIENTATION] = {"particles/orientation", GSD_FLOAT, COLUMN(orientation)},
    [CHUNK_VELOCITY] = {"particles/velocity", GSD_FLOAT, COLUMN(velocity)},
    [CHUNK_ANGULAR_VELOCITY] = {"log/particles/angular_velocity", GSD_FLOAT,
                                COLUMN(angular_velocity)},
    [CHUNK_ID] = {"log/particles/id", GSD_UINT32, COLUMN(id)},
    [CHUNK_STATUS] = {"log/particles/status", GSD_UINT32, COLUMN(status)},
    [CHUNK_SCALE] = {"log/particles/scale", GSD_FLOAT, COLUMN(scale)},
    [CHUNK_TIME] = {"log/time", GSD_DOUBLE, {0}},
};

static bool write_header(TrajectoryFile *file, ShoalError *error)
{
    char names[CHUNKS * GSD_NAME_BLOCK] = {0}, *next = names;
    for (Chunk chunk = 0; chunk < CHUNKS; chunk++)
        next = stpcpy(next, gsd_chunks[chunk].name) + 1;
    const GsdHeader header = {.magic = GSD_MAGIC,
                              .names_place = sizeof header,
                              .name_blocks = CHUNKS,
                              .schema_version = 1 << 16 | 4,
                              .gsd_version = 2 << 16,
                              .application = "shoal " SHOAL_VERSION,
                              .schema = "hoomd"};
    file->end = sizeof header + sizeof names;
    return trajectory_write_at(file, 0, &header, sizeof header, error) &&
           trajectory_write_at(file, sizeof header, names, sizeof names, error);
}

static bool write_chunk(TrajectoryFile *file, Chunk chunk, const void *data, size_t rows,
                        size_t columns, ShoalError *error)
{
    const GsdEntry entry = {.frame = file->frame_count,
                            .rows = rows,
                            .place = file->end,
                            .columns = (uint32_t)columns,
                            .chunk = (uint16_t)chunk,
                            .type = gsd_chunks[chunk].type};
    const size_t size = rows * columns * gsd_type_size(entry.type);
    ARRAY_ADD(&file->index, entry);
    file->end += size;
    return trajectory_write_at(file, entry.place, data, size, error);
}

static bool describe_polyhedron(Text *json, const Collider *collider, ShoalError *error)
{
    const bool is_mesh = collider->kind == COLLIDER_COMPOUND || collider_is_terrain(collider);
    SurfaceMesh mesh;
    const bool ok = surface_mesh_create(&mesh, collider, error);
    text_printf(json, "{\"type\":%s,\"vertices\":",
                is_mesh ? "\"Mesh\"" : "\"ConvexPolyhedron\",\"rounding_radius\":0");
    for (size_t i = 0; i < mesh.point_count; i++)
        text_printf(json, "%c[%.9g,%.9g,%.9g]", i ? ',' : '[', mesh.points[i].at[0],
                    mesh.points[i].at[1], mesh.points[i].at[2]);
    for (size_t i = 0; is_mesh && i < mesh.triangle_count; i++)
        text_printf(json, "%s[%u,%u,%u]", i ? "," : "],\"indices\":[", mesh.triangles[i][0],
                    mesh.triangles[i][1], mesh.triangles[i][2]);
    text_printf(json, "]}");
    surface_mesh_free(&mesh);
    return ok;
}

static bool describe_kind(Text *text, Chunk chunk, const SceneBody *kind, ShoalError *error)
{
    const Collider *collider = &kind->collider;
    if (chunk == CHUNK_TYPES)
        text_printf(text, "%s", kind->name);
    else if (collider->kind == COLLIDER_SPHERE)
        text_printf(text, "{\"type\":\"Sphere\",\"diameter\":%.9g}", 2 * collider->radius);
    else if (collider->kind == COLLIDER_CAPSULE)
        text_printf(text,
                    "{\"type\":\"ConvexPolyhedron\",\"rounding_radius\":%.9g,"
                    "\"vertices\":[[0,0,%.9g],[0,0,%.9g]]}",
                    collider->radius, -collider->length / 2, collider->length / 2);
    else
        return describe_polyhedron(text, collider, error);
    return true;
}

/* A string for each kind, in rows as long as the longest. */
static bool write_strings(TrajectoryFile *file, Chunk chunk, ShoalError *error)
{
    const ShoalScene *kinds = file->legend.kinds;
    Text strings = {0};
    size_t width = 1;
    bool ok = true;
    for (size_t kind = 0; ok && kind < kinds->body_count; kind++) {
        const size_t start = strings.length;
        ok = describe_kind(&strings, chunk, &kinds->bodies[kind], error);
        text_append(&strings, "", 1);
        width = strings.length - start > width ? strings.length - start : width;
    }
    char *rows =
        ok && text_check(&strings, error) ? allocate(kinds->body_count, width, error) : NULL;
    for (size_t kind = 0, at = 0; rows && kind < kinds->body_count; kind++) {
        const size_t size = strlen(strings.data + at) + 1;
        memcpy(rows + kind * width, strings.data + at, size);
        at += size;
    }
    ok = rows && write_chunk(file, chunk, rows, kinds->body_count, width, error);
    free(rows);
    text_free(&strings);
    return ok;
}

static bool write_preamble(TrajectoryFile *file, ShoalError *error)
{
    const char *legend = file->legend.json;
    return write_header(file, error) &&
           write_chunk(file, CHUNK_LEGEND, legend, strlen(legend), 1, error) &&
           (file->legend.kinds->body_count == 0 || (write_strings(file, CHUNK_TYPES, error) &&
                                                    write_strings(file, CHUNK_TYPE_SHAPES, error)));
}

/* The schema wants a box round the origin that holds every body. Its edges are powers of two, so
 * that it seldom changes. */
static bool write_box(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    const Container *vessel = &file->legend.container;
    const double reaches[3] = {vessel->radius + vessel->length / 2,
                               vessel->radius + vessel->width / 2, vessel->height};
    float box[6] = {0};
    for (int axis = 0; axis < 3; axis++) {
        double reach = reaches[axis];
        for (size_t i = 0; i < frame->count; i++)
            reach = fmax(reach, fabsf(frame->bodies[i].position[axis]));
        int exponent;
        frexp(reach, &exponent);
        box[axis] = ldexpf(2, exponent);
    }
    return write_chunk(file, CHUNK_BOX, box, 6, 1, error);
}

/* OVITO takes half of this as a sphere's radius, and as the factor on any other shape. Without
 * it, all are drawn with a radius of 0.5. */
static void append_diameters(Text *bytes, const Legend *legend, const Frame *frame)
{
    for (const FrameBody *body = frame->bodies; body < frame->bodies + frame->count; body++) {
        const Collider *collider = &legend->kinds->bodies[body->kind].collider;
        const float diameter =
            2 * body->scale * (collider->kind == COLLIDER_SPHERE ? (float)collider->radius : 1);
        text_append(bytes, (const char *)&diameter, sizeof diameter);
    }
}

static bool write_bodies(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    Text bytes = {0};
    append_diameters(&bytes, &file->legend, frame);
    bool ok = text_check(&bytes, error) &&
              write_chunk(file, CHUNK_DIAMETER, bytes.data, frame->count, 1, error);
    for (Chunk chunk = 0; ok && chunk < CHUNKS; chunk++) {
        const Column column = gsd_chunks[chunk].column;
        if (column.width == 0)
            continue;
        bytes.length = 0;
        frame_append_column(&bytes, frame, column);
        ok = text_check(&bytes, error) &&
             write_chunk(file, chunk, bytes.data, frame->count, column.width, error);
    }
    text_free(&bytes);
    return ok;
}

/* The header admits only to the entries in use, so one small write to it adds the whole frame. */
static bool commit(TrajectoryFile *file, size_t written, ShoalError *error)
{
    const size_t count = file->index.count, size = sizeof(GsdEntry);
    if (count * size > file->index_room) {
        file->index_place = (file->end + size - 1) & -size;
        file->index_room = 2 * count * size;
        file->end = file->index_place + file->index_room;
        written = 0;
    }
    const uint64_t extent[] = {file->index_place, count};
    return array_check(&file->index.any, error) &&
           trajectory_write_at(file, file->index_place + written * size,
                               file->index.items + written, (count - written) * size, error) &&
           trajectory_write_at(file, offsetof(GsdHeader, index_place), extent, sizeof extent,
                               error);
}

bool gsd_append(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    const size_t written = file->index.count;
    const uint32_t count = (uint32_t)frame->count;
    return (file->frame_count > 0 || write_preamble(file, error)) &&
           write_chunk(file, CHUNK_STEP, &frame->step, 1, 1, error) &&
           write_box(file, frame, error) && write_chunk(file, CHUNK_COUNT, &count, 1, 1, error) &&
           write_bodies(file, frame, error) &&
           write_chunk(file, CHUNK_TIME, &frame->time, 1, 1, error) && commit(file, written, error);
}
