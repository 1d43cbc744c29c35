/* Modules' states, and the rewrites that change them. Modules are numbered within their world, from
 * 0, and a mask of connectors has a bit for each of one module's. */
#ifndef SHOAL_RULES_RECORDS_H
#define SHOAL_RULES_RECORDS_H

#include "features/joints/records.h"

/* The first two are of two modules. */
enum Trigger {
    ON_DOCK,
    ON_BOND,
    ON_UNDOCK,
    ON_MESSAGE,
    ON_TIMER,
    ON_START, /* Only for a user's function. */
    ON_NOTHING
};
#define REWRITE_TRIGGERS ON_START

#define ANY_STATE 0xffffffffu /* As a result, the state that it had. */
#define NO_MODULE 0xffffffffu
#define CERTAIN 0xffffffffu
/* In place of a clock, until a user's function has had its first call. */
#define NOT_STARTED 0xffffffffu

enum {
    MOST_RULED_CONNECTORS = 32,
    MOST_MESSAGES = 127, /* They are numbered from 1. */
    LETS_GO = 128,       /* Beside the message in an outbox. */
    MEMORY_WORDS = 4
};

typedef struct Grammar {
    uint32_t module_count, state_count, rewrite_count;
    uint32_t pause; /* In steps. */
    uint32_t keeps_unmatched;
} Grammar;
ASSERT_SIZE(Grammar, 20);

typedef struct Rewrite {
    uint32_t from[2], to[2];
    uint32_t message; /* 0 for any. */
    uint32_t period;  /* Of a timer, in steps. */
    uint32_t chance;  /* In 2^-32, or CERTAIN. */
} Rewrite;
ASSERT_SIZE(Rewrite, 28);

/* What a state, or one side of a rewrite, is to one type of module. A type has one for each state,
 * and then two for each rewrite. */
typedef struct Clause {
    uint32_t connectors; /* That the event may come by. */
    uint32_t first_action, end_action;
} Clause;
ASSERT_SIZE(Clause, 12);

enum RuleVerb {
    VERB_SWITCH,
    VERB_SEND,
    VERB_RELEASE,
    VERB_DRIVE
};

enum Selection {
    SELECT_NAMED,
    SELECT_THIS,
    SELECT_OTHERS,
    SELECT_FREE
};

typedef struct RuleAction {
    uint32_t verb, selection;
    uint32_t named; /* A mask of connectors, or a joint. */
    uint32_t value; /* An `enum Docking`, a message, or a row of `rule_orders`. */
} RuleAction;
ASSERT_SIZE(RuleAction, 16);

/* One more after the last says where that one ends. */
typedef struct RuledModule {
    uint32_t first_body, first_joint, first_connector;
    uint32_t first_clause; /* Of its type. */
} RuledModule;
ASSERT_SIZE(RuledModule, 16);

typedef struct RuleState {
    uint32_t state;
    uint32_t clock; /* Steps in that state. For a user's function, steps until its timer, or 0. */
} RuleState;
ASSERT_SIZE(RuleState, 8);

/* The one event that a module would handle in this step. */
typedef struct RuleChoice {
    uint8_t trigger;
    uint8_t connector;
    uint8_t side;
    uint8_t is_timer_due;
    uint32_t rewrite; /* Plus one; 0 if none applies. */
    uint32_t partner; /* The module that must choose it too, or NO_MODULE. */
    uint32_t partner_state;
} RuleChoice;
ASSERT_SIZE(RuleChoice, 16);

/* Rows of the table in shared/fields.h. `rewrite_lists` starts with an offset into itself for each
 * state and trigger, and one more; between two lie the rewrites that could apply, in order. */
/* clang-format off */
#define RULE_FIELDS(X)                                                                             \
    X(Grammar,     grammar,        PER_TABLE, GIVEN)                                               \
    X(Rewrite,     rewrites,       PER_TABLE, GIVEN)                                               \
    X(uint32_t,    rewrite_lists,  PER_TABLE, GIVEN)                                               \
    X(Clause,      clauses,        PER_TABLE, GIVEN)                                               \
    X(RuleAction,  rule_actions,   PER_TABLE, GIVEN)                                               \
    X(MotorOrder,  rule_orders,    PER_TABLE, GIVEN)                                               \
    X(RuledModule, ruled_modules,  PER_TABLE, GIVEN)                                               \
    X(uint32_t,    module_of,      PER_TABLE, GIVEN)   /* By body; or NO_MODULE. */                \
    X(RuleState,   rule_states,    PER_LIST,  STARTED)                                             \
    X(int32_t,     rule_memory,    PER_LIST,  KEPT)    /* Of a user's function. */                 \
    X(RuleChoice,  rule_choices,   PER_LIST,  SCRATCH)                                             \
    X(uint32_t,    known_partners, PER_LIST,  STARTED) /* By connector, as its module has heard. */\
    X(uint32_t,    inboxes,        PER_LIST,  KEPT)    /* A byte each, the oldest lowest. */       \
    X(uint32_t,    lost_messages,  PER_LIST,  KEPT)    /* To a full inbox. */                      \
    X(uint8_t,     outboxes,       PER_LIST,  SCRATCH)
/* clang-format on */

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
#define SAVED_RuleState(M) M(state) M(clock)

#endif
