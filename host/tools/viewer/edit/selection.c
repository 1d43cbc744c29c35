/* What is selected in a document. */
#include <stdlib.h>
#include <string.h>

#include "tools/viewer/edit/document.h"

static Address *find(const Document *document, Address wanted)
{
    FOR_EACH_ITEM (Address, address, &document->selection)
        if (address->kind == wanted.kind && address->index == wanted.index &&
            address->member == wanted.member)
            return address;
    return NULL;
}

bool document_is_selected(const Document *document, Address address)
{
    return find(document, address) != NULL;
}

void document_select_none(Document *document)
{
    document->selection.count = 0;
    document->changes++;
}

void document_select(Document *document, Address address, bool is_selected)
{
    Addresses *selection = &document->selection;
    Address *found = find(document, address);
    if (!found && is_selected && revision_find(document->now, address))
        ARRAY_ADD(selection, address);
    if (found && !is_selected) {
        selection->count--;
        memmove(found, found + 1,
                (selection->count - (size_t)(found - selection->items)) * sizeof *found);
    }
    document->changes++;
}

void document_select_marked(Document *document, const bool *marks)
{
    document_select_none(document);
    for (size_t i = 0; i < document->now->thing_count; i++)
        if (marks[i])
            ARRAY_ADD(&document->selection, document->now->things[i].address);
}

static bool *mark_of(const Revision *revision, bool *marks, uint32_t body, bool *fallback)
{
    return body == WORLD_BODY || revision->owners[body] == NO_THING
               ? fallback
               : &marks[revision->owners[body]];
}

/* Returns whether it marked any more. */
static bool mark_across_joints(const Revision *revision, bool *marks)
{
    bool has_grown = false;
    FOR_EACH_THING (thing, revision, THING_JOINT) {
        const SceneJoint *joint = &revision->scene->mechanism.joints[thing->address.index];
        bool *own = &marks[thing_number(revision, thing)];
        bool *a = mark_of(revision, marks, joint->a, own);
        bool *b = mark_of(revision, marks, joint->b, own);
        if ((*own || *a || *b) && !(*own && *a && *b))
            has_grown = *own = *a = *b = true;
    }
    return has_grown;
}

bool document_select_assemblies(Document *document, ShoalError *error)
{
    bool *marks = revision_mark(document->now, &document->selection, error);
    if (!marks)
        return false;
    if (document->now->scene) {
        do
            revision_mark_robots(document->now, marks);
        while (mark_across_joints(document->now, marks));
    }
    document_select_marked(document, marks);
    free(marks);
    return true;
}

const Thing *document_lead(const Document *document)
{
    return document->selection.count > 0 ? revision_find(document->now, *document->selection.items)
                                         : NULL;
}

Bounds document_selection_bounds(const Document *document)
{
    Bounds bounds = NO_BOUNDS;
    FOR_EACH_ITEM (const Address, address, &document->selection) {
        const Thing *thing = revision_find(document->now, *address);
        if (thing)
            thing_include(document->now, thing, &bounds);
    }
    return bounds;
}
