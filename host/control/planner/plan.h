/* An order in which a shape can be grown without a hole, and how far it may be departed from. */
#ifndef SHOAL_PLANNER_PLAN_H
#define SHOAL_PLANNER_PLAN_H

#include "control/planner/yard.h"
#include "features/assembly/records.h"
#include "shoal/tank.h"

typedef enum Verdict {
    VERDICT_FEASIBLE,
    VERDICT_IMPOSSIBLE,
    VERDICT_NOT_FOUND
} Verdict;

enum {
    MOST_FAULTS = 100
};

typedef struct PlanStep {
    int cell[3];   /* From the corner of the shape's box, and up to two cells outside it. */
    uint32_t rule; /* As in features/assembly/records.h. */
} PlanStep;

typedef struct PlanRequest {
    Vessel vessel;
    bool adds_seeds;    /* As a remedy. */
    bool verdict_alone; /* Spends nothing on a remedy. */
    bool quickens;      /* Spends up to about a second on an order that is quicker to build. */
} PlanRequest;

typedef struct Plan {
    Verdict verdict;        /* On the shape as it is. */
    bool has_unseeded_feet; /* Which are then the faults. */
    int faults[MOST_FAULTS][3];
    size_t fault_count;

    /* With the remedy, if it needs one; none if there is no remedy either. Any order works in which
     * each cube touches the structure and follows its prerequisites. */
    PlanStep *steps;
    size_t step_count;
    size_t scaffolds;
    size_t extra_seeds;
} Plan;

/* The largest cylinder inside the tank, with its axis at these coordinates. A brick counts as wide
 * as it is long. */
Vessel vessel_of(const ShoalTank *given, double x, double y);
/* For a shape that stands in the middle of that tank. */
PlanRequest plan_request_for(const ShoalShape *shape, const ShoalTank *tank);

/* The shape must be growable, and fit the vessel. */
bool plan_create(Plan *plan, const ShoalShape *shape, const PlanRequest *request,
                 ShoalError *error);
void plan_free(Plan *plan);

static inline bool plan_adds_seed(const ShoalShape *shape, const PlanStep *step)
{
    return step->rule & RULE_SEED &&
           shoal_shape_cell(shape, step->cell[0], step->cell[1], 0) != SHOAL_CELL_SEED;
}

#endif
