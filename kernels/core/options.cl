/* What a program is compiled with. The host defines those in which its worlds differ from these
 * defaults, and the compiler drops the code that they do not need. */

/* The solver's care for stacks, piles and chains of blows. */
#ifndef WITH_LOADS
#define WITH_LOADS 1
#endif

/* The broad phase of one large world, in place of that of a pack of small ones. */
#ifndef WITH_SORT
#define WITH_SORT 0
#endif

/* See solve/tiles.cl. */
#ifndef WITH_TILES
#define WITH_TILES 0
#endif

/* Positions in two halves. */
#ifndef WITH_FINE_POSITIONS
#define WITH_FINE_POSITIONS 1
#endif

/* Forces other than gravity, which act through the substeps. */
#ifndef WITH_ACCELERATIONS
#define WITH_ACCELERATIONS 0
#endif

/* The octree of a large target's sinks, which costs a GPU many registers. */
#ifndef WITH_SINK_TREE
#define WITH_SINK_TREE 1
#endif

/* A strategy that a user wrote: see features/control/own.cl. */
#ifndef WITH_CONTROLS
#define WITH_CONTROLS 0
#endif

/* A lattice of placed parts, which bodies collide with. */
#ifndef WITH_ASSEMBLY
#define WITH_ASSEMBLY 0
#endif
