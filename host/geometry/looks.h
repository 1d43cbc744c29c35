/* How a body is drawn. None of it touches the physics. */
#ifndef SHOAL_GEOMETRY_LOOKS_H
#define SHOAL_GEOMETRY_LOOKS_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/collider.h"

enum {
    LOOKS_MAX_PARTS = 1024,
    COLOUR_GIVEN = 1 << 24 /* A colour is this plus 0xRRGGBB, or 0 for none. */
};

typedef struct LookPart {
    CompoundPart part; /* Unlike a collider's, it may be a mesh or a heightfield. */
    uint32_t colour;
} LookPart;

typedef ARRAY_OF(LookPart) LookParts;

typedef struct Looks {
    size_t count;
    LookPart parts[];
} Looks;

typedef struct Appearance {
    const Looks *looks; /* NULL to draw the collider. */
    uint32_t colour;    /* Of whatever has none of its own. */
} Appearance;

static inline bool appearance_equals(Appearance a, Appearance b)
{
    return a.looks == b.looks && a.colour == b.colour;
}

/* From red, green and blue, each from 0 to 1. */
static inline uint32_t colour_of_shares(const double shares[3])
{
    uint32_t colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (uint32_t)(255 * shares[i] + 0.5);
    return COLOUR_GIVEN | colour;
}

#endif
