/* Scenes: rigid bodies as the user described them, before anything runs. */
#ifndef SHOAL_SCENE_H
#define SHOAL_SCENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shoal/body.h"
#include "shoal/error.h"
#include "shoal/parameter.h"
#include "shoal/particle.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ShoalScene ShoalScene;

typedef struct ShoalSceneInfo {
    size_t bodies;
    double timestep;
    uint64_t steps; /* That cover the scene's duration. */
} ShoalSceneInfo;

/* One KEY=VALUE, as it is typed after --set. */
typedef struct ShoalSetting {
    const char *key;
    const char *value;
} ShoalSetting;

/* A .urdf file gives a scene in which that robot stands on the ground. */
ShoalScene *shoal_scene_load(const char *path, ShoalError *error);
/* Lays the settings over the file, in their order, before it is read. A key is the path to any key
 * of a scene, such as "fluid.agitation", "bodies.ball.mass" or "bodies[2].position[2]", or the bare
 * name of a parameter that the scene or its robots give their scripts. */
ShoalScene *shoal_scene_load_with(const char *path, const ShoalSetting *settings, size_t count,
                                  ShoalError *error);
/* Reads JSON from memory. `name` stands for the file in messages. */
ShoalScene *shoal_scene_parse(const char *json, const char *name, ShoalError *error);
void shoal_scene_free(ShoalScene *scene);

/* A scene with all the files that it was read from, for another process or machine. */
typedef struct ShoalPackedScene {
    void *bytes;
    size_t size;
} ShoalPackedScene;

/* Loads the file `name`, or parses `json` unless that is NULL, and packs the scene as well. */
ShoalScene *shoal_scene_pack(const char *name, const char *json, ShoalPackedScene *packed,
                             ShoalError *error);
void shoal_packed_scene_free(ShoalPackedScene *packed);
ShoalScene *shoal_scene_unpack(const void *bytes, size_t size, ShoalError *error);

/* What was derived, mended or left out of its files, such as a missing mass: a line each, or "". */
const char *shoal_scene_warnings(const ShoalScene *scene);
/* Those lines, and a summary of each robot that was read from URDF. */
const char *shoal_scene_notes(const ShoalScene *scene);

/* The keys that shoal_scene_set takes; NULL past the last one. */
const ShoalParameter *shoal_scene_parameter(size_t index);
/* `value` is SI or carries a unit, such as "5ms". On failure the scene is unchanged. */
bool shoal_scene_set(ShoalScene *scene, const char *key, const char *value, ShoalError *error);

ShoalSceneInfo shoal_scene_info(const ShoalScene *scene);
/* NULL past the last body. */
const char *shoal_scene_body_name(const ShoalScene *scene, size_t body);
/* Writes one CSV row per body. `states` is in the scene's order, as shoal_sim_read gives it. */
bool shoal_scene_save_states(const ShoalScene *scene, const ShoalBodyState *states,
                             const char *path, ShoalError *error);
/* Likewise for those of the `count` particles that are present. */
bool shoal_scene_save_particles(const ShoalScene *scene, const ShoalParticleState *states,
                                size_t count, const char *path, ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
