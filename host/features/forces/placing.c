/* From the forces that files give to the list that the device goes through. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "features/forces/fluid.h"
#include "features/forces/forces.h"
#include "features/forces/laws/dipole.h"
#include "features/forces/laws/load.h"
#include "features/forces/own_law.h"
#include "model/identity.h"

enum {
    /* Every body looks at each wide force, and every dipole at each other one. */
    MOST_WIDE_FORCES = 16384,
    MOST_DIPOLES = 16384,
    FEWEST_IN_WIDE_LOAD = 64
};

static bool is_wide(const PlacedForce *force)
{
    return force->given->law->is_source || force->end_body - force->first_body != 1 ||
           force->body == WORLD_BODY;
}

static PlacedForce place(const ShoalScene *scene, uint32_t number, const SceneForce *given)
{
    const SceneModule *module = &scene->population.modules[number];
    const uint32_t body = module_body(module, given->body);
    PlacedForce placed = {
        given,
        number,
        body,
        given->connector == WORLD_BODY ? WORLD_BODY : module->first_connector + given->connector,
        body,
        body + 1};
    if (body == WORLD_BODY) {
        placed.first_body = 0;
        placed.end_body = given->law->is_source ? 0 : (uint32_t)scene->body_count;
    } else if (given->law->is_source && MODULE_WITH(&scene->population, body, body) > 0) {
        const SceneModule *carrier =
            &scene->population.modules[MODULE_WITH(&scene->population, body, body)];
        placed.first_body = carrier->first_body;
        placed.end_body = carrier->first_body + (uint32_t)carrier->setup->type->body_count;
    }
    return placed;
}

/* This and the next only count if `placed` is NULL. */
static size_t place_listed(const ShoalScene *scene, PlacedForce *placed)
{
    size_t count = 0;
    for (uint32_t m = 0; m < scene->population.module_count; m++) {
        const SceneForces *own =
            scene_record(scene->population.modules[m].setup->type, &forces_feature);
        for (size_t i = 0; own && i < own->given_count; i++, count++)
            if (placed)
                placed[count] = place(scene, m, &own->given[i]);
    }
    return count;
}

static Load load_of(const SceneBody *body)
{
    Load load = {{0}, {0}, {0}};
    memcpy(load.force, body_drive(body)->force, sizeof load.force);
    memcpy(load.torque, body_drive(body)->torque, sizeof load.torque);
    return load;
}

static bool have_one_load(const SceneBody *a, const SceneBody *b)
{
    return vector_length(
               vector_sub(vector_of(body_drive(a)->force), vector_of(body_drive(b)->force))) +
               vector_length(vector_sub(vector_of(body_drive(a)->torque),
                                        vector_of(body_drive(b)->torque))) ==
           0;
}

/* A generator's bodies share one force. */
static size_t place_loads(const ShoalScene *scene, PlacedForce *placed, SceneForce *loads)
{
    static const SceneBody unloaded;
    size_t count = 0;
    for (uint32_t first = 0, end = 0; first < scene->body_count; first = end) {
        while (end < scene->body_count && have_one_load(&scene->bodies[first], &scene->bodies[end]))
            end++;
        if (have_one_load(&scene->bodies[first], &unloaded))
            continue;
        end = end - first < FEWEST_IN_WIDE_LOAD ? first + 1 : end;
        if (placed) {
            loads[count] = (SceneForce){.name = "",
                                        .law = &load_law,
                                        .frame = POSE_IDENTITY,
                                        .strength = 1,
                                        .stop = INFINITY};
            const Load load = load_of(&scene->bodies[first]);
            memcpy(loads[count].keys, &load, sizeof load);
            placed[count] = (PlacedForce){&loads[count], 0, first, WORLD_BODY, first, end};
        }
        count++;
    }
    return count;
}

/* Sums of floats depend on their order, so it must be the same everywhere. */
static int compare_places(const void *left, const void *right)
{
    const PlacedForce *a = left, *b = right;
    const uint32_t keys[][2] = {
        {!is_wide(a), !is_wide(b)}, {a->first_body, b->first_body}, {a->module, b->module}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(a->given->name, b->given->name);
}

static bool check_placed(const ShoalScene *scene, const SceneForces *all, ShoalError *error)
{
    size_t dipoles = 0;
    for (const PlacedForce *force = all->placed; force < all->placed + all->placed_count; force++) {
        const ForceLaw *law = force->given->law;
        dipoles += law == &dipole_law;
        if (law->needs_fluid && !scene_fluid(scene))
            return BAD_INPUT(error,
                             "the force \"%s\" is a \"%s\", which needs a \"fluid\"; add "
                             "\"fluid\": {} to the scene",
                             force->given->name, law->name);
        if (law == &load_law && !is_wide(force) && scene->bodies[force->body].is_static)
            return BAD_INPUT(error,
                             "\"%s\" is static or kinematic, so no \"force\" or \"torque\" can "
                             "move it; remove one of the two",
                             scene->bodies[force->body].name);
    }
    return (all->wide_count <= MOST_WIDE_FORCES && dipoles <= MOST_DIPOLES) ||
           BAD_INPUT(
               error,
               "forces: has %zu dipoles, and %zu that act on many bodies; the limits are %d and %d",
               dipoles, all->wide_count, MOST_DIPOLES, MOST_WIDE_FORCES);
}

static uint64_t hash_force(uint64_t hash, const PlacedForce *force)
{
    const SceneForce *given = force->given;
    const double numbers[] = {
        force->body,  force->connector,        force->first_body, force->end_body, given->strength,
        given->start, fmin(given->stop, 1e15), given->period,     given->phase,    given->duty};
    hash = hash_numbers(hash_bytes(hash, given->law->name, strlen(given->law->name)), numbers,
                        COUNT_OF(numbers));
    for (size_t i = 0; i < given->law->keys.count; i++) {
        const Float4 key = force_pack_key(&given->law->keys.rows[i], given->keys);
        hash = hash_numbers(hash, (double[]){key.x, key.y, key.z}, 3);
    }
    return hash;
}

bool forces_place(ShoalScene *scene, ShoalError *error)
{
    const size_t listed = place_listed(scene, NULL), load_count = place_loads(scene, NULL, NULL);
    if (listed + load_count == 0)
        return true;
    if (listed + load_count > SCENE_MAX_BODIES)
        return BAD_INPUT(error, "a scene holds %d forces at most", SCENE_MAX_BODIES);
    SceneForces *all = scene_record(scene, &forces_feature);
    SceneForce *loads = scene_allocate(scene, load_count * sizeof *loads, error);
    if (!loads || (!all && !(all = scene_add_record(scene, &forces_feature, sizeof *all, error))) ||
        !(all->placed = scene_allocate(scene, (listed + load_count) * sizeof *all->placed, error)))
        return false;
    all->placed_count =
        place_listed(scene, all->placed) + place_loads(scene, all->placed + listed, loads);
    qsort(all->placed, all->placed_count, sizeof *all->placed, compare_places);
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < all->placed_count; i++) {
        all->wide_count += is_wide(&all->placed[i]);
        hash = hash_force(hash, &all->placed[i]);
    }
    text_printf(&scene->identity, "digest of forces=%016" PRIx64 "\n", hash);
    return check_placed(scene, all, error) && own_laws_enlist(all, scene, error);
}
