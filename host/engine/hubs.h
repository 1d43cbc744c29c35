/* The bodies of a scene that are large enough to be split; see kernels/solve/hub.cl. */
#ifndef SHOAL_ENGINE_HUBS_H
#define SHOAL_ENGINE_HUBS_H

#include "engine/storage.h"
#include "model/scene.h"

uint32_t hubs_count(const ShoalScene *scene);
void hubs_draft(const ShoalScene *scene, const Draft *draft);

#endif
