#include "engine/draft_parts.h"

#include <string.h>

#include "engine/draft_body.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"
#include "model/materials.h"

static size_t points_before_corners(const Hull *hull)
{
    return hull->vertex_count + BLOCK_POINTS(hull->vertex_count) + BLOCK_POINTS(hull->face_count);
}

void count_parts(const SceneBody *body, PartRows *rows)
{
    const Collider *collider = &body->collider;
    rows->points += body->part_materials ? collider_part_count(collider) : 0;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const Collider convex = collider_part(collider, i).collider;
        rows->parts++;
        if (collider_is_terrain(&convex))
            rows->points += convex.terrain->device_rows;
        if (convex.kind == COLLIDER_HULL) {
            rows->faces += convex.hull->face_count;
            rows->points += points_before_corners(convex.hull) + convex.hull->corner_count;
        }
    }
}

static void put_in_blocks(Float4 *blocks, size_t item, Float4 value)
{
    float *x = (float *)(blocks + item / BLOCK_ITEMS * BLOCK_ITEMS) + item % BLOCK_ITEMS;
    const float values[] = {value.x, value.y, value.z, value.w};
    for (size_t column = 0; column < 4; column++)
        x[column * BLOCK_ITEMS] = values[column];
}

static void draft_blocks(const Hull *hull, const PartFace *faces, Float4 *points)
{
    const size_t vertices = hull->vertex_count, planes = hull->face_count;
    Float4 *blocks = points + vertices;
    for (size_t i = 0; i < BLOCK_POINTS(vertices); i++)
        put_in_blocks(blocks, i, points[i < vertices ? i : vertices - 1]);
    blocks += BLOCK_POINTS(vertices);
    for (size_t i = 0; i < BLOCK_POINTS(planes); i++)
        put_in_blocks(blocks, i, faces[i < planes ? i : planes - 1].plane);
}

static void draft_hull(const Draft *draft, const Hull *hull, Part *part, PartRows *used)
{
    const Vector centre = hull->moments.centre;
    Float4 *points = draft->part_points + used->points;
    for (size_t i = 0; i < hull->vertex_count; i++) {
        points[i] = scaled_vector(vector_sub(hull->vertices[i], centre).at, 1.0);
        part->size.x = fmaxf(part->size.x, fabsf(points[i].x));
        part->size.y = fmaxf(part->size.y, fabsf(points[i].y));
        part->size.z = fmaxf(part->size.z, fabsf(points[i].z));
    }
    for (size_t i = 0; i < hull->corner_count; i++)
        points[points_before_corners(hull) + i] = points[hull->corners[i]];
    for (size_t i = 0; i < hull->face_count; i++) {
        const HullFace *face = &hull->faces[i];
        PartFace *row = &draft->part_faces[used->faces + i];
        row->plane = scaled_vector(face->normal.at, 1.0);
        row->plane.w = (float)(face->offset - vector_dot(face->normal, centre));
        row->first_corner = (uint32_t)(points_before_corners(hull) + face->first_corner);
        row->corner_count = (uint32_t)face->corner_count;
    }
    draft_blocks(hull, draft->part_faces + used->faces, points);
    part->first_vertex = (uint32_t)used->points;
    part->vertex_count = (uint32_t)hull->vertex_count;
    part->first_face = (uint32_t)used->faces;
    part->face_count = (uint32_t)hull->face_count;
    used->points += points_before_corners(hull) + hull->corner_count;
    used->faces += hull->face_count;
}

static void draft_terrain(const Draft *draft, const Terrain *terrain, Part *part, PartRows *used)
{
    Float4 *rows = draft->part_points + used->points;
    memcpy(rows, &terrain->head, sizeof terrain->head);
    memcpy(rows + TERRAIN_HEAD_ROWS, terrain->rows,
           (terrain->device_rows - TERRAIN_HEAD_ROWS) * sizeof *rows);
    part->kind = PART_TERRAIN;
    part->first_vertex = (uint32_t)used->points;
    used->points += terrain->device_rows;
}

static Part core_of(const Collider *convex)
{
    switch (convex->kind) {
    case COLLIDER_BOX:
        return (Part){.kind = PART_BOX, .size = scaled_vector(convex->size, 0.5)};
    case COLLIDER_SPHERE:
        return (Part){.kind = PART_BALL, .size = {.w = (float)convex->radius}};
    case COLLIDER_CAPSULE:
        return (Part){.kind = PART_CAPSULE,
                      .size = {.z = (float)(0.5 * convex->length), .w = (float)convex->radius}};
    case COLLIDER_CYLINDER:
        return (Part){.kind = PART_CYLINDER,
                      .size = {(float)convex->radius, (float)convex->radius,
                               (float)(0.5 * convex->length), 0.0f}};
    default:
        return (Part){.kind = PART_HULL};
    }
}

/* Parts that are alike name the same row, so that they may share a contact. */
static void draft_surfaces(const Draft *draft, const SceneBody *body, PartRows *used)
{
    const Material *materials = body->part_materials;
    const size_t count = body_material_count(body);
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (first < i && !materials_equal(&materials[first], &materials[i], 1))
            first++;
        draft->part_points[used->points + i] = packed_material(materials[i]);
        draft->parts[used->parts - count + i].surface = (uint32_t)(used->points + first + 1);
    }
    used->points += count;
}

void draft_parts(const Draft *draft, const SceneBody *body, const PrincipalFrame *frame,
                 PartRows *used)
{
    const Collider *collider = &body->collider;
    const Rotation into_frame = rotation_inverse(frame->turn);
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const CompoundPart given = collider_part(collider, i);
        const Rotation turn = rotation_of(given.orientation);
        Part *part = &draft->parts[used->parts++];
        *part = core_of(&given.collider);
        Vector own_centre = {{0}};
        if (collider_is_terrain(collider))
            draft_terrain(draft, collider->terrain, part, used);
        if (given.collider.kind == COLLIDER_HULL) {
            draft_hull(draft, given.collider.hull, part, used);
            own_centre = given.collider.hull->moments.centre;
        }
        const Vector centre = vector_add(vector_sub(vector_of(given.position), frame->centre),
                                         rotation_apply(turn, own_centre));
        part->centre = scaled_vector(rotation_apply(into_frame, centre).at, 1.0);
        part->centre.w = (float)collider_radius_about(&given.collider, own_centre.at);
        part->orientation = packed_rotation(rotation_product(into_frame, turn));
        part->inner_radius = (float)collider_inner_radius(&given.collider);
        part->part_count = (uint32_t)collider_part_count(collider);
    }
    if (body->part_materials)
        draft_surfaces(draft, body, used);
}
