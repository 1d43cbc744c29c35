#include "features/assembly/blueprint.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

ShoalCell stage_cell(const Stage *stage, const int at[3])
{
    return shoal_shape_cell(stage->shape, at[0] - stage->corner[0], at[1] - stage->corner[1],
                            at[2] - stage->corner[2]);
}

void stage_coordinates(const Stage *stage, size_t index, int at[3])
{
    shape_coordinates(stage->shape->size, index, at);
    for (int axis = 0; axis < 3; axis++)
        at[axis] += stage->corner[axis];
}

void stage_first_seed(const Stage *stage, int at[3])
{
    const uint8_t *cells = stage->shape->cells;
    const uint8_t *seed = memchr(cells, SHOAL_CELL_SEED, shape_volume(stage->shape->size));
    stage_coordinates(stage, (size_t)(seed - cells), at);
}

static bool is_seeded_on(const Stage *last, const Stage *first)
{
    for (size_t i = 0; i < (size_t)last->shape->size[0] * (size_t)last->shape->size[1]; i++) {
        int at[3];
        stage_coordinates(last, i, at);
        if (last->shape->cells[i] == SHOAL_CELL_SEED && stage_cell(first, at) != SHOAL_CELL_EMPTY)
            return true;
    }
    return false;
}

static void line_up(Stage *first, Stage *last)
{
    for (int axis = 0; axis < 2; axis++)
        last->corner[axis] = last->shape->margin[axis] - first->shape->margin[axis];
    int seed[3], last_seed[3];
    stage_first_seed(first, seed);
    stage_first_seed(last, last_seed);
    const bool keeps_places = is_seeded_on(last, first);
    for (int axis = 0; axis < 2; axis++) {
        last->corner[axis] += keeps_places ? 0 : seed[axis] - last_seed[axis];
        if (last->corner[axis] < 0) {
            first->corner[axis] = -last->corner[axis];
            last->corner[axis] = 0;
        }
    }
}

static bool add_stage(Blueprint *blueprint, const ShoalShape *shape, ShoalError *error)
{
    return shape_check_growable(shape, error) &&
           (blueprint->stages[blueprint->stage_count++].shape = shape_copy(shape, error));
}

bool blueprint_create(Blueprint *blueprint, const ShoalShape *first, const ShoalShape *last,
                      ShoalError *error)
{
    *blueprint = (Blueprint){0};
    if ((first && !add_stage(blueprint, first, error)) || !add_stage(blueprint, last, error))
        return false;
    if (first)
        line_up(&blueprint->stages[0], &blueprint->stages[1]);
    for (const Stage *stage = blueprint->stages; stage <= last_stage(blueprint); stage++)
        for (int axis = 0; axis < 3; axis++) {
            const int end = stage->corner[axis] + stage->shape->size[axis];
            blueprint->size[axis] = end > blueprint->size[axis] ? end : blueprint->size[axis];
        }
    return true;
}

void blueprint_free(Blueprint *blueprint)
{
    for (uint32_t i = 0; i < blueprint->stage_count; i++) {
        shoal_shape_free(blueprint->stages[i].shape);
        plan_free(&blueprint->stages[i].plan);
    }
}

void blueprint_widen(Blueprint *blueprint, const int margin[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const int low = axis < 2 ? margin[axis] : 0;
        blueprint->size[axis] += low + margin[axis];
        for (uint32_t i = 0; i < blueprint->stage_count; i++)
            blueprint->stages[i].corner[axis] += low;
    }
}

static PlanRequest request_for(const Blueprint *blueprint, const Stage *stage,
                               const ShoalTank *tank)
{
    return (PlanRequest){.vessel = vessel_of(tank, 0.5 * blueprint->size[0] - stage->corner[0],
                                             0.5 * blueprint->size[1] - stage->corner[1]),
                         .adds_seeds = tank->extra_seeds};
}

bool blueprint_plan(Blueprint *blueprint, const ShoalTank *tank, bool quickens, ShoalError *error)
{
    int margin[3] = {0, 0, 0};
    for (Stage *stage = blueprint->stages; stage <= last_stage(blueprint); stage++) {
        PlanRequest request = request_for(blueprint, stage, tank);
        request.quickens = quickens;
        if (!vessel_holds(request.vessel, stage->shape))
            return BAD_INPUT(
                error,
                "%s: the planned strategy takes the tank for the largest cylinder inside it, and "
                "the cells for cubes, and the shape does not fit that; enlarge the tank",
                stage->shape->name);
        if (!plan_create(&stage->plan, stage->shape, &request, error))
            return false;
        if (stage->plan.step_count == 0)
            return BAD_INPUT(
                error,
                "%s: no plan was found, even with scaffolds; `shoal plan` shows the cells at fault",
                stage->shape->name);
        for (size_t i = 0; i < stage->plan.step_count; i++)
            for (int axis = 0; axis < 3; axis++) {
                const int at = stage->corner[axis] + stage->plan.steps[i].cell[axis];
                margin[axis] = (int)fmax(margin[axis], fmax(-at, at + 1 - blueprint->size[axis]));
            }
    }
    blueprint_widen(blueprint, margin);
    return true;
}
