/* The text format for shapes: layers from the bottom up, with a blank line between them. */
#ifndef SHOAL_FORMATS_SHAPE_TEXT_H
#define SHOAL_FORMATS_SHAPE_TEXT_H

#include "base/text.h"
#include "shoal/shape.h"

ShoalShape *shape_text_read(const char *bytes, size_t size, const char *name, ShoalError *error);
void shape_text_write(const ShoalShape *shape, Text *text);

#endif
