/* Whether a PLY file holds all that its header promises. Assimp makes up what is missing. */
#ifndef SHOAL_MESH_PLY_CHECK_H
#define SHOAL_MESH_PLY_CHECK_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"

bool ply_is_binary(const char *bytes, size_t size);
bool ply_check(const char *bytes, size_t size, ShoalError *error);

#endif
