/* shoal plan */
#include "control/planner/plan.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/count_of.h"
#include "base/error.h"
#include "base/plural.h"
#include "geometry/sketch.h"
#include "io/shapes/shape_file.h"
#include "io/text/json_writer.h"
#include "tools/cli/claim.h"
#include "tools/cli/help.h"
#include "tools/cli/layer_picture.h"
#include "tools/cli/shape_flags.h"
#include "tools/cli/tank_arguments.h"
#include "tools/cli/warnings.h"

enum {
    MOST_CUBES_TO_TURN = 20000,
    MOST_LISTED_CELLS = 12
};

static const char *const turns[] = {"-z", "x", "-x", "y", "-y"};

typedef struct Planning {
    TankArguments given;
    PlanRequest request;
    bool is_tank_fitted;
    ShoalError stranded; /* Says which cubes have no path to a seed, if any. */
    Plan plan;
    double seconds;
    bool turn_helps[COUNT_OF(turns)];
} Planning;

static bool read_shape(Planning *planning, const Arguments *arguments, ShoalError *error)
{
    ShoalShape **shape = &planning->given.shape;
    const char *turn = arguments_value(arguments, "--turn");
    if (!(*shape = shape_flags_import_aloud(arguments, arguments->operand, error)) || !turn)
        return *shape != NULL;
    ShoalShape *turned = shape_turned(*shape, turn, error);
    shoal_shape_free(*shape);
    return (*shape = turned) != NULL;
}

static bool try_turns(Planning *planning, ShoalError *error)
{
    bool ok = true;
    for (size_t i = 0;
         ok && i < COUNT_OF(turns) && planning->given.shape->cubes <= MOST_CUBES_TO_TURN; i++) {
        ShoalShape *turned = shape_turned(planning->given.shape, turns[i], error);
        PlanRequest request =
            turned ? plan_request_for(turned, planning->given.tank) : (PlanRequest){0};
        Plan plan = {.verdict = VERDICT_IMPOSSIBLE};
        request.verdict_alone = true;
        ok = turned &&
             (!vessel_holds(request.vessel, turned) || !shape_check_growable(turned, NULL) ||
              plan_create(&plan, turned, &request, error));
        planning->turn_helps[i] = plan.verdict == VERDICT_FEASIBLE;
        plan_free(&plan);
        shoal_shape_free(turned);
    }
    return ok;
}

static bool make_plan(Planning *planning, const Arguments *arguments, ShoalError *error)
{
    TankArguments *given = &planning->given;
    planning->plan.verdict = VERDICT_IMPOSSIBLE;
    if (!shape_check_growable(given->shape, &planning->stranded))
        return tank_arguments_read_tank(given, arguments, false, error);
    if (!tank_arguments_read_tank(given, arguments, arguments_value(arguments, "--fit-tank"),
                                  error))
        return false;
    planning->is_tank_fitted =
        !vessel_holds(plan_request_for(given->shape, given->tank).vessel, given->shape);
    if (planning->is_tank_fitted && !tank_arguments_read_tank(given, arguments, true, error))
        return false;
    planning->request = plan_request_for(given->shape, given->tank);
    if (!vessel_holds(planning->request.vessel, given->shape))
        return BAD_INPUT(error, "%s: does not fit the tank; enlarge it, or leave its size unset",
                         given->shape->name);
    planning->request.quickens = true;
    const double start = clock_seconds();
    const bool ok = plan_create(&planning->plan, given->shape, &planning->request, error);
    planning->seconds = clock_seconds() - start;
    return ok && (planning->plan.verdict == VERDICT_FEASIBLE || try_turns(planning, error));
}

static const char *reason_for(const Planning *planning)
{
    const Plan *plan = &planning->plan;
    return *planning->stranded.message ? planning->stranded.message
           : plan->verdict == VERDICT_FEASIBLE
               ? "Every cube attaches, and has a clear way in from open fluid"
           : plan->has_unseeded_feet ? "No order exists: a foot with no seed would have to go in "
                                       "between the floor and the cube above it"
           : plan->verdict == VERDICT_IMPOSSIBLE
               ? "No order exists: in every one, some cube has no way in with room to spare"
               : "No order was found, though one may exist: in each that was tried, some cube has "
                 "no way in with room to spare";
}

typedef bool Selection(const ShoalShape *shape, const PlanStep *step);

static bool is_cube(const ShoalShape *shape, const PlanStep *step)
{
    (void)shape;
    return !(step->rule & RULE_PASSAGE);
}

static bool is_scaffold(const ShoalShape *shape, const PlanStep *step)
{
    (void)shape;
    return step->rule & RULE_SCAFFOLD;
}

static void write_json_steps(JsonWriter *json, const char *key, const Planning *planning,
                             Selection *selects)
{
    json_begin_list(json, key);
    for (size_t i = 0; selects && i < planning->plan.step_count; i++)
        if (selects(planning->given.shape, &planning->plan.steps[i]))
            json_cell(json, planning->plan.steps[i].cell);
    json_end_list(json);
}

static void write_json(Text *text, const Planning *planning)
{
    static const char *const verdicts[] = {"feasible", "impossible", "not-found"};
    const Plan *plan = &planning->plan;
    const bool is_feasible = plan->verdict == VERDICT_FEASIBLE;
    JsonWriter json = json_begin(text);
    json_string(&json, "shape", planning->given.shape->name);
    json_integer(&json, "cubes", planning->given.shape->cubes);
    json_bool(&json, "feasible", is_feasible);
    json_string(&json, "verdict", verdicts[plan->verdict]);
    json_string(&json, "reason", reason_for(planning));
    json_bool(&json, "tank_fitted", planning->is_tank_fitted);
    json_number(&json, "wall_seconds", planning->seconds);
    write_json_steps(&json, "order", planning, is_feasible ? is_cube : NULL);
    json_begin_list(&json, "faults");
    for (size_t i = 0; i < plan->fault_count; i++)
        json_cell(&json, plan->faults[i]);
    json_end_list(&json);
    json_begin_list(&json, "turns");
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        if (planning->turn_helps[i])
            json_string(&json, NULL, turns[i]);
    json_end_list(&json);
    if (!is_feasible && plan->step_count) {
        json_begin_object(&json, "remedy");
        write_json_steps(&json, "extra_seeds", planning, plan_adds_seed);
        write_json_steps(&json, "scaffolds", planning, is_scaffold);
        write_json_steps(&json, "order", planning, is_cube);
        json_end_object(&json);
    }
    warnings_write_json(&json, NULL);
    json_end(&json);
}

static void write_cells(Text *text, const char *label, const Planning *planning, Selection *selects)
{
    size_t count = 0;
    for (const PlanStep *step = planning->plan.steps;
         step < planning->plan.steps + planning->plan.step_count; step++)
        if (selects(planning->given.shape, step) && count++ < MOST_LISTED_CELLS)
            text_printf(text, "%s %d,%d,%d", count == 1 ? label : "", step->cell[0], step->cell[1],
                        step->cell[2]);
    if (count > MOST_LISTED_CELLS)
        text_printf(text, " and %zu more", count - MOST_LISTED_CELLS);
    text_printf(text, "%s", count ? "\n" : "");
}

static void write_remedy(Text *text, const Planning *planning)
{
    const Plan *plan = &planning->plan;
    if (plan->step_count)
        text_printf(text,
                    "\nIt can be built with %zu extra seed%s and %zu scaffold cube%s, which "
                    "--strategy planned adds.\n",
                    plan->extra_seeds, plural(plan->extra_seeds), plan->scaffolds,
                    plural(plan->scaffolds));
    else
        text_printf(text, "\nNo scaffold was found that helps%s.\n",
                    planning->request.adds_seeds ? "" : "; try it with extra_seeds");
    write_cells(text, "Extra seeds:", planning, plan_adds_seed);
    write_cells(text, "Scaffolds:  ", planning, is_scaffold);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        if (planning->turn_helps[i])
            text_printf(text, "%s%s", count++ ? " or " : "It needs no remedy with --turn ",
                        turns[i]);
    text_printf(text, "%s", count ? ".\n" : "");
}

static void write_summary(Text *text, const Planning *planning)
{
    const ShoalShape *shape = planning->given.shape;
    const bool is_feasible = planning->plan.verdict == VERDICT_FEASIBLE;
    text_printf(text, "%s: %zu cube%s, %s\n%s.\n", shape->name, shape->cubes, plural(shape->cubes),
                is_feasible ? "feasible" : "not feasible as it stands", reason_for(planning));
    if (*planning->stranded.message)
        return;
    if (planning->is_tank_fitted)
        text_printf(text, "It is too large for the tank, so the plan is for --fit-tank.\n");
    if (!is_feasible) {
        text_printf(text, "\n");
        layer_picture_of_plan(text, shape, &planning->plan);
        write_remedy(text, planning);
    }
    write_cells(text, "Order (x,y,z):", planning, is_cube);
}

/* With the extra seeds, and with each cube's place in the order as its priority. */
static bool save(const Planning *planning, const char *path, ShoalError *error)
{
    const Plan *plan = &planning->plan;
    ShoalShape *shape = planning->given.shape;
    if (plan->step_count == 0 || plan->scaffolds)
        return BAD_INPUT(error,
                         "--out: a shape's file can hold only an order that needs no scaffold");
    free(shape->marks.priorities);
    if (!(shape->marks.priorities = allocate(shape_volume(shape->size), sizeof(int32_t), error)))
        return false;
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        shape->marks.priorities[i] = SHAPE_NO_PRIORITY;
    int32_t place = 0;
    for (const PlanStep *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        if (step->rule & RULE_PASSAGE)
            continue;
        const size_t index = shape_index(shape->size, step->cell[0], step->cell[1], step->cell[2]);
        shape->marks.priorities[index] = place++;
        shape->cells[index] = step->rule & RULE_SEED ? SHOAL_CELL_SEED : SHOAL_CELL_CUBE;
    }
    return shoal_shape_save(shape, path, error);
}

static bool run_plan(const Arguments *arguments, Report *report, ShoalError *error)
{
    Planning planning = {0};
    Claim *out = NULL;
    bool ok = read_shape(&planning, arguments, error) &&
              claim_stake(&out, arguments, "--out", &output_shape, error) &&
              make_plan(&planning, arguments, error);
    if (ok && out && !shape_file_keeps_marks(claim_path(out)))
        warning_give(
            "%s cannot hold the seeds or the order, which only .txt, .csv and .json keep\n",
            claim_path(out));
    if (ok)
        (arguments->json ? write_json : write_summary)(&report->text, &planning);
    ok = ok && (!out || save(&planning, claim_path(out), error));
    plan_free(&planning.plan);
    shoal_tank_free(planning.given.tank);
    shoal_shape_free(planning.given.shape);
    return ok;
}

const Command plan_command = {
    .name = "plan",
    .operand = "SHAPE",
    .summary = "Find an order of assembly that leaves no hole",
    .examples = "  shoal plan torus\n"
                "  shoal plan teapot.stl --size 12 --join --json\n"
                "  shoal plan table.txt --turn -z --out upturned.txt\n"
                "  shoal plan table.txt --set extra_seeds=off\n",
    .flags = {{"--turn", "AXIS", "First turn the shape so that this axis points up"},
              {"--out", "FILE", "Save the shape with its seeds, and the order as priorities"},
              {"--fit-tank", NULL, "Size the tank to the shape"},
              SHAPE_FLAGS,
              FORCE_FLAG},
    .parameter = shoal_tank_parameter,
    .explain_operand = help_explain_shape,
    .run = run_plan,
};
