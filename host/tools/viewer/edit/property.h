/* The keys of a thing or of the scene as fields to fill in, made from the parameter tables. */
#ifndef SHOAL_EDIT_PROPERTY_H
#define SHOAL_EDIT_PROPERTY_H

#include "base/array.h"
#include "tools/viewer/edit/document.h"

typedef enum PropertyKind {
    PROPERTY_NUMBERS, /* One or several, with commas between them, and each with any unit. */
    PROPERTY_TURN,    /* An orientation, as degrees about x, then y, then z. */
    PROPERTY_WORD,
    PROPERTY_CHOICE,
    PROPERTY_SWITCH, /* "true" or "false", as is the next. */
    PROPERTY_PART    /* Whether an object is there, such as a motor. */
} PropertyKind;

typedef struct Property {
    PropertyKind kind;
    char path[64];              /* In the thing's JSON, such as "shape/box". */
    ShoalParameter about;       /* Without a name, which is the end of the path. */
    const char *const *choices; /* Up to a NULL. */
    char text[256];             /* Empty if the default holds. */
} Property;

typedef ARRAY_OF(Property) Properties;

/* Adds a Property for each key of the first selected thing, or of the scene if there is none. Those
 * of a module are its robot's. */
void properties_list(const Document *document, Properties *properties);

/* Of the scene, or of each selected thing that is of the first one's kind and has that key. A name
 * is the first one's alone, and a pose moves the selection as a whole. Empty text restores the
 * default. */
bool edit_property(Document *document, const Property *property, const char *text,
                   ShoalError *error);

/* For the two files behind this header. */
void properties_of_thing(const Document *document, const Thing *thing, Properties *properties);
const char *property_key(const Property *property);

#endif
