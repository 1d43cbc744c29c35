/* Joint positions that bring the tips of some chains to their goals. Chains may share joints. */
#ifndef SHOAL_MODULES_REACH_SOLVER_H
#define SHOAL_MODULES_REACH_SOLVER_H

#include "model/mechanism.h"
#include "shoal/module.h"

#define REACH_HELD ((size_t)-1)

typedef struct ReachVariable {
    enum JointKind kind;
    double start, lower, upper;
} ReachVariable;

typedef struct ReachLink {
    size_t variable;
    double sign;
    Pose onward; /* From this joint's moved frame to the next joint's, or to the tip. */
} ReachLink;

typedef struct ReachChain {
    Pose start;
    ReachLink links[SHOAL_REACH_JOINTS]; /* The tip's first. */
    size_t link_count;
    Vector position, normal, up; /* A direction of zeros is free. */
} ReachChain;

typedef struct ReachProblem {
    ReachVariable variables[SHOAL_REACH_JOINTS];
    ReachChain chains[SHOAL_REACH_GOALS];
    size_t variable_count, chain_count;
    double normal[SHOAL_REACH_JOINTS][SHOAL_REACH_JOINTS]; /* Scratch. */
    double factor[SHOAL_REACH_JOINTS][SHOAL_REACH_JOINTS];
} ReachProblem;

/* Returns the miss. It starts from the present pose, and from others only if that gets stuck. */
double reach_solve(ReachProblem *problem, double *positions);

#endif
