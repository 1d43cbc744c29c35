#include "tools/bench/linkage.h"

#include <stdlib.h>

#include "base/error.h"

static uint64_t pair_of(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static int least_first(const void *a, const void *b)
{
    const uint64_t *first = a, *second = b;
    return (*first > *second) - (*first < *second);
}

static void add_module(Linkage *linkage, uint32_t index)
{
    const SceneModule *module = &linkage->scene->population.modules[index];
    const Mechanism *own = module_mechanism(module);
    for (size_t i = 0; i < module->setup->type->body_count; i++)
        linkage->module_of[module->first_body + i] = index;
    for (size_t i = 0; i < own->joint_count; i++) {
        const SceneJoint *joint = &own->joints[i];
        linkage->links[linkage->link_count++] = (Link){module_body(module, joint->a),
                                                       module_body(module, joint->b),
                                                       joint->on_a,
                                                       joint->on_b,
                                                       joint,
                                                       module_coordinate(module->setup, i),
                                                       module_command(module, i)};
    }
}

static Pose find_face(const Population *all, uint32_t connector, uint32_t *body)
{
    const SceneModule *module = &all->modules[MODULE_WITH(all, connector, connector)];
    const Mounting *mounting =
        &module_mechanism(module)->connectors[connector - module->first_connector].mounting;
    *body = module_body(module, mounting->body);
    return mounting->pose;
}

bool linkage_create(Linkage *linkage, ShoalScene *scene, ShoalError *error)
{
    *linkage = (Linkage){.scene = scene};
    if (!scene)
        return false;
    const Population *all = &scene->population;
    if (!(linkage->links =
              allocate(all->joint_count + all->connection_count, sizeof(Link), error)) ||
        !(linkage->module_of = allocate(scene->body_count, sizeof(uint32_t), error)) ||
        !(linkage->docked = allocate(all->connection_count, sizeof(uint64_t), error)))
        return false;
    for (uint32_t i = 1; i < all->module_count; i++)
        add_module(linkage, i);
    for (size_t i = 0; i < all->connection_count; i++) {
        const SceneConnection *dock = &all->connections[i];
        Link *link = &linkage->links[linkage->link_count++];
        link->on_a = pose_product(find_face(all, dock->a, &link->a), dock_travel(dock->twist));
        link->on_b = find_face(all, dock->b, &link->b);
        linkage->docked[i] = pair_of(link->a, link->b);
    }
    qsort(linkage->docked, all->connection_count, sizeof(uint64_t), least_first);
    return true;
}

void linkage_free(Linkage *linkage)
{
    shoal_scene_free(linkage->scene);
    free(linkage->links);
    free(linkage->module_of);
    free(linkage->docked);
}

bool linkage_may_collide(const Linkage *linkage, uint32_t a, uint32_t b)
{
    const SceneBody *bodies = linkage->scene->bodies;
    const uint64_t pair = pair_of(a, b);
    return !(linkage->module_of[a] && linkage->module_of[a] == linkage->module_of[b]) &&
           !bodies[a].is_ghost && !bodies[b].is_ghost &&
           !(bodies[a].is_static && bodies[b].is_static) &&
           !bsearch(&pair, linkage->docked, linkage->scene->population.connection_count,
                    sizeof pair, least_first);
}
