#include "tools/viewer/edit/clearance.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/convex_part.h"
#include "geometry/region.h"

typedef struct Part {
    ConvexPart convex;
    uint32_t body;
    double start; /* Of its bounds, along the axis of the sweep. */
    Bounds bounds;
} Part;

typedef ARRAY_OF(Part) Parts;
typedef ARRAY_OF(Lump) Lumps;

/* Tried at nine points of its underside. */
static double height_of(const ConvexPart *part, const Lumps *fields, bool has_ground, double scale)
{
    double height =
        has_ground ? convex_part_furthest(part, (Vector){{0, 0, -1}}, scale).at[2] : INFINITY;
    FOR_EACH_ITEM (const Lump, field, fields)
        for (int x = -1; x <= 1; x++)
            for (int y = -1; y <= 1; y++) {
                const Vector point =
                    convex_part_furthest(part, (Vector){{0.5 * x, 0.5 * y, -1}}, scale);
                height =
                    fmin(height, collider_distance(&field->collider,
                                                   pose_apply(pose_inverse(field->pose), point)));
            }
    return height;
}

static Lumps list_fields(const Revision *revision)
{
    Lumps fields = {0};
    for (size_t i = 0; i < revision->first_things[THING_BODY + 1]; i++) {
        const Lump lump = revision_lump(revision, i);
        if (lump.collider.kind == COLLIDER_HEIGHTFIELD)
            ARRAY_ADD(&fields, lump);
    }
    return fields;
}

double clearance_below(const Revision *revision, const bool *marks)
{
    Lumps fields = list_fields(revision);
    double clearance = INFINITY;
    for (size_t i = 0; i < revision->lump_count; i++) {
        const Lump lump = revision_lump(revision, i);
        const bool is_ghost =
            i < revision->scene->body_count && revision->scene->bodies[i].is_ghost;
        if (!lump_is_marked(revision, marks, i) || is_ghost || collider_is_terrain(&lump.collider))
            continue;
        for (size_t k = 0; k < collider_part_count(&lump.collider); k++) {
            const ConvexPart part = convex_part_of(&lump.collider, lump.pose, k);
            const double over_fields = height_of(&part, &fields, revision->scene->has_ground, 1);
            clearance = fmin(clearance, isfinite(over_fields) ? over_fields
                                                              : height_of(&part, &fields, true, 1));
        }
    }
    array_free(&fields.any);
    return clearance;
}

static bool bounds_overlap(const Bounds *a, const Bounds *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->low.at[axis] > b->high.at[axis] || b->low.at[axis] > a->high.at[axis])
            return false;
    return true;
}

static bool collide(const ShoalScene *scene, uint32_t a, uint32_t b)
{
    const size_t module = MODULE_WITH(&scene->population, body, a);
    if (a == b || (scene->bodies[a].is_static && scene->bodies[b].is_static) ||
        (module > 0 && module == MODULE_WITH(&scene->population, body, b)))
        return false;
    for (size_t i = 0; i < scene->mechanism.joint_count; i++) {
        const SceneJoint *joint = &scene->mechanism.joints[i];
        if (!joint->collide &&
            ((joint->a == a && joint->b == b) || (joint->a == b && joint->b == a)))
            return false;
    }
    return true;
}

static void list_parts(const Revision *revision, Parts *parts, Bounds *all)
{
    for (uint32_t i = 0; i < revision->scene->body_count; i++) {
        const SceneBody *body = &revision->scene->bodies[i];
        const Lump lump = revision_lump(revision, i);
        if (body->is_ghost || body->birth > 0 || revision_lump_is_absent(revision, i) ||
            collider_is_terrain(&lump.collider))
            continue;
        for (size_t k = 0; k < collider_part_count(&lump.collider); k++) {
            Part part = {.convex = convex_part_of(&lump.collider, lump.pose, k), .body = i};
            for (int axis = 0; axis < 3; axis++) {
                part.bounds.low.at[axis] =
                    convex_part_furthest(&part.convex, vector_scale(vector_axis(axis), -1),
                                         CONVEX_PART_SHRUNK)
                        .at[axis];
                part.bounds.high.at[axis] =
                    convex_part_furthest(&part.convex, vector_axis(axis), CONVEX_PART_SHRUNK)
                        .at[axis];
            }
            bounds_include(all, part.convex.pose.at, 0);
            ARRAY_ADD(parts, part);
        }
    }
}

static int compare_starts(const void *left, const void *right)
{
    const Part *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void sweep(const ShoalScene *scene, Part *parts, size_t count, Bounds all, bool *overlaps)
{
    const Vector extent = vector_sub(all.high, all.low);
    const int level = extent.at[1] > extent.at[0],
              axis = extent.at[2] > extent.at[level] ? 2 : level;
    for (size_t i = 0; i < count; i++)
        parts[i].start = parts[i].bounds.low.at[axis];
    qsort(parts, count, sizeof *parts, compare_starts);
    for (const Part *a = parts; a < parts + count; a++)
        for (const Part *b = a + 1; b < parts + count && b->start <= a->bounds.high.at[axis]; b++)
            if (!(overlaps[a->body] && overlaps[b->body]) &&
                bounds_overlap(&a->bounds, &b->bounds) && collide(scene, a->body, b->body) &&
                convex_parts_overlap(&a->convex, &b->convex))
                overlaps[a->body] = overlaps[b->body] = true;
}

bool *clearance_find_overlaps(const Revision *revision, ShoalError *error)
{
    const ShoalScene *scene = revision->scene;
    bool *overlaps = allocate(scene->body_count, sizeof *overlaps, error);
    if (!overlaps || scene->body_count > OVERLAP_MOST_BODIES)
        return overlaps;
    Parts parts = {0};
    Lumps fields = list_fields(revision);
    Bounds all = NO_BOUNDS;
    list_parts(revision, &parts, &all);
    FOR_EACH_ITEM (const Part, part, &parts)
        overlaps[part->body] |=
            !scene->bodies[part->body].is_static &&
            height_of(&part->convex, &fields, scene->has_ground, CONVEX_PART_SHRUNK) < 0;
    if (parts.count > 0)
        sweep(scene, parts.items, parts.count, all, overlaps);
    const bool ok = array_check(&parts.any, error) && array_check(&fields.any, error);
    array_free(&parts.any);
    array_free(&fields.any);
    if (!ok)
        free(overlaps);
    return ok ? overlaps : NULL;
}
