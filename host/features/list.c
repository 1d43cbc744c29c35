/* The features, in the order in which they read, plan and draft. */
#include "features/feature.h"

#define FEATURES(X)                                                                                \
    X(joints) X(bonds) X(fluid) X(assembly) X(forces) X(rules) X(own_code) X(immersion)

#define DECLARE(name) extern const Feature name##_feature;
FEATURES(DECLARE)

#define ADDRESS(name) &name##_feature,
const Feature *const features[] = {FEATURES(ADDRESS) NULL};
