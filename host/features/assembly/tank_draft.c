#include "features/assembly/tank_draft.h"

#include <math.h>
#include <stdlib.h>

#include "control/planner/order.h"
#include "engine/draft_body.h"
#include "features/assembly/growth.h"
#include "features/assembly/lattice.h"
#include "features/assembly/parts.h"

uint32_t steps_of(const ShoalTank *tank, double seconds)
{
    return (uint32_t)fmin(fmax(round(seconds / tank->timestep), seconds > 0.0), BATCH_MAX_STEPS);
}

static uint32_t first_order(const ShoalAssembly *assembly)
{
    return assembly->strategy % assembly->order_kinds * assembly->blueprint.stage_count;
}

static void draft_rank(const Draft *draft, size_t number, size_t place, const int at[3],
                       uint32_t rank)
{
    const uint32_t cell = lattice_cell(&draft->layout, at);
    draft->cell_orders[number * draft->layout.target_cubes + place] = cell;
    draft->cell_ranks[number * draft->layout.cell_slots + cell] = rank;
}

static bool draft_order(const Draft *draft, size_t number, const Stage *stage,
                        enum Strategy strategy, ShoalError *error)
{
    for (size_t place = 0; place < draft->layout.target_cubes; place++)
        draft->cell_orders[number * draft->layout.target_cubes + place] = NO_CELL;
    if (strategy == STRATEGY_PLANNED) {
        for (size_t place = 0; place < stage->plan.step_count; place++) {
            const PlanStep *step = &stage->plan.steps[place];
            const int at[3] = {stage->corner[0] + step->cell[0], stage->corner[1] + step->cell[1],
                               step->cell[2]};
            draft_rank(draft, number, place, at, step->rule);
        }
        return true;
    }
    RankedCube *order = order_of(stage->shape, strategy, error);
    for (size_t place = 0; order && place < stage->shape->cubes; place++) {
        int at[3];
        stage_coordinates(stage, order[place].cell, at);
        draft_rank(draft, number, place, at, order[place].rank);
    }
    const bool ok = order != NULL;
    free(order);
    return ok;
}

static bool draft_orders(const Draft *draft, const ShoalAssembly *assembly, ShoalError *error)
{
    for (uint32_t i = 0; i < draft->layout.stage_count; i++)
        if (!draft_order(draft, first_order(assembly) + i, &assembly->blueprint.stages[i],
                         assembly->strategy, error))
            return false;
    return true;
}

/* Quarter turns about the axes whose other two edges are equal, and for a cube thirds of a turn. */
static void list_fits(Vector edges, PartSettings *parts)
{
    const bool is_cubic = vector_least(edges) == vector_largest(edges);
    for (int axis = 0; axis < 3; axis++)
        if (edges.at[(axis + 1) % 3] == edges.at[(axis + 2) % 3])
            parts->fits[parts->fit_count++] =
                packed_rotation(rotation_about(vector_axis(axis), M_PI / 2));
    for (int side = -1; is_cubic && side <= 1; side += 2)
        parts->fits[parts->fit_count++] = (Float4){0.5f, 0.5f, 0.5f, 0.5f * (float)side};
}

static Pose principal_pose(const ShoalAssembly *assembly, const Drafting *drafting, uint32_t body)
{
    return pose_product(pose_in_part(assembly, drafting->scene, body),
                        colliders_frame(drafting->colliders, assembly->parts.first_body + body));
}

static PartSettings part_settings(const ShoalAssembly *assembly, const Drafting *drafting)
{
    const Parts *own = &assembly->parts;
    const ShoalScene *scene = drafting->scene;
    const Vector edges = tank_part(&assembly->tank);
    const Pose frame = pose_inverse(pose_product(
        pose_in_part(assembly, scene, 0), colliders_frame(drafting->colliders, own->first_body)));
    PartSettings parts = {.half_edges = scaled_vector(edges.at, 0.5),
                          .anchor = scaled_vector(frame.at.at, 1),
                          .turn = packed_rotation(frame.turn),
                          .fits = {{.w = 1}},
                          .fit_count = 1,
                          .is_box = !own->first_module || own->is_symmetric,
                          .is_cube =
                              !own->first_module && vector_least(edges) == vector_largest(edges),
                          .is_module = own->first_module > 0,
                          .first_body = own->first_body,
                          .body_count = bodies_in_part(assembly, scene)};
    parts.anchor.w = (float)vector_length(frame.at);
    if (parts.is_box)
        list_fits(edges, &parts);
    if (own->first_module) {
        const SceneModule *first = &scene->population.modules[own->first_module];
        parts.first_connector = first->first_connector;
        parts.connector_count = (uint32_t)module_mechanism(first)->connector_count;
    }
    for (uint32_t k = 0, end = 0; k < MOST_SPECIES; k++)
        parts.species_end[k] = end = k + 1 < own->species_count
                                         ? end + (uint32_t)own->species[k].count
                                         : part_total(assembly);
    return parts;
}

static TankSettings tank_settings(const ShoalAssembly *assembly, const Drafting *drafting)
{
    const ShoalTank *tank = &assembly->tank;
    const double response = damped_response(drafting->plan->world.linear_damping, tank->timestep);
    const Vector cell = tank_cell(tank);
    const int *corner = last_stage(&assembly->blueprint)->corner;
    return (TankSettings){
        .timestep = (float)tank->timestep,
        .strategy_parameter = (float)tank->strategy_parameter,
        .corner = {corner[0], corner[1]},
        .near_field = {(float)(tank->near_field * response),
                       (float)(tank->lock_distance / tank->cube_size),
                       (float)cos(0.5 * tank->lock_angle), 0.0f},
        .cell = {(float)cell.at[0], (float)cell.at[1], (float)cell.at[2],
                 (float)vector_least(cell)},
        .parts = part_settings(assembly, drafting),
        .sink_strength = (float)tank_sink_strength(tank),
        .can_complete = assembly->sequel == SEQUEL_STOP,
        .releases = assembly->sequel == SEQUEL_RELEASE,
        .structure_body = assembly->parts.structure_body,
        .strategy = assembly->strategy,
        .replenish = tank->replenish,
        .can_stall = assembly->can_stall,
        .stall_steps = steps_of(tank, tank->stall_time),
        .wait_guess = (float)(tank_wait_guess(tank) / tank->timestep),
        /* A world with a tolerance refines its steps instead. */
        .burst_depth = drafting->scene->tolerance > 0 ? INFINITY : (float)tank_burst_depth(tank),
        .longest_timer = (float)(longest_timer(tank, assembly->strategy) / tank->timestep),
        .first_order = first_order(assembly),
        .spare_cubes = assembly->spare_cubes,
        .cycle_steps = steps_of(tank, tank->cycle_period),
        .most_open = tank->open_cells ? (uint32_t)tank->open_cells : assembly->free_cubes,
        .clearing_steps = steps_of(tank, tank->clearing_time),
        .misplace_rate = (float)tank->misplace_rate,
        .dead_rate = (float)tank->dead_module_rate,
        .damaged_cubes = (uint32_t)ceil(tank->damage * (double)assembly->shape->cubes - 1e-9),
        .reverse_steps = steps_of(tank, tank->reverse_period),
        .forward_steps = steps_of(tank, tank_forward_time(tank)),
    };
}

/* A placed module collides as its box. */
static void draft_placed_part(const ShoalAssembly *assembly, const Draft *draft)
{
    const ShoalTank *tank = &assembly->tank;
    const Vector edges = tank_part(tank);
    const uint32_t slot = draft->layout.body_slots - SCENERY_SLOTS + SCENERY_STRUCTURE,
                   part = assembly->parts.first_body;
    draft_scenery(draft, 0, SCENERY_STRUCTURE, lattice_origin(&assembly->blueprint, tank),
                  scaled_vector(edges.at, 0.5), (Material){0});
    draft->material[slot] = draft->material[part];
    draft->first_part[slot] = assembly->parts.first_module ? 0 : draft->first_part[part];
    draft->inner_radius[slot] = (float)(0.5 * vector_least(edges));
    draft->outer_radius[slot] = (float)(0.5 * vector_length(edges));
}

static void draft_structure(const ShoalAssembly *assembly, const Draft *draft)
{
    TankState *tank = draft->tanks;
    lattice_fill(&assembly->blueprint, &draft->layout, starts_built(assembly), draft->cells);
    for (uint32_t cell = 0; cell < draft->layout.cell_slots; cell++)
        if (draft->cells[cell] & CELL_FILLED) {
            draft->locks[tank->placed++] = (Lock){cell, 0};
            tank->correct += (draft->cells[cell] & CELL_FINAL) != 0;
        } else {
            tank->missing += (draft->cells[cell] & CELL_TARGET) != 0;
        }
    for (size_t i = 0; assembly->parts.wanted && i < shape_volume(assembly->shape->size); i++) {
        int at[3];
        stage_coordinates(last_stage(&assembly->blueprint), i, at);
        draft->cell_species[lattice_cell(&draft->layout, at)] = assembly->parts.wanted[i];
    }
}

static void draft_modules(const ShoalAssembly *assembly, const Drafting *drafting)
{
    const Draft *draft = drafting->draft;
    const PartSettings *parts = &draft->tank_settings->parts;
    for (uint32_t body = 0; body < parts->body_count; body++) {
        const Pose pose = pose_within(principal_pose(assembly, drafting, 0),
                                      principal_pose(assembly, drafting, body));
        draft->postures[body] = (Posture){scaled_vector(pose.at.at, 1), packed_rotation(pose.turn)};
    }
    for (uint32_t i = 0; i < parts->connector_count; i++)
        draft->part_docking[i] = draft->docking[parts->first_connector + i];
    /* Or they would dock with each other on the way. */
    for (uint32_t i = 0; i < parts->connector_count * assembly->free_cubes; i++)
        draft->docking[parts->first_connector + i] = DOCKING_OFF;
}

bool draft_assembly(const ShoalAssembly *assembly, const Drafting *drafting, ShoalError *error)
{
    const Draft *draft = drafting->draft;
    const PartSettings *parts = &draft->tank_settings->parts;
    *draft->tank_settings = tank_settings(assembly, drafting);
    draft_placed_part(assembly, draft);
    draft_structure(assembly, draft);
    if (has_controls(assembly->strategy))
        *draft->controls =
            (Controls){.causes = WOKEN_BY_START, .locks_seen = draft->tanks->placed, .pump = 1};
    /* A strategy's own slots are taken last, so that having them changes no bit. */
    const uint32_t spare = assembly->spare_cubes, usual = spare - release_slots_of(assembly);
    for (uint32_t i = 0; i < spare; i++) {
        const uint32_t body = parts->first_body + assembly->free_cubes + (usual + i) % spare;
        draft->role[body] = ROLE_ABSENT;
        draft->velocity[body] = (Float4){0};
        draft->absent_cubes[draft->tanks->absent_cubes++] = body;
    }
    if (parts->is_module)
        draft_modules(assembly, drafting);
    return draft_orders(draft, assembly, error);
}
