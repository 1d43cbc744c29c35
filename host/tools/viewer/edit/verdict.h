/* Whether a target can be assembled, in the reference tank or in one that is made to fit. */
#ifndef SHOAL_EDIT_VERDICT_H
#define SHOAL_EDIT_VERDICT_H

#include "control/planner/plan.h"
#include "model/tank.h"

enum {
    VERDICT_MOST_CUBES = 20000 /* A larger shape would hold up the mouse. */
};

typedef struct TargetVerdict {
    bool is_feasible;
    char words[256];
    int faults[MOST_FAULTS][3]; /* From the corner of the shape's box. */
    size_t fault_count;
} TargetVerdict;

/* The shape may be NULL. */
bool verdict_on(const ShoalShape *shape, TargetVerdict *verdict, ShoalError *error);
bool tank_for_target(const ShoalShape *shape, ShoalTank *tank, ShoalError *error);

#endif
