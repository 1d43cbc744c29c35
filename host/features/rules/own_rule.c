/* The source round a user's rule: names for its states, connectors and joints, and its call. */
#include <string.h>

#include "features/rules/reader.h"

/* What the name is in one type of module, or -1. */
typedef int PartFinder(const Mechanism *mechanism, const char *name);

/* A name that is not the same number in every type that has it is left out. */
static void define_part(Text *source, const Rules *rules, const char *prefix, const char *name,
                        int number, PartFinder *find)
{
    bool is_usable = !name[strspn(name, WORD_LETTERS)];
    for (size_t i = 0; i < rules->type_count; i++) {
        const int other = find(&rules->types[i]->mechanism, name);
        is_usable &= other < 0 || other == number;
    }
    if (is_usable)
        text_printf(source, "#define %s%s %d\n", prefix, name, number);
}

static void define_names(Text *source, const Rules *rules)
{
    for (size_t i = 0; i < rules->state_count; i++)
        text_printf(source, "#define STATE_%s %zu\n", rules->states[i].name, i);
    for (size_t type = 0; type < rules->type_count; type++) {
        const Mechanism *own = &rules->types[type]->mechanism;
        for (int i = 0; i < (int)own->connector_count; i++)
            define_part(source, rules, "CONNECTOR_", own->connectors[i].name, i, connector_named);
        for (int i = 0; i < (int)own->joint_count; i++)
            define_part(source, rules, "JOINT_", own->joints[i].name, i, joint_named);
    }
}

void rules_plan_function(const Rules *rules, BatchPlan *plan)
{
    Text *source = &plan->postlude;
    plan_option(plan, "WITH_OWN_RULE");
    plan->lengths[FIELD_rule_memory] = rules->module_count * MEMORY_WORDS;
    text_printf(source, "#ifdef CALLS_OWN_RULE\n#include \"features/rules/own_rule.cl\"\n");
    define_names(source, rules);
    own_file_append(source, &rules->function, "Module", "self",
                    "self->arrays, self->ruled.world, &((Module *)self)->turns_left");
    text_printf(
        source,
        "#line %u\n"
        "INLINE void call_own_rule(const State *s, Ruled own, RuleChoice choice, "
        "uint message) { Module self = open_module(s, own); "
        "rule(&self, event_of(choice, message)); close_module(&self, OWN_PLACE); }\n#endif\n",
        rules->function.line);
}
