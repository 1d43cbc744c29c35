/* The geometry of colliders other than boxes and spheres, as lists of convex parts. */
#ifndef SHOAL_SHARED_COLLIDER_H
#define SHOAL_SHARED_COLLIDER_H

#include "shared/portable.h"

enum PartKind {
    PART_BALL,
    PART_CAPSULE,
    PART_BOX,
    PART_CYLINDER,
    PART_HULL,
    PART_PLANE,  /* Only the ground, which is not in the table. */
    PART_TERRAIN /* Its centre is its origin, and its points are as in shared/terrain.h. */
};

/* A core with a rounding. A ball's core is a point, and a capsule's a line along z. */
typedef struct Part {
    Float4 centre;      /* Its own centre of mass, in the body's frame. w is its outer radius. */
    Float4 orientation; /* In the body's frame. */
    Float4 size;        /* Half edges of the box around the core, and the rounding's radius. */
    float inner_radius;
    uint32_t kind;
    uint32_t part_count; /* Of the whole collider. */
    uint32_t first_vertex;
    uint32_t vertex_count;
    uint32_t first_face;
    uint32_t face_count;
    uint32_t surface; /* The row of part_points with its material, plus one; 0 for the body's. */
} Part;
ASSERT_SIZE(Part, 80);

/* A hull's face, in the frame of its part. */
typedef struct PartFace {
    Float4 plane;          /* The outward normal, and the distance from the centre. */
    uint32_t first_corner; /* From the part's first vertex; anticlockwise around the normal. */
    uint32_t corner_count;
    uint32_t unused[2];
} PartFace;
ASSERT_SIZE(PartFace, 32);

/* A hull's points are its vertices, the same again in blocks, its faces' planes in blocks, and last
 * its faces' corners. A block holds eight x, then eight y, z and w. The last item fills it up. */
enum {
    BLOCK_ITEMS = 8
};
#define BLOCK_POINTS(items) (((items) + BLOCK_ITEMS - 1) / BLOCK_ITEMS * BLOCK_ITEMS)

/* A contact as the last slice had it: see collide/carry.cl. */
typedef struct Carried {
    Float4 normal;   /* w is the share of its life that is left. With none, the rest is void. */
    Float4 b_to_a;   /* w is the share of a's turn that the normal follows. */
    Float4 point[4]; /* Those that it lacks are far apart. */
    Float4 orientation_a, orientation_b;
} Carried;
ASSERT_SIZE(Carried, 128);
#define SAVED_Carried(M) M(normal) M(b_to_a) M(point) M(orientation_a) M(orientation_b)

/* For each lane of a work-item; collide/workspace.cl lays it out. */
enum {
    WORKSPACE_QUADS = 368
};
typedef struct WorkspaceStorage {
    Float4 quads[WORKSPACE_QUADS];
} WorkspaceStorage;

/* Rows of the table in shared/fields.h. */
/* clang-format off */
#define COLLIDER_FIELDS(X)                                                                         \
    X(uint32_t, first_part,   PER_BODY,        GIVEN) /* Plus one; 0 for a box or a sphere. */     \
    X(Part,     parts,        PER_TABLE,       GIVEN)                                              \
    X(PartFace, part_faces,   PER_TABLE,       GIVEN)                                              \
    X(Float4,   part_points,  PER_TABLE,       GIVEN)                                              \
    X(Carried,  carried,      PER_CARRIED,     KEPT)  /* Beside contact_cache. */                  \
    X(Float4,   parting_ways, PER_CONVEX_PAIR, KEPT)  /* See collide/clearance.cl. */
/* clang-format on */

#endif
