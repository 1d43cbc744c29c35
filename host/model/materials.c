#include "model/materials.h"

#include <stdlib.h>

#include "base/error.h"

bool materials_equal(const Material *a, const Material *b, size_t count)
{
    bool is_same = true;
    for (size_t i = 0; i < count; i++)
        is_same &= a[i].friction == b[i].friction && a[i].restitution == b[i].restitution &&
                   a[i].rolling_friction == b[i].rolling_friction &&
                   a[i].twisting_friction == b[i].twisting_friction;
    return is_same;
}

static void lay_over(Material *material, const Material *top)
{
    for (size_t i = 0; i < ground_parameters.count; i++) {
        const double value = parameter_load(&ground_parameters.rows[i], top);
        if (value >= 0)
            parameter_store(&ground_parameters.rows[i], material, &value);
    }
}

static size_t largest_part(const Collider *collider)
{
    size_t largest = 0;
    double most = 0;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const CompoundPart part = collider_part(collider, i);
        const double volume = collider_volume(&part.collider);
        if (volume > most)
            most = volume, largest = i;
    }
    return largest;
}

static bool lay_over_links(SceneBody *body, size_t index, const ShoalScene *type,
                           const Material *materials, ShoalScene *owner, ShoalError *error)
{
    const size_t count = collider_part_count(&body->collider);
    Material *parts = allocate(count, sizeof *parts, error);
    if (!parts)
        return false;
    for (size_t i = 0; i < count; i++)
        parts[i] = body->part_materials ? body->part_materials[i] : body->material;
    for (const SceneLink *link = type->links; link < type->links + type->link_count; link++)
        for (size_t i = 0; link->body == index && i < link->part_count; i++)
            lay_over(&parts[link->first_part + i], &materials[link - type->links]);
    body->material = parts[largest_part(&body->collider)];
    body->part_materials = materials_equal(parts, parts + 1, count - 1) ? NULL : parts;
    if (body->part_materials)
        return scene_adopt(owner, parts, error);
    free(parts);
    return true;
}

bool materials_lay_over(SceneBody *bodies, const ShoalScene *type, const Material *materials,
                        ShoalScene *owner, ShoalError *error)
{
    for (size_t i = 0; i < type->body_count; i++)
        if (!type->links)
            lay_over(&bodies[i].material, &materials[i]);
        else if (!lay_over_links(&bodies[i], i, type, materials, owner, error))
            return false;
    return true;
}
