/* The scene's "rules". */
#include <inttypes.h>
#include <string.h>

#include "base/count_of.h"
#include "base/hash.h"
#include "features/rules/reader.h"
#include "model/identity.h"

#define STATE_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

enum {
    LONGEST_STATE_NAME = 24
};

static const Parameter rows[] = {
    PARAMETER_ROW(Rules, pause, NUMBER, "s", "1s", 0, 1e6,
                  "Before connectors that a rule has parted can dock again"),
};
const ParameterTable rules_parameters = {rows, COUNT_OF(rows)};

static const char *const state_keys[] = {"name", "colour", "docking", "motors", NULL};

static bool list_types(const JsonNode *node, const Population *all, Rules *rules, ShoalError *error)
{
    size_t parts = 0;
    for (size_t i = 1; i < all->module_count; i++) {
        const ShoalScene *type = all->modules[i].setup->type;
        if (!population_starts_setup(all, i) || rules_type_number(rules, type) < rules->type_count)
            continue;
        if (rules->type_count == MOST_RULED_TYPES)
            return JSON_BAD_INPUT(node, error, "are for %d types of module at most",
                                  MOST_RULED_TYPES);
        if (type->mechanism.connector_count > MOST_RULED_CONNECTORS)
            return JSON_BAD_INPUT(
                node, error, "are for modules with up to %d connectors, but \"%s\" has %zu",
                MOST_RULED_CONNECTORS, all->modules[i].name, type->mechanism.connector_count);
        rules->types[rules->type_count++] = type;
        parts += type->mechanism.connector_count + type->mechanism.joint_count;
    }
    rules->module_count = all->module_count - 1;
    return parts > 0 ||
           JSON_BAD_INPUT(node, error, "need modules with connectors or motors; add \"robots\"");
}

static bool read_state(const JsonNode *node, ShoalScene *scene, SceneState *state,
                       ShoalError *error)
{
    JsonNode name = *node;
    JsonObject object;
    if (cJSON_IsObject(node->value)) {
        if (!json_object_open(&object, node, &(ParameterTable){0}, state_keys, error) ||
            !json_read_colour(&object, &state->colour, error))
            return false;
        name = json_object_member(&object, "name");
    }
    if (!json_need_string(&name, "a state's name", error))
        return false;
    const char *word = name.value->valuestring;
    if (!*word || word[strspn(word, STATE_LETTERS)] || strlen(word) > LONGEST_STATE_NAME)
        return JSON_BAD_INPUT(&name, error,
                              "must be 1 to %d small letters, digits or underscores, since it "
                              "names a measure",
                              LONGEST_STATE_NAME);
    return (state->name = scene_printf_name(scene, error, "%s", word)) &&
           (state->measure = scene_printf_name(scene, error, "state_%s", word)) &&
           (state->label = scene_printf_name(scene, error, "In state %s", word));
}

static bool read_states(RuleReader *reader, const JsonNode *list, ShoalError *error)
{
    Rules *rules = reader->rules;
    if (!(rules->states = json_list_records(list, sizeof *rules->states, reader->scene,
                                            &rules->state_count, error)))
        return false;
    if (rules->state_count < 1 || rules->state_count > MOST_STATES)
        return JSON_BAD_INPUT(list, error, "needs 1 to %d names, such as [\"free\", \"bound\"]",
                              MOST_STATES);
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!read_state(&item, reader->scene, &rules->states[i], error))
            return false;
    reader->states = NAME_INDEX("state", rules->states, rules->state_count);
    return name_index_check_unique(&reader->states, list, error);
}

static bool read_for_type(RuleReader *reader, const JsonNode *states, const JsonNode *rewrites,
                          ShoalError *error)
{
    JsonObject object;
    FOR_EACH_JSON_ITEM (item, i, states)
        if (cJSON_IsObject(item.value) &&
            !(json_object_open(&object, &item, &(ParameterTable){0}, state_keys, error) &&
              rule_actions_read(reader, &object, false, &reader->clauses[i], error)))
            return false;
    FOR_EACH_JSON_ITEM (item, i, rewrites)
        if (!rewrite_read(reader, &item, i, error))
            return false;
    return true;
}

static bool read_rewrites(RuleReader *reader, const JsonNode *states, const JsonNode *list,
                          ShoalError *error)
{
    Rules *rules = reader->rules;
    if (!(rules->rewrites = json_list_records(list, sizeof *rules->rewrites, reader->scene,
                                              &rules->rewrite_count, error)))
        return false;
    if (rules->rewrite_count > MOST_REWRITES)
        return JSON_BAD_INPUT(list, error, "has %zu, and the limit is %d", rules->rewrite_count,
                              MOST_REWRITES);
    if (!(rules->clauses = scene_allocate(
              reader->scene, rules->type_count * clauses_in_type(rules) * sizeof(Clause), error)))
        return false;
    for (size_t type = 0; type < rules->type_count; type++) {
        reader->mechanism = &rules->types[type]->mechanism;
        reader->clauses = rules->clauses + type * clauses_in_type(rules);
        if (!read_for_type(reader, states, list, error))
            return false;
    }
    for (size_t i = 0; i < reader->message_count; i++)
        if (!reader->messages[i].is_sent)
            return JSON_BAD_INPUT(list, error,
                                  "one waits for the message \"%.60s\", which none sends",
                                  reader->messages[i].name);
    rules->has_messages = reader->message_count > 0;
    return array_check(&rules->actions.any, error) && array_check(&rules->commands.any, error);
}

/* Rules that never judge a dock have no reason to refuse one. */
static bool read_unmatched(const JsonNode *node, Rules *rules, ShoalError *error)
{
    static const char *const fates[] = {"break", "keep", NULL};
    size_t keeps = true;
    for (size_t i = 0; i < rules->rewrite_count; i++)
        keeps &= rules->rewrites[i].trigger != ON_DOCK;
    const bool ok = json_read_choice(node, "word", fates, &keeps, error);
    rules->keeps_unmatched = keeps;
    return ok;
}

static bool read_function(const JsonObject *object, ShoalScene *scene, Rules *rules,
                          ShoalError *error)
{
    const JsonNode node = json_object_member(object, "function");
    if (!node.value)
        return true;
    if (json_object_member(object, "rewrites").value ||
        json_object_member(object, "unmatched").value)
        return JSON_BAD_INPUT(
            &node, error, "takes the place of \"rewrites\" and \"unmatched\"; remove it or them");
    if (!json_expect(&node, cJSON_String, "the path of a .cl file", error))
        return false;
    rules->has_messages = true;
    if (own_file_read(&rules->function, node.value->valuestring, "rule",
                      "void rule(Module *self, Event event)", scene, error))
        return own_file_enlist(&rules->function, scene, error);
    json_locate_error(&node, error);
    return false;
}

static void note_identity(ShoalScene *scene, const Rules *rules)
{
    uint64_t hash = hash_numbers(HASH_START, (double[]){rules->pause, rules->keeps_unmatched}, 2);
    for (size_t i = 0; i < rules->state_count; i++)
        hash = hash_bytes(hash, rules->states[i].name, strlen(rules->states[i].name) + 1);
    for (const SceneRewrite *own = rules->rewrites; own < rules->rewrites + rules->rewrite_count;
         own++)
        hash = hash_numbers(hash_bytes(hash, &own->packed, sizeof own->packed),
                            (double[]){own->trigger, own->probability, own->rate, own->after}, 4);
    FOR_EACH_ITEM (const MotorCommand, own, &rules->commands)
        hash = hash_numbers(
            hash, (double[]){own->mode, own->value, own->amplitude, own->period, own->phase}, 5);
    FOR_EACH_ITEM (const RuleAction, own, &rules->actions)
        hash = hash_bytes(hash, own, sizeof *own);
    hash = hash_bytes(hash, rules->clauses,
                      rules->type_count * clauses_in_type(rules) * sizeof(Clause));
    hash = hash_bytes(hash, rules->start, rules->module_count * sizeof *rules->start);
    text_printf(&scene->identity, "digest of rules=%016" PRIx64 "\n", hash);
}

static bool read_rules(const JsonNode *node, RuleReader *reader, ShoalError *error)
{
    static const char *const other_keys[] = {"states",    "start",    "rewrites",
                                             "unmatched", "function", NULL};
    Rules *rules = reader->rules;
    JsonObject object;
    if (!json_read_settings(&object, node, &rules_parameters, other_keys, rules, error))
        return false;
    const JsonNode states = json_object_member(&object, "states"),
                   start = json_object_member(&object, "start"),
                   rewrites = json_object_member(&object, "rewrites"),
                   unmatched = json_object_member(&object, "unmatched");
    return list_types(node, &reader->scene->population, rules, error) &&
           read_states(reader, &states, error) && rule_starts_read(reader, &start, error) &&
           read_rewrites(reader, &states, &rewrites, error) &&
           read_unmatched(&unmatched, rules, error) &&
           read_function(&object, reader->scene, rules, error);
}

bool rules_read(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    if (!node->value)
        return true;
    Rules *rules = scene_add_record(scene, &rules_feature, sizeof *rules, error);
    if (!rules)
        return false;
    RuleReader reader = {.scene = scene, .rules = rules};
    const bool is_read = read_rules(node, &reader, error);
    name_index_free(&reader.states);
    const bool has_actions =
        !rules->actions.items || scene_adopt(scene, rules->actions.items, error);
    const bool has_commands =
        !rules->commands.items || scene_adopt(scene, rules->commands.items, error);
    if (is_read && has_actions && has_commands)
        note_identity(scene, rules);
    return is_read && has_actions && has_commands;
}
