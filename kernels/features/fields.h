/* The features' device arrays. */
#ifndef SHOAL_FEATURES_FIELDS_H
#define SHOAL_FEATURES_FIELDS_H

#include "features/assembly/records.h"
#include "features/bonds/records.h"
#include "features/control/records.h"
#include "features/forces/records.h"
#include "features/joints/records.h"
#include "features/own_code/records.h"
#include "features/rules/records.h"

#define FEATURE_FIELDS(X)                                                                          \
    JOINT_FIELDS(X)                                                                                \
    BOND_FIELDS(X)                                                                                 \
    FORCE_FIELDS(X)                                                                                \
    ASSEMBLY_FIELDS(X)                                                                             \
    CONTROL_FIELDS(X)                                                                              \
    RULE_FIELDS(X)                                                                                 \
    OWN_CODE_FIELDS(X)

#endif
