/* Rays that a user casts. */
#include <stdlib.h>

#include "base/error.h"
#include "shoal/queries.h"
#include "simulation/sim.h"

_Static_assert(SHOAL_NOTHING == (int)RAY_MET_NOTHING && SHOAL_BOUNDARY == (int)RAY_MET_BOUNDARY &&
                   SHOAL_STRUCTURE == (int)RAY_MET_STRUCTURE &&
                   SHOAL_PARTICLES == (int)RAY_MET_PARTICLES,
               "the device's targets are passed on as they are");

static bool check_ray(const Design *design, const ShoalRay *ray, ShoalError *error)
{
    if (ray->body != SHOAL_NOTHING && (size_t)ray->body >= design->scene.body_count)
        return BAD_INPUT(error, "there is no body %d", ray->body);
    if (!(vector_length(vector_of(ray->origin)) <= 2 * SCENE_MAX_COORDINATE))
        return BAD_INPUT(error, "its origin must be finite and within %g m", SCENE_MAX_COORDINATE);
    if (!isnormal(vector_length(vector_of(ray->direction))))
        return BAD_INPUT(error, "its direction must be finite and not zero");
    return (ray->range > 0 && ray->range <= SCENE_MAX_COORDINATE) ||
           BAD_INPUT(error, "its range must be positive and at most %g m, got %g",
                     SCENE_MAX_COORDINATE, ray->range);
}

/* The floor's slot is at the origin and unturned, so it serves for the world. */
static SensorRay packed_ray(const Design *design, const ShoalRay *ray)
{
    const bool is_mounted = ray->body != SHOAL_NOTHING;
    const uint32_t body =
        is_mounted ? (uint32_t)ray->body
                   : design->batch->storage.layout.body_slots - SCENERY_SLOTS + SCENERY_FLOOR;
    const Pose back =
        is_mounted ? pose_inverse(colliders_frame(&design->colliders, body)) : POSE_IDENTITY;
    SensorRay packed = {
        scaled_vector(pose_apply(back, vector_of(ray->origin)).at, 1),
        scaled_vector(rotation_apply(back.turn, vector_direction(vector_of(ray->direction))).at, 1),
        body,
        body,
        body + 1,
        0};
    packed.origin.w = (float)ray->range;
    const Population *all = &design->scene.population;
    const size_t module =
        is_mounted && design->controllers.teams ? MODULE_WITH(all, body, body) : 0;
    if (module) {
        packed.first_unseen = all->modules[module].first_body;
        packed.end_unseen =
            packed.first_unseen + (uint32_t)all->modules[module].setup->type->body_count;
    }
    return packed;
}

static Volley volley_of(const Design *design, size_t count)
{
    const uint32_t first = batch_world(design->batch, design->first_run),
                   last = batch_world(design->batch, design->first_run + design->run_count - 1);
    return (Volley){(uint32_t)count, (uint32_t)count, first, last + 1 - first};
}

static bool pack_world(const ShoalSim *sim, uint32_t world, const ShoalRay *rays, size_t count,
                       SensorRay **volleys, ShoalError *error)
{
    const Design *design = sim->worlds[world].design;
    const Volley volley = volley_of(design, count);
    SensorRay **packed = &volleys[design - sim->designs];
    if (!*packed && !(*packed = allocate(volley.world_count * count, sizeof **packed, error)))
        return false;
    const size_t first = (world_place(&sim->worlds[world]) - volley.first_world) * count;
    for (size_t i = 0; i < count; i++) {
        if (!check_ray(design, &rays[i], error)) {
            error_prefix(error, "ray %zu of world %u", i, world);
            return false;
        }
        (*packed)[first + i] = packed_ray(design, &rays[i]);
    }
    return true;
}

bool shoal_sim_cast_rays(ShoalSim *sim, const ShoalRay *rays, size_t count, ShoalRayHit *hits,
                         ShoalError *error)
{
    if (count > INT32_MAX)
        return BAD_INPUT(error, "%zu rays are too many for one call; cast fewer at a time", count);
    SensorRay **volleys = allocate(sim->design_count, sizeof(SensorRay *), error);
    bool ok = volleys && sim_check_whole(sim, error);
    for (uint32_t world = 0; ok && world < sim->world_count; world++)
        ok = pack_world(sim, world, rays + world * count, count, volleys, error);
    for (size_t i = 0; volleys && i < sim->design_count; i++) {
        Design *design = &sim->designs[i];
        ok = ok && (count == 0 || (caster_load(&design->caster, design->batch,
                                               volley_of(design, count), volleys[i], error) &&
                                   caster_cast(&design->caster, design->batch, error)));
        free(volleys[i]);
    }
    free(volleys);
    for (const SimWorld *world = sim->worlds; ok && world < sim->worlds + sim->world_count; world++)
        for (uint32_t i = 0; i < count; i++, rays++) {
            const RayHit hit = caster_hit(&world->design->caster, world_place(world), i);
            *hits++ = (ShoalRayHit){hit.target == RAY_MET_NOTHING ? rays->range : hit.distance,
                                    hit.target};
        }
    return ok;
}
