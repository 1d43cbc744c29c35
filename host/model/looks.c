#include "model/looks.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"
#include "geometry/union.h"

const Looks no_looks = {0};

const Looks *looks_create(ShoalScene *scene, const LookParts *parts, ShoalError *error)
{
    const size_t count = parts->count;
    if (!array_check(&parts->any, error))
        return NULL;
    if (count == 0)
        return &no_looks;
    if (count > LOOKS_MAX_PARTS) {
        (void)BAD_INPUT(error, "has %zu parts, and the limit is %d; join some into a mesh", count,
                        LOOKS_MAX_PARTS);
        return NULL;
    }
    Looks *looks = scene_allocate(scene, sizeof *looks + count * sizeof(LookPart), error);
    if (looks) {
        looks->count = count;
        memcpy(looks->parts, parts->items, count * sizeof(LookPart));
    }
    return looks;
}

bool collider_make_convex(Collider *collider, ShoalScene *scene, ShoalError *error)
{
    if (!collider_is_terrain(collider))
        return true;
    const Terrain *mesh = collider->terrain;
    Vector *points = allocate(mesh->vertex_count, sizeof *points, error);
    for (size_t i = 0; points && i < mesh->vertex_count; i++)
        points[i] = terrain_vertex(mesh, i);
    Hull *hull = points ? hull_create_thinned(points, mesh->vertex_count, error) : NULL;
    free(points);
    if (!hull || !scene_adopt(scene, hull, error))
        return false;
    if (4 * hull->inner_radius < SCENE_LEAST_SIZE)
        return BAD_INPUT(error, "the mesh is too thin to collide; make it at least %g m thick",
                         SCENE_LEAST_SIZE);
    *collider = (Collider){COLLIDER_HULL, {.hull = hull}};
    return true;
}

bool compound_settle_solid(Compound *compound, ShoalScene *scene, ShoalError *error)
{
    Moments moments;
    if (!union_moments(compound->parts, compound->part_count, &moments))
        return true;
    const size_t bytes = sizeof *compound + compound->part_count * sizeof *compound->parts;
    Compound *summed = scene_allocate(scene, bytes, error);
    Moments *solid = summed ? scene_allocate(scene, sizeof *solid, error) : NULL;
    if (!solid)
        return false;
    *solid = moments;
    compound->as_summed = memcpy(summed, compound, bytes);
    compound->solid = solid;
    return true;
}

bool collider_of_looks(const Looks *looks, ShoalScene *scene, Collider *collider, ShoalError *error)
{
    if (looks->count < 1 || looks->count > COMPOUND_MAX_PARTS)
        return BAD_INPUT(error, "a collider needs 1 to %d parts, got %zu", COMPOUND_MAX_PARTS,
                         looks->count);
    Compound *compound =
        scene_allocate(scene, sizeof *compound + looks->count * sizeof(CompoundPart), error);
    if (!compound)
        return false;
    compound->part_count = looks->count;
    for (size_t i = 0; i < looks->count; i++) {
        compound->parts[i] = looks->parts[i].part;
        if (!collider_make_convex(&compound->parts[i].collider, scene, error))
            return false;
    }
    const Pose first = pose_of(compound->parts->position, compound->parts->orientation);
    const bool is_simple =
        looks->count == 1 && vector_length(first.at) + vector_length(first.turn.v) == 0;
    *collider = is_simple ? compound->parts->collider
                          : (Collider){COLLIDER_COMPOUND, {.compound = compound}};
    return compound_settle_solid(compound, scene, error);
}
