#include "tools/viewer/edit/verdict.h"

#include <stdio.h>
#include <string.h>

#include "base/plural.h"
#include "shoal/assembly.h"

bool tank_for_target(const ShoalShape *shape, ShoalTank *tank, ShoalError *error)
{
    ShoalTank *made = shoal_tank_create(NULL, error);
    const bool ok = made && (vessel_holds(plan_request_for(shape, made).vessel, shape) ||
                             shoal_assembly_fit_tank(NULL, shape, made, error));
    if (ok)
        *tank = *made;
    shoal_tank_free(made);
    return ok;
}

static void describe(const Plan *plan, TargetVerdict *verdict)
{
    const char *finding =
        plan->verdict == VERDICT_IMPOSSIBLE ? "No order exists" : "No order was found";
    if ((verdict->is_feasible = plan->verdict == VERDICT_FEASIBLE))
        snprintf(verdict->words, sizeof verdict->words,
                 "Feasible: every cube attaches, and has a clear way in.");
    else if (plan->step_count > 0)
        snprintf(verdict->words, sizeof verdict->words,
                 "%s for the red cubes. The planned strategy builds it with %zu extra seed%s and "
                 "%zu scaffold cube%s.",
                 finding, plan->extra_seeds, plural(plan->extra_seeds), plan->scaffolds,
                 plural(plan->scaffolds));
    else
        snprintf(verdict->words, sizeof verdict->words,
                 "%s for the red cubes, and no scaffold that helps.", finding);
    verdict->fault_count = plan->fault_count;
    memcpy(verdict->faults, plan->faults, sizeof plan->faults);
}

bool verdict_on(const ShoalShape *shape, TargetVerdict *verdict, ShoalError *error)
{
    *verdict = (TargetVerdict){0};
    const char *excuse = !shape ? "Add a cube to start."
                         : !shape_check_growable(shape, NULL)
                             ? "Some cubes have no path to a seed. Join them, or give them a seed."
                         : shape->cubes > VERDICT_MOST_CUBES
                             ? "Too large to plan as you go; save it, and run shoal plan."
                             : NULL;
    if (excuse) {
        snprintf(verdict->words, sizeof verdict->words, "%s", excuse);
        return true;
    }
    ShoalTank tank;
    if (!tank_for_target(shape, &tank, error))
        return false;
    const PlanRequest request = plan_request_for(shape, &tank);
    Plan plan = {0};
    const bool ok = plan_create(&plan, shape, &request, error);
    if (ok)
        describe(&plan, verdict);
    plan_free(&plan);
    return ok;
}
