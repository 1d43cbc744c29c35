/* The materials of bodies whose parts may differ, as the links of a URDF file do. */
#ifndef SHOAL_MODEL_MATERIALS_H
#define SHOAL_MODEL_MATERIALS_H

#include "model/scene.h"

#define MATERIAL_NOT_SET ((Material){-1, -1, -1, -1})

static inline size_t body_material_count(const SceneBody *body)
{
    return body->part_materials ? collider_part_count(&body->collider) : 1;
}

static inline const Material *body_materials(const SceneBody *body)
{
    return body->part_materials ? body->part_materials : &body->material;
}

bool materials_equal(const Material *a, const Material *b, size_t count);

/* Gives `bodies`, which are the type's or copies of them, one material for each link of a URDF type
 * and else for each body. A negative value leaves what is there. */
bool materials_lay_over(SceneBody *bodies, const ShoalScene *type, const Material *materials,
                        ShoalScene *owner, ShoalError *error);

#endif
