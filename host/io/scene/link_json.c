/* How the modules of one robot are connected. */
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "io/scene/robot_json.h"
#include "io/text/json_names.h"

typedef struct LinkKeys {
    int turn;
    bool closed;
} LinkKeys;

static const Parameter link_rows[] = {
    PARAMETER_ROW(LinkKeys, turn, INTEGER, "", "0", -360, 360, "Steps of the connectors' symmetry"),
    PARAMETER_ROW(LinkKeys, closed, SWITCH, "", "false", 0, 1, "Join the last module to the first"),
};

const ParameterTable connection_parameters = {link_rows, 1};
const ParameterTable chain_parameters = {link_rows, COUNT_OF(link_rows)};

typedef struct LinkReader {
    Robot *robot;
    NameIndex members;
    bool *is_taken; /* For each connector of each member. */
    size_t most_connectors;
} LinkReader;

static const Mechanism *mechanism_of(const Robot *robot, uint32_t member)
{
    return &robot->members[member].setup->type->mechanism;
}

static bool take_connector(LinkReader *reader, const char *name, const JsonNode *where,
                           RobotEnd *end, ShoalError *error)
{
    const Mechanism *own = mechanism_of(reader->robot, end->member);
    NameIndex names = NAME_INDEX("connector", own->connectors, own->connector_count);
    const bool is_found = name_index_find(&names, name, where, &end->connector, error);
    name_index_free(&names);
    if (!is_found)
        return false;
    bool *is_taken = &reader->is_taken[end->member * reader->most_connectors + end->connector];
    if (*is_taken)
        return JSON_BAD_INPUT(where, error, "\"%s\" of module %u is connected already", name,
                              end->member + 1);
    return *is_taken = true;
}

static bool add_link(Robot *robot, RobotLink link, int turn, const JsonNode *where,
                     ShoalError *error)
{
    if (link.b.member != WORLD_BODY) {
        const SceneConnector *a = &mechanism_of(robot, link.a.member)->connectors[link.a.connector];
        const SceneConnector *b = &mechanism_of(robot, link.b.member)->connectors[link.b.connector];
        if (link.a.member == link.b.member)
            return JSON_BAD_INPUT(where, error, "connects a module to itself");
        if (strcmp(a->standard, b->standard) != 0)
            return JSON_BAD_INPUT(
                where, error,
                "\"%s\" is of the standard \"%s\" and \"%s\" of \"%s\", so they do not fit",
                a->name, a->standard, b->name, b->standard);
        if (a->gender != GENDER_NEUTRAL && a->gender == b->gender)
            return JSON_BAD_INPUT(where, error,
                                  "\"%s\" and \"%s\" have the same gender, so they do not fit",
                                  a->name, b->name);
        if (a->is_hinged != b->is_hinged)
            return JSON_BAD_INPUT(where, error,
                                  "\"%s\" is a hinge and \"%s\" is not, so they do not fit",
                                  (a->is_hinged ? a : b)->name, (a->is_hinged ? b : a)->name);
        const int steps = a->symmetry > b->symmetry ? a->symmetry : b->symmetry;
        link.twist = 2 * M_PI * turn / (steps ? steps : 360);
    }
    robot->links[robot->link_count++] = link;
    return true;
}

/* "MODULE.CONNECTOR", where a module goes by its name or its number. */
static bool read_end(const JsonNode *node, bool may_be_world, LinkReader *reader, RobotEnd *end,
                     ShoalError *error)
{
    static const char example[] = "a module and a connector, such as \"2.front\"";
    if (!json_need_string(node, example, error))
        return false;
    const char *text = node->value->valuestring, *dot = strrchr(text, '.');
    end->member = WORLD_BODY;
    if (may_be_world && choice_matches(text, "world"))
        return true;
    char name[256], *rest;
    if (!dot || (size_t)(dot - text) >= sizeof name)
        return JSON_BAD_INPUT(node, error, "expected %s, got \"%.60s\"", example, text);
    memcpy(name, text, (size_t)(dot - text));
    name[dot - text] = '\0';
    const unsigned long number = strtoul(name, &rest, 10);
    if (!*rest && number >= 1 && number <= reader->robot->member_count)
        end->member = (uint32_t)number - 1;
    else if (!name_index_find(&reader->members, name, node, &end->member, error))
        return false;
    return take_connector(reader, dot + 1, node, end, error);
}

static bool read_connection(const JsonNode *node, LinkReader *reader, ShoalError *error)
{
    static const char *const other_keys[] = {"a", "b", NULL};
    JsonObject object;
    LinkKeys keys;
    RobotLink link = {0};
    if (!json_read_settings(&object, node, &connection_parameters, other_keys, &keys, error))
        return false;
    const JsonNode a = json_object_member(&object, "a"), b = json_object_member(&object, "b");
    return read_end(&a, false, reader, &link.a, error) &&
           read_end(&b, true, reader, &link.b, error) &&
           add_link(reader->robot, link, keys.turn, node, error);
}

static bool read_chain(const JsonNode *node, LinkReader *reader, ShoalError *error)
{
    static const char *const other_keys[] = {"a", "b", NULL};
    JsonObject object;
    LinkKeys keys;
    if (!json_read_settings(&object, node, &chain_parameters, other_keys, &keys, error))
        return false;
    const JsonNode a = json_object_member(&object, "a"), b = json_object_member(&object, "b");
    if (!json_need_string(&a, "the connector by which each module holds the next", error) ||
        !json_need_string(&b, "the connector by which the next holds it", error))
        return false;
    const uint32_t count = (uint32_t)reader->robot->member_count;
    for (uint32_t i = 0; i < count - !keys.closed; i++) {
        RobotLink link = {{i, 0}, {i + 1 < count ? i + 1 : 0, 0}, 0};
        if (!take_connector(reader, a.value->valuestring, &a, &link.a, error) ||
            !take_connector(reader, b.value->valuestring, &b, &link.b, error) ||
            !add_link(reader->robot, link, keys.turn, node, error))
            return false;
    }
    return true;
}

static bool read_links(const JsonNode *chain, const JsonNode *list, LinkReader *reader,
                       ShoalError *error)
{
    if (chain->value && !read_chain(chain, reader, error))
        return false;
    FOR_EACH_JSON_ITEM (item, i, list)
        if (!read_connection(&item, reader, error))
            return false;
    return true;
}

/* Members with no name are given their numbers here, so that all can be looked up alike. */
static const char **list_names(const JsonObject *object, ShoalScene *scene, const Robot *robot,
                               NameIndex *index, ShoalError *error)
{
    const char **names = allocate(robot->member_count, sizeof *names, error);
    bool ok = names;
    for (size_t i = 0; ok && i < robot->member_count; i++)
        ok = (names[i] = robot->members[i].name ? robot->members[i].name
                                                : scene_printf_name(scene, error, "%zu", i + 1));
    const JsonNode list = json_object_member(object, "modules");
    *index = NAME_INDEX("module", names, robot->member_count);
    if (ok && name_index_check_unique(index, &list, error))
        return names;
    free(names);
    return NULL;
}

bool link_json_read(const JsonObject *object, ShoalScene *scene, Robot *robot, ShoalError *error)
{
    const JsonNode chain = json_object_member(object, "chain"),
                   list = json_object_member(object, "connections");
    if (list.value && !json_expect(&list, cJSON_Array, "a list", error))
        return false;
    LinkReader reader = {.robot = robot};
    for (uint32_t i = 0; i < robot->member_count; i++)
        if (mechanism_of(robot, i)->connector_count > reader.most_connectors)
            reader.most_connectors = mechanism_of(robot, i)->connector_count;
    const size_t most =
        (size_t)cJSON_GetArraySize(list.value) + (chain.value ? robot->member_count : 0);
    const char **names = list_names(object, scene, robot, &reader.members, error);
    const bool ok =
        names && (robot->links = scene_allocate(scene, most * sizeof *robot->links, error)) &&
        (reader.is_taken = allocate(robot->member_count, reader.most_connectors + 1, error)) &&
        read_links(&chain, &list, &reader, error);
    name_index_free(&reader.members);
    free(reader.is_taken);
    free(names);
    return ok;
}
