#include "features/feature.h"

#include <math.h>

#define SHORTEST_TIMESTEP 1e-7

void features_list_keys(const char **keys, size_t count, bool is_module)
{
    FOR_EACH_FEATURE (feature)
        if (feature->key && (feature->is_for_modules || !is_module))
            keys[count++] = feature->key;
    keys[count] = NULL;
}

static JsonNode node_of(const JsonObject *top, const Feature *feature)
{
    return feature->key ? json_object_member(top, feature->key) : (JsonNode){0};
}

bool features_read_early(const JsonObject *top, ShoalScene *scene, ShoalError *error)
{
    FOR_EACH_FEATURE (feature) {
        const JsonNode node = node_of(top, feature);
        if (feature->read_early && !feature->read_early(&node, scene, error))
            return false;
    }
    return true;
}

bool features_read(const JsonObject *top, ShoalScene *scene, bool is_module, ShoalError *error)
{
    FOR_EACH_FEATURE (feature) {
        const JsonNode node = node_of(top, feature);
        if (feature->read && (feature->is_for_modules || !is_module) &&
            !feature->read(&node, scene, error))
            return false;
    }
    return true;
}

void features_fit_timestep(ShoalScene *scene, bool is_given)
{
    const Feature *strictest = NULL;
    double longest = INFINITY;
    FOR_EACH_FEATURE (feature) {
        const double own = feature->longest_timestep ? feature->longest_timestep(scene) : INFINITY;
        strictest = own < longest ? feature : strictest;
        longest = fmin(longest, own);
    }
    /* Halving keeps round times a whole number of steps. */
    while (!is_given && exceeds(scene->timestep, longest) &&
           scene->timestep / 2 >= SHORTEST_TIMESTEP)
        scene->timestep /= 2;
    if (strictest && exceeds(scene->timestep, longest))
        scene_warn(scene,
                   "the timestep of %g s is longer than the %.4g s that \"%s\" needs, so the "
                   "results may depend on it",
                   scene->timestep, longest, strictest->key);
}

bool features_check(const Survey *survey, ShoalError *error)
{
    FOR_EACH_FEATURE (feature)
        if (feature->check && !feature->check(survey, error))
            return false;
    return true;
}

bool features_measure(const Survey *survey, ShoalMeasures *measures, ShoalError *error)
{
    FOR_EACH_FEATURE (feature)
        if (feature->measure && !feature->measure(survey, measures, error))
            return false;
    return true;
}

bool features_hash(const Survey *survey, uint64_t *hash, ShoalError *error)
{
    FOR_EACH_FEATURE (feature)
        if (feature->hash && !feature->hash(survey, hash, error))
            return false;
    return true;
}
