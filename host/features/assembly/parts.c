#include "features/assembly/parts.h"

#include "base/error.h"
#include "geometry/hull.h"

enum {
    BEVELLED_CORNERS = 24
};

/* Each corner of the box gives way to one on each of its three faces. */
static bool make_collider(const ShoalTank *tank, ShoalScene *scene, Collider *collider,
                          ShoalError *error)
{
    const Vector edges = tank_part(tank);
    *collider = (Collider){COLLIDER_BOX, {{edges.at[0], edges.at[1], edges.at[2]}}};
    if (tank->bevel == 0)
        return true;
    Vector points[BEVELLED_CORNERS];
    for (int i = 0; i < BEVELLED_CORNERS; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double cut = axis == i / 8 ? 0 : tank->bevel * vector_least(edges);
            points[i].at[axis] = (i % 8 >> axis & 1 ? 1 : -1) * (0.5 * edges.at[axis] - cut);
        }
    Hull *hull = hull_create(points, BEVELLED_CORNERS, error);
    *collider = (Collider){COLLIDER_HULL, {.hull = hull}};
    return hull && scene_adopt(scene, hull, error);
}

bool parts_add_bodies(ShoalAssembly *assembly, ShoalScene *scene, bool is_named, ShoalError *error)
{
    const ShoalTank *tank = &assembly->tank;
    const Parts *parts = &assembly->parts;
    const Species alike = {"part", tank->cube_density, (int)part_total(assembly), 0};
    SceneBody body = {.material = tank_container(tank).material,
                      .weight_offset = tank->weight_offset,
                      .state = {.position = {0, 0, 0.5 * tank->tank_height}, .orientation = {1}}};
    const size_t total = scene->body_count + part_total(assembly) + 1;
    assembly->parts.first_body = (uint32_t)scene->body_count;
    if (total > SCENE_MAX_BODIES + 1)
        return BAD_INPUT(error, "with its %u parts the scene has over %d bodies; use fewer",
                         part_total(assembly), SCENE_MAX_BODIES);
    if (!make_collider(tank, scene, &body.collider, error) || !scene_reserve(scene, total, error))
        return false;
    for (size_t k = 0; k == 0 || k < parts->species_count; k++) {
        const Species *species = parts->species_count ? &parts->species[k] : &alike;
        body.mass = species->density * collider_volume(&body.collider);
        body.appearance.colour = species->colour;
        for (int i = 0; i < species->count; i++) {
            if (!(body.name = is_named
                                  ? scene_printf_name(scene, error, "%s-%d", species->name, i + 1)
                                  : species->name))
                return false;
            body.is_spare = scene->body_count >= parts->first_body + assembly->free_cubes;
            scene->bodies[scene->body_count++] = body;
        }
    }
    return true;
}

uint32_t bodies_in_part(const ShoalAssembly *assembly, const ShoalScene *scene)
{
    const uint32_t first = assembly->parts.first_module;
    return first ? (uint32_t)scene->population.modules[first].setup->type->body_count : 1;
}

Pose pose_in_part(const ShoalAssembly *assembly, const ShoalScene *scene, uint32_t body)
{
    const Parts *parts = &assembly->parts;
    if (!parts->first_module)
        return POSE_IDENTITY;
    const Pose pose = scene->population.modules[parts->first_module].setup->posture[body];
    return (Pose){vector_sub(pose.at, parts->middle), pose.turn};
}

const Species *species_of_cell(const ShoalAssembly *assembly, size_t index)
{
    const Parts *parts = &assembly->parts;
    return parts->wanted && parts->wanted[index] ? &parts->species[parts->wanted[index] - 1] : NULL;
}
