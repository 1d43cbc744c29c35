/* The chunks of a MagicaVoxel file that say where cubes are. */
#ifndef SHOAL_SHAPES_VOX_H
#define SHOAL_SHAPES_VOX_H

#include <stdint.h>

#include "base/array.h"

enum {
    VOX_MAX_EXTENT = 256,
    VOX_VOXEL_BYTES = 4 /* x, y, z and a colour. */
};

/* Bytes still to be read. Reading past the end gives zeros, and is remembered. */
typedef struct VoxBytes {
    const uint8_t *next;
    size_t left;
    bool is_short;
} VoxBytes;

/* Each of the outer axes is `sign` times one of the inner ones, plus a shift. */
typedef struct VoxPlace {
    int axis[3];
    int sign[3];
    int64_t shift[3];
} VoxPlace;

typedef struct VoxModel {
    int size[3];
    size_t count;
    const uint8_t *voxels;
} VoxModel;

typedef struct VoxNode {
    int32_t id; /* First, for searching. */
    int32_t layer;
    bool is_hidden;
    VoxPlace place;
    VoxBytes children; /* Their ids. */
    int32_t model;     /* Or -1. */
} VoxNode;

/* It points into the file's bytes. */
typedef struct VoxFile {
    ARRAY_OF(VoxModel) models;
    ARRAY_OF(VoxNode) nodes;         /* By id. */
    ARRAY_OF(int32_t) hidden_layers; /* In order. */
} VoxFile;

extern const VoxPlace vox_unmoved;

/* The file needs freeing even after a failure. */
bool vox_parse(VoxFile *file, const char *bytes, size_t size, ShoalError *error);
void vox_free(VoxFile *file);

int32_t vox_take_integer(VoxBytes *bytes);
const VoxNode *vox_find_node(const VoxFile *file, int32_t id);
bool vox_is_hidden(const VoxFile *file, const VoxNode *node);

#endif
