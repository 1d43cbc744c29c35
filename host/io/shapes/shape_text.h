/* The text format for shapes: layers from the bottom up, with a blank line between them. */
#ifndef SHOAL_SHAPES_SHAPE_TEXT_H
#define SHOAL_SHAPES_SHAPE_TEXT_H

#include "base/text.h"
#include "shoal/shape.h"

/* Loses nothing: it has the seeds, the marks, and the place of the box in x and y. */
void shape_text_write(const ShoalShape *shape, Text *text);
char shape_text_symbol(const ShoalShape *shape, size_t index);

#endif
