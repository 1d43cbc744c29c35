/* The modules of a robot as an assembly's free parts. */
#include <string.h>

#include "features/assembly/assembly_json.h"
#include "io/text/json_names.h"

/* A robot that repeats has its copies' numbers after its name. */
static bool is_of_robot(const ShoalScene *scene, const SceneModule *module, const char *name)
{
    const char *own = scene->population.robots[module->robot].name, *rest = own + strlen(name);
    return strncmp(own, name, strlen(name)) == 0 &&
           (!*rest || (*rest == '-' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]));
}

/* Of its solid bodies, in its frame. Returns its mass. */
static double measure_module(const ModuleSetup *setup, Vector *low, Vector *high)
{
    double mass = 0;
    *low = (Vector){{INFINITY, INFINITY, INFINITY}};
    *high = vector_scale(*low, -1);
    for (size_t i = 0; i < setup->type->body_count; i++) {
        const SceneBody *body = &setup->type->bodies[i];
        const Pose pose = setup->posture[i];
        mass += body->mass;
        for (int axis = 0; !body->is_ghost && axis < 3; axis++) {
            const Vector up = rotation_apply(rotation_inverse(pose.turn), vector_axis(axis));
            high->at[axis] =
                fmax(high->at[axis], pose.at.at[axis] + collider_reach(&body->collider, up.at));
            low->at[axis] =
                fmin(low->at[axis],
                     pose.at.at[axis] - collider_reach(&body->collider, vector_scale(up, -1).at));
        }
    }
    return mass;
}

static bool check_free(const JsonNode *node, const ShoalScene *scene, const SceneModule *first,
                       size_t count, ShoalError *error)
{
    for (const SceneModule *module = first; module < first + count; module++) {
        const SceneRobot *robot = &scene->population.robots[module->robot];
        bool is_free =
            module->setup == first->setup && robot->body_count == first->setup->type->body_count;
        for (uint32_t i = 0; i < robot->body_count; i++)
            is_free &= !scene->bodies[robot->first_body + i].is_static &&
                       !scene->bodies[robot->first_body + i].is_waiting;
        if (!is_free)
            return JSON_BAD_INPUT(node, error,
                                  "the robot \"%s\" must be one module that is neither fixed nor "
                                  "waiting; use \"repeat\" for more of it",
                                  robot->name);
    }
    return true;
}

/* To a nanometre, so that edges which are meant to be equal are. */
static double cell_edge(double edge, const ShoalTank *tank)
{
    return round(1e9 * edge) / (1e9 * (1 - tank->clearance));
}

bool module_parts_read(const JsonNode *node, const ShoalScene *scene, ShoalTank *tank, Parts *parts,
                       ShoalError *error)
{
    const Population *all = &scene->population;
    if (!json_need_string(node, "the name of one of the \"robots\"", error))
        return false;
    size_t first = 1, count = 0;
    while (first < all->module_count &&
           !is_of_robot(scene, &all->modules[first], node->value->valuestring))
        first++;
    while (first + count < all->module_count &&
           is_of_robot(scene, &all->modules[first + count], node->value->valuestring))
        count++;
    if (count == 0)
        return JSON_BAD_INPUT(node, error, "none of the \"robots\" is named \"%.60s\"",
                              node->value->valuestring);
    if (!check_free(node, scene, &all->modules[first], count, error))
        return false;
    Vector low, high;
    const double mass = measure_module(all->modules[first].setup, &low, &high);
    const Vector edges = vector_sub(high, low);
    if (!(vector_least(edges) > 0))
        return JSON_BAD_INPUT(node, error, "its module has only ghosts, and so no size");
    parts->first_module = (uint32_t)first;
    parts->first_body = all->modules[first].first_body;
    parts->middle = vector_scale(vector_add(low, high), 0.5);
    tank->cube_length = cell_edge(edges.at[0], tank);
    tank->cube_size = cell_edge(edges.at[1], tank);
    tank->cube_height = cell_edge(edges.at[2], tank);
    tank->cube_density = mass / (edges.at[0] * edges.at[1] * edges.at[2]);
    tank->free_cubes = (int)count;
    tank->replenish = false;
    tank->weight_offset = 0;
    return true;
}
