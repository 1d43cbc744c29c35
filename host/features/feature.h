/* A feature adds to a world's bodies and contacts: its keys in a scene, its arrays on the device,
 * its hooks in a step (kernels/features/hooks.cl) and what it measures. features/list.c has them
 * all, and nothing outside this folder knows one by name. */
#ifndef SHOAL_FEATURES_FEATURE_H
#define SHOAL_FEATURES_FEATURE_H

#include "engine/draft.h"
#include "engine/draft_colliders.h"
#include "io/text/json_node.h"
#include "shoal/measure.h"

/* What a scene asks of the engine. Each feature sees what those before it have planned. */
typedef struct ScenePlan {
    BatchPlan batch;
    WorldPlan world;
    double longest_substep; /* In seconds. */
    bool needs_loads;       /* It cannot be a suspension. */
} ScenePlan;

/* One world that is being written. In `draft` it is world 0, and has its bodies already. */
typedef struct Drafting {
    const ShoalScene *scene;
    const Colliders *colliders;
    const ScenePlan *plan;
    const Draft *draft;
    uint64_t seed;
} Drafting;

/* One world between steps. */
typedef struct Survey {
    const ShoalScene *scene;
    const Colliders *colliders;
    Batch *batch;
    uint32_t run;
} Survey;

/* Any member may be NULL. A hook is called for every scene, and does nothing for one that does not
 * use the feature. What `read` finds goes in scene_add_record, and in the scene's `identity`. */
typedef struct Feature {
    const char *key;     /* At the top of a scene. */
    bool is_for_modules; /* A module's file may have the key too, for `read`. */
    /* The first comes before the scene's robots and joints, and may add bodies. */
    bool (*read_early)(const JsonNode *node, ShoalScene *scene, ShoalError *error);
    bool (*read)(const JsonNode *node, ShoalScene *scene, ShoalError *error);
    /* That it can follow. It sets the timestep of a scene that gives none. */
    double (*longest_timestep)(const ShoalScene *scene);
    /* Sizes its arrays, and refuses what it cannot be combined with. */
    bool (*plan)(const ShoalScene *scene, ScenePlan *plan, ShoalError *error);
    /* For the first world of a batch; the others are copies. */
    bool (*draft)(const Drafting *drafting, ShoalError *error);
    /* For each world after that: all that depends on its seed. */
    bool (*seed)(const Drafting *drafting, ShoalError *error);
    bool (*measure)(const Survey *survey, ShoalMeasures *measures, ShoalError *error);
    /* Adds what is not in the bodies to the hash of a state. */
    bool (*hash)(const Survey *survey, uint64_t *hash, ShoalError *error);
    /* Fails with the reason, if it has ended the world with a fault. */
    bool (*check)(const Survey *survey, ShoalError *error);
} Feature;

/* Ends with NULL. */
extern const Feature *const features[];

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define FOR_EACH_FEATURE(feature)                                                                  \
    for (const Feature *const *next = features, *feature; (feature = *next); next++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fills `keys` from `count` on with those of the features, and a NULL. */
enum {
    MOST_FEATURE_KEYS = 16
};
void features_list_keys(const char **keys, size_t count, bool is_module);
bool features_read_early(const JsonObject *top, ShoalScene *scene, ShoalError *error);
bool features_read(const JsonObject *top, ShoalScene *scene, bool is_module, ShoalError *error);
/* Shortens a timestep that the scene did not give, and warns of one that it did. */
void features_fit_timestep(ShoalScene *scene, bool is_given);
bool features_hash(const Survey *survey, uint64_t *hash, ShoalError *error);
bool features_check(const Survey *survey, ShoalError *error);
bool features_measure(const Survey *survey, ShoalMeasures *measures, ShoalError *error);

/* `name` and `label` last as long as the scene. */
static inline void measures_add(ShoalMeasures *measures, const char *name, const char *label,
                                double value)
{
    if (measures->count < SHOAL_MOST_MEASURES)
        measures->list[measures->count++] = (ShoalMeasure){name, label, value};
}

#endif
