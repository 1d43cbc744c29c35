#include "model/overlap.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "shape/hull.h"

enum {
    NAMES_SHOWN = 3,
    PLACES_TRIED = 8
};

static bool can_crowd(const SceneBody *body)
{
    return !body->is_static && !body->is_ghost;
}

static bool part_holds(const Collider *part, Vector point)
{
    const Vector out = vector_magnitudes(point);
    switch (part->kind) {
    case COLLIDER_BOX:
        return 2 * out.at[0] < part->size[0] && 2 * out.at[1] < part->size[1] &&
               2 * out.at[2] < part->size[2];
    case COLLIDER_SPHERE:
        return vector_length(point) < part->radius;
    case COLLIDER_CAPSULE:
        return hypot(hypot(out.at[0], out.at[1]), fmax(out.at[2] - part->length / 2, 0)) <
               part->radius;
    case COLLIDER_CYLINDER:
        return hypot(out.at[0], out.at[1]) < part->radius && 2 * out.at[2] < part->length;
    default:
        for (size_t i = 0; i < part->hull->face_count; i++)
            if (vector_dot(part->hull->faces[i].normal, point) >= part->hull->faces[i].offset)
                return false;
        return true;
    }
}

static bool body_holds(const SceneBody *body, Pose pose, Vector point)
{
    point = pose_apply(pose_inverse(pose), point);
    for (size_t i = 0; i < collider_part_count(&body->collider); i++) {
        const CompoundPart part = collider_part(&body->collider, i);
        if (part_holds(&part.collider,
                       pose_apply(pose_inverse(pose_of(part.position, part.orientation)), point)))
            return true;
    }
    return false;
}

/* Past the bodies that do not collide with this one, because they are of its module. */
static size_t next_stranger(const Population *all, size_t body)
{
    const size_t owner = all->module_count ? MODULE_WITH(all, body, (uint32_t)body) : 0;
    const ShoalScene *type = owner ? all->modules[owner].setup->type : NULL;
    return type && !type->self_collision ? all->modules[owner].first_body + type->body_count
                                         : body + 1;
}

bool overlap_check_at(const ShoalScene *scene, Vector point, BodyLocator *locate,
                      const void *context, ShoalError *error)
{
    const char *names[NAMES_SHOWN + 1] = {0}; /* The first few, and the last. */
    size_t count = 0;
    for (size_t i = 0; i < scene->body_count;) {
        const SceneBody *body = &scene->bodies[i];
        Pose pose;
        const bool is_there =
            can_crowd(body) && locate(context, i, &pose) && body_holds(body, pose, point);
        if (is_there) {
            names[count < NAMES_SHOWN ? count : NAMES_SHOWN] = body->name;
            count++;
        }
        i = is_there ? next_stranger(&scene->population, i) : i + 1;
    }
    return count <= OVERLAP_MAX_BODIES ||
           BAD_INPUT(error,
                     "%zu bodies start inside each other at (%.4g, %.4g, %.4g): \"%.60s\", "
                     "\"%.60s\", \"%.60s\" ... \"%.60s\"; at most %d may, so give each a position "
                     "of its own, or widen their spacing",
                     count, point.at[0], point.at[1], point.at[2], names[0], names[1], names[2],
                     names[3], OVERLAP_MAX_BODIES);
}

/* A point that is surely inside a collider, and a length on the scale of the part round it. */
typedef struct Core {
    const Collider *collider;
    Vector point;
    double cell_size; /* A power of two. */
} Core;

/* Neighbours in a scene mostly have the same collider, so `core` is that of the last body. */
static Vector core_point(const ShoalScene *scene, size_t body, Core *core)
{
    const Collider *collider = &scene->bodies[body].collider;
    if (!core->collider || !collider_equals(core->collider, collider)) {
        double greatest = 0;
        for (size_t i = 0; i < collider_part_count(collider); i++) {
            const CompoundPart part = collider_part(collider, i);
            const Moments moments = collider_moments(&part.collider);
            if (moments.volume > greatest)
                core->point = pose_apply(pose_of(part.position, part.orientation), moments.centre);
            greatest = fmax(greatest, moments.volume);
        }
        core->cell_size = exp2(floor(log2(greatest) / 3));
        core->collider = collider;
    }
    return pose_apply(scene_body_pose(scene, body), core->point);
}

/* Bodies of about one size that start at one time in one cell of that size share a bin. */
typedef struct Bin {
    uint32_t count;
    uint32_t body; /* One of them. */
} Bin;

static void fill_bins(const ShoalScene *scene, Bin *bins, size_t bin_count)
{
    Core core = {0};
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (!can_crowd(body) || body->is_waiting)
            continue;
        const Vector point = core_point(scene, i, &core);
        uint64_t hash = hash_bytes(HASH_START, &body->birth, sizeof body->birth);
        hash = hash_bytes(hash, &core.cell_size, sizeof core.cell_size);
        for (int axis = 0; axis < 3; axis++) {
            const double cell = floor(point.at[axis] / core.cell_size + 0.5);
            uint64_t bits;
            memcpy(&bits, &cell, sizeof bits);
            hash = hash_bytes(hash, &bits, sizeof bits);
        }
        Bin *bin = &bins[hash % bin_count];
        /* The last to double the count, and so not one that is there by a chance of the hash. */
        if ((bin->count & (bin->count + 1)) == 0)
            bin->body = i;
        bin->count++;
    }
}

typedef struct Start {
    const ShoalScene *scene;
    double birth;
} Start;

static bool locate_at_start(const void *context, size_t body, Pose *pose)
{
    const Start *start = context;
    *pose = scene_body_pose(start->scene, body);
    return start->scene->bodies[body].birth == start->birth;
}

static Bin take_fullest(Bin *bins, size_t count)
{
    Bin *fullest = bins;
    for (Bin *bin = bins; bin < bins + count; bin++)
        fullest = bin->count > fullest->count ? bin : fullest;
    const Bin taken = *fullest;
    fullest->count = 0;
    return taken;
}

bool overlap_check_start(const ShoalScene *scene, ShoalError *error)
{
    const size_t count = scene->body_count | 1;
    Bin *bins = allocate(count, sizeof *bins, error);
    bool ok = bins != NULL;
    if (ok)
        fill_bins(scene, bins, count);
    for (int tried = 0; ok && tried < PLACES_TRIED; tried++) {
        const Bin bin = take_fullest(bins, count);
        /* A crowd can straddle cells and sizes, but not so many that all its bins are this low. */
        if (bin.count <= OVERLAP_MAX_BODIES / 4)
            break;
        ok = overlap_check_at(scene, core_point(scene, bin.body, &(Core){0}), locate_at_start,
                              &(Start){scene, scene->bodies[bin.body].birth}, error);
    }
    free(bins);
    return ok;
}
