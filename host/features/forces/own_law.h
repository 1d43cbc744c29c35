/* A force law that is a user's file of OpenCL C, with the keys that the force gives it. */
#ifndef SHOAL_FORCES_OWN_LAW_H
#define SHOAL_FORCES_OWN_LAW_H

#include "features/forces/laws.h"
#include "features/own_code/own_files.h"

#define OWN_LAW_ENDING ".cl"

struct OwnLaw {
    ForceLaw law;
    Parameter keys[FORCE_KEY_SLOTS - 1]; /* By name. */
    OwnFile file;
};

/* `keys` is the force's object of them, which may be absent. Sets the force's law and keys. */
bool own_law_read(const JsonNode *type, const JsonNode *keys, ShoalScene *owner, SceneForce *force,
                  ShoalError *error);
/* Lists each different one among the placed forces once. */
bool own_laws_enlist(SceneForces *all, ShoalScene *scene, ShoalError *error);
/* As the device knows it: the built-in laws come first. */
uint32_t law_number(const SceneForces *all, const ForceLaw *law);
void own_laws_plan(const SceneForces *all, BatchPlan *plan);

#endif
