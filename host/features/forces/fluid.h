/* The fluid that a scene's bodies are in. */
#ifndef SHOAL_FORCES_FLUID_H
#define SHOAL_FORCES_FLUID_H

#include "features/feature.h"

typedef struct SceneFluid {
    double density, viscosity;
    double agitation, agitation_torque;
} SceneFluid;

extern const Feature fluid_feature;
extern const ParameterTable fluid_parameters; /* Of a SceneFluid. */

/* NULL if it has none. */
static inline const SceneFluid *scene_fluid(const ShoalScene *scene)
{
    return scene_record(scene, &fluid_feature);
}

/* For a scene that is not read from a file. */
bool scene_add_fluid(ShoalScene *scene, SceneFluid fluid, ShoalError *error);

#endif
