#include "engine/draft.h"

#include <math.h>

/* A contact is a damped spring, as stiff as the substep can carry: its phase advances this many
 * radians in one. From about 1.2 up, tall piles never come to rest. */
#define CONTACT_PHASE 1.0
#define CONTACT_DAMPING_RATIO 3.0

/* A resting body sinks in by about gravity times the substep squared, so a substep is this share
 * of the time it takes to fall its own inner radius. */
#define SUBSTEP_PER_FALL_TIME 0.012

uint32_t substeps_for(double timestep, double gravity, double inner_radius)
{
    const double wanted =
        ceil(timestep * sqrt(fabs(gravity) / inner_radius) / SUBSTEP_PER_FALL_TIME);
    return (uint32_t)fmin(fmax(wanted, 1.0), MOST_SUBSTEPS);
}

Stepping stepping_for(double timestep, uint32_t substeps, bool has_restitution)
{
    const double resistance = 2.0 * CONTACT_DAMPING_RATIO + CONTACT_PHASE;
    return (Stepping){
        .timestep = (float)timestep,
        .substeps = substeps,
        .has_restitution = has_restitution,
        .push_rate = (float)(CONTACT_PHASE * substeps / (timestep * resistance)),
        .softness = (float)(1.0 / (CONTACT_PHASE * resistance)),
        .substep_share = 1.0f,
        .yield = 1.0f,
    };
}

double damped_response(double damping, double timestep)
{
    return damping > 0.0 ? -expm1(-damping * timestep) / damping : timestep;
}

Float4 scaled_vector(const double v[3], double scale)
{
    return (Float4){(float)(v[0] * scale), (float)(v[1] * scale), (float)(v[2] * scale), 0.0f};
}

static double length_of(const double v[3])
{
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/* The rate of the drag that acts after the move. Past the cap, undoing it would inflate gravity. */
static double late_damping(const WorldPlan *plan, double damping, double timestep)
{
    return plan->drags_first ? 0.0 : fmin(0.5 * damping, 0.1 / timestep);
}

WorldSettings world_settings(const Stepping *stepping, const WorldPlan *plan)
{
    const double timestep = stepping->timestep;
    const double linear = plan->linear_damping, late_linear = late_damping(plan, linear, timestep);
    const double angular = plan->angular_damping,
                 late_angular = late_damping(plan, angular, timestep);
    /* Both make a body at terminal velocity exact, in speed and in distance covered. */
    const double share = damped_response(linear, timestep) / timestep * exp(late_linear * timestep);
    const double wanted =
        linear > 0.0 ? -expm1((late_linear - linear) * timestep) / linear : 0.5 * timestep;
    const double stepped = 0.5 * share * timestep;
    WorldSettings settings = {
        .gravity = scaled_vector(plan->gravity, share),
        .fall_correction = scaled_vector(plan->gravity, (wanted - stepped) * timestep),
        .linear_decay = {(float)exp((late_linear - linear) * timestep),
                         (float)exp(-late_linear * timestep)},
        .angular_decay = {(float)exp((late_angular - angular) * timestep),
                          (float)exp(-late_angular * timestep)},
        .body_count = plan->body_count,
        .boundary_count = plan->boundary_count,
        .last_step = plan->last_step,
    };
    settings.gravity.w = (float)(length_of(plan->gravity) * share);
    return settings;
}

void draft_world(const Draft *draft, const Stepping *stepping, uint32_t world,
                 const WorldPlan *plan)
{
    draft->settings[world] = world_settings(stepping, plan);
    draft->worlds[world].pairs_are_stale = STALE_NOW;
    draft->worlds[world].skin_scale =
        plan->body_count < ADAPTIVE_SKIN_BODIES ? 1.0f : THINNEST_SKIN;
    for (uint32_t i = 0; i < draft->layout.body_slots; i++) {
        draft->world_of[world * draft->layout.body_slots + i] = world;
        draft->orientation[world * draft->layout.body_slots + i].w = 1.0f;
    }
}

Float4 low_part(const double v[3])
{
    const Float4 high = scaled_vector(v, 1.0);
    return (Float4){(float)(v[0] - high.x), (float)(v[1] - high.y), (float)(v[2] - high.z), 0.0f};
}

Float4 packed_material(Material material)
{
    return (Float4){(float)sqrt(material.friction), (float)material.restitution,
                    (float)material.rolling_friction, (float)material.twisting_friction};
}

void draft_birth(const Draft *draft, uint32_t slot, uint32_t step)
{
    draft->role[slot] = ROLE_UNBORN;
    draft->birth_step[slot] = step;
    draft->births[slot] = (Birth){draft->velocity[slot], draft->spin[slot]};
    draft->velocity[slot] = draft->spin[slot] = (Float4){0};
}

void draft_wake_sleepers(const Draft *draft)
{
    if (!draft->layout.can_sleep)
        return;
    for (uint32_t body = 0; body < draft->layout.body_slots; body++) {
        draft->rest_steps[body] = 0;
        if (draft->role[body] != ROLE_ASLEEP)
            continue;
        draft->role[body] = ROLE_DYNAMIC;
        draft->velocity[body].w = draft->mobility[body].w;
        draft->worlds->pairs_are_stale = STALE_NOW;
    }
    for (uint32_t slot = 0; slot < draft->layout.contact_slots; slot++)
        draft->is_held[slot] = false;
    draft->worlds->sleeper_count = draft->worlds->held_count = 0;
}

void draft_scenery(const Draft *draft, uint32_t world, enum Scenery scenery, Float4 position,
                   Float4 shape, Material material)
{
    const uint32_t slot = (world + 1) * draft->layout.body_slots - SCENERY_SLOTS + scenery;
    draft->position[slot] = position;
    draft->shape[slot] = shape;
    draft->material[slot] = packed_material(material);
}

uint32_t boundary_count(const ShoalScene *scene)
{
    const Container *own = &scene->container;
    return own->height == 0 ? scene->has_ground : SCENERY_WALL + (own->radius > 0 ? 1u : 4u);
}

void draft_boundaries(const Draft *draft, const ShoalScene *scene)
{
    const Container *own = &scene->container;
    const Float4 sides = {(float)(0.5 * own->length), (float)(0.5 * own->width), 0.0f, -1.0f};
    draft_scenery(draft, 0, SCENERY_FLOOR, (Float4){0}, (Float4){.z = 1.0f}, scene->ground);
    draft_scenery(draft, 0, SCENERY_LID, (Float4){.z = (float)own->height}, (Float4){.z = -1.0f},
                  own->material);
    draft_scenery(draft, 0, SCENERY_WALL, (Float4){0},
                  own->radius > 0 ? (Float4){.w = (float)own->radius} : sides, own->material);
}

uint32_t fixed_point_phase(double periods)
{
    return (uint32_t)(uint64_t)round((periods - floor(periods)) * 0x1p32);
}
