/* What can be dragged into a scene: the stock that is built in, and what the user has saved. */
#ifndef SHOAL_EDIT_PALETTE_H
#define SHOAL_EDIT_PALETTE_H

#include "base/array.h"
#include "tools/viewer/edit/document.h"
#include "tools/viewer/edit/user_folder.h"

typedef enum Shelf {
    SHELF_MODULES,
    SHELF_OBJECTS,
    SHELF_PARTICLES,
    SHELF_SAVED,
    SHELVES
} Shelf;

typedef struct Stock {
    Shelf shelf;
    FileName name;
    const char *json; /* Of a body or a group of particles, without its braces and its name. */
} Stock;

typedef ARRAY_OF(Stock) Stocks;

/* Adds a Stock for each that the kind of document can take. */
void palette_list(DocumentKind kind, Stocks *stocks);
/* One of the objects. */
const Stock *stock_named(const char *name);

/* Near the origin, and selected. A saved module's file stays in the palette. */
bool edit_add_stock(Document *document, const Stock *stock, ShoalError *error);

/* A scene's selection, or the whole of a module. It never replaces what is there. */
bool palette_save(const Document *document, const char *name, ShoalError *error);

/* Adds a FileName for each behaviour: the built-in ones, then the Lua files in the document's
 * folder and in its "scripts". */
void palette_list_behaviours(const Document *document, FileNames *names);

#endif
