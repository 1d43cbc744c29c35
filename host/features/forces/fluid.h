/* The fluid that a scene's bodies are in. */
#ifndef SHOAL_FORCES_FLUID_H
#define SHOAL_FORCES_FLUID_H

#include "features/feature.h"

typedef struct SceneFluid {
    double density, viscosity;
    double agitation, agitation_torque;
    unsigned given; /* A bit for each key that its file has, in their order. */
} SceneFluid;

extern const Feature fluid_feature;
extern const ParameterTable fluid_parameters; /* Of a SceneFluid. */

/* NULL if it has none. */
static inline const SceneFluid *scene_fluid(const ShoalScene *scene)
{
    return scene_record(scene, &fluid_feature);
}

/* Replaces any that it has. */
bool scene_set_fluid(ShoalScene *scene, SceneFluid fluid, ShoalError *error);

#endif
