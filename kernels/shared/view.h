/* What the device hands to a viewer. Positions are in the picture, where tanks stand in rows. */
#ifndef SHOAL_SHARED_VIEW_H
#define SHOAL_SHARED_VIEW_H

#include "shared/portable.h"

/* The top bits of an instance's tag. The rest is its body's number, counted over all runs, or a
 * cell's place in the plan. */
enum Guise {
    GUISE_HIDDEN,
    GUISE_STATIC,
    GUISE_AWAKE,
    GUISE_ASLEEP,
    GUISE_PLACED,
    GUISE_REPAIRED, /* Placed in a cell that damage or a repair had emptied. */
    GUISE_SCAFFOLD,
    GUISE_DEAD,
    GUISE_MISPLACED,
    GUISE_OPEN_SINK,
    GUISE_CLOSED_SINK,
    GUISE_REVERSED_SINK,
    GUISE_COUNT
};
enum {
    GUISE_SHIFT = 28,
    NUMBER_MASK = (1 << GUISE_SHIFT) - 1
};

/* One convex solid to draw. As a "piece" it is in its body's frame, and has no guise yet. */
typedef struct Instance {
    Float4 position; /* w is a body's speed, or the time at which a placed cube locked. */
    Float4 orientation;
    float size[3]; /* Half edges of the box around it. */
    uint32_t tag;
} Instance;
ASSERT_SIZE(Instance, 48);

/* One particle to draw. */
typedef struct Speck {
    Float4 position; /* w is its radius: 0 on the rim of cloth, and negative if it is absent. */
    Float4 normal;   /* Of the surface that it is on, if any. w is its speed. */
} Speck;
ASSERT_SIZE(Speck, 32);

typedef struct SpeckQuery {
    Float4 origin; /* Of the particles' places. */
    uint32_t count, knot_count;
    uint32_t step;
    float lag; /* As in a Query. */
} SpeckQuery;
ASSERT_SIZE(SpeckQuery, 32);

/* Over the particles, or the bodies but for static ones, that one work-item has posed. */
typedef struct Census {
    Float4 low, high;
    float kinetic_energy; /* Translational. */
    float squared_speeds;
    uint32_t bodies;
    uint32_t unused;
} Census;
ASSERT_SIZE(Census, 48);

/* A force in newtons and where it acts, or a piece of a flow line. */
typedef struct Mark {
    Float4 at;     /* w is the opacity; a mark with none is not drawn. */
    Float4 vector; /* On a flow line, w counts the pieces before this one. */
} Mark;
ASSERT_SIZE(Mark, 32);

enum {
    FLOW_LINE_MARKS = 56
};

/* One launch of a kernel in kernels/view. */
typedef struct Query {
    uint32_t count; /* Of pieces, of flow lines in a tank, or of marks that there is room for. */
    uint32_t run_count;
    uint32_t body_count; /* In each run. */
    uint32_t pack_count;
    float lag;      /* Bodies are shown as they were this long ago, which is less than a step. */
    float response; /* What a steady acceleration of 1 adds to a cube's velocity in a step. */
    uint32_t world, cell, face;
} Query;
ASSERT_SIZE(Query, 36);

#endif
