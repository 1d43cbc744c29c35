/* Taking things out of a scene, and putting them in. A copy is the scene with the rest deleted. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/error.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/rig.h"

/* Between a copy and its original, in their width. */
#define GAP 0.25

static void remove_marked(Draft *draft, const bool *marks)
{
    Rig rig = {.draft = draft};
    draft_fix_names(draft);
    rig_load_marked(&rig, marks);
    FOR_EACH_ITEM (RigModule, module, &rig.modules)
        module->is_gone = marks[thing_number(draft->base, module->thing)];
    rig_store(&rig);
    for (size_t i = 0; i < draft->base->thing_count; i++)
        draft->fates[i].is_gone = marks[i];
    draft_settle(draft, 0);
    draft->selection.count = 0;
}

bool edit_delete(Document *document, ShoalError *error)
{
    Draft draft;
    if (document->selection.count == 0)
        return true;
    if (!draft_open(&draft, document, error))
        return false;
    remove_marked(&draft, draft.is_selected);
    return draft_commit(&draft, document, error);
}

static bool lists_things(const cJSON *member)
{
    for (ThingKind kind = 0; kind < THING_KINDS; kind++)
        if (choice_matches(member->string, thing_lists[kind]))
            return true;
    return false;
}

bool edit_copy(const Document *document, Clip *clip, ShoalError *error)
{
    Draft draft;
    if (!draft_open(&draft, document, error))
        return false;
    bool *is_left_out = draft.is_selected, has_any = false;
    for (size_t i = 0; i < draft.base->thing_count; i++) {
        const bool takes_room = i < draft.base->first_things[THING_JOINT];
        has_any |= takes_room && draft.is_selected[i];
        is_left_out[i] = takes_room && !draft.is_selected[i];
    }
    remove_marked(&draft, is_left_out);
    for (cJSON *member = draft.tree->child, *next; member; member = next) {
        next = member->next;
        if (!lists_things(member) && !choice_matches(member->string, "version"))
            cJSON_Delete(cJSON_DetachItemViaPointer(draft.tree, member));
    }
    if (has_any) {
        clip->text.length = 0;
        tree_print(&clip->text, draft.tree);
        snprintf(clip->folder, sizeof clip->folder, "%s", document->folder);
    }
    const bool ok = (has_any || BAD_INPUT(error, "select a body, a module or particles first")) &&
                    (!draft.failed || FAILURE(error, "out of memory")) &&
                    text_check(&clip->text, error);
    draft_free(&draft);
    return ok;
}

/* Each goes into the list at once, so that the next one's name is apart from it too. */
static void take_names(Draft *draft, Draft *guest, ThingKind kind)
{
    cJSON *taken = cJSON_CreateArray();
    for (const cJSON *item = cJSON_GetArrayItem(tree_member(draft->tree, thing_lists[kind]), 0);
         item; item = item->next)
        cJSON_AddItemReferenceToArray(taken, (cJSON *)item);
    Name name = {""};
    size_t replaced = 0;
    FOR_EACH_THING (thing, guest->base, kind) {
        cJSON *item = draft_item(guest, thing);
        const char *old = cJSON_GetStringValue(tree_member(item, "name"));
        if (!old)
            continue;
        if (thing->address.member == 0) {
            name = name_apart(taken, old);
            replaced = strlen(old);
            draft_put_word(guest, item, "name", name.text);
            cJSON_AddItemReferenceToArray(taken, item);
        }
        draft_rename(guest, thing, name.text, replaced);
    }
    cJSON_Delete(taken);
}

static void take_items(Draft *draft, Draft *guest, ThingKind kind)
{
    cJSON *from = tree_member(guest->tree, thing_lists[kind]);
    if (!from)
        return;
    cJSON *list = draft_list(draft, draft->tree, thing_lists[kind]);
    const uint32_t first = (uint32_t)cJSON_GetArraySize(list);
    while (from->child)
        draft_push(draft, list, cJSON_DetachItemFromArray(from, 0));
    FOR_EACH_THING (thing, guest->base, kind) {
        const Address address = {kind, first + thing->address.index, thing->address.member};
        ARRAY_ADD(&draft->selection, address);
    }
}

static size_t count_lumps_before(const Revision *revision, ThingKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < revision->first_things[kind]; i++)
        count += revision->things[i].lump_count;
    return count;
}

static bool check_belongs(const Document *document, const Revision *guest, ShoalError *error)
{
    return document->kind != DOCUMENT_MODULE ||
           guest->first_things[THING_GENERATOR] == guest->first_things[THING_JOINT] ||
           BAD_INPUT(error, "a module holds only bodies, joints, gears, connectors and sensors");
}

static bool merge(Document *document, const Document *source, ShoalError *error)
{
    Draft draft, guest;
    if (!check_belongs(document, source->now, error) || !draft_open(&draft, document, error))
        return false;
    if (!draft_open(&guest, source, error)) {
        draft_free(&draft);
        return false;
    }
    draft_fix_names(&draft);
    draft_fix_names(&guest);
    for (ThingKind kind = 0; kind < THING_KINDS; kind++)
        take_names(&draft, &guest, kind);
    draft_settle(&draft, count_lumps_before(guest.base, THING_GENERATOR));
    draft_settle(&guest, count_lumps_before(draft.base, THING_MODULE));
    const bool ok = tree_move_folder(guest.tree, source->folder, document->folder, error);
    draft.selection.count = 0;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++)
        take_items(&draft, &guest, kind);
    draft.failed |= guest.failed;
    draft_free(&guest);
    if (!ok)
        draft_free(&draft);
    return ok && draft_commit(&draft, document, error);
}

bool edit_paste(Document *document, const Clip *clip, ShoalError *error)
{
    Document source = {0};
    const bool ok = (clip->text.length > 0 || BAD_INPUT(error, "nothing has been copied")) &&
                    document_parse(&source, DOCUMENT_SCENE, clip->text.data, clip->folder, error) &&
                    merge(document, &source, error);
    document_free(&source);
    return ok;
}

/* Along the shorter of its two level sides, past whatever else starts in the same place. */
static Vector way_clear(const Document *document)
{
    const Bounds bounds = document_selection_bounds(document);
    const Vector size = vector_sub(bounds.high, bounds.low);
    const int axis = size.at[1] <= size.at[0];
    const Vector step = vector_scale(vector_axis(axis), (1 + GAP) * size.at[axis]);
    const Revision *revision = document->now;
    const Thing *lead = document_lead(document);
    const Vector start = thing_pose(revision, lead).at;
    double steps = 1;
    FOR_EACH_THING (thing, revision, lead->address.kind) {
        const Vector apart =
            vector_sub(thing_pose(revision, thing).at, vector_add_scaled(start, step, steps));
        steps += vector_length(apart) < GAP * size.at[axis];
    }
    return vector_scale(step, steps);
}

bool edit_paste_beside(Document *document, const Clip *clip, ShoalError *error)
{
    document_begin_group(document);
    const bool ok = edit_paste(document, clip, error);
    ShoalError stays; /* At the edge of the world, the copy stays on its original. */
    if (ok && document_lead(document))
        edit_move(document, (Pose){way_clear(document), {.w = 1}}, &stays);
    document_end_group(document);
    return ok;
}

bool edit_duplicate(Document *document, ShoalError *error)
{
    Clip clip = {0};
    const bool ok = edit_copy(document, &clip, error) && edit_paste_beside(document, &clip, error);
    text_free(&clip.text);
    return ok;
}
