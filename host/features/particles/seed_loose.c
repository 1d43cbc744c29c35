/* Liquids and grains, from a shape or an emitter. */
#include "engine/readout.h"
#include "features/particles/seeding.h"
#include "geometry/region.h"
#include "model/spawner.h"

/* Grains differ in size down to this, and start on a body-centred lattice of this pitch, in
 * spacings. Equal ones would settle into a crystal. */
#define SMALLEST_GRAIN 0.8
#define GRAIN_PITCH 1.1547005383792515
/* In spacings. A liquid on an exact lattice would balance there. */
#define LIQUID_JITTER 0.005

#define FIRST_MATTER_STREAM 0xc0000000u

static void add_particle(Seeding *seeding, const Matter *matter, Vector site, uint32_t first_step)
{
    const Generator dice = {.seed = seeding->noise_seed,
                            .index = FIRST_MATTER_STREAM + seeding->group};
    const Draw draw =
        spawner_draw(&(Spawner){.generator = &dice}, STREAM_PLACE, seed_count(seeding), 0);
    const double spacing = seeding->scene->particles.spacing;
    const bool is_grain = matter->kind == MATTER_GRANULAR;
    const double size = is_grain ? 1 - (1 - SMALLEST_GRAIN) * (draw.scalar + 1) / 2 : 1;
    const double jitter = is_grain ? (1 - size) / (2 * sqrt(3)) : LIQUID_JITTER;
    const double volume = pow(spacing, 3) * (is_grain ? pow(GRAIN_PITCH, 3) / 2 : 1);
    seeding_add(seeding, vector_add_scaled(site, draw.vector, jitter * spacing),
                matter->density * volume, size * spacing / 2, first_step);
}

/* Those that remain keep their order. */
static void clear_away(Seeding *seeding, uint32_t first, const SceneBody *body)
{
    const Pose into =
        body ? pose_inverse(pose_of(body->state.position, body->state.orientation)) : POSE_IDENTITY;
    const double spacing = seeding->scene->particles.spacing;
    const double reach = body && !collider_is_terrain(&body->collider)
                             ? collider_radius_about(&body->collider, (double[3]){0}) + spacing
                             : INFINITY;
    uint32_t kept = first;
    for (uint32_t i = first; i < seed_count(seeding); i++) {
        const Seed seed = *seed_at(seeding, i);
        const Vector point = seed_place(seeding, i);
        const Vector apart = body ? vector_sub(point, vector_of(body->state.position)) : point;
        if (vector_dot(apart, apart) > reach * reach ||
            (body ? collider_distance(&body->collider, pose_apply(into, point)) : point.at[2]) >=
                SEED_CLEARANCE * seed.radius)
            *seed_at(seeding, kept++) = seed;
    }
    seeding->seeds.count = kept;
}

static bool fill_shape(Seeding *seeding, const Matter *matter, const Region *region,
                       ShoalError *error)
{
    const ShoalScene *scene = seeding->scene;
    const bool is_grain = matter->kind == MATTER_GRANULAR;
    const double pitch = scene->particles.spacing * (is_grain ? GRAIN_PITCH : 1);
    const Cells cells = cells_over(&matter->shape, pitch);
    const size_t sites = is_grain ? 2 : 1;
    if (!seeding_check_room(
            seeding, cells.counts[0] * cells.counts[1] * cells.counts[2] * (double)sites, error))
        return false;
    const Pose pose = pose_of(matter->position, matter->orientation);
    const size_t nx = (size_t)cells.counts[0], ny = (size_t)cells.counts[1],
                 nz = (size_t)cells.counts[2];
    const uint32_t first = seed_count(seeding);
    for (size_t i = 0; i < nx * ny * nz * sites; i++) {
        const size_t cell = i / sites, row = cell / nx, layer = row / ny;
        const double within = is_grain ? 0.25 + 0.5 * (double)(i % 2) : 0.5;
        const Vector place = {
            {(double)(cell % nx) + within, (double)(row % ny) + within, (double)layer + within}};
        const Vector point = vector_add_scaled(cells.corner, place, pitch);
        if (region_contains(region, point))
            add_particle(seeding, matter, pose_apply(pose, point), 0);
    }
    if (scene->has_ground)
        clear_away(seeding, first, NULL);
    for (size_t i = 0; i < scene->body_count; i++)
        if (!scene->bodies[i].is_ghost && scene->bodies[i].birth == 0)
            clear_away(seeding, first, &scene->bodies[i]);
    return first == 0 || seeding_drop_crowded(seeding, first, error);
}

/* Discs of particles, each born where it would have got to by the step after its time. */
static bool emit(Seeding *seeding, const Matter *matter, ShoalError *error)
{
    const ShoalScene *scene = seeding->scene;
    const Vector velocity = vector_of(matter->velocity), ahead = vector_direction(velocity);
    const Vector across = vector_across(ahead), up = vector_cross(ahead, across);
    const double spacing = scene->particles.spacing, interval = spacing / vector_length(velocity);
    const double rings = matter->spout.radius / spacing,
                 discs = ceil(matter->spout.duration / interval);
    if (!seeding_check_room(seeding, discs * M_PI * (rings + 1) * (rings + 1), error))
        return false;
    const int reach = (int)rings;
    for (uint32_t disc = 0; disc < (uint32_t)discs; disc++) {
        const double time = matter->spout.start + disc * interval,
                     step = scene_steps_in(scene, time);
        const Vector middle =
            vector_add_scaled(vector_of(matter->position), velocity, step * scene->timestep - time);
        for (int i = -reach; i <= reach; i++)
            for (int j = -reach; j <= reach; j++)
                if (hypot(i, j) <= rings)
                    add_particle(seeding, matter,
                                 vector_add_scaled(vector_add_scaled(middle, across, i * spacing),
                                                   up, j * spacing),
                                 (uint32_t)fmin(step, NEVER_PRESENT));
    }
    return true;
}

bool seed_loose(Seeding *seeding, const Matter *matter, ShoalError *error)
{
    if (matter->has_spout)
        return emit(seeding, matter, error);
    Region region;
    const bool ok =
        region_open(&region, &matter->shape, seeding->scene->particles.spacing / 2, error) &&
        fill_shape(seeding, matter, &region, error);
    region_free(&region);
    return ok;
}
