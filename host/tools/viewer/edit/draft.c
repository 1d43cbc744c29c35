#include "tools/viewer/edit/draft.h"

#include <stdlib.h>

#include "base/error.h"

static void find_items(Draft *draft)
{
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        cJSON *item = cJSON_GetArrayItem(tree_member(draft->tree, thing_lists[kind]), 0);
        FOR_EACH_THING (thing, draft->base, kind) {
            if (item && thing->address.index > 0 && thing->address.member == 0)
                item = item->next;
            draft->items[thing_number(draft->base, thing)] = item;
        }
    }
}

bool draft_open(Draft *draft, const Document *document, ShoalError *error)
{
    const Revision *base = document->now;
    if (!base->scene)
        return BAD_INPUT(error, "a target holds only cubes; open a scene for that");
    *draft = (Draft){.base = base,
                     .tree = cJSON_Duplicate(base->tree, true),
                     .items = allocate(base->thing_count, sizeof(cJSON *), error),
                     .is_selected = revision_mark(base, &document->selection, error),
                     .fates = allocate(base->thing_count, sizeof(Fate), error)};
    if (!draft->tree || !draft->items || !draft->is_selected || !draft->fates) {
        draft_free(draft);
        return FAILURE(error, "out of memory for an edit");
    }
    if (document->selection.count > 0)
        ARRAY_APPEND(&draft->selection, document->selection.items, document->selection.count);
    find_items(draft);
    return true;
}

void draft_free(Draft *draft)
{
    for (size_t i = 0; draft->fates && i < draft->base->thing_count; i++)
        free(draft->fates[i].name);
    cJSON_Delete(draft->tree);
    free(draft->items);
    free(draft->is_selected);
    free(draft->fates);
    array_free(&draft->selection.any);
}

bool draft_commit(Draft *draft, Document *document, ShoalError *error)
{
    Revision *revision = NULL;
    if ((!draft->failed && !draft->selection.any.failed) ||
        FAILURE(error, "out of memory for an edit")) {
        revision = revision_of_tree(document->kind, draft->tree, document->folder, error);
        draft->tree = NULL;
    }
    Addresses selection = draft->selection;
    draft->selection = (Addresses){0};
    draft_free(draft);
    const bool ok = document_accept(document, revision, &selection, error);
    array_free(&selection.any);
    return ok;
}

static cJSON *give_up(Draft *draft, cJSON *value)
{
    cJSON_Delete(value);
    draft->failed = true;
    return NULL;
}

cJSON *draft_put(Draft *draft, cJSON *object, const char *key, cJSON *value)
{
    cJSON *old = tree_member(object, key);
    if (!cJSON_AddItemToObject(object, key, value))
        return give_up(draft, value);
    if (old)
        cJSON_ReplaceItemViaPointer(object, old, cJSON_DetachItemViaPointer(object, value));
    return value;
}

cJSON *draft_push(Draft *draft, cJSON *list, cJSON *value)
{
    return cJSON_AddItemToArray(list, value) ? value : give_up(draft, value);
}

cJSON *draft_object(Draft *draft, cJSON *object, const char *key)
{
    cJSON *member = tree_member(object, key);
    return cJSON_IsObject(member) ? member : draft_put(draft, object, key, cJSON_CreateObject());
}

cJSON *draft_list(Draft *draft, cJSON *object, const char *key)
{
    cJSON *member = tree_member(object, key);
    return cJSON_IsArray(member) ? member : draft_put(draft, object, key, cJSON_CreateArray());
}

void draft_put_word(Draft *draft, cJSON *object, const char *key, const char *word)
{
    draft_put(draft, object, key, cJSON_CreateString(word));
}

void draft_put_vector(Draft *draft, cJSON *object, const char *key, Vector vector)
{
    draft_put(draft, object, key, tree_of_numbers(vector.at, 3));
}

void draft_put_pose(Draft *draft, cJSON *object, Pose pose)
{
    double turn[4];
    rotation_store(pose.turn, turn);
    draft_put_vector(draft, object, "position", pose.at);
    if (rotation_angle(pose.turn) < 1e-8)
        tree_remove(object, "orientation");
    else
        draft_put(draft, object, "orientation", tree_of_numbers(turn, 4));
}

cJSON *draft_add(Draft *draft, ThingKind kind, cJSON *item)
{
    cJSON *list = draft_list(draft, draft->tree, thing_lists[kind]);
    const Address address = {kind, (uint32_t)cJSON_GetArraySize(list), 0};
    ARRAY_ADD(&draft->selection, address);
    return draft_push(draft, list, item);
}
