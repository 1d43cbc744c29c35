/* A document's history. Each step keeps the whole text, so no command needs an inverse. */
#include "tools/viewer/edit/document.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "io/text/json_syntax.h"

static void forget(Mementos *mementos, size_t count)
{
    Memento *all = mementos->items;
    for (size_t i = 0; i < count; i++) {
        text_free(&all[i].text);
        array_free(&all[i].selection.any);
    }
    mementos->count -= count;
    if (mementos->count > 0)
        memmove(all, all + count, mementos->count * sizeof *all);
}

static Memento *newest(const Mementos *mementos)
{
    return mementos->count > 0 ? mementos->items + mementos->count - 1 : NULL;
}

static void drop_newest(Mementos *mementos)
{
    Memento *last = newest(mementos);
    text_free(&last->text);
    array_free(&last->selection.any);
    mementos->count--;
}

static void copy_selection(Addresses *to, const Addresses *from)
{
    to->count = 0;
    ARRAY_APPEND(to, from->items, from->count);
}

static bool remember(const Document *document, Mementos *mementos, ShoalError *error)
{
    Memento memento = {0};
    text_append(&memento.text, document->now->text.data, document->now->text.length);
    copy_selection(&memento.selection, &document->selection);
    if (!memento.text.failed && !memento.selection.any.failed)
        ARRAY_ADD(mementos, memento);
    if (memento.text.failed || memento.selection.any.failed || mementos->any.failed) {
        text_free(&memento.text);
        array_free(&memento.selection.any);
        return FAILURE(error, "out of memory for the history of edits");
    }
    size_t bytes = 0, excess = mementos->count;
    while (excess > 0 && bytes < DOCUMENT_HISTORY_BYTES)
        bytes += mementos->items[--excess].text.capacity;
    forget(mementos, excess);
    return true;
}

static void become(Document *document, Revision *revision, const Addresses *selection)
{
    revision_release(document->now);
    document->now = revision;
    if (selection)
        copy_selection(&document->selection, selection);
    document->is_modified =
        hash_bytes(HASH_START, revision->text.data, revision->text.length) != document->saved_hash;
    document->changes++;
}

bool document_accept(Document *document, Revision *revision, const Addresses *selection,
                     ShoalError *error)
{
    if (!revision)
        return false;
    if (!document->has_grouped && strcmp(revision->text.data, document->now->text.data) != 0) {
        if (!remember(document, &document->past, error)) {
            revision_release(revision);
            return false;
        }
        forget(&document->future, document->future.count);
        document->has_grouped = document->is_grouping;
    }
    become(document, revision, selection);
    return true;
}

void document_begin_group(Document *document)
{
    document->is_grouping = true;
}

void document_end_group(Document *document)
{
    if (document->has_grouped &&
        strcmp(newest(&document->past)->text.data, document->now->text.data) == 0)
        drop_newest(&document->past);
    document->is_grouping = document->has_grouped = false;
}

static bool travel(Document *document, Mementos *from, Mementos *to, ShoalError *error)
{
    document_end_group(document);
    const Memento *memento = newest(from);
    if (!memento)
        return true;
    Revision *revision =
        revision_of_text(document->kind, memento->text.data, document->folder, error);
    if (!revision || !remember(document, to, error)) {
        revision_release(revision);
        return false;
    }
    become(document, revision, &memento->selection);
    drop_newest(from);
    return true;
}

bool document_undo(Document *document, ShoalError *error)
{
    return travel(document, &document->past, &document->future, error);
}

bool document_cancel_group(Document *document, ShoalError *error)
{
    const bool had_grouped = document->has_grouped;
    document->is_grouping = document->has_grouped = false;
    if (!had_grouped)
        return true;
    const bool ok = document_undo(document, error);
    forget(&document->future, document->future.count);
    return ok;
}

bool document_redo(Document *document, ShoalError *error)
{
    return travel(document, &document->future, &document->past, error);
}

bool document_reload(Document *document, ShoalError *error)
{
    return document_accept(
        document,
        revision_of_text(document->kind, document->now->text.data, document->folder, error), NULL,
        error);
}

/* A step that names a file which is gone stays as it is; it could not be loaded either way. */
static void move_text(Text *text, const char *from, const char *to)
{
    ShoalError ignored;
    cJSON *tree = json_parse(text->data, text->length, "text", &ignored);
    if (tree && tree_move_folder(tree, from, to, &ignored)) {
        text->length = 0;
        tree_print(text, tree);
    }
    cJSON_Delete(tree);
}

bool document_move(Document *document, const char *folder, ShoalError *error)
{
    if (document->now->tree && strcmp(document->folder, folder) != 0) {
        Text text = {0};
        text_append(&text, document->now->text.data, document->now->text.length);
        move_text(&text, document->folder, folder);
        Revision *moved = text_check(&text, error)
                              ? revision_of_text(document->kind, text.data, folder, error)
                              : NULL;
        text_free(&text);
        if (!moved)
            return false;
        FOR_EACH_ITEM (Memento, memento, &document->past)
            move_text(&memento->text, document->folder, folder);
        FOR_EACH_ITEM (Memento, memento, &document->future)
            move_text(&memento->text, document->folder, folder);
        become(document, moved, NULL);
    }
    snprintf(document->folder, sizeof document->folder, "%s", folder);
    return true;
}

void document_free(Document *document)
{
    forget(&document->past, document->past.count);
    forget(&document->future, document->future.count);
    array_free(&document->past.any);
    array_free(&document->future.any);
    array_free(&document->selection.any);
    revision_release(document->now);
    *document = (Document){.changes = document->changes + 1};
}
