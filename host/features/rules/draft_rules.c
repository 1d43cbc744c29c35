/* The rules' tables, and each module's first state. */
#include <string.h>

#include "features/joints/draft_joints.h"
#include "features/rules/rules.h"

static bool could_apply(const SceneRewrite *rewrite, uint32_t state, uint32_t trigger)
{
    bool fits = false;
    for (int side = 0; rewrite->trigger == trigger && side <= (trigger <= ON_BOND); side++)
        fits |= rewrite->packed.from[side] == state || rewrite->packed.from[side] == ANY_STATE;
    return fits;
}

/* Returns the length of `rewrite_lists`, and only counts if that is NULL. */
static uint32_t list_rewrites(const Rules *rules, uint32_t *lists)
{
    const uint32_t count = (uint32_t)rules->state_count * REWRITE_TRIGGERS;
    uint32_t end = count + 1;
    for (uint32_t list = 0; list <= count; list++) {
        if (lists)
            lists[list] = end;
        for (uint32_t i = 0; list < count && i < rules->rewrite_count; i++) {
            if (!could_apply(&rules->rewrites[i], list / REWRITE_TRIGGERS, list % REWRITE_TRIGGERS))
                continue;
            if (lists)
                lists[end] = i;
            end++;
        }
    }
    return end;
}

bool rules_plan(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    (void)error;
    const Rules *rules = rules_of(scene);
    if (!rules)
        return true;
    size_t *lengths = plan->batch.lengths;
    const size_t connectors = scene->population.connector_count;
    plan->batch.has_hook[HOOK_BEFORE_CLOSE] = true;
    lengths[FIELD_grammar] = 1;
    lengths[FIELD_rewrites] = rules->rewrite_count;
    lengths[FIELD_rewrite_lists] = list_rewrites(rules, NULL);
    lengths[FIELD_clauses] = rules->type_count * clauses_in_type(rules);
    lengths[FIELD_rule_actions] = rules->actions.count;
    lengths[FIELD_rule_orders] = rules->commands.count;
    lengths[FIELD_ruled_modules] = rules->module_count + 1;
    lengths[FIELD_module_of] = scene->body_count;
    lengths[FIELD_rule_states] = lengths[FIELD_rule_choices] = rules->module_count;
    lengths[FIELD_known_partners] = lengths[FIELD_outboxes] = connectors;
    lengths[FIELD_lost_messages] = rules->has_messages;
    lengths[FIELD_inboxes] = rules->has_messages ? connectors : 0;
    if (rules->function.text)
        rules_plan_function(rules, &plan->batch);
    return true;
}

static uint32_t whole_steps(double seconds, double timestep)
{
    return (uint32_t)fmin(round(seconds / timestep), UINT32_MAX);
}

static Rewrite pack_rewrite(const SceneRewrite *given, double timestep)
{
    Rewrite packed = given->packed;
    const double chance = given->rate > 0 ? -expm1(-given->rate * timestep) : given->probability;
    packed.period = whole_steps(fmax(given->after, timestep), timestep);
    packed.chance = (uint32_t)fmin(round(chance * 0x1p32), CERTAIN);
    return packed;
}

static void draft_tables(const Rules *rules, double timestep, const Draft *draft)
{
    *draft->grammar = (Grammar){(uint32_t)rules->module_count, (uint32_t)rules->state_count,
                                (uint32_t)rules->rewrite_count, whole_steps(rules->pause, timestep),
                                rules->keeps_unmatched};
    list_rewrites(rules, draft->rewrite_lists);
    memcpy(draft->clauses, rules->clauses,
           rules->type_count * clauses_in_type(rules) * sizeof *rules->clauses);
    for (size_t i = 0; i < rules->rewrite_count; i++)
        draft->rewrites[i] = pack_rewrite(&rules->rewrites[i], timestep);
    for (size_t i = 0; i < rules->actions.count; i++)
        draft->rule_actions[i] = rules->actions.items[i];
    for (size_t i = 0; i < rules->commands.count; i++)
        command_pack(&draft->rule_orders[i], &rules->commands.items[i], timestep);
}

/* A robot's connections hold, as they do against its own "docking". */
static void enter_first_state(const Draft *draft, const SceneModule *module, Clause clause)
{
    for (uint32_t i = clause.first_action; i < clause.end_action; i++) {
        const RuleAction action = draft->rule_actions[i];
        if (action.verb == VERB_DRIVE) {
            draft->commands[module->first_joint + action.named] = draft->rule_orders[action.value];
            continue;
        }
        for (uint32_t k = 0; k < module_mechanism(module)->connector_count; k++)
            if ((action.selection == SELECT_FREE || action.named >> k & 1) &&
                !draft->ports[module->first_connector + k].partner)
                draft->docking[module->first_connector + k] = action.value;
    }
}

bool rules_draft(const Drafting *drafting, ShoalError *error)
{
    (void)error;
    const ShoalScene *scene = drafting->scene;
    const Population *all = &scene->population;
    const Draft *draft = drafting->draft;
    const Rules *rules = rules_of(scene);
    if (!rules)
        return true;
    draft_tables(rules, scene->timestep, draft);
    for (size_t body = 0; body < scene->body_count; body++)
        draft->module_of[body] = NO_MODULE;
    for (size_t i = 0; i < all->connector_count; i++)
        draft->known_partners[i] = draft->ports[i].partner;
    for (uint32_t i = 0; i < rules->module_count; i++) {
        const SceneModule *module = &all->modules[i + 1];
        const size_t clause =
            rules_type_number(rules, module->setup->type) * clauses_in_type(rules);
        draft->ruled_modules[i] = (RuledModule){module->first_body, module->first_joint,
                                                module->first_connector, (uint32_t)clause};
        draft->rule_states[i] =
            (RuleState){rules->start[i], rules->function.text ? NOT_STARTED : 0};
        for (size_t body = 0; body < module->setup->type->body_count; body++)
            draft->module_of[module->first_body + body] = i;
        enter_first_state(draft, module, rules->clauses[clause + rules->start[i]]);
    }
    draft->ruled_modules[rules->module_count] =
        (RuledModule){.first_joint = (uint32_t)all->joint_count,
                      .first_connector = (uint32_t)all->connector_count};
    return true;
}
