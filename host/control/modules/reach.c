/* Inverse kinematics: finds the chains from a base to each goal, for
 * control/modules/reach_solver.c. */
#include <stdlib.h>

#include "base/error.h"
#include "control/modules/controllers.h"
#include "control/modules/reach_solver.h"
#include "engine/readout.h"

/* All in the bodies' principal frames, as the device has it. */
typedef struct Graph {
    const Team *team;
    const Joint *joints;
    const JointSettings *settings;
    const Fittings *fittings;
    const uint32_t *fitted;
    const Port *ports;
    const Connector *connectors;
    const Float4 *position, *position_low, *orientation;
    uint32_t base;
    uint32_t *came_by; /* For each body, the joint toward the base, plus one. */
    uint32_t *queue;
} Graph;

static uint32_t far_end(const Joint *joint, uint32_t body)
{
    return joint->parent == body ? joint->child : joint->parent;
}

/* The dock of a connector may be kept by its partner. */
static uint32_t joint_of_entry(const Graph *graph, uint32_t body, uint32_t entry)
{
    const uint32_t item = graph->fitted[entry],
                   docks = (uint32_t)team_population(graph->team)->joint_count;
    if (entry < graph->fittings[body].first_connector)
        return item;
    const uint32_t partner = graph->ports[item].partner;
    const bool is_own =
        graph->joints[docks + item].kind == JOINT_DOCK || !partner || partner & PARTNER_IS_SURFACE;
    return docks + (is_own ? item : partner - 1);
}

static void walk_from_base(const Graph *graph)
{
    graph->queue[0] = graph->base;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const uint32_t body = graph->queue[head];
        for (uint32_t entry = graph->fittings[body].first_joint; entry < graph->fittings[body].end;
             entry++) {
            const uint32_t index = joint_of_entry(graph, body, entry);
            const Joint *joint = &graph->joints[index];
            const uint32_t far = far_end(joint, body);
            if (joint->kind == JOINT_NONE || joint->kind == JOINT_PULL || far == WORLD_BODY ||
                far == graph->base || graph->came_by[far])
                continue;
            graph->came_by[far] = index + 1;
            graph->queue[tail++] = far;
        }
    }
}

static Pose body_pose(const Graph *graph, uint32_t body)
{
    Pose pose = unpacked_pose(graph->position[body], graph->orientation[body]);
    pose.at = vector_add(pose.at, unpacked_vector(graph->position_low[body]));
    return pose;
}

/* REACH_HELD for a joint that no motor moves. */
static bool variable_for(const Graph *graph, uint32_t index, ReachProblem *problem,
                         ShoalReach *reach, size_t *variable, ShoalError *error)
{
    const Population *all = team_population(graph->team);
    *variable = REACH_HELD;
    if (index >= all->joint_count)
        return true;
    const size_t module = MODULE_WITH(all, joint, index),
                 joint = index - all->modules[module].first_joint;
    if (!module_mechanism(&all->modules[module])->joints[joint].has_motor)
        return true;
    for (*variable = 0; *variable < reach->target_count; ++*variable)
        if (reach->targets[*variable].module == module && reach->targets[*variable].joint == joint)
            return true;
    if (*variable == SHOAL_REACH_JOINTS)
        return BAD_INPUT(
            error, "more than %d motors lie between the base and the goals; choose a nearer base",
            SHOAL_REACH_JOINTS);
    reach->targets[reach->target_count++] = (ShoalJointTarget){module, joint, 0};
    problem->variables[problem->variable_count++] =
        (ReachVariable){graph->joints[index].kind, graph->joints[index].coordinate,
                        graph->settings[index].lower, graph->settings[index].upper};
    return true;
}

/* Walks from the tip to the base, folding what is held into the links. */
static bool add_chain(const Graph *graph, const Connector *tip, ReachProblem *problem,
                      ShoalReach *reach, ReachChain *chain, ShoalError *error)
{
    Pose rest = unpacked_pose(tip->anchor, tip->frame);
    for (uint32_t body = tip->body; body != graph->base;) {
        if (!graph->came_by[body])
            return BAD_INPUT(error, "no joints and docks lead from the base to it");
        const Joint *joint = &graph->joints[graph->came_by[body] - 1];
        const uint32_t near = far_end(joint, body);
        const bool is_outward = joint->child == body;
        const Pose on_parent = unpacked_pose(joint->parent_anchor, joint->parent_frame);
        const Pose on_child = unpacked_pose(joint->child_anchor, joint->child_frame);
        const double sign = is_outward ? 1 : -1;
        size_t variable;
        if (!variable_for(graph, graph->came_by[body] - 1, problem, reach, &variable, error))
            return false;
        if (joint->kind == JOINT_BALL || graph->settings[graph->came_by[body] - 1].is_hinged) {
            rest = pose_product(pose_within(body_pose(graph, near), body_pose(graph, body)), rest);
        } else {
            rest = pose_within(is_outward ? on_child : on_parent, rest);
            if (variable != REACH_HELD)
                chain->links[chain->link_count++] = (ReachLink){variable, sign, rest};
            rest = pose_product(
                is_outward ? on_parent : on_child,
                variable != REACH_HELD
                    ? POSE_IDENTITY
                    : pose_product(joint_travel(joint->kind, sign * joint->coordinate), rest));
        }
        body = near;
    }
    chain->start = pose_product(body_pose(graph, graph->base), rest);
    return true;
}

static bool add_goal(const Graph *graph, const ShoalReachGoal *goal, ReachProblem *problem,
                     ShoalReach *reach, ShoalError *error)
{
    if (goal->module >= team_population(graph->team)->module_count)
        return BAD_INPUT(error, "there is no module %zu", goal->module);
    const ShoalModule *module = &graph->team->modules[goal->module];
    if (!module_check_part(module, SHOAL_CONNECTOR, goal->connector, error))
        return false;
    ReachChain *chain = &problem->chains[problem->chain_count++];
    chain->position = vector_of(goal->position);
    chain->normal = vector_of(goal->normal);
    chain->up = vector_of(goal->up);
    if (!(vector_length(chain->position) + vector_length(chain->normal) + vector_length(chain->up) <
          1e12))
        return BAD_INPUT(error, "its position or a direction is not finite");
    return add_chain(graph, &graph->connectors[module->plan->first_connector + goal->connector],
                     problem, reach, chain, error);
}

static bool open_graph(Graph *graph, ShoalError *error)
{
    const Team *team = graph->team;
    const size_t bodies = team->controllers->batch->body_count;
    return (graph->joints = team_fetch(team, FIELD_joints, error)) &&
           (graph->settings = team_fetch(team, FIELD_joint_settings, error)) &&
           (graph->fittings = team_fetch(team, FIELD_fittings, error)) &&
           (graph->fitted = team_fetch(team, FIELD_fitted, error)) &&
           (graph->ports = team_fetch(team, FIELD_ports, error)) &&
           (graph->connectors = team_fetch(team, FIELD_connectors, error)) &&
           (graph->position = team_fetch(team, FIELD_position, error)) &&
           (graph->position_low = team_fetch(team, FIELD_position_low, error)) &&
           (graph->orientation = team_fetch(team, FIELD_orientation, error)) &&
           (graph->came_by = allocate(bodies, sizeof(uint32_t), error)) &&
           (graph->queue = allocate(bodies, sizeof(uint32_t), error));
}

bool shoal_module_reach(ShoalModule *module, size_t base_body, const ShoalReachGoal *goals,
                        size_t goal_count, ShoalReach *reach, ShoalError *error)
{
    if (goal_count < 1 || goal_count > SHOAL_REACH_GOALS ||
        team_population(module->team)->connector_count == 0)
        return BAD_INPUT(error, "a reach needs 1 to %d goals, each at a connector",
                         SHOAL_REACH_GOALS);
    Graph graph = {.team = module->team, .base = module->plan->first_body + (uint32_t)base_body};
    ReachProblem *problem = NULL;
    reach->target_count = 0;
    bool ok = module_check_part(module, SHOAL_BODY, base_body, error) &&
              open_graph(&graph, error) && (problem = allocate(1, sizeof *problem, error));
    if (ok)
        walk_from_base(&graph);
    for (size_t i = 0; ok && i < goal_count; i++)
        if (!(ok = add_goal(&graph, &goals[i], problem, reach, error)))
            error_prefix(error, "goal %zu", i + 1);
    double positions[SHOAL_REACH_JOINTS] = {0};
    if (ok)
        reach->miss = reach_solve(problem, positions);
    for (size_t i = 0; ok && i < reach->target_count; i++)
        reach->targets[i].position = positions[i];
    free(problem);
    free(graph.came_by);
    free(graph.queue);
    return ok;
}
