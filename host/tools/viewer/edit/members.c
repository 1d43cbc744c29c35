#include "tools/viewer/edit/members.h"

#include <string.h>

#include "base/count_of.h"
#include "io/scene/setup_json.h"

static const char *const setup_keys[] = {SETUP_KEYS};

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

cJSON *members_list(Draft *draft, uint32_t robot)
{
    const size_t *range = &draft->base->first_members[robot];
    cJSON *list = draft_list(draft, draft->items[range[0]], "modules");
    cJSON *member = cJSON_GetArrayItem(list, 0);
    for (size_t i = range[0]; i < range[1]; i++) {
        if (!member) {
            draft_push(draft, list, cJSON_CreateObject());
            continue;
        }
        cJSON *next = member->next;
        if (cJSON_IsString(member)) {
            cJSON *named = cJSON_CreateObject();
            draft_put_word(draft, named, "name", member->valuestring);
            cJSON_ReplaceItemViaPointer(list, member, named);
        }
        member = next;
    }
    return list;
}

/* The module's own entries win. One word for "docking" or "codes" is an entry for each connector.
 */
static void lay_under(Draft *draft, const cJSON *shared, cJSON *own, const Mechanism *mechanism)
{
    const bool is_word = !cJSON_IsObject(shared);
    for (size_t i = 0; is_word && i < mechanism->connector_count; i++)
        if (!tree_member(own, mechanism->connectors[i].name))
            draft_put(draft, own, mechanism->connectors[i].name, cJSON_Duplicate(shared, true));
    for (const cJSON *entry = is_word ? NULL : shared->child; entry; entry = entry->next)
        if (!tree_member(own, entry->string))
            draft_put(draft, own, entry->string, cJSON_Duplicate(entry, true));
}

static void spread_key(Draft *draft, uint32_t index, cJSON *list, const char *key)
{
    const Thing *thing = &draft->base->things[draft->base->first_members[index]];
    cJSON *robot = draft_item(draft, thing);
    const cJSON *shared = tree_member(robot, key), *usual_type = tree_member(thing->json, "type");
    const bool has_entries = !is(key, "type") && !is(key, "behaviour");
    const bool names_parts = has_entries && !is(key, "parameters") && cJSON_IsObject(shared);
    for (cJSON *member = shared && list ? list->child : NULL; member;
         member = member->next, thing++) {
        const cJSON *type = tree_member(member, "type");
        cJSON *own = tree_member(member, key);
        if (names_parts && type && usual_type && !cJSON_Compare(type, usual_type, false))
            continue;
        if (!own)
            draft_put(draft, member, key, cJSON_Duplicate(shared, true));
        else if (has_entries && cJSON_IsObject(own))
            lay_under(draft, shared, own, module_mechanism(thing->module));
    }
    tree_remove(robot, key);
}

void members_spread(Draft *draft, uint32_t robot, const char *key)
{
    cJSON *list = members_list(draft, robot);
    for (size_t i = 0; i < COUNT_OF(setup_keys); i++)
        if (!key || is(key, setup_keys[i]))
            spread_key(draft, robot, list, setup_keys[i]);
}

static bool is_shared(const cJSON *list, const char *key)
{
    const cJSON *first = tree_member(list->child, key);
    for (const cJSON *member = list->child; first && member; member = member->next)
        if (!cJSON_Compare(first, tree_member(member, key), true))
            return false;
    return first != NULL;
}

static bool has_any(const cJSON *list, const char *key)
{
    for (const cJSON *member = list->child; member; member = member->next)
        if (tree_member(member, key))
            return true;
    return false;
}

static void shorten(Draft *draft, cJSON *robot, cJSON *list)
{
    bool is_plain = true;
    for (cJSON *member = list->child, *next; member; member = next) {
        const char *name = cJSON_GetStringValue(tree_member(member, "name"));
        next = member->next;
        is_plain &= !member->child;
        if (name && cJSON_GetArraySize(member) == 1)
            cJSON_ReplaceItemViaPointer(list, member, cJSON_CreateString(name));
    }
    if (is_plain && cJSON_GetArraySize(list) == 1)
        tree_remove(robot, "modules");
    else if (is_plain)
        draft_put(draft, robot, "modules", cJSON_CreateNumber(cJSON_GetArraySize(list)));
}

/* Only modules of the robot's own type heed the keys that name its joints and connectors. */
void members_gather(Draft *draft, cJSON *robot)
{
    cJSON *list = tree_member(robot, "modules");
    if (!list || !list->child)
        return;
    for (size_t i = 0; i < COUNT_OF(setup_keys); i++) {
        const char *key = setup_keys[i];
        if (tree_member(robot, key) || !is_shared(list, key) ||
            (!is(key, "type") && !is(key, "behaviour") && has_any(list, "type")))
            continue;
        draft_put(draft, robot, key, cJSON_Duplicate(tree_member(list->child, key), true));
        for (cJSON *member = list->child; member; member = member->next)
            tree_remove(member, key);
    }
    shorten(draft, robot, list);
}
