/* What a scene's "bonds" says: which codes bond and how, and what to measure. */
#ifndef SHOAL_BONDS_BONDS_H
#define SHOAL_BONDS_BONDS_H

#include "features/bonds/structure.h"
#include "features/feature.h"

/* An entry of the table. Any value but the energy and the angle may be BOND_AUTO. */
typedef struct BondPair {
    const char *a, *b;
    double pull, pull_range, break_force, break_torque;
    double energy, angle;
    int turn;
} BondPair;

typedef struct BondCode {
    const char *name;
    uint32_t number; /* From 1. */
    uint32_t first_rule, end_rule;
    double reach;      /* Of those rules. */
    double pull_range; /* The longest among its connectors. */
} BondCode;

typedef struct Bonds {
    BondCode *codes; /* Those of the scene's connectors, by name. */
    BondRule *rules;
    size_t code_count, rule_count;
    bool has_gap;
    double gap;
    Structure structure;
} Bonds;

extern const ParameterTable bonds_parameters;     /* Of a Bonds. */
extern const ParameterTable bond_pair_parameters; /* Of a BondPair. */
extern const Feature bonds_feature;

/* Zeros for a scene that has neither the key nor a code. */
const Bonds *bonds_of(const ShoalScene *scene);
/* Zeros for a NULL name. */
BondCode bonds_code(const Bonds *bonds, const char *name);

bool bonds_read(const JsonNode *node, ShoalScene *scene, ShoalError *error);
/* Lists the codes that the scene's connectors have. */
bool bonds_gather_codes(Bonds *bonds, ShoalScene *scene, ShoalError *error);
/* `list` is where the pairs came from, for messages. */
bool bonds_make_rules(Bonds *bonds, const BondPair *pairs, size_t count, const JsonNode *list,
                      ShoalScene *scene, ShoalError *error);

double wells_longest_timestep(const ShoalScene *scene);
bool docks_plan(const ShoalScene *scene, ScenePlan *plan, ShoalError *error);
bool docks_draft(const Drafting *drafting, ShoalError *error);
/* `sizes` starts zeroed. */
bool bonds_count_clusters(const Survey *survey, ShoalClusterSizes *sizes, ShoalError *error);

#endif
