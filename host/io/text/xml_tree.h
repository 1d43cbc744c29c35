/* The elements and attributes of an XML file. Of the text between tags, only enough for a number is
 * kept. */
#ifndef SHOAL_TEXT_XML_TREE_H
#define SHOAL_TEXT_XML_TREE_H

#include "base/error.h"

enum {
    XML_MAX_DEPTH = 64,
    XML_MAX_ELEMENTS = 500000
};

typedef struct XmlElement {
    struct XmlElement *parent, *first_child, *last_child, *next;
    const char *file; /* The caller's string. */
    unsigned long line;
    char text[48]; /* With no blanks at its start, and one for each run of them. */
    const char *tag;
    const char *attributes[]; /* Name, value, name, value, and NULL. */
} XmlElement;

/* Refuses any declaration of an entity, so nothing expands and no other file is opened. Expat
 * decodes the file as it declares. `stray_bytes` counts what follows the root and is not XML. */
XmlElement *xml_parse(const char *bytes, size_t size, const char *file, size_t *stray_bytes,
                      ShoalError *error);
void xml_free(XmlElement *root);

/* These give NULL if there is none, or for a NULL element. */
const char *xml_attribute(const XmlElement *element, const char *name);
const XmlElement *xml_child(const XmlElement *element, const char *tag);
/* The next sibling with the same tag. */
const XmlElement *xml_next(const XmlElement *element);
/* The next element of the whole document. */
const XmlElement *xml_following(const XmlElement *element);

/* Puts the file, the line, and the name of the root's child that holds it before the message. */
void xml_locate_error(const XmlElement *element, ShoalError *error);

#define XML_BAD_INPUT(element, error, ...)                                                         \
    (error_set(error, SHOAL_BAD_INPUT, __VA_ARGS__), xml_locate_error(element, error), false)

#endif
