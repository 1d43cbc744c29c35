/* What a scene's bodies need of the solver. */
#ifndef SHOAL_ENGINE_SCENE_TRAITS_H
#define SHOAL_ENGINE_SCENE_TRAITS_H

#include "model/scene.h"

bool scene_has_restitution(const ShoalScene *scene);
bool scene_has_rich_friction(const ShoalScene *scene);
bool scene_can_sleep(const ShoalScene *scene);
/* For each body. */
double scene_contacts_once_settled(const ShoalScene *scene);

#endif
