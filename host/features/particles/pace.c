#include "features/particles/pace.h"

#include "base/error.h"
#include "engine/draft.h"
#include "engine/readout.h"

/* Sound crosses this many spacings in a substep, and is this many times the pace's speed. The
 * deepest liquid is then compressed by 1%. */
#define SOUND_STRIDE 0.7
#define SOUND_RATIO 10.0
/* Spacings in a substep at the pace's speed, at which the deepest grains overlap by 3%. A light
 * particle under heavy ones may overlap by more. */
#define GRAIN_STRIDE 0.035
#define LIGHT_GRAIN_STRIDE 0.1
/* The most that a substep carries of each, with room left for contacts. */
#define LINK_PHASE_SQUARED 0.9
#define VISCOUS_STRIDE 0.05
#define CAPILLARY_STRIDE 0.07
/* Ten times a body's weight then presses the particles round its rim in by a third of a spacing. */
#define BEARING_SHARE 0.036
/* Of the speed of sound times the spacing. Particles would jostle for ever with less. */
#define LEAST_VISCOSITY 0.0006
/* Of the root of tension times density times spacing. A curved surface would simmer with less. */
#define CAPILLARY_VISCOSITY 0.02
/* Spacings that two particles may close beyond a list's reach, in half of its life. */
#define LIQUID_SKIN 0.28
#define GRAIN_SKIN 0.4
#define LONGEST_LISTING 16.0

/* Of a liquid's density. Its pressure would shake a lighter solid, so it is made softer. */
#define LIGHTEST_SOLID 0.35

typedef struct Limit {
    double substep;
    const Matter *matter;
} Limit;

/* Gershgorin's bound on the square of the highest frequency. */
static double stiffness_per_mass(const Seeding *seeding, uint32_t index)
{
    const Knot *knot = knot_at(seeding, index);
    const Vector own = unpacked_vector(seed_at(seeding, index)->position);
    double tensor[3][3] = {{0}}, tethers = 0;
    for (const Link *link = knot->links; link < knot->links + knot->link_count; link++) {
        const Vector way = vector_direction(
            vector_sub(unpacked_vector(seed_at(seeding, link->other)->position), own));
        for (int k = 0; k < 9; k++)
            tensor[k / 3][k % 3] += link->stiffness * way.at[k / 3] * way.at[k % 3];
        tethers += fabs((double)link->tether);
    }
    /* A rope or a cloth may start at a slant, and no row then shows the whole. */
    double widest = 0;
    for (int i = 0; i < 3; i++)
        widest = fmax(widest, fabs(tensor[i][0]) + fabs(tensor[i][1]) + fabs(tensor[i][2]));
    return 2 * (widest + tethers) / seed_at(seeding, index)->mass;
}

static Limit stable_substep(const Seeding *seeding, double least_density)
{
    const Particles *all = &seeding->scene->particles;
    const double d = all->spacing;
    Limit limit = {INFINITY, NULL};
    for (size_t g = 0; g < all->group_count; g++) {
        const Matter *matter = &all->groups[g];
        double own = INFINITY;
        for (uint32_t i = 0; matter_is_linked(matter->kind) && i < seeding->groups[g].count; i++)
            own = fmin(own, sqrt(LINK_PHASE_SQUARED /
                                 stiffness_per_mass(seeding, seeding->groups[g].first + i)));
        if (matter->kind == MATTER_LIQUID)
            own = fmin(
                VISCOUS_STRIDE * d * d * least_density / matter->viscosity,
                CAPILLARY_STRIDE * d *
                    sqrt(least_density / (matter->cohesion + 2 * matter->surface_tension / d)));
        if (own < limit.substep)
            limit = (Limit){own, matter};
    }
    return limit;
}

static double radius_of(const SceneBody *body)
{
    return body->is_ghost ? 0 : collider_radius_about(&body->collider, (double[3]){0});
}

/* Of any point on a body, as it starts or as a motor of the scene's own is told to drive it. */
static double speed_of_bodies(const ShoalScene *scene)
{
    double fastest = 0;
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        const double spin = vector_length(vector_of(body->state.angular_velocity));
        fastest = fmax(fastest, vector_length(vector_of(body->state.velocity)) +
                                    vector_length(vector_of(body_drive(body)->surface_velocity)) +
                                    (spin > 0 ? spin * radius_of(body) : 0));
    }
    for (size_t i = 0; i < scene->mechanism.joint_count; i++) {
        const SceneJoint *joint = &scene->mechanism.joints[i];
        const MotorCommand *command = &joint->motor.command;
        if (!joint->has_motor || command->mode != MOTOR_VELOCITY)
            continue;
        const SceneBody *driven = &scene->bodies[joint->b == WORLD_BODY ? joint->a : joint->b];
        const double rate =
            fmin(fabs(command->value) + fabs(command->amplitude), joint->motor.top_speed);
        fastest = fmax(fastest, rate * (joint->kind == JOINT_SLIDER ? 1 : radius_of(driven)));
    }
    return fastest;
}

static double speed_of(const Seeding *seeding)
{
    const ShoalScene *scene = seeding->scene;
    const Vector gravity = vector_of(scene->gravity);
    double top = -INFINITY, bottom = INFINITY, fastest = speed_of_bodies(scene);
    for (uint32_t i = 0; i < seed_count(seeding); i++) {
        Vector point = seed_place(seeding, i);
        top = fmax(top, -vector_dot(gravity, point));
        point.at[2] = scene->has_ground ? 0 : point.at[2];
        bottom = fmin(bottom, -vector_dot(gravity, point));
    }
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        const double height = -vector_dot(gravity, vector_of(body->state.position));
        top = body->is_static ? top : fmax(top, height);
        bottom = body->is_static && !scene->has_ground ? fmin(bottom, height) : bottom;
    }
    for (size_t g = 0; g < scene->particles.group_count; g++)
        fastest = fmax(fastest, vector_length(vector_of(scene->particles.groups[g].velocity)));
    return sqrt(fmax(top - bottom, 0) + vector_length(gravity) * scene->particles.spacing +
                fastest * fastest / 2);
}

static double substep_for_bodies(const ShoalScene *scene, double lightest_solid)
{
    double substep = INFINITY;
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (!body->is_static && !body->is_ghost)
            substep = fmin(substep, sqrt(BEARING_SHARE * lightest_solid *
                                         cbrt(collider_volume(&body->collider)) /
                                         (body->mass * vector_length(vector_of(scene->gravity)))));
    }
    return substep;
}

/* How firm contacts and liquids are follows from the substep, so this is a wish and not a need. */
static double firm_substep(const Seeding *seeding, Pace *pace)
{
    const Particles *all = &seeding->scene->particles;
    double lightest_solid = INFINITY, heaviest_liquid = 0;
    for (size_t g = 0; g < all->group_count; g++) {
        double mass = 0;
        for (uint32_t i = 0; i < seeding->groups[g].count; i++)
            mass = fmax(mass, seed_at(seeding, seeding->groups[g].first + i)->mass);
        const bool is_liquid = all->groups[g].kind == MATTER_LIQUID;
        pace->heaviest = fmax(pace->heaviest, mass);
        pace->lightest_liquid = fmin(pace->lightest_liquid, is_liquid ? mass : INFINITY);
        heaviest_liquid = fmax(heaviest_liquid, is_liquid ? mass : 0);
        lightest_solid = fmin(lightest_solid, is_liquid ? INFINITY : mass);
    }
    double stride = heaviest_liquid > 0
                        ? SOUND_STRIDE / SOUND_RATIO * sqrt(pace->lightest_liquid / heaviest_liquid)
                        : INFINITY;
    if (isfinite(lightest_solid))
        stride = fmin(
            stride, fmin(GRAIN_STRIDE, LIGHT_GRAIN_STRIDE * sqrt(lightest_solid / pace->heaviest)));
    pace->stride = stride;
    return fmin(stride * all->spacing / pace->speed,
                substep_for_bodies(seeding->scene, lightest_solid));
}

static double bearable_mass(const Seeding *seeding)
{
    double least = INFINITY;
    for (size_t g = 0; g < seeding->scene->particles.group_count; g++) {
        const SeededGroup *group = &seeding->groups[g];
        if (group->count > 0 && seeding->scene->particles.groups[g].kind != MATTER_LIQUID)
            least = fmin(least,
                         seed_at(seeding, group->first)->mass / seed_volume(seeding, group->first));
    }
    return least / LIGHTEST_SOLID;
}

static double ruling_tension(const ShoalScene *scene)
{
    const Particles *all = &scene->particles;
    const double head = vector_length(vector_of(scene->gravity)) * all->spacing * all->spacing;
    double most = 0;
    for (const Matter *matter = all->groups; matter < all->groups + all->group_count; matter++)
        if (matter->kind == MATTER_LIQUID && matter->surface_tension > matter->density * head)
            most = fmax(most, matter->surface_tension);
    return most;
}

bool pace_choose(const Seeding *seeding, Pace *pace, ShoalError *error)
{
    const ShoalScene *scene = seeding->scene;
    *pace = (Pace){.speed = speed_of(seeding),
                   .bearable = bearable_mass(seeding),
                   .tension = ruling_tension(scene),
                   .lightest_liquid = INFINITY};
    const double wished = ceil(scene->timestep / firm_substep(seeding, pace));
    const Limit limit =
        stable_substep(seeding, pace->lightest_liquid / pow(scene->particles.spacing, 3));
    const double needed = ceil(scene->timestep / limit.substep),
                 allowed = scene->substeps > 0 ? scene->substeps : MOST_SUBSTEPS;
    const char *fault = limit.matter && limit.matter->kind == MATTER_LIQUID ? "thick" : "stiff";
    if (limit.matter && needed > allowed && needed <= MOST_SUBSTEPS)
        return BAD_INPUT(error,
                         "%s: \"%s\" is so %s that it needs %g substeps, and the scene sets %g. "
                         "Try --set substeps=auto",
                         scene->name, limit.matter->name, fault, needed, allowed);
    if (limit.matter && needed > allowed)
        return BAD_INPUT(error,
                         "%s: \"%s\" is too %s for %g substeps of this timestep; it needs %g. Try "
                         "--set timestep=%.2g, or a larger particle_spacing",
                         scene->name, limit.matter->name, fault, allowed, needed,
                         0.9 * allowed * limit.substep);
    pace->substeps =
        (uint32_t)(scene->substeps > 0 ? allowed : fmin(fmax(fmax(wished, needed), 1), allowed));
    return true;
}

uint32_t pace_apply(const Pace *pace, double timestep, uint32_t substeps, SwarmPlan *plan)
{
    const double substep = timestep / substeps;
    const double d = plan->spacing, sound = SOUND_STRIDE * d / substep;
    const bool has_liquid = isfinite(pace->lightest_liquid);
    const double density = has_liquid ? pace->lightest_liquid / (d * d * d) : 0;
    const double life = (has_liquid ? LIQUID_SKIN : GRAIN_SKIN) * d / (pace->speed * substep);
    const double listings = ceil(substeps / fmin(fmax(round(life), 1), LONGEST_LISTING));
    const double interval = ceil(substeps / listings);
    plan->substep = (float)substep;
    plan->liquid_mass = (float)(density * d * d * d);
    plan->modulus = (float)(fmin(density, pace->bearable / (d * d * d)) * sound * sound);
    plan->least_viscosity =
        (float)fmax(LEAST_VISCOSITY * density * d * fmin(sound, SOUND_RATIO * pace->speed),
                    CAPILLARY_VISCOSITY * sqrt(pace->tension * density * d));
    plan->has_menisci = pace->tension > 0;
    plan->listing_time = (float)(interval * substep);
    plan->shove_unit = (float)(0x1p38 * substep / (pace->heaviest * d));
    plan->top_speed =
        (float)(M_SQRT2 * fmin(pace->stride * d / substep, pace->speed * fmax(life / interval, 1)));
    return (uint32_t)interval;
}
