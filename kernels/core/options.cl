/* What a program is compiled with. The host defines those in which its worlds differ from these
 * defaults, and the compiler drops the code that they do not need. */

/* The solver's care for stacks, piles and chains of blows. */
#ifndef WITH_LOADS
#define WITH_LOADS 1
#endif

/* Positions in two halves. */
#ifndef WITH_FINE_POSITIONS
#define WITH_FINE_POSITIONS 1
#endif

/* Forces other than gravity, which act through the substeps. */
#ifndef WITH_ACCELERATIONS
#define WITH_ACCELERATIONS 0
#endif

/* A lattice of placed parts, which bodies collide with. */
#ifndef WITH_ASSEMBLY
#define WITH_ASSEMBLY 0
#endif
