/* What the readers of a scene's "rules" share. */
#ifndef SHOAL_RULES_READER_H
#define SHOAL_RULES_READER_H

#include "features/rules/rules.h"
#include "io/text/json_names.h"

typedef struct MessageName {
    const char *name;
    bool is_sent;
} MessageName;

/* Names of connectors and joints mean something else to each type of module, so the states and the
 * rewrites are read once for each. */
typedef struct RuleReader {
    ShoalScene *scene;
    Rules *rules;
    NameIndex states;
    const Mechanism *mechanism; /* Of the present type. */
    Clause *clauses;            /* Likewise. */
    MessageName messages[MOST_MESSAGES];
    size_t message_count;
} RuleReader;

/* Their numbers, or -1. */
int connector_named(const Mechanism *mechanism, const char *name);
int joint_named(const Mechanism *mechanism, const char *name);

/* Its number, from 1. */
bool rule_message_read(RuleReader *reader, const JsonNode *node, bool is_sent, uint32_t *message,
                       ShoalError *error);
/* A name, a list of names or "all". An absent node is all. */
bool rule_connectors_read(const RuleReader *reader, const JsonNode *node, uint32_t *mask,
                          ShoalError *error);
/* Those of "docking", "motors", "send" and "release" that the object has. Only an event that came
 * by a connector `has_cause`. */
bool rule_actions_read(RuleReader *reader, const JsonObject *object, bool has_cause, Clause *clause,
                       ShoalError *error);
bool rule_starts_read(RuleReader *reader, const JsonNode *node, ShoalError *error);
bool rewrite_read(RuleReader *reader, const JsonNode *node, size_t number, ShoalError *error);

#endif
