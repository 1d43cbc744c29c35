/* A copy of unsaved work that outlives a crash. Each editor keeps one file, and holds a lock beside
 * it for as long as it lives, so a file whose lock is free was left behind. */
#ifndef SHOAL_EDIT_AUTOSAVE_H
#define SHOAL_EDIT_AUTOSAVE_H

#include "tools/viewer/edit/document.h"

/* Starts zeroed. */
typedef struct Autosave {
    Text path; /* Empty until it holds a file. */
    int lock;
} Autosave;

/* With nothing unsaved, it removes the copy. */
bool autosave_update(Autosave *autosave, const Document *document, ShoalError *error);
/* Removes the copy. */
void autosave_discard(Autosave *autosave);
/* Leaves the copy to be found. */
void autosave_abandon(Autosave *autosave);

/* Takes over the newest copy that was left behind and still opens: of that file, or of any if
 * `path` is empty. Returns whether there is one. */
bool autosave_recover(Autosave *autosave, const char *path, Document *document);

#endif
