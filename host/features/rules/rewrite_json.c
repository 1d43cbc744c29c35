/* One of the "rewrites". */
#include <string.h>

#include "base/count_of.h"
#include "features/rules/reader.h"

#define KEY(...) PARAMETER_ROW(SceneRewrite, __VA_ARGS__)

static const Parameter rows[] = {
    KEY(probability, NUMBER, "", "100%", 0, 1, "That it applies to an event which it fits"),
    KEY(rate, NUMBER, "1/s", PARAMETER_AUTO, 1e-6, 1e9,
        "How often it applies to a standing bond; auto is at once"),
    KEY(after, NUMBER, "s", "1s", 1e-9, 1e9, "A timer's time in the state, and between its tries"),
};
const ParameterTable rewrite_parameters = {rows, COUNT_OF(rows)};

static const char *const triggers[] = {"dock", "bond", "undock", "message", "timer", NULL};

#define ON(trigger) (1u << ON_##trigger)

static bool check_keys_apply(const JsonObject *object, enum Trigger trigger, ShoalError *error)
{
    static const struct {
        const char *key;
        unsigned triggers;
        const char *remedy;
    } keys[] = {
        {"probability", ~ON(BOND), "give a \"rate\", which does not depend on the timestep"},
        {"rate", ON(BOND), "give a \"probability\""},
        {"after", ON(TIMER), "go to another state, and give that a timer"},
        {"message", ON(MESSAGE), "to send one, put \"send\" in its \"to\""},
        {"bond", ON(DOCK) | ON(BOND), "put \"release\" in its \"to\""},
        {"connectors", ON(DOCK) | ON(BOND), "that is for two modules"},
        {"connector", ON(UNDOCK) | ON(MESSAGE), "that is for an undock or a message"},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!(keys[i].triggers >> trigger & 1) && json_object_member(object, keys[i].key).value)
            return JSON_BAD_INPUT(object->node, error, "a rewrite on \"%s\" takes no \"%s\"; %s",
                                  triggers[trigger], keys[i].key, keys[i].remedy);
    return true;
}

/* A rewrite of two modules has a list of two where another has one value. */
static bool split_sides(const JsonObject *object, const char *key, size_t count, JsonNode *sides,
                        ShoalError *error)
{
    const JsonNode node = sides[0] = sides[1] = json_object_member(object, key);
    if (!node.value || count == 1)
        return true;
    if (!cJSON_IsArray(node.value) || cJSON_GetArraySize(node.value) != 2)
        return JSON_BAD_INPUT(&node, error, "expected a list of two, one for each module");
    sides[0] = json_item(&node, node.value->child, 0);
    sides[1] = json_item(&node, node.value->child->next, 1);
    return true;
}

static bool read_state(RuleReader *reader, const JsonNode *node, uint32_t *state, ShoalError *error)
{
    const char *name = cJSON_GetStringValue(node->value);
    *state = ANY_STATE;
    return !node->value || (name && strcmp(name, "*") == 0) ||
           name_index_read(&reader->states, node, state, error);
}

static bool read_result(RuleReader *reader, const JsonNode *node, bool has_cause, uint32_t *state,
                        Clause *clause, ShoalError *error)
{
    static const char *const keys[] = {"state", "docking", "motors", "send", "release", NULL};
    clause->first_action = clause->end_action = (uint32_t)reader->rules->actions.count;
    if (!cJSON_IsObject(node->value))
        return read_state(reader, node, state, error);
    JsonObject object;
    if (!json_object_open(&object, node, &(ParameterTable){0}, keys, error))
        return false;
    const JsonNode name = json_object_member(&object, "state");
    return read_state(reader, &name, state, error) &&
           rule_actions_read(reader, &object, has_cause, clause, error);
}

static bool read_sides(RuleReader *reader, const JsonObject *object, SceneRewrite *rewrite,
                       Clause *clauses, ShoalError *error)
{
    static const char *const fates[] = {"keep", "break", NULL};
    const size_t count = rewrite->trigger <= ON_BOND ? 2 : 1;
    const JsonNode bond = json_object_member(object, "bond");
    JsonNode from[2], to[2], connectors[2];
    size_t breaks = false;
    if (!split_sides(object, "from", count, from, error) ||
        !split_sides(object, "to", count, to, error) ||
        !split_sides(object, count == 2 ? "connectors" : "connector", count, connectors, error) ||
        !json_read_choice(&bond, "word", fates, &breaks, error))
        return false;
    if (!from->value)
        return JSON_BAD_INPUT(from, error, "missing; give %s, or \"*\" for any",
                              count == 2 ? "a list of two states" : "a state");
    for (size_t side = 0; side < count; side++) {
        if (!read_state(reader, &from[side], &rewrite->packed.from[side], error) ||
            !rule_connectors_read(reader, &connectors[side], &clauses[side].connectors, error) ||
            !read_result(reader, &to[side], rewrite->trigger != ON_TIMER, &rewrite->packed.to[side],
                         &clauses[side], error))
            return false;
        if (breaks)
            ARRAY_ADD(&reader->rules->actions, (RuleAction){VERB_RELEASE, SELECT_THIS, 0, 0});
        clauses[side].end_action += (uint32_t)breaks;
    }
    return true;
}

bool rewrite_read(RuleReader *reader, const JsonNode *node, size_t number, ShoalError *error)
{
    static const char *const other_keys[] = {"on",        "from",    "to",   "connectors",
                                             "connector", "message", "bond", NULL};
    SceneRewrite *rewrite = &reader->rules->rewrites[number];
    JsonObject object;
    if (!json_read_settings(&object, node, &rewrite_parameters, other_keys, rewrite, error))
        return false;
    const JsonNode on = json_object_member(&object, "on"),
                   message = json_object_member(&object, "message");
    size_t trigger = 0;
    if (!json_need_string(&on, "\"dock\", \"bond\", \"undock\", \"message\" or \"timer\"", error) ||
        !json_read_choice(&on, "event", triggers, &trigger, error))
        return false;
    rewrite->trigger = (enum Trigger)trigger;
    return check_keys_apply(&object, rewrite->trigger, error) &&
           (!message.value ||
            rule_message_read(reader, &message, false, &rewrite->packed.message, error)) &&
           read_sides(reader, &object, rewrite,
                      reader->clauses + reader->rules->state_count + 2 * number, error);
}
