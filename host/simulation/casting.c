#include "simulation/casting.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "features/assembly/tank_scene.h"
#include "simulation/placed.h"

/* Viewers slow down with more. It also bounds the search for each body. */
enum {
    MOST_EXACT_KINDS = 256
};

/* By which `kind` must be scaled to give `collider`, or 0 if no factor will do. */
static double scale_between(const Collider *kind, const Collider *collider, bool may_scale)
{
    if (collider_equals(kind, collider))
        return 1;
    if (!may_scale || kind->kind != collider->kind || !collider_is_primitive(kind))
        return 0;
    const double scale = collider->size[0] / kind->size[0];
    for (int i = 1; i < 3; i++)
        if (fabs(scale * kind->size[i] - collider->size[i]) > 1e-9 * collider->size[i])
            return 0;
    return scale;
}

static Likeness find_or_add(Casting *casting, const SceneBody *body)
{
    const Collider *collider = &body->collider;
    const size_t count = casting->kind_count;
    for (size_t back = 1; back <= count && back <= MOST_EXACT_KINDS; back++) {
        if (!appearance_equals(casting->appearances[count - back], body->appearance))
            continue;
        const double scale =
            scale_between(&casting->colliders[count - back], collider, casting->is_scaled);
        if (scale > 0)
            return (Likeness){(uint32_t)(count - back), (float)scale};
    }
    casting->appearances[count] = body->appearance;
    casting->colliders[casting->kind_count++] = *collider;
    return (Likeness){(uint32_t)count, 1};
}

static bool cast_within(Casting *casting, const ShoalScene *scene, size_t most_kinds)
{
    casting->kind_count = 0;
    for (size_t i = 0; i < scene->body_count && casting->kind_count <= most_kinds; i++)
        casting->likenesses[i] = find_or_add(casting, &scene->bodies[i]);
    return casting->kind_count <= most_kinds;
}

static void cast_particles(Casting *casting, const Particles *all)
{
    for (const Matter *matter = all->groups; casting->group_count < all->group_count; matter++) {
        casting->matters[casting->group_count++] = matter->kind;
        casting->appearances[casting->kind_count] =
            (Appearance){.colour = colour_of_shares(matter->colour)};
        casting->colliders[casting->kind_count++] =
            (Collider){.kind = COLLIDER_SPHERE, .radius = fmax(all->spacing / 2, SCENE_LEAST_SIZE)};
        casting->is_scaled |=
            matter->kind == MATTER_GRANULAR || all->spacing < 2 * SCENE_LEAST_SIZE;
    }
}

static void cast_placed(Casting *casting, const ShoalScene *scene)
{
    for (uint32_t kind = 0; kind < casting->locked_kinds; kind++) {
        const SceneBody body = placed_kind(scene_assembly(scene), scene, kind);
        casting->appearances[casting->kind_count] = body.appearance;
        casting->colliders[casting->kind_count++] = body.collider;
    }
}

bool casting_create(Casting *casting, const ShoalScene *scene, ShoalError *error)
{
    const ShoalAssembly *assembly = scene_assembly(scene);
    const size_t locked_kinds = assembly ? placed_kind_count(assembly, scene) : 0;
    const size_t most_kinds = scene->body_count + locked_kinds + scene->particles.group_count;
    *casting = (Casting){.locked_kinds = locked_kinds,
                         .colliders = allocate(most_kinds, sizeof(Collider), error),
                         .appearances = allocate(most_kinds, sizeof(Appearance), error),
                         .likenesses = allocate(scene->body_count, sizeof(Likeness), error)};
    if (!casting->colliders || !casting->appearances || !casting->likenesses)
        return false;
    if (!cast_within(casting, scene, MOST_EXACT_KINDS)) {
        casting->is_scaled = true;
        cast_within(casting, scene, SIZE_MAX);
    }
    cast_placed(casting, scene);
    cast_particles(casting, &scene->particles);
    return true;
}

void casting_free(Casting *casting)
{
    free(casting->colliders);
    free(casting->appearances);
    free(casting->likenesses);
}
