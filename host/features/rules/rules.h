/* What a scene's "rules" says: its modules' states, and what changes them. */
#ifndef SHOAL_RULES_RULES_H
#define SHOAL_RULES_RULES_H

#include "base/array.h"
#include "features/own_code/own_files.h"

enum {
    MOST_STATES = 1024,
    MOST_REWRITES = 4096,
    MOST_RULED_TYPES = 64,
    MEASURED_STATES = 16
};

typedef struct SceneState {
    const char *name;
    const char *measure, *label;
    uint32_t colour; /* As in geometry/looks.h. */
} SceneState;

typedef struct SceneRewrite {
    Rewrite packed; /* But for what follows from the timestep. */
    enum Trigger trigger;
    double probability, rate, after;
} SceneRewrite;

typedef struct Rules {
    SceneState *states;
    SceneRewrite *rewrites;
    size_t state_count, rewrite_count;
    const ShoalScene *types[MOST_RULED_TYPES]; /* Of module. */
    size_t type_count;
    Clause *clauses;
    ARRAY_OF(RuleAction) actions;
    ARRAY_OF(MotorCommand) commands;
    uint32_t *start; /* By module, without the scene's own. */
    size_t module_count;
    double pause;
    bool keeps_unmatched;
    bool has_messages;
    OwnFile function; /* Its text is NULL unless it takes the place of the rewrites. */
} Rules;

extern const Feature rules_feature;
extern const ParameterTable rules_parameters;   /* Of a Rules. */
extern const ParameterTable rewrite_parameters; /* Of a SceneRewrite. */

/* NULL for a scene without any. */
const Rules *rules_of(const ShoalScene *scene);
/* Of a world's modules, without the scene's own. Valid until the next step. */
const RuleState *rules_fetch_states(const Survey *survey, ShoalError *error);

static inline size_t clauses_in_type(const Rules *rules)
{
    return rules->state_count + 2 * rules->rewrite_count;
}

/* `type_count` if it is none of them. */
size_t rules_type_number(const Rules *rules, const ShoalScene *type);

bool rules_read(const JsonNode *node, ShoalScene *scene, ShoalError *error);
bool rules_plan(const ShoalScene *scene, ScenePlan *plan, ShoalError *error);
bool rules_draft(const Drafting *drafting, ShoalError *error);
/* Has the batch call the user's function. */
void rules_plan_function(const Rules *rules, BatchPlan *plan);

#endif
