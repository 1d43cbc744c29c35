/* A type of module from a URDF file. */
#ifndef SHOAL_URDF_URDF_FILE_H
#define SHOAL_URDF_URDF_FILE_H

#include "model/scene.h"

/* Also true of a xacro file, so that its user is told how to expand it. */
bool urdf_file_is_named(const char *path);
/* Fills an empty type, whose name is the path and whose folder is that of the file. */
bool urdf_read(const char *bytes, size_t size, ShoalScene *type, ShoalError *error);

#endif
