/* A tank's lattice as things to draw: placed parts, the plan, the rest of the target, holes and
 * sinks. */
#ifndef SHOAL_PLAYBACK_STRUCTURE_H
#define SHOAL_PLAYBACK_STRUCTURE_H

#include "simulation/placed.h"
#include "tools/viewer/playback/snapshot.h"

typedef struct Structure {
    const ShoalAssembly *assembly;
    const ShoalScene *scene; /* That has its parts' bodies. */
    const Layout *layout;
    const uint32_t *cells;
    const Stage *stage; /* For its plan; may be NULL. */
    Vector place;       /* Of its tank, in the picture. */
    PlacedBodies placed;
    double timestep;
    uint64_t seed;
    bool is_final; /* It has ended, and was not cut off. Every gap is then a hole. */
    bool has_valves;
    bool is_reversed;
    bool is_released;
} Structure;

typedef struct Valve {
    uint32_t cell; /* The gap that it faces. */
    uint32_t face;
} Valve;

/* "cube", "part" or "module". */
const char *structure_part_noun(const Collider *part, bool is_module);

/* Also tallies its cubes. */
bool structure_describe(const Structure *structure, Snapshot *snapshot, ShoalError *error);

/* The valve at a point on the structure or the floor, as seen from `eye`. */
bool structure_find_valve(const Structure *structure, Vector point, Vector eye, Valve *valve,
                          ShoalError *error);

#endif
