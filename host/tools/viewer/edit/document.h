/* A scene, a module or a target that is being edited, with its selection and its history. */
#ifndef SHOAL_EDIT_DOCUMENT_H
#define SHOAL_EDIT_DOCUMENT_H

#include <limits.h>

#include "base/array.h"
#include "tools/viewer/edit/revision.h"

enum {
    DOCUMENT_HISTORY_BYTES = 256 << 20 /* Beyond this, the oldest steps are forgotten. */
};

extern const char *const document_kind_names[DOCUMENT_KINDS];

typedef struct Memento {
    Text text;
    Addresses selection;
} Memento;

typedef ARRAY_OF(Memento) Mementos;

/* Starts zeroed. */
typedef struct Document {
    DocumentKind kind;
    char path[PATH_MAX];   /* Absolute; empty until it has a file of its own. */
    char folder[PATH_MAX]; /* That its file names are relative to. */
    Revision *now;
    Addresses selection;
    Mementos past, future; /* To go back and forward to. */
    uint64_t saved_hash;
    bool is_modified;
    bool is_grouping, has_grouped;
    uint64_t changes; /* Counts those to the selection too. */
} Document;

/* These replace what the document held, unless they fail. A folder of NULL is the present one. */
bool document_create(Document *document, DocumentKind kind, ShoalError *error);
bool document_parse(Document *document, DocumentKind kind, const char *text, const char *folder,
                    ShoalError *error);
/* A scene, a module or any shape. JSON with "about" or "self_collision" is a module. */
bool document_open(Document *document, const char *path, ShoalError *error);
void document_free(Document *document);

/* Where it is to be saved. */
bool document_name(Document *document, const char *path, ShoalError *error);
/* Writes a copy, and leaves the document as it is. */
bool document_export(const Document *document, const char *path, ShoalError *error);
bool document_save(Document *document, const char *path, ShoalError *error);
/* Makes its file names, and those in its history, relative to another folder. */
bool document_move(Document *document, const char *folder, ShoalError *error);
/* Reads again the files that it names. */
bool document_reload(Document *document, ShoalError *error);

/* Makes the revision the present one, as a step that can be undone. It takes the revision, and
 * fails if that is NULL. A selection of NULL stays as it is. */
bool document_accept(Document *document, Revision *revision, const Addresses *selection,
                     ShoalError *error);
/* The edits in between are undone as one. */
void document_begin_group(Document *document);
void document_end_group(Document *document);
/* Undoes them, with nothing to redo. */
bool document_cancel_group(Document *document, ShoalError *error);
/* With nothing to undo or redo, these do nothing. */
bool document_undo(Document *document, ShoalError *error);
bool document_redo(Document *document, ShoalError *error);

void document_select_none(Document *document);
void document_select(Document *document, Address address, bool is_selected);
/* For each thing of the present revision. */
void document_select_marked(Document *document, const bool *marks);
/* Adds whatever is joined or docked to the selection, and the joints in between. */
bool document_select_assemblies(Document *document, ShoalError *error);
bool document_is_selected(const Document *document, Address address);
/* The first thing that is selected, or NULL. */
const Thing *document_lead(const Document *document);
Bounds document_selection_bounds(const Document *document);

/* The real path of the folder that holds a file, with its last slash. */
bool folder_of(const char *path, char folder[PATH_MAX], ShoalError *error);

#endif
