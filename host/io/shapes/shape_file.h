/* Choosing the reader or the writer of a shape. */
#ifndef SHOAL_SHAPES_SHAPE_FILE_H
#define SHOAL_SHAPES_SHAPE_FILE_H

#include "shoal/shape.h"

/* As shoal_shape_import, from memory. */
ShoalShape *shape_read(const char *bytes, size_t size, const char *name,
                       const ShoalShapeOptions *options, ShoalError *error);

/* Whether to load the file and save it again would give the same bytes. If so it holds no comment,
 * column or colour of a user's. */
bool shape_file_is_as_saved(const char *path);
bool shape_file_is_mesh(const char *path);
/* Whether shoal_shape_save would write the seeds and the marks there. */
bool shape_file_keeps_marks(const char *path);

/* The file at `path`, or if there is none, the built-in shape of that `name`. */
ShoalShape *shape_import_beside(const char *name, const char *path,
                                const ShoalShapeOptions *options, ShoalError *error);

#endif
