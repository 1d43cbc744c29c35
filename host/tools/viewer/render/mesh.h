/* The triangles of each kind of solid, at unit size. */
#ifndef SHOAL_RENDER_MESH_H
#define SHOAL_RENDER_MESH_H

#include "tools/viewer/playback/pieces.h"
#include "tools/viewer/render/context.h"

enum {
    GROUND_CORNERS = 24,
    ROPE_SIDES = 12
};

typedef struct Mesh {
    Solid solid;
    const void *geometry;
    int segments; /* Around a round solid. */
    GLuint array, buffers[2];
    GLsizei index_count; /* Of unsigned ints. */
} Mesh;

/* Starts zeroed. */
typedef struct Meshes {
    ARRAY_OF(struct Mesh) list;
    size_t last;
} Meshes;

/* Makes it if need be, and binds its vertex array. The more pieces there are, the coarser a round
 * one is. Gives the number of indices, or 0 when out of memory. */
GLsizei meshes_bind(Meshes *meshes, const PieceGroup *group);
void meshes_free(Meshes *meshes);

#endif
