#include "features/forces/fluid.h"

#include "base/count_of.h"
#include "features/forces/immersion.h"
#include "features/forces/laws.h"
#include "io/text/json_names.h"
#include "model/identity.h"

/* The most that one step may hold. */
#define STEP_TRAVEL 0.2  /* Of a stirred body, in inner radii. */
#define STEP_DRAG 0.4    /* Of a stirred body, in decay times. Diffusion is then 1.3% high. */
#define STEP_ROCKING 0.7 /* In radians, of a body that buoyancy rights. */
/* In inner radii. In a larger container, positions need their low halves. */
#define COARSE_EXTENT 4096.0

#define KEY(...) PARAMETER_ROW(SceneFluid, __VA_ARGS__)

static const Parameter rows[] = {
    KEY(density, NUMBER, "kg/m3", "1000kg/m3", 0, 25000, "Density of the fluid"),
    KEY(viscosity, NUMBER, "Pa.s", "1mPa.s", 0, 1e6, "Dynamic viscosity"),
    KEY(agitation, NUMBER, "J", "0", 0, 1e6,
        "Mean kinetic energy of translation that stirring gives a free body"),
    KEY(agitation_torque, NUMBER, "", "1", 0, 100,
        "Rotational energy that stirring gives, over the translational"),
};
const ParameterTable fluid_parameters = {rows, COUNT_OF(rows)};

bool scene_set_fluid(ShoalScene *scene, SceneFluid fluid, ShoalError *error)
{
    SceneFluid *own = scene_record(scene, &fluid_feature);
    if (!own && !(own = scene_add_record(scene, &fluid_feature, sizeof *own, error)))
        return false;
    *own = fluid;
    return true;
}

static bool read_fluid(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    SceneFluid fluid = {0};
    JsonObject object;
    if (!node->value)
        return true;
    if (!json_read_settings(&object, node, &fluid_parameters, (const char *const[]){NULL}, &fluid,
                            error))
        return false;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        fluid.given |= (unsigned)(object.values[i] != NULL) << i;
    if (fluid.agitation > 0 && fluid.viscosity == 0)
        return JSON_BAD_INPUT(
            node, error,
            "\"agitation\" acts through drag, and a \"viscosity\" of 0 gives none; raise that");
    return scene_set_fluid(scene, fluid, error);
}

/* Once an assembly has had its say in the fluid. */
static bool settle_fluid(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    (void)node;
    if (!scene_fluid(scene))
        return true;
    identity_of_record(&scene->identity, "fluid", &fluid_parameters, scene_fluid(scene));
    if (scene->particles.group_count > 0)
        return BAD_INPUT(error, "a \"fluid\" does not act on \"particles\"; remove it, or fill the "
                                "scene with particles of water");
    return scene->linear_damping + scene->angular_damping == 0 ||
           BAD_INPUT(error,
                     "a \"fluid\" and a \"%s_damping\" both give drag; remove the damping, and "
                     "raise the viscosity",
                     scene->linear_damping > 0 ? "linear" : "angular");
}

static double steps_a_second(const ShoalScene *scene, const SceneFluid *fluid, const Wetting *own)
{
    const double least_inertia = vector_least(own->inertia);
    const double righting =
        vector_length(own->buoyant_moment) * vector_length(vector_of(scene->gravity));
    const double rocking = sqrt(righting / least_inertia) / STEP_ROCKING;
    if (fluid->agitation == 0 || vector_largest(own->drag) == 0)
        return rocking;
    const double speed = sqrt(2 * fluid->agitation * fmax(fluid->agitation_torque, 1) / own->mass);
    const double drag = fmax(vector_largest(own->drag),
                             fluid->agitation_torque > 0 ? vector_largest(own->spin_drag) : 0);
    return fmax(rocking, fmax(speed / (STEP_TRAVEL * own->radius), drag / STEP_DRAG));
}

static double longest_timestep(const ShoalScene *scene)
{
    const SceneFluid *fluid = scene_fluid(scene);
    WettingCache cache = {0};
    double rate = 0;
    for (size_t i = 0; fluid && i < scene->body_count; i++) {
        const Wetting *own = wetting_of(&cache, fluid, &scene->bodies[i]);
        rate = own ? fmax(rate, steps_a_second(scene, fluid, own)) : rate;
    }
    return 1 / rate;
}

/* What the moving bodies have in common. */
typedef struct Crowd {
    Wetting first;
    bool are_alike;      /* And the same along every axis, so that one Fluid describes them. */
    double weight, mass; /* Net of buoyancy over gravity, and as the solver has it. */
    double least_radius, longest_substep;
} Crowd;

static bool is_even(Vector v)
{
    return vector_largest(v) <= vector_least(v) * (1 + 1e-9);
}

static Crowd survey(const ShoalScene *scene, const SceneFluid *fluid)
{
    const double gravity = vector_length(vector_of(scene->gravity)), timestep = scene->timestep;
    Crowd crowd = {.are_alike = true, .least_radius = INFINITY, .longest_substep = INFINITY};
    WettingCache cache = {0};
    for (size_t i = 0; i < scene->body_count; i++) {
        const Wetting *own = wetting_of(&cache, fluid, &scene->bodies[i]);
        if (!own)
            continue;
        const bool is_new = cache.body == &scene->bodies[i];
        crowd.are_alike &=
            !is_new || (crowd.mass == 0 && is_even(own->drag) && is_even(own->inertia));
        crowd.first = crowd.mass == 0 ? *own : crowd.first;
        crowd.weight += own->mass - own->displaced;
        crowd.mass += own->mass / inertial_share(own->drag, timestep);
        crowd.least_radius = fmin(crowd.least_radius, own->radius);
        if (is_new && !scene->bodies[i].is_ghost)
            crowd.longest_substep =
                fmin(crowd.longest_substep,
                     (1 + 1e-9) * timestep /
                         substeps_for(timestep, gravity * (1 - own->displaced / own->mass),
                                      own->radius));
    }
    return crowd;
}

/* Loose boxes and spheres that a closed vessel holds, with no tolerance to keep. */
static bool is_suspension(const ShoalScene *scene, const BatchPlan *plan)
{
    return scene->tolerance == 0 && scene->container.height > 0 && !plan->has_convex &&
           !plan->has_births && !plan->layout.joint_slots && !plan->layout.force_count &&
           !plan->layout.has_rich_friction;
}

static bool is_upright(const double gravity[3])
{
    return gravity[0] == 0 && gravity[1] == 0 && gravity[2] <= 0;
}

static bool plan_fluid(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    (void)error;
    const SceneFluid *fluid = scene_fluid(scene);
    if (!fluid)
        return true;
    const Crowd crowd = survey(scene, fluid);
    const Container *vessel = &scene->container;
    Layout *layout = &plan->batch.layout;
    layout->can_sleep = false;
    layout->bears_loads = plan->needs_loads || !is_suspension(scene, &plan->batch);
    layout->has_fine_positions = layout->bears_loads || fmax(fmax(vessel->radius, vessel->height),
                                                             fmax(vessel->length, vessel->width)) >
                                                            COARSE_EXTENT * crowd.least_radius;
    plan->batch.lengths[FIELD_fluids] = plan->batch.lengths[FIELD_stirring] = 1;
    plan->batch.contacts_per_body *= crowd.weight > 0;
    plan->longest_substep = fmin(plan->longest_substep, crowd.longest_substep);
    double buoyed = crowd.mass > 0 ? crowd.weight / crowd.mass : 1;
    if (layout->bears_loads || !crowd.are_alike || crowd.mass == 0 || !is_upright(scene->gravity)) {
        plan_accelerations(&plan->batch);
        plan->batch.lengths[FIELD_immersions] = 1;
    } else {
        plan_option(&plan->batch, "WITH_FLUID");
        plan->world.linear_damping = vector_largest(crowd.first.drag);
        plan->world.angular_damping = vector_largest(crowd.first.spin_drag);
        plan->world.drags_first = true;
        buoyed = 1 - crowd.first.displaced / crowd.first.mass;
    }
    /* Rounding must not leave neutral bodies a gravity that costs work. */
    vector_store(vector_scale(vector_of(scene->gravity), fabs(buoyed) < 1e-12 ? 0 : buoyed),
                 plan->world.gravity);
    return true;
}

static bool draft_fluid(const Drafting *drafting, ShoalError *error)
{
    (void)error;
    const ShoalScene *scene = drafting->scene;
    const SceneFluid *fluid = scene_fluid(scene);
    if (!fluid)
        return true;
    Fluid *made = drafting->draft->fluids;
    const double turning = fluid->agitation * fluid->agitation_torque;
    *drafting->draft->stirring = 1.0f;
    *made = (Fluid){scaled_vector(scene->gravity, 1), .thermal_kick = (float)(fluid->agitation > 0),
                    .turning_kick = (float)(turning > 0)};
    if (drafting->draft->layout.has_accelerations) {
        immersions_draft(drafting, fluid);
        return true;
    }
    const Wetting own = survey(scene, fluid).first;
    const WorldPlan *world = &drafting->plan->world;
    const double loss = -expm1(-world->linear_damping * scene->timestep),
                 inertia = vector_largest(own.inertia);
    made->entrainment = (float)loss;
    made->thermal_kick = (float)balancing_kick(fluid->agitation, own.mass, loss);
    made->turning_kick =
        (float)balancing_kick(turning, inertia, -expm1(-world->angular_damping * scene->timestep));
    made->righting_kick = (float)(-scene->gravity[2] * own.buoyant_moment.at[2] / inertia *
                                  damped_response(world->angular_damping, scene->timestep));
    return true;
}

static bool seed_fluid(const Drafting *drafting, ShoalError *error)
{
    (void)error;
    for (int i = 0; i < 2 && scene_fluid(drafting->scene); i++)
        drafting->draft->fluids->seed[i] = (uint32_t)(drafting->seed >> 32 * i);
    return true;
}

const Feature fluid_feature = {.key = "fluid",
                               .read_early = read_fluid,

                               .longest_timestep = longest_timestep};

/* It is planned last, since it takes the cheapest kernels that the other features leave it. */
const Feature immersion_feature = {
    .read = settle_fluid, .plan = plan_fluid, .draft = draft_fluid, .seed = seed_fluid};
