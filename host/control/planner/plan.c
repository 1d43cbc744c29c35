#include "control/planner/plan.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "control/planner/feet.h"
#include "control/planner/keys.h"
#include "control/planner/pace.h"
#include "control/planner/remedy.h"
#include "control/planner/search.h"
#include "features/assembly/records.h"
#include "model/tank.h"

/* Budgets, in cells of the yard times passes over it, and in passes. */
enum {
    RETRY_CELLS = 1 << 20,
    MOST_RETRIES = 16,
    REMEDY_CELLS = 1 << 24,
    LEAST_REMEDY_ROUNDS = 20,
    MOST_REMEDY_ROUNDS = 60
};

static size_t passes_within(const Yard *yard, size_t cells, size_t least, size_t most)
{
    const size_t passes = cells / yard->volume;
    return passes < least ? least : passes > most ? most : passes;
}

/* The first attempt is the cheapest. The others spare loops, and then vary the keys. */
static bool attempt(Teardown *teardown, size_t number)
{
    keys_by_distance(teardown, number < 2 ? 0 : number);
    teardown->spares_loops = number > 0;
    return teardown_run(teardown);
}

/* Leaves the teardown stuck where a remedy should go. Sparing loops is dear in a large yard. */
static bool attempt_plainly(Teardown *teardown)
{
    return attempt(teardown, 0) || (!yard_is_large(teardown->yard) && attempt(teardown, 1));
}

static Verdict judge(Teardown *teardown)
{
    const size_t attempts = passes_within(teardown->yard, RETRY_CELLS, 1, MOST_RETRIES);
    for (size_t number = 0; number < attempts; number++) {
        if (attempt(teardown, number))
            return VERDICT_FEASIBLE;
        if (!teardown->had_choice)
            return VERDICT_IMPOSSIBLE;
        const Finding finding = number == 1 ? search_all_orders(teardown) : GAVE_UP;
        teardown->spares_loops = false;
        if (finding == FOUND_ORDER && teardown_run(teardown))
            return VERDICT_FEASIBLE;
        if (finding == FOUND_NONE)
            return VERDICT_IMPOSSIBLE;
    }
    return VERDICT_NOT_FOUND;
}

static void list_faults(Plan *plan, const Yard *yard, const YardIndex *faults, size_t count)
{
    plan->fault_count = count;
    for (size_t i = 0; i < count; i++)
        yard_coordinates(yard, faults[i], plan->faults[i]);
}

static bool find_remedy(Teardown *teardown, bool adds_seeds)
{
    const size_t rounds =
        passes_within(teardown->yard, REMEDY_CELLS, LEAST_REMEDY_ROUNDS, MOST_REMEDY_ROUNDS);
    for (size_t round = 0; round < rounds; round++) {
        const size_t cubes = teardown->yard->cube_count;
        if (!remedy_add(teardown, adds_seeds))
            return false;
        const bool resumes = yard_is_large(teardown->yard) && teardown->yard->cube_count == cubes;
        if (resumes ? teardown_resume(teardown) : attempt_plainly(teardown))
            return true;
    }
    return false;
}

static bool write_steps(Plan *plan, const Teardown *teardown, const ShoalShape *shape,
                        ShoalError *error)
{
    const Yard *yard = teardown->yard;
    if (!(plan->steps = allocate(teardown->vacated_count, sizeof *plan->steps, error)))
        return false;
    for (size_t i = teardown->vacated_count; i-- > 0;) {
        const YardIndex spot = teardown->vacated[i];
        const uint16_t bits = yard->bits[spot];
        if (!(bits & (YARD_CUBE | YARD_USED)))
            continue;
        PlanStep *step = &plan->steps[plan->step_count++];
        yard_coordinates(yard, spot, step->cell);
        step->rule = teardown->rules[spot] | (bits & YARD_USED ? RULE_PASSAGE : 0) |
                     (bits & YARD_SCAFFOLD ? RULE_SCAFFOLD : 0) |
                     (bits & YARD_SEED ? RULE_SEED : 0);
        plan->scaffolds += (bits & YARD_SCAFFOLD) != 0;
        plan->extra_seeds += (bits & YARD_SEED) != 0;
    }
    plan->extra_seeds -= shape->seeds;
    return true;
}

/* Returns whether the teardown ends with an order. */
static bool solve(Plan *plan, Teardown *teardown, const PlanRequest *request)
{
    YardIndex faults[MOST_FAULTS];
    list_faults(plan, teardown->yard, faults,
                feet_find_unseeded(teardown->yard, faults, MOST_FAULTS));
    plan->has_unseeded_feet = plan->fault_count > 0;
    plan->verdict = plan->has_unseeded_feet ? VERDICT_IMPOSSIBLE : judge(teardown);
    if (plan->verdict == VERDICT_FEASIBLE || request->verdict_alone)
        return plan->verdict == VERDICT_FEASIBLE;
    if (plan->has_unseeded_feet && !feet_support(teardown, request->adds_seeds))
        return false;
    if (plan->has_unseeded_feet && judge(teardown) == VERDICT_FEASIBLE)
        return true;
    attempt_plainly(teardown);
    if (!plan->has_unseeded_feet)
        list_faults(plan, teardown->yard, faults,
                    remedy_find_faults(teardown, faults, MOST_FAULTS));
    return find_remedy(teardown, request->adds_seeds);
}

bool plan_create(Plan *plan, const ShoalShape *shape, const PlanRequest *request, ShoalError *error)
{
    Yard yard;
    Teardown teardown = {0};
    *plan = (Plan){0};
    const bool ok = yard_create(&yard, shape, request->vessel, error) &&
                    teardown_create(&teardown, &yard, error) &&
                    (!solve(plan, &teardown, request) ||
                     ((!request->quickens || pace_quicken(&teardown, error)) &&
                      write_steps(plan, &teardown, shape, error)));
    teardown_free(&teardown);
    yard_free(&yard);
    return ok;
}

void plan_free(Plan *plan)
{
    free(plan->steps);
}

Vessel vessel_of(const ShoalTank *given, double x, double y)
{
    const ShoalTank tank = tank_fitted(given);
    const Container own = tank_container(&tank);
    const Vector cell = tank_cell(&tank);
    const double radius = own.radius > 0 ? own.radius : 0.5 * fmin(own.length, own.width);
    return (Vessel){radius / fmax(cell.at[0], cell.at[1]), own.height / cell.at[2], {x, y}};
}

PlanRequest plan_request_for(const ShoalShape *shape, const ShoalTank *tank)
{
    return (PlanRequest){.vessel = vessel_of(tank, 0.5 * shape->size[0], 0.5 * shape->size[1]),
                         .adds_seeds = tank->extra_seeds};
}
