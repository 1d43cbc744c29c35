#include "features/joints/draft_joints.h"

#include "engine/draft_body.h"
#include "features/feature.h"
#include "features/joints/joint_substeps.h"

/* In m/s^2, of all that moves. */
#define UNRATED_ACCELERATION 1e4

static bool plan_joints(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    (void)error;
    const Population *all = &scene->population;
    Layout *layout = &plan->batch.layout;
    size_t *lengths = plan->batch.lengths;
    for (size_t m = 0; m < all->module_count; m++) {
        const Mechanism *own = module_mechanism(&all->modules[m]);
        layout->gear_slots += (uint32_t)own->gear_count;
        for (size_t i = 0; population_starts_setup(all, m) && i < own->joint_count; i++)
            lengths[FIELD_gait_points] += module_command(&all->modules[m], i).point_count;
        for (size_t i = 0; i < own->joint_count; i++)
            layout->has_ball_drag |= own->joints[i].kind == JOINT_BALL &&
                                     own->joints[i].damping + own->joints[i].friction > 0;
        for (size_t i = 0; i < own->sensor_count; i++)
            layout->has_accelerometers |= own->sensors[i].kind == SENSOR_IMU;
    }
    layout->connector_slots = (uint32_t)all->connector_count;
    layout->joint_slots = (uint32_t)(all->joint_count + all->connector_count);
    lengths[FIELD_joints] = lengths[FIELD_joint_settings] = layout->joint_slots;
    lengths[FIELD_commands] = lengths[FIELD_ratings] = all->joint_count;
    lengths[FIELD_gears] = lengths[FIELD_gear_impulses] = lengths[FIELD_gear_rows] =
        layout->gear_slots;
    lengths[FIELD_fittings] = layout->joint_slots ? scene->body_count : 0;
    lengths[FIELD_fitted] = 2 * all->joint_count + all->connector_count;
    plan->longest_substep =
        fmin(plan->longest_substep,
             joints_longest_substep(scene, vector_length(vector_of(scene->gravity))));
    return true;
}

void command_pack(MotorOrder *packed, const MotorCommand *command, double timestep)
{
    packed->mode = command->mode;
    packed->value = (float)command->value;
    packed->amplitude = (float)command->amplitude;
    packed->phase = fixed_point_phase(command->phase);
    packed->rate = command->period > 0 ? fixed_point_phase(timestep / command->period) : 0;
}

Joint joint_between(const Colliders *colliders, enum JointKind kind, uint32_t parent,
                    Pose on_parent, uint32_t child, Pose on_child)
{
    const Pose from = pose_within(colliders_frame(colliders, parent), on_parent);
    const Pose to = pose_within(colliders_frame(colliders, child), on_child);
    return (Joint){.parent_anchor = scaled_vector(from.at.at, 1),
                   .parent_frame = packed_rotation(from.turn),
                   .child_anchor = scaled_vector(to.at.at, 1),
                   .child_frame = packed_rotation(to.turn),
                   .misfit_shift = low_part(from.at.at),
                   .kind = kind,
                   .parent = parent,
                   .child = child};
}

JointSettings joint_settings_unlimited(void)
{
    const float far = (float)MECHANISM_UNLIMITED;
    return (JointSettings){.lower = -far, .upper = far, .break_force = far, .break_torque = far};
}

typedef struct Strength {
    double force, torque;
} Strength;

/* A motor with no rating must still stall when it is blocked, or nothing could bear it. */
static Strength unrated_strength(const ShoalScene *scene)
{
    double mass = 0, reach = 0;
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (body->is_static)
            continue;
        const double origin[3] = {0};
        mass += body->mass;
        reach = fmax(reach, 2 * collider_radius_about(&body->collider, origin));
    }
    const double force = UNRATED_ACCELERATION * mass;
    return (Strength){force, force * reach};
}

static MotorRating rating_of(const SceneJoint *joint, Strength strength)
{
    const double unrated = joint->kind == JOINT_SLIDER ? strength.force : strength.torque;
    const bool is_rated = joint->motor.most_effort < MECHANISM_UNLIMITED;
    return (MotorRating){(float)(is_rated ? joint->motor.most_effort : unrated),
                         (float)joint->motor.top_speed, (float)joint->motor.gain};
}

static JointSettings settings_of(const SceneJoint *joint)
{
    return (JointSettings){
        .lower = (float)joint->lower,
        .upper = (float)joint->upper,
        .stiffness = (float)joint->stiffness,
        .damping = (float)joint->damping,
        .rest = (float)joint->rest,
        .friction = (float)joint->friction,
        .break_force = (float)joint->break_force,
        .break_torque = (float)joint->break_torque,
        .noise = (float)joint->motor.noise,
        .collides = joint->collide,
    };
}

static bool moves(const ShoalScene *scene, uint32_t body)
{
    return body != WORLD_BODY && !scene->bodies[body].is_static;
}

/* The child must move. If b does not, a is the child, and both axes are reversed to keep the sign
 * of the coordinate. */
static Joint joint_of(const ShoalScene *scene, const Colliders *colliders,
                      const SceneModule *module, const SceneJoint *joint)
{
    const uint32_t a = module_body(module, joint->a), b = module_body(module, joint->b);
    if (moves(scene, b))
        return joint_between(colliders, joint->kind, a, joint->on_a, b, joint->on_b);
    return joint_between(colliders, moves(scene, a) ? joint->kind : JOINT_NONE, b,
                         pose_reversed(joint->on_b), a, pose_reversed(joint->on_a));
}

/* Returns where the module's tables end. */
static uint32_t draft_module(const ShoalScene *scene, const Colliders *colliders,
                             const Draft *draft, const SceneModule *module, Strength strength,
                             uint32_t point)
{
    const Mechanism *own = module_mechanism(module);
    for (uint32_t i = 0, slot = module->first_joint; i < own->joint_count; i++, slot++) {
        draft->joint_settings[slot] = settings_of(&own->joints[i]);
        draft->ratings[slot] = rating_of(&own->joints[i], strength);
        draft->joints[slot] = joint_of(scene, colliders, module, &own->joints[i]);
        draft->joints[slot].coordinate = (float)module_coordinate(module->setup, i);
        const MotorCommand command = module_command(module, i);
        draft->commands[slot] = (MotorOrder){.first_point = point,
                                             .point_count = (uint32_t)command.point_count,
                                             .is_stepped = command.stepped};
        command_pack(&draft->commands[slot], &command, scene->timestep);
        for (size_t k = 0; k < command.point_count; k++)
            draft->gait_points[point++] = (float)command.points[k];
    }
    return point;
}

static bool draft_joints(const Drafting *drafting, ShoalError *error)
{
    const ShoalScene *scene = drafting->scene;
    const Draft *draft = drafting->draft;
    const Population *all = &scene->population;
    if (!draft->layout.joint_slots)
        return true;
    const Strength strength = unrated_strength(scene);
    for (uint32_t m = 0, first_point = 0, end_point = 0; m < all->module_count; m++) {
        first_point = population_starts_setup(all, m) ? end_point : first_point;
        end_point = draft_module(scene, drafting->colliders, draft, &all->modules[m], strength,
                                 first_point);
    }
    fittings_draft(scene, draft);
    return gears_draft(scene, draft, error);
}

static bool seed_motors(const Drafting *drafting, ShoalError *error)
{
    (void)error;
    if (drafting->draft->layout.joint_slots)
        drafting->draft->worlds->noise_seed = (uint32_t)drafting->seed;
    return true;
}

const Feature joints_feature = {.plan = plan_joints, .draft = draft_joints, .seed = seed_motors};
