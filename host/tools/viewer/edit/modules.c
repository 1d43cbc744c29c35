/* Changing how the selected modules start. */
#include <string.h>

#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/members.h"

typedef struct Change {
    const char *key;
    const char *word; /* The joint, or the behaviour. */
    double coordinate;
    void (*apply)(Draft *draft, const struct Change *change, const Thing *thing, cJSON *member);
} Change;

static void change_robot(Draft *draft, uint32_t robot, const Change *change)
{
    const size_t first = draft->base->first_members[robot];
    if (!memchr(draft->is_selected + first, true, draft->base->first_members[robot + 1] - first))
        return;
    members_spread(draft, robot, change->key);
    cJSON *member = cJSON_GetArrayItem(members_list(draft, robot), 0);
    for (size_t i = first; member; i++, member = member->next)
        if (draft->is_selected[i])
            change->apply(draft, change, &draft->base->things[i], member);
    members_gather(draft, draft->items[first]);
}

static bool change_modules(Document *document, const Change *change, ShoalError *error)
{
    Draft draft;
    if (!draft_open(&draft, document, error))
        return false;
    for (uint32_t robot = 0; robot < draft.base->robot_count; robot++)
        change_robot(&draft, robot, change);
    return draft_commit(&draft, document, error);
}

static void set_angle(Draft *draft, const Change *change, const Thing *thing, cJSON *member)
{
    const Mechanism *own = module_mechanism(thing->module);
    for (const SceneJoint *joint = own->joints; joint < own->joints + own->joint_count; joint++)
        if (strcmp(joint->name, change->word) == 0)
            draft_put(draft, draft_object(draft, member, "angles"), joint->name,
                      tree_of_number(fmin(fmax(change->coordinate, joint->lower), joint->upper)));
}

static void set_behaviour(Draft *draft, const Change *change, const Thing *thing, cJSON *member)
{
    (void)thing;
    if (change->word)
        draft_put_word(draft, member, "behaviour", change->word);
    else
        tree_remove(member, "behaviour");
}

bool edit_angle(Document *document, const char *joint, double coordinate, ShoalError *error)
{
    return change_modules(document, &(Change){"angles", joint, coordinate, set_angle}, error);
}

bool edit_behaviour(Document *document, const char *behaviour, ShoalError *error)
{
    return change_modules(document, &(Change){"behaviour", behaviour, 0, set_behaviour}, error);
}
