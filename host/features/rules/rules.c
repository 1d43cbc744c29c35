/* The feature, and what it reports. */
#include "features/rules/rules.h"

#include "base/count_of.h"
#include "base/hash.h"

const Rules *rules_of(const ShoalScene *scene)
{
    return scene_record(scene, &rules_feature);
}

size_t rules_type_number(const Rules *rules, const ShoalScene *type)
{
    size_t number = 0;
    while (number < rules->type_count && rules->types[number] != type)
        number++;
    return number;
}

static const void *fetch_world(const Survey *survey, Field field, ShoalError *error)
{
    return storage_fetch_world(&survey->batch->storage, field,
                               batch_world(survey->batch, survey->run), error);
}

const RuleState *rules_fetch_states(const Survey *survey, ShoalError *error)
{
    return fetch_world(survey, FIELD_rule_states, error);
}

static bool measure(const Survey *survey, ShoalMeasures *measures, ShoalError *error)
{
    const Rules *rules = rules_of(survey->scene);
    if (!rules)
        return true;
    const RuleState *now = rules_fetch_states(survey, error);
    const int32_t *roles = now ? fetch_world(survey, FIELD_role, error) : NULL;
    const uint32_t *lost = roles ? fetch_world(survey, FIELD_lost_messages, error) : NULL;
    if (!lost)
        return false;
    size_t counts[MEASURED_STATES] = {0};
    for (size_t i = 0; i < rules->module_count; i++)
        if (now[i].state < MEASURED_STATES)
            counts[now[i].state] +=
                roles[survey->scene->population.modules[i + 1].first_body] > ROLE_ABSENT;
    for (size_t i = 0; i < rules->state_count && i < MEASURED_STATES; i++)
        measures_add(measures, rules->states[i].measure, rules->states[i].label, (double)counts[i]);
    if (rules->has_messages)
        measures_add(measures, "lost_messages", "Lost messages", *lost);
    return true;
}

static bool add_to_hash(const Survey *survey, uint64_t *hash, ShoalError *error)
{
    static const Field fields[] = {FIELD_rule_states, FIELD_rule_memory, FIELD_known_partners,
                                   FIELD_inboxes};
    const Storage *storage = &survey->batch->storage;
    for (size_t i = 0; rules_of(survey->scene) && i < COUNT_OF(fields); i++) {
        const void *row = fetch_world(survey, fields[i], error);
        if (!row)
            return false;
        *hash = hash_bytes(*hash, row, storage->buffers[fields[i]].size / storage->world_count);
    }
    return true;
}

const Feature rules_feature = {.key = "rules",
                               .read = rules_read,
                               .plan = rules_plan,
                               .draft = rules_draft,
                               .measure = measure,
                               .hash = add_to_hash};
