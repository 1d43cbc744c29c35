/* A copy of a revision's JSON for a command to change. Running out of memory is sticky, so a
 * command checks once, when it commits. */
#ifndef SHOAL_EDIT_DRAFT_H
#define SHOAL_EDIT_DRAFT_H

#include "tools/viewer/edit/document.h"

/* What becomes of a thing that others may refer to by name. */
typedef struct Fate {
    bool is_gone;
    char *name;      /* NULL if it keeps its own. Otherwise it replaces the start of that, */
    size_t replaced; /* which is this many bytes. */
} Fate;

/* The three lists are by the base's things. */
typedef struct Draft {
    const Revision *base;
    cJSON *tree;
    cJSON **items; /* For a module, its robot's. */
    bool *is_selected;
    Fate *fates;
    Addresses selection; /* That it is to have. */
    bool failed;
} Draft;

/* It needs committing or freeing only after a success. */
bool draft_open(Draft *draft, const Document *document, ShoalError *error);
/* Frees it. The document is as it was if the scene cannot be read. */
bool draft_commit(Draft *draft, Document *document, ShoalError *error);
void draft_free(Draft *draft);

static inline cJSON *draft_item(const Draft *draft, const Thing *thing)
{
    return draft->items[thing_number(draft->base, thing)];
}

/* These take the value, and return it, or NULL. A member that is there keeps its place. */
cJSON *draft_put(Draft *draft, cJSON *object, const char *key, cJSON *value);
cJSON *draft_push(Draft *draft, cJSON *list, cJSON *value);
/* The member, which is added if it is absent. */
cJSON *draft_object(Draft *draft, cJSON *object, const char *key);
cJSON *draft_list(Draft *draft, cJSON *object, const char *key);
void draft_put_word(Draft *draft, cJSON *object, const char *key, const char *word);
void draft_put_vector(Draft *draft, cJSON *object, const char *key, Vector vector);
void draft_put_pose(Draft *draft, cJSON *object, Pose pose);
/* Adds an item to one of the scene's lists, and to the selection. */
cJSON *draft_add(Draft *draft, ThingKind kind, cJSON *item);

/* The rest are in references.c. */

/* Writes out the names that follow from a place in a list, before that changes. */
void draft_fix_names(Draft *draft);
/* `replaced` bytes of the thing's name become `name`. */
void draft_rename(Draft *draft, const Thing *thing, const char *name, size_t replaced);
/* Follows the fates: renames what refers to a thing, and removes what is gone with all that hangs
 * on it, but for modules. `added` bodies will come before the generated ones. */
void draft_settle(Draft *draft, size_t added);

typedef struct Name {
    char text[256];
} Name;

/* That name if no item of the list has it, or else one with a higher number at its end. */
Name name_apart(const cJSON *list, const char *name);

#endif
