/* The identity of joints, modules and scripts. Released checkpoints hold these digests, so anything
 * new must go in only where a scene uses it. */
#include <inttypes.h>
#include <string.h>

#include "base/count_of.h"
#include "base/hash.h"
#include "model/identity.h"

#define HASH_LIST(hash, ...)                                                                       \
    hash_numbers(hash, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text) + 1) : hash;
}

/* To a micrometre, since what should be zero is rounding noise here. */
static uint64_t hash_pose(uint64_t hash, Pose pose)
{
    const Vector parts[] = {pose.at, pose_axis(pose, 0), pose_axis(pose, 2)};
    for (size_t i = 0; i < 3 * COUNT_OF(parts); i++)
        hash = HASH_LIST(hash, round(1e6 * parts[i / 3].at[i % 3]));
    return hash;
}

static uint64_t hash_joint(uint64_t hash, const SceneJoint *joint)
{
    const SceneMotor *motor = &joint->motor;
    hash = HASH_LIST(hash, joint->kind, joint->a, joint->b, joint->lower, joint->upper,
                     joint->stiffness, joint->damping, joint->rest, joint->friction,
                     joint->break_force, joint->break_torque, joint->collide, motor->most_effort,
                     motor->top_speed, motor->gain, motor->noise);
    return hash_pose(hash_pose(hash, joint->on_a), joint->on_b);
}

static uint64_t hash_type(const ShoalScene *type)
{
    const Mechanism *own = &type->mechanism;
    uint64_t hash = HASH_LIST(HASH_START, type->self_collision);
    for (size_t i = 0; i < own->joint_count; i++)
        hash = hash_joint(hash, &own->joints[i]);
    for (size_t i = 0; i < own->gear_count; i++)
        hash = HASH_LIST(hash, own->gears[i].driver, own->gears[i].driven, own->gears[i].ratio);
    for (size_t i = 0; i < own->connector_count; i++) {
        const SceneConnector *c = &own->connectors[i];
        hash = HASH_LIST(hash_text(hash_pose(hash, c->mounting.pose), c->standard),
                         c->mounting.body, c->gender, c->symmetry, c->capture_distance,
                         c->capture_angle, c->pull, c->pull_range, c->break_force, c->break_torque);
        hash = hash_text(hash, c->is_hinged ? "hinge" : NULL);
    }
    for (size_t i = 0; i < own->sensor_count; i++) {
        const SceneSensor *s = &own->sensors[i];
        hash = HASH_LIST(hash_pose(hash, s->mounting.pose), s->kind, s->mounting.body, s->subject,
                         s->range, s->noise, s->angular_noise, s->effort_noise);
    }
    return hash;
}

static uint64_t hash_setup(const SceneModule *module)
{
    const ModuleSetup *setup = module->setup;
    const Mechanism *own = module_mechanism(module);
    uint64_t hash = hash_text(hash_type(setup->type), setup->parameters);
    hash = HASH_LIST(hash, setup->behaviour ? (double)setup->behaviour->number : -1);
    for (size_t i = 0; i < own->joint_count; i++) {
        const MotorCommand c = module_command(module, i);
        hash = HASH_LIST(hash, module_coordinate(setup, i), c.mode, c.value, c.amplitude, c.period,
                         c.phase, c.lag, c.stepped);
        hash = hash_numbers(hash, c.points, c.point_count);
    }
    for (size_t i = 0; setup->docking && i < own->connector_count; i++)
        hash = HASH_LIST(hash, setup->docking[i]);
    for (size_t i = 0; i < own->connector_count; i++)
        if (module_code(module, i))
            hash = hash_text(HASH_LIST(hash, (double)i), module_code(module, i));
    return hash;
}

static uint64_t hash_population(const Population *all)
{
    uint64_t hash = HASH_START, setup = 0;
    for (size_t i = 0; i < all->module_count; i++) {
        if (population_starts_setup(all, i))
            setup = hash_setup(&all->modules[i]);
        hash = hash_bytes(hash, &setup, sizeof setup);
    }
    for (size_t i = 0; i < all->connection_count; i++)
        hash = HASH_LIST(hash, all->connections[i].a, all->connections[i].b,
                         all->connections[i].twist);
    return hash;
}

void identity_of_population(Text *lines, const ShoalScene *scene)
{
    const Population *all = &scene->population;
    if (all->module_count > 1 ||
        all->joint_count + all->connector_count + scene->mechanism.sensor_count > 0 ||
        all->behaviours)
        text_printf(lines, "digest of joints and modules=%016" PRIx64 "\n", hash_population(all));
    uint64_t scripts = HASH_START;
    for (const Behaviour *behaviour = all->behaviours; behaviour; behaviour = behaviour->next)
        scripts = hash_text(scripts, behaviour->source);
    if (all->behaviours)
        text_printf(lines, "digest of scripts=%016" PRIx64 "\n", scripts);
}
