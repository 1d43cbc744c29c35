/* Telling the format of a shape from its bytes, for a pipe or a name that does not say. */
#ifndef SHOAL_SHAPES_SHAPE_SNIFF_H
#define SHOAL_SHAPES_SHAPE_SNIFF_H

#include <stdbool.h>
#include <stddef.h>

/* The format's extension, or NULL for a text shape or anything unknown. */
const char *shape_sniff(const char *bytes, size_t size);
/* Whether it starts as a text shape that shoal saved. */
bool shape_sniff_layers(const char *bytes, size_t size);
/* Whether the start of some JSON is that of a list of cells, and not of a scene. */
bool shape_sniff_cell_list(const char *json);
/* Whether the length is what the header of a binary STL gives. */
bool shape_sniff_binary_stl(const char *bytes, size_t size);

#endif
