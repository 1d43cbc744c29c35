#include "features/forces/forces.h"

#include "engine/draft_body.h"
#include "features/forces/own_law.h"

/* The most that one step may hold. */
#define STEP_RADIANS 0.25
#define STEP_OF_PULSE 0.1

static const SceneForces *forces_of(const ShoalScene *scene)
{
    static const SceneForces none;
    const SceneForces *all = scene_record(scene, &forces_feature);
    return all ? all : &none;
}

static double steps_for_signal(const SceneForce *force)
{
    const double shorter = force->duty < 1 ? fmin(force->duty, 1 - force->duty) : 1;
    const double wave = force->period == 0 ? 0
                        : force->duty > 0  ? 1 / (STEP_OF_PULSE * shorter * force->period)
                                           : 2 * M_PI / (STEP_RADIANS * force->period);
    return fmax(wave, 1 / (STEP_OF_PULSE * (force->stop - force->start)));
}

static double longest_timestep(const ShoalScene *scene)
{
    const SceneForces *all = forces_of(scene);
    double steps = 0;
    for (const PlacedForce *force = all->placed; force && force < all->placed + all->placed_count;
         force++) {
        const ForceLaw *law = force->given->law;
        steps = fmax(steps, steps_for_signal(force->given));
        if (law->rate && (force == all->placed || force->given != force[-1].given))
            steps = fmax(steps, law->rate(scene, all, force) / STEP_RADIANS);
    }
    return 1 / steps;
}

static bool plan_forces(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    (void)error;
    const SceneForces *all = forces_of(scene);
    BatchPlan *batch = &plan->batch;
    if (all->placed_count == 0)
        return true;
    plan_accelerations(batch);
    own_laws_plan(all, batch);
    batch->has_hook[HOOK_BEFORE_SLICE] = true;
    batch->layout.can_sleep = false;
    batch->layout.force_count = (uint32_t)(batch->lengths[FIELD_forces] = all->placed_count);
    batch->layout.wide_force_count = (uint32_t)all->wide_count;
    batch->lengths[FIELD_force_keys] = all->placed_count * FORCE_KEY_SLOTS;
    return true;
}

Float4 force_pack_key(const Parameter *key, const void *record)
{
    return key->type == PARAMETER_VECTOR
               ? scaled_vector((const double *)((const char *)record + key->offset), 1)
               : (Float4){.x = (float)parameter_load(key, record)};
}

static uint32_t step_at(const ShoalScene *scene, double time)
{
    return (uint32_t)fmin(round(time / scene->timestep), UINT32_MAX);
}

static Signal signal_of(const ShoalScene *scene, const SceneForce *force)
{
    const bool waves = force->period > 0 && force->duty < 1;
    return (Signal){step_at(scene, force->start), step_at(scene, force->stop),
                    fixed_point_phase(force->phase),
                    waves ? fixed_point_phase(scene->timestep / force->period) : 0,
                    fixed_point_phase(force->duty)};
}

static Force force_of(const Drafting *drafting, const PlacedForce *placed)
{
    const SceneForce *given = placed->given;
    const Pose frame =
        pose_within(colliders_frame(drafting->colliders, placed->body), given->frame);
    return (Force){.anchor = scaled_vector(frame.at.at, 1),
                   .turn = packed_rotation(frame.turn),
                   .law = law_number(forces_of(drafting->scene), given->law),
                   .mount = placed->body == WORLD_BODY ? 0 : placed->body + 1,
                   .connector = placed->connector == WORLD_BODY ? 0 : placed->connector + 1,
                   .first_body = placed->first_body,
                   .end_body = placed->end_body,
                   .is_source = given->law->is_source,
                   .signal = signal_of(drafting->scene, given)};
}

static bool draft_forces(const Drafting *drafting, ShoalError *error)
{
    (void)error;
    const SceneForces *all = forces_of(drafting->scene);
    for (size_t i = 0; i < all->placed_count; i++) {
        const SceneForce *given = all->placed[i].given;
        Float4 *slots = drafting->draft->force_keys + i * FORCE_KEY_SLOTS;
        drafting->draft->forces[i] = force_of(drafting, &all->placed[i]);
        slots[0].x = (float)given->strength;
        for (size_t k = 0; k < given->law->keys.count; k++)
            slots[1 + k] = force_pack_key(&given->law->keys.rows[k], given->keys);
    }
    return true;
}

const Feature forces_feature = {.key = "forces",
                                .is_for_modules = true,
                                .read = forces_read,
                                .longest_timestep = longest_timestep,
                                .plan = plan_forces,
                                .draft = draft_forces};
