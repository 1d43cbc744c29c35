/* What a module does as it enters a state, or is rewritten. */
#include <string.h>

#include "features/joints/motor_json.h"
#include "features/rules/reader.h"

#define EVERY_CONNECTOR UINT32_MAX

int connector_named(const Mechanism *mechanism, const char *name)
{
    int number = (int)mechanism->connector_count - 1;
    while (number >= 0 && strcmp(mechanism->connectors[number].name, name) != 0)
        number--;
    return number;
}

int joint_named(const Mechanism *mechanism, const char *name)
{
    int number = (int)mechanism->joint_count - 1;
    while (number >= 0 && strcmp(mechanism->joints[number].name, name) != 0)
        number--;
    return number;
}

/* -1 if only other types have it. */
static bool find_part(const RuleReader *reader, bool is_joint, const char *name,
                      const JsonNode *where, int *number, ShoalError *error)
{
    int (*const find)(const Mechanism *, const char *) = is_joint ? joint_named : connector_named;
    const Mechanism *own = reader->mechanism;
    *number = find(own, name);
    for (size_t i = 0; i < reader->rules->type_count; i++)
        if (find(&reader->rules->types[i]->mechanism, name) >= 0)
            return true;
    NameIndex names = is_joint ? NAME_INDEX("joint", own->joints, own->joint_count)
                               : NAME_INDEX("connector", own->connectors, own->connector_count);
    uint32_t loose = 0;
    const bool ok = name_index_find(&names, name, where, &loose, error);
    name_index_free(&names);
    *number = (int)loose;
    return ok;
}

static bool add_to_mask(const RuleReader *reader, const char *name, const JsonNode *where,
                        uint32_t *mask, ShoalError *error)
{
    int number = -1;
    const bool is_all = strcmp(name, "all") == 0;
    if (!is_all && !find_part(reader, false, name, where, &number, error))
        return false;
    *mask |= is_all ? EVERY_CONNECTOR : number >= 0 ? 1u << number : 0;
    return true;
}

bool rule_connectors_read(const RuleReader *reader, const JsonNode *node, uint32_t *mask,
                          ShoalError *error)
{
    *mask = node->value ? 0 : EVERY_CONNECTOR;
    if (node->value && !(cJSON_IsArray(node->value) && node->value->child))
        return json_expect(node, cJSON_String, "a connector's name, or a list of some", error) &&
               add_to_mask(reader, node->value->valuestring, node, mask, error);
    FOR_EACH_JSON_ITEM (item, i, node)
        if (!json_expect(&item, cJSON_String, "a connector's name", error) ||
            !add_to_mask(reader, item.value->valuestring, &item, mask, error))
            return false;
    return true;
}

bool rule_message_read(RuleReader *reader, const JsonNode *node, bool is_sent, uint32_t *message,
                       ShoalError *error)
{
    if (!json_expect(node, cJSON_String, "a message, as a word", error))
        return false;
    size_t at = 0;
    while (at < reader->message_count &&
           strcmp(reader->messages[at].name, node->value->valuestring) != 0)
        at++;
    if (at == MOST_MESSAGES)
        return JSON_BAD_INPUT(node, error, "rules hold %d different messages at most",
                              MOST_MESSAGES);
    reader->message_count += at == reader->message_count;
    reader->messages[at].name = node->value->valuestring;
    reader->messages[at].is_sent |= is_sent;
    *message = (uint32_t)at + 1;
    return true;
}

/* `word` is a connector's name, or says which in another way. */
static bool add_action(RuleReader *reader, RuleAction action, const char *word,
                       const JsonNode *where, bool has_cause, ShoalError *error)
{
    action.selection = strcmp(word, "this") == 0     ? SELECT_THIS
                       : strcmp(word, "others") == 0 ? SELECT_OTHERS
                       : strcmp(word, "free") == 0   ? SELECT_FREE
                                                     : SELECT_NAMED;
    if (!has_cause && (action.selection == SELECT_THIS || action.selection == SELECT_OTHERS))
        return JSON_BAD_INPUT(where, error,
                              "\"%s\" needs an event that came by a connector, and a timer or a "
                              "state has none; name a connector, or use \"all\"",
                              word);
    if (action.selection == SELECT_FREE && action.verb != VERB_SWITCH)
        return JSON_BAD_INPUT(where, error, "a \"free\" connector has no dock; use \"all\"");
    if (action.selection == SELECT_NAMED && !add_to_mask(reader, word, where, &action.named, error))
        return false;
    ARRAY_ADD(&reader->rules->actions, action);
    return true;
}

static bool read_setting(RuleReader *reader, enum RuleVerb verb, const char *word,
                         const JsonNode *node, bool has_cause, ShoalError *error)
{
    static const char *const modes[] = {"off", "on", "grab", NULL};
    RuleAction action = {.verb = verb};
    size_t mode = cJSON_IsTrue(node->value) ? DOCKING_ON : DOCKING_OFF;
    if (verb == VERB_SEND
            ? !rule_message_read(reader, node, true, &action.value, error)
            : !cJSON_IsBool(node->value) && !json_read_choice(node, "mode", modes, &mode, error))
        return false;
    action.value = verb == VERB_SEND ? action.value : (uint32_t)mode;
    return add_action(reader, action, word, node, has_cause, error);
}

/* One value for all connectors, or an object with those of some. */
static bool read_settings(RuleReader *reader, enum RuleVerb verb, const JsonNode *node,
                          bool has_cause, ShoalError *error)
{
    if (!cJSON_IsObject(node->value))
        return !node->value || read_setting(reader, verb, "all", node, has_cause, error);
    for (const cJSON *member = node->value->child; member; member = member->next) {
        const JsonNode entry = json_member(node, member, member->string);
        if (!read_setting(reader, verb, member->string, &entry, has_cause, error))
            return false;
    }
    return true;
}

static bool read_release(RuleReader *reader, const JsonNode *node, bool has_cause,
                         ShoalError *error)
{
    return json_expect(node, cJSON_String, "a connector's name", error) &&
           add_action(reader, (RuleAction){.verb = VERB_RELEASE}, node->value->valuestring, node,
                      has_cause, error);
}

static bool read_releases(RuleReader *reader, const JsonNode *node, bool has_cause,
                          ShoalError *error)
{
    if (node->value && !cJSON_IsArray(node->value))
        return read_release(reader, node, has_cause, error);
    FOR_EACH_JSON_ITEM (item, i, node)
        if (!read_release(reader, &item, has_cause, error))
            return false;
    return true;
}

static bool read_motor(RuleReader *reader, const JsonNode *node, ShoalError *error)
{
    Rules *rules = reader->rules;
    MotorCommand command;
    int joint;
    if (!find_part(reader, true, node->value->string, node, &joint, error))
        return false;
    if (joint < 0)
        return true;
    if (!motor_json_read_command(node, reader->scene, &reader->mechanism->joints[joint], &command,
                                 error))
        return false;
    if (command.points || command.lag != 0 || (command.holds_start && command.mode != MOTOR_OFF))
        return JSON_BAD_INPUT(node, error,
                              "a rule gives a motor \"off\", or a \"position\", a \"velocity\" or "
                              "an \"effort\" with no \"table\" or \"lag\"");
    ARRAY_ADD(&rules->actions, (RuleAction){.verb = VERB_DRIVE,
                                            .named = (uint32_t)joint,
                                            .value = (uint32_t)rules->commands.count});
    ARRAY_ADD(&rules->commands, command);
    return true;
}

static bool read_motors(RuleReader *reader, const JsonNode *node, ShoalError *error)
{
    if (!node->value)
        return true;
    if (!json_expect(node, cJSON_Object, "an object with a key for each joint", error))
        return false;
    for (const cJSON *member = node->value->child; member; member = member->next) {
        const JsonNode entry = json_member(node, member, member->string);
        if (!read_motor(reader, &entry, error))
            return false;
    }
    return true;
}

bool rule_actions_read(RuleReader *reader, const JsonObject *object, bool has_cause, Clause *clause,
                       ShoalError *error)
{
    const JsonNode docking = json_object_member(object, "docking"),
                   motors = json_object_member(object, "motors"),
                   send = json_object_member(object, "send"),
                   release = json_object_member(object, "release");
    clause->first_action = (uint32_t)reader->rules->actions.count;
    const bool ok = read_settings(reader, VERB_SWITCH, &docking, has_cause, error) &&
                    read_motors(reader, &motors, error) &&
                    read_settings(reader, VERB_SEND, &send, has_cause, error) &&
                    read_releases(reader, &release, has_cause, error);
    clause->end_action = (uint32_t)reader->rules->actions.count;
    return ok;
}
