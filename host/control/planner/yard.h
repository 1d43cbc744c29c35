/* The space that a plan is made in: a shape's box with room round it, the floor and the tank. */
#ifndef SHOAL_PLANNER_YARD_H
#define SHOAL_PLANNER_YARD_H

#include <stddef.h>

#include "geometry/shape.h"
#include "geometry/topology.h"

/* In cube edges. */
typedef struct Vessel {
    double radius, height;
    double axis[2]; /* From the corner of the shape's box. */
} Vessel;

enum YardBits {
    YARD_CUBE = 1 << 0, /* Of the shape, or a scaffold. */
    YARD_SEED = 1 << 1,
    YARD_SCAFFOLD = 1 << 2,
    YARD_CUT_HERE = 1 << 3, /* A scaffold was added so that this cube could close a loop. */
    YARD_BARRED = 1 << 4,   /* No cube fits: it is in the tank's walls, or off the yard. */
    YARD_WALL = 1 << 5,     /* And leaves no play to a cube beside it. */

    /* These change as the structure is taken apart. */
    YARD_PRESENT = 1 << 6,
    YARD_REACHED = 1 << 7,  /* From open fluid. */
    YARD_OUTDOORS = 1 << 8, /* Reached even when the structure is finished. */
    YARD_QUEUED = 1 << 9,
    YARD_USED = 1 << 10, /* As a passage. */
    YARD_POSTPONED = 1 << 11,
    YARD_PROPPED = 1 << 12, /* By a remedy that was added since the structure was rebuilt. */
    YARD_LOADED =
        1 << 13, /* It bears a load or closes a loop, until a cube that it touches goes. */
    YARD_LASTING_BITS = YARD_PRESENT - 1
};

enum {
    NO_FACE = CUBE_FACES,
    NEAR_CELLS = 27,
    LANES = 4,
    LANE_CELLS = 6 /* Beside the two that a cube moves between. */
};

typedef uint32_t YardIndex; /* A cell's index in the yard. */

typedef struct Yard {
    int size[3];
    int corner[3]; /* Of the shape's box. */
    int shape_size[3];
    int steps[CUBE_FACES]; /* To the cell beyond each face. */
    int near_steps[NEAR_CELLS];
    uint8_t lanes[CUBE_FACES][LANES][LANE_CELLS]; /* As offsets from the cell that is entered. */
    int top_layer;                                /* The highest that a cube fits in. */
    uint16_t *bits;
    size_t volume;
    YardIndex *cubes; /* With room for every cell. */
    size_t cube_count;
    YardIndex *pending; /* Likewise, for floods. */
} Yard;

bool vessel_holds(Vessel vessel, const ShoalShape *shape);

/* Free it even after a failure. */
bool yard_create(Yard *yard, const ShoalShape *shape, Vessel vessel, ShoalError *error);
void yard_free(Yard *yard);

static inline YardIndex yard_beyond(const Yard *yard, YardIndex spot, int face)
{
    return spot + (YardIndex)yard->steps[face];
}

static inline bool yard_is_on_floor(const Yard *yard, YardIndex spot)
{
    return spot < 2 * (YardIndex)yard->steps[5];
}

/* Too large to take apart more often than is needed. */
static inline bool yard_is_large(const Yard *yard)
{
    return yard->volume > 1 << 17;
}

/* From the corner of the shape's box. */
void yard_coordinates(const Yard *yard, YardIndex spot, int cell[3]);

/* Offsets are numbered as in a rule of features/assembly/records.h. */
static inline YardIndex yard_near(const Yard *yard, YardIndex spot, int offset)
{
    return spot + (YardIndex)yard->near_steps[offset];
}

static inline int offset_of_face(int face)
{
    return (face % 2 ? 1 : -1) * (face < 2 ? 1 : face < 4 ? 3 : 9);
}

/* A cube is exactly a cell wide, so it can only move from one cell to the next with room to spare:
 * down a lane two cells by two, of which those two cells are one edge. */
static inline bool yard_is_lane_clear(const Yard *yard, YardIndex spot, int face, int lane)
{
    int bits = 0;
    for (int i = 0; i < LANE_CELLS; i++)
        bits |= yard->bits[yard_near(yard, spot, yard->lanes[face][lane][i])];
    return !(bits & (YARD_PRESENT | YARD_WALL));
}

/* Whether a cube can come in from open fluid through this face. */
bool yard_can_enter_by(const Yard *yard, YardIndex spot, int face);
/* The first such face, or NO_FACE. */
int yard_entrance(const Yard *yard, YardIndex spot);

/* Puts every cube in its place, and forgets what was reached. */
void yard_rebuild(Yard *yard);
/* Finds afresh the cells that open fluid reaches. */
void yard_flood(Yard *yard);
/* The same for a structure that was just rebuilt, whose reached cells are outdoors. */
void yard_flood_outdoors(Yard *yard);

#endif
