/* A world with properties of its own is drafted from a copy of its scene that has them, so it gives
 * the bits of such a scene. */
#include "simulation/properties.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "simulation/images.h"

static const struct {
    const char *noun;
    const ParameterTable *table; /* With the key that has its range. */
    const char *key;
} kinds[PROPERTY_COUNT] = {
    [SHOAL_GRAVITY] = {"gravity", &scene_parameters, "gravity"},
    [SHOAL_GROUND_FRICTION] = {"the ground's friction", &ground_parameters, "friction"},
    [SHOAL_MASS] = {"mass", &body_parameters, "mass"},
    [SHOAL_FRICTION] = {"friction", &body_parameters, "friction"},
    [SHOAL_MOTOR_MAX_EFFORT] = {"greatest effort", motor_parameters, "max_torque"},
    [SHOAL_MOTOR_MAX_SPEED] = {"greatest speed", motor_parameters, "max_speed"},
    [SHOAL_MOTOR_GAIN] = {"gain", motor_parameters, "gain"}};

static bool is_of_motors(ShoalProperty property)
{
    return property >= SHOAL_MOTOR_MAX_EFFORT;
}

size_t property_items(const Design *design, ShoalProperty property)
{
    return property == SHOAL_GRAVITY           ? 3
           : property == SHOAL_GROUND_FRICTION ? 1
           : is_of_motors(property)            ? design->scene.population.joint_count
                                               : design->scene.body_count;
}

size_t property_index(const Design *design, ShoalProperty property, size_t item)
{
    for (ShoalProperty earlier = 0; earlier < property; earlier++)
        item += property_items(design, earlier);
    return item;
}

static const SceneJoint *joint_at(const ShoalScene *scene, size_t item)
{
    const Population *all = &scene->population;
    const SceneModule *module = &all->modules[MODULE_WITH(all, joint, (uint32_t)item)];
    return &module_mechanism(module)->joints[item - module->first_joint];
}

/* Where a scene keeps it. */
static const double *place_in(const ShoalScene *scene, ShoalProperty property, size_t item)
{
    switch (property) {
    case SHOAL_GRAVITY:
        return &scene->gravity[item];
    case SHOAL_GROUND_FRICTION:
        return scene->container.height > 0 ? &scene->container.material.friction
                                           : &scene->ground.friction;
    case SHOAL_MASS:
        return &scene->bodies[item].mass;
    case SHOAL_FRICTION:
        return &scene->bodies[item].material.friction;
    case SHOAL_MOTOR_MAX_EFFORT:
        return &joint_at(scene, item)->motor.most_effort;
    case SHOAL_MOTOR_MAX_SPEED:
        return &joint_at(scene, item)->motor.top_speed;
    default:
        return &joint_at(scene, item)->motor.gain;
    }
}

static double value_of(const SimWorld *world, ShoalProperty property, size_t item)
{
    const double own =
        world->properties ? world->properties[property_index(world->design, property, item)] : NAN;
    return isnan(own) ? *place_in(&world->design->scene, property, item) : own;
}

Vector properties_gravity(const SimWorld *world)
{
    Vector gravity;
    for (size_t i = 0; i < 3; i++)
        gravity.at[i] = value_of(world, SHOAL_GRAVITY, i);
    return gravity;
}

static bool check_change(const ShoalScene *scene, ShoalProperty property, size_t item,
                         ShoalError *error)
{
    if (is_of_motors(property))
        return true;
    if (scene->particles.group_count > 0)
        return BAD_INPUT(error, "the particles were planned for the scene's own; give the world a "
                                "scene of its own");
    if (property == SHOAL_GROUND_FRICTION && !scene->has_ground && scene->container.height == 0)
        return BAD_INPUT(error, "the scene has no \"ground\" or \"container\"");
    return property != SHOAL_FRICTION || !scene->bodies[item].part_materials ||
           BAD_INPUT(error,
                     "its parts have frictions of their own; give the world a scene of its own");
}

bool property_check(const Design *design, ShoalProperty property, size_t item, double value,
                    ShoalError *error)
{
    const ShoalScene *scene = &design->scene;
    if (!design_check_scene(design, error))
        return false;
    const Parameter *key = parameter_table_find(kinds[property].table, kinds[property].key, error);
    if (key && parameter_check(key, value, error) && check_change(scene, property, item, error))
        return true;
    if (property < SHOAL_MASS)
        error_prefix(error, "%s", kinds[property].noun);
    else
        error_prefix(error, "the %s of %s %zu, \"%s\"", kinds[property].noun,
                     is_of_motors(property) ? "joint" : "body", item,
                     is_of_motors(property) ? joint_at(scene, item)->name
                                            : scene->bodies[item].name);
    return false;
}

double *properties_copy(const SimWorld *world, ShoalError *error)
{
    const size_t count = property_index(world->design, (ShoalProperty)PROPERTY_COUNT, 0);
    double *copy = allocate(count, sizeof *copy, error);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = world->properties ? world->properties[i] : NAN;
    return copy;
}

void properties_replace(SimWorld *world, double *properties, WorldImage *start)
{
    free(world->properties);
    free(world->start);
    world->properties = properties;
    world->start = start;
}

/* Modules share their type, so these cannot go by way of the scene. */
static void rate_motors(const SimWorld *world, MotorRating *ratings)
{
    for (size_t i = 0; i < property_items(world->design, SHOAL_MOTOR_GAIN); i++) {
        const double effort = value_of(world, SHOAL_MOTOR_MAX_EFFORT, i);
        ratings[i] =
            (MotorRating){effort < MECHANISM_UNLIMITED ? (float)effort : ratings[i].most_effort,
                          (float)value_of(world, SHOAL_MOTOR_MAX_SPEED, i),
                          (float)value_of(world, SHOAL_MOTOR_GAIN, i)};
    }
}

static WorldImage *draft_start(const SimWorld *world, ShoalError *error)
{
    Design *design = world->design;
    ShoalScene variant;
    memcpy(&variant, &design->scene, sizeof variant);
    if (!(variant.bodies = allocate(variant.body_count, sizeof *variant.bodies, error)))
        return NULL;
    for (size_t i = 0; i < variant.body_count; i++)
        variant.bodies[i] = design->scene.bodies[i];
    for (ShoalProperty property = 0; !is_of_motors(property); property++)
        for (size_t item = 0; item < property_items(design, property); item++)
            *(double *)place_in(&variant, property, item) = value_of(world, property, item);
    WorldImage *start = design_draft_variant(design, &variant, error);
    free(variant.bodies);
    if (start)
        rate_motors(world, image_draft(start, NULL, &design->batch->storage.layout).ratings);
    return start;
}

WorldImage *properties_start(SimWorld *world, uint32_t seed, ShoalError *error)
{
    if (!design_draft(world->design, error) ||
        (world->properties && !world->start && !(world->start = draft_start(world, error))))
        return NULL;
    return design_seed(world->design, world->start ? world->start : world->design->start, seed,
                       error);
}

static bool give_properties(SimWorld *world, WorldImage *image, bool wakes, ShoalError *error)
{
    const Batch *batch = world->design->batch;
    WorldImage *start = properties_start(world, world->seed, error);
    if (!start)
        return false;
    image_take_given(image, start);
    free(start);
    const Draft draft = image_draft(image, NULL, &batch->storage.layout);
    if (wakes)
        draft_wake_sleepers(&draft);
    for (uint32_t body = 0; body < batch->body_count; body++)
        if (draft.role[body] == ROLE_DYNAMIC)
            draft.velocity[body].w = draft.mobility[body].w;
    if (world_team(world))
        world_team(world)->gravity = properties_gravity(world);
    return true;
}

bool properties_send(ShoalSim *sim, const uint32_t *worlds, size_t count, bool wakes,
                     ShoalError *error)
{
    WorldImage **images = images_capture(sim, worlds, count, error);
    bool ok = images;
    for (size_t i = 0; ok && i < count; i++)
        ok = give_properties(&sim->worlds[chosen_world(worlds, i)], images[i], wakes, error);
    ok = ok && images_replace(sim, worlds, count, images, error);
    images_free(images, count);
    return ok;
}

size_t shoal_sim_property_size(const ShoalSim *sim, ShoalProperty property)
{
    size_t most = 0;
    for (size_t i = 0; (unsigned)property < PROPERTY_COUNT && i < sim->design_count; i++) {
        const size_t own = property_items(&sim->designs[i], property);
        most = own > most ? own : most;
    }
    return most;
}

static bool check_request(const ShoalSim *sim, ShoalProperty property, const uint32_t *worlds,
                          size_t count, ShoalError *error)
{
    bool ok = (unsigned)property < PROPERTY_COUNT ||
              BAD_INPUT(error, "%d is not a ShoalProperty", (int)property);
    for (size_t i = 0; ok && i < sim->design_count; i++)
        ok = design_check_scene(&sim->designs[i], error);
    return ok && sim_check_worlds(sim, worlds, count, error);
}

/* A rating that has no limit is infinite to a user. */
static double shown(ShoalProperty property, double value)
{
    return is_of_motors(property) && value >= MECHANISM_UNLIMITED ? INFINITY : value;
}

bool shoal_sim_get_property(const ShoalSim *sim, ShoalProperty property, const uint32_t *worlds,
                            size_t count, double *values, ShoalError *error)
{
    if (!check_request(sim, property, worlds, count, error))
        return false;
    const size_t size = shoal_sim_property_size(sim, property);
    for (size_t i = 0; i < count; i++) {
        const SimWorld *world = &sim->worlds[chosen_world(worlds, i)];
        for (size_t item = 0; item < size; item++)
            *values++ = item < property_items(world->design, property)
                            ? shown(property, value_of(world, property, item))
                            : NAN;
    }
    return true;
}

/* Fills `next` with new properties and their start, or leaves it zeros if nothing changes. */
static bool try_values(const SimWorld *world, ShoalProperty property, const double *values,
                       SimWorld *next, ShoalError *error)
{
    *next = (SimWorld){world->design, .properties = NULL};
    for (size_t item = 0; item < property_items(world->design, property); item++) {
        if (values[item] == shown(property, value_of(world, property, item)))
            continue;
        const bool is_usual =
            values[item] == shown(property, *place_in(&world->design->scene, property, item));
        if ((!is_usual && !property_check(world->design, property, item, values[item], error)) ||
            (!next->properties && !(next->properties = properties_copy(world, error))))
            return false;
        next->properties[property_index(world->design, property, item)] =
            is_usual ? NAN : values[item];
    }
    return !next->properties || (next->start = draft_start(next, error));
}

bool shoal_sim_set_property(ShoalSim *sim, ShoalProperty property, const uint32_t *worlds,
                            size_t count, const double *values, ShoalError *error)
{
    const size_t size = shoal_sim_property_size(sim, property);
    SimWorld *next = NULL;
    uint32_t *changed = NULL;
    bool ok = sim_check_whole(sim, error) && check_request(sim, property, worlds, count, error) &&
              (next = allocate(count, sizeof *next, error)) &&
              (changed = allocate(count, sizeof *changed, error));
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t world = chosen_world(worlds, i);
        if (!(ok = try_values(&sim->worlds[world], property, values + i * size, &next[i], error)))
            error_prefix(error, "world %u", world);
    }
    size_t changes = 0;
    for (size_t i = 0; next && i < count; i++) {
        if (ok && next[i].properties) {
            changed[changes++] = chosen_world(worlds, i);
            properties_replace(&sim->worlds[chosen_world(worlds, i)], next[i].properties,
                               next[i].start);
        } else {
            properties_replace(&next[i], NULL, NULL);
        }
    }
    ok = ok && properties_send(sim, changed, changes, true, error);
    free(changed);
    free(next);
    return ok;
}
