#include "tools/viewer/playback/robot_view.h"

#include "simulation/sim.h"

/* In the inner radius of the body that they are on. */
#define PLATE_HALF_WIDTH 0.5
#define PLATE_HALF_DEPTH 0.08
#define RAY_HALF_WIDTH 0.06

static const SceneBody *body_under(const ShoalModule *module, const Mounting *mounting)
{
    return mounting->body == WORLD_BODY ? NULL
                                        : &module->team->controllers->scene
                                               ->bodies[module_body(module->plan, mounting->body)];
}

/* A box along the mounting's z axis, from `start` to `end`, which lags as its body does. */
static bool add_bar(ShoalModule *module, const Mounting *mounting, double half_width, double start,
                    double end, double lag, Instances *list, ShoalError *error)
{
    Pose pose;
    ShoalBodyState body;
    const int32_t *roles = team_fetch(module->team, FIELD_role, error);
    if (roles && roles[module_body(module->plan, mounting->body)] == ROLE_UNBORN)
        return true;
    if (!roles || !module_mounted_pose(module, mounting, &pose, error) ||
        !shoal_module_body(module, mounting->body, &body, error))
        return false;
    const Vector middle = pose_apply(pose, (Vector){{0, 0, 0.5 * (start + end)}});
    const Instance bar = {float4_of(vector_add_scaled(middle, vector_of(body.velocity), -lag), 0),
                          float4_of(pose.turn.v, pose.turn.w),
                          {(float)half_width, (float)half_width, (float)(0.5 * (end - start))},
                          (uint32_t)GUISE_STATIC << GUISE_SHIFT | NUMBER_MASK};
    ARRAY_ADD(list, bar);
    return true;
}

static bool add_connectors(ShoalModule *module, double lag, Snapshot *snapshot, ShoalError *error)
{
    const Mechanism *own = module_mechanism(module->plan);
    for (size_t i = 0; i < own->connector_count; i++) {
        const Mounting *mounting = &own->connectors[i].mounting;
        const SceneBody *body = body_under(module, mounting);
        if (!body)
            continue;
        const double size = collider_inner_radius(&body->collider), depth = PLATE_HALF_DEPTH * size;
        ShoalConnectorState state;
        if (!shoal_module_connector(module, i, &state, error) ||
            !add_bar(module, mounting, PLATE_HALF_WIDTH * size, -depth, depth, lag,
                     &snapshot->fixtures[state.dock == SHOAL_UNDOCKED ? FIXTURE_CONNECTORS
                                                                      : FIXTURE_DOCKS],
                     error))
            return false;
    }
    return true;
}

static bool add_rays(ShoalModule *module, double lag, Snapshot *snapshot, ShoalError *error)
{
    const Mechanism *own = module_mechanism(module->plan);
    for (size_t i = 0; i < own->sensor_count; i++) {
        const Mounting *mounting = &own->sensors[i].mounting;
        const SceneBody *body =
            own->sensors[i].kind == SENSOR_RANGE ? body_under(module, mounting) : NULL;
        double values[SHOAL_SENSOR_VALUES];
        if (body &&
            !(shoal_module_sense(module, i, values, error) &&
              add_bar(module, mounting, RAY_HALF_WIDTH * collider_inner_radius(&body->collider), 0,
                      fmin(fmax(values[0], 0), own->sensors[i].range), lag,
                      &snapshot->fixtures[FIXTURE_RAYS], error)))
            return false;
    }
    return true;
}

static void add_name(Text *rows, const char *name)
{
    text_printf(rows, "%s%c", name, '\0');
}

static bool add_joint_reading(ShoalModule *module, size_t index, Text *rows, ShoalError *error)
{
    const SceneJoint *joint = &module_mechanism(module->plan)->joints[index];
    const bool slides = joint->kind == JOINT_SLIDER;
    ShoalJointState state;
    if (!shoal_module_joint(module, index, &state, error))
        return false;
    add_name(rows, joint->name);
    if (state.is_broken)
        text_printf(rows, "broken");
    else if (!slides && joint->kind != JOINT_HINGE)
        text_printf(rows, "bears %.3g N", state.force);
    else
        text_printf(rows, slides ? "%.4f m" : "%.1f°",
                    slides ? state.position : state.position * 180 / M_PI);
    if (joint->has_motor && !state.is_broken)
        text_printf(rows, ", %.3g %s", state.effort, slides ? "N" : "N.m");
    text_append(rows, "", 1);
    return true;
}

static bool add_dock_reading(ShoalModule *module, size_t index, Text *rows, ShoalError *error)
{
    ShoalConnectorState state;
    if (!shoal_module_connector(module, index, &state, error))
        return false;
    if (state.dock == SHOAL_UNDOCKED)
        return true;
    add_name(rows, module_mechanism(module->plan)->connectors[index].name);
    text_printf(rows, "on %s, %.3g N%c",
                state.dock == SHOAL_DOCKED_TO_WORLD
                    ? "the world"
                    : team_population(module->team)->modules[state.module].name,
                state.force, '\0');
    return true;
}

/* Module 0 has all the joints of the scene itself, so only those of the body are listed. */
static bool add_readings(ShoalModule *module, uint32_t body, Text *rows, ShoalError *error)
{
    const Mechanism *own = module_mechanism(module->plan);
    const bool is_whole = module_number(module) > 0;
    for (size_t i = 0; i < own->joint_count; i++)
        if ((is_whole || own->joints[i].a == body || own->joints[i].b == body) &&
            !add_joint_reading(module, i, rows, error))
            return false;
    for (size_t i = 0; i < own->connector_count; i++)
        if ((is_whole || own->connectors[i].mounting.body == body) &&
            !add_dock_reading(module, i, rows, error))
            return false;
    return true;
}

bool robot_view_capture(ShoalSim *sim, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{

    if (!sim->designs->controllers.teams)
        return true;
    const Population *all = &sim->designs->scene.population;
    const uint32_t body = snapshot->inspection.body;
    for (size_t i = 0; (wishes->wants_docks || wishes->wants_rays) && i < all->module_count; i++) {
        ShoalModule *module = shoal_sim_module(sim, 0, i, error);
        if (!module ||
            (wishes->wants_docks && !add_connectors(module, wishes->lag, snapshot, error)) ||
            (wishes->wants_rays && !add_rays(module, wishes->lag, snapshot, error)))
            return false;
    }
    if (body == NO_BODY || all->joint_count + all->connector_count == 0)
        return true;
    ShoalModule *module = shoal_sim_module(sim, 0, MODULE_WITH(all, body, body), error);
    return module && add_readings(module, body, &snapshot->readings, error);
}
