#include "features/assembly/tank_draft.h"

#include <math.h>
#include <stdlib.h>

#include "control/planner/order.h"
#include "engine/draft_body.h"
#include "features/assembly/growth.h"
#include "features/assembly/lattice.h"

Stepping tank_stepping(const ShoalTank *tank)
{
    const uint32_t substeps =
        tank->substeps > 0
            ? (uint32_t)tank->substeps
            : substeps_for(tank->timestep, tank_net_gravity(tank), 0.5 * tank->cube_size);
    return stepping_for(tank->timestep, substeps, tank->restitution > 0.0);
}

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

bool draft_orders(const Draft *draft, const ShoalAssembly *assembly, ShoalError *error)
{
    for (uint32_t i = 0; i < draft->layout.stage_count; i++)
        if (!draft_order(draft, first_order(assembly) + i, &assembly->blueprint.stages[i],
                         assembly->strategy, error))
            return false;
    return true;
}

/* The kick that keeps a damped motion's mean energy, over three axes, at `energy`. */
static float balancing_kick(double energy, double inertia, double damping, double timestep)
{
    return (float)sqrt(-2.0 * energy / (3.0 * inertia) * expm1(-2.0 * damping * timestep));
}

static TankSettings tank_settings(const ShoalAssembly *assembly, uint64_t seed)
{
    const ShoalTank *tank = &assembly->tank;
    const double mass = tank_cube_mass(tank);
    const double damping = tank_linear_damping(tank);
    const double response = damped_response(damping, tank->timestep);
    (void)seed;
    (void)mass; // mass * TANK_GRAVITY * tank->weight_offset / tank_cube_inertia(tank);
    return (TankSettings){
        .near_field = {(float)(tank->near_field * response), (float)tank->lock_distance,
                       (float)cos(0.5 * tank->lock_angle), 0.0f},
        .sink_strength = (float)tank_sink_strength(tank),
        .cube_size = (float)tank->cube_size,
        .radius = (float)tank->tank_radius,
        .height = (float)tank->tank_height,

        .strategy = assembly->strategy,
        .replenish = tank->replenish,
        .can_stall = assembly->options.duration == 0.0,
        .stall_steps = steps_of(tank, tank->stall_time),
        .wait_guess = (float)(tank_wait_guess(tank) / tank->timestep),
        .burst_depth = (float)tank_burst_depth(tank),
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

static void draft_vessel(const Draft *draft, const ShoalAssembly *assembly, uint32_t world)
{
    const ShoalTank *tank = &assembly->tank;
    const Material material = {.friction = tank->friction, .restitution = tank->restitution};
    const Float4 origin = {0};
    const float half = (float)(0.5 * tank->cube_size);
    draft_scenery(draft, world, SCENERY_FLOOR, origin, (Float4){.z = 1.0f}, material);
    draft_scenery(draft, world, SCENERY_LID, (Float4){.z = (float)tank->tank_height},
                  (Float4){.z = -1.0f}, material);
    draft_scenery(draft, world, SCENERY_WALL, origin, (Float4){.w = (float)tank->tank_radius},
                  material);
    draft_scenery(draft, world, SCENERY_STRUCTURE, lattice_origin(&assembly->blueprint, tank),
                  (Float4){half, half, half, 0.0f}, material);
}

static void draft_structure(const Draft *draft, const ShoalAssembly *assembly, uint32_t world)
{
    const Layout *layout = &draft->layout;
    uint32_t *cells = draft->cells + (size_t)world * layout->cell_slots;
    Lock *locks = draft->locks + (size_t)world * layout->target_cubes;
    TankState *tank = &draft->tanks[world];
    lattice_fill(&assembly->blueprint, layout, starts_built(assembly), cells);
    for (uint32_t cell = 0; cell < layout->cell_slots; cell++)
        if (cells[cell] & CELL_FILLED) {
            locks[tank->placed++] = (Lock){cell, 0};
            tank->correct += (cells[cell] & CELL_FINAL) != 0;
        } else {
            tank->missing += (cells[cell] & CELL_TARGET) != 0;
        }
}

bool opening_find(const ShoalAssembly *assembly, Opening *opening, ShoalError *error)
{
    const ShoalTank *tank = &assembly->tank;
    const Blueprint *blueprint = &assembly->blueprint;
    *opening = (Opening){0};
    return tank->probe_distance > 0.0
               ? sites_probe(tank, blueprint, starts_built(assembly), &opening->probe, error)
               : sites_find(tank, starts_built(assembly) ? blueprint : NULL, assembly->free_cubes,
                            &opening->sites, error);
}

static void draft_cubes(const Draft *draft, const ShoalAssembly *assembly, const Opening *opening,
                        uint32_t world, uint64_t seed)
{
    const ShoalTank *tank = &assembly->tank;
    Cube cube = {
        .edge = tank->cube_size,
        .mass = tank_cube_mass(tank),
        .material = {.friction = tank->friction, .restitution = tank->restitution},
    };
    SitePicker picker = sites_picker(&opening->sites, tank, assembly->free_cubes, seed);
    for (uint32_t i = 0; i < assembly->free_cubes; i++) {
        cube.state = tank->probe_distance > 0.0 ? opening->probe : sites_pick(&picker);
        draft_cube(draft, world, i, &cube);
    }
    cube.state = (ShoalBodyState){.orientation = {1.0}};
    const size_t first = (size_t)world * draft->layout.body_slots;
    for (uint32_t i = assembly->free_cubes; i < assembly->batch->body_count; i++) {
        draft_cube(draft, world, i, &cube);
        draft->role[first + i] = ROLE_ABSENT;
        draft->velocity[first + i] = (Float4){0};
        draft->absent_cubes[first + draft->tanks[world].absent_cubes++] = i;
    }
}

static WorldPlan world_plan(const ShoalAssembly *assembly)
{
    const ShoalTank *tank = &assembly->tank;
    return (WorldPlan){
        .gravity = {0.0, 0.0, -tank_net_gravity(tank)},
        .linear_damping = tank_linear_damping(tank),
        .angular_damping = tank_angular_damping(tank),
        .drags_first = true,
        .body_count = assembly->batch->body_count,
        .boundary_count = SCENERY_WALL + 1,
        .last_step = assembly->last_step,
    };
}

void draft_tank(const Draft *draft, const ShoalAssembly *assembly, const Opening *opening,
                uint32_t run, uint64_t seed)
{
    const WorldPlan plan = world_plan(assembly);
    const uint32_t world = world_of_run(assembly, run);
    draft_world(draft, &assembly->batch->stepping, world, &plan);
    draft->tank_settings[world] = tank_settings(assembly, seed);
    const ShoalTank *tank = &assembly->tank;
    draft->stirring[world] = 1;
    draft->fluids[world] = (Fluid){
        .seed = {(uint32_t)seed, (uint32_t)(seed >> 32)},
        .thermal_kick = balancing_kick(tank->agitation, tank_cube_mass(tank),
                                       tank_linear_damping(tank), tank->timestep),
        .turning_kick =
            balancing_kick(tank->agitation * tank->agitation_torque, tank_cube_inertia(tank),
                           tank_angular_damping(tank), tank->timestep),
        .righting_kick = (float)(tank_cube_mass(tank) * TANK_GRAVITY * tank->weight_offset /
                                 tank_cube_inertia(tank) *
                                 damped_response(tank_angular_damping(tank), tank->timestep)),
        .entrainment = (float)-expm1(-tank_linear_damping(tank) * tank->timestep)};
    draft_vessel(draft, assembly, world);
    draft_structure(draft, assembly, world);
    draft_cubes(draft, assembly, opening, world, seed);
}

static bool redraft_orders(const ShoalAssembly *assembly, ShoalError *error)
{
    Storage *storage = &assembly->batch->storage;
    const Draft draft = {.cell_orders = storage_edit(storage, FIELD_cell_orders, error),
                         .cell_ranks = storage_edit(storage, FIELD_cell_ranks, error),
                         .layout = storage->layout};
    return draft.cell_orders && draft.cell_ranks && draft_orders(&draft, assembly, error) &&
           storage_send(storage, FIELD_cell_orders, error) &&
           storage_send(storage, FIELD_cell_ranks, error);
}

bool redraft_tanks(const ShoalAssembly *assembly, ShoalError *error)
{
    Storage *storage = &assembly->batch->storage;
    WorldSettings *worlds = storage_edit(storage, FIELD_settings, error);
    TankSettings *tanks = storage_edit(storage, FIELD_tank_settings, error);
    Float4 *materials = storage_edit(storage, FIELD_material, error);
    if (!worlds || !tanks || !materials)
        return false;
    const WorldPlan plan = world_plan(assembly);
    const Material material = {.friction = assembly->tank.friction,
                               .restitution = assembly->tank.restitution};
    for (uint32_t run = 0; run < assembly->options.runs; run++) {
        const size_t world = world_of_run(assembly, run), slots = storage->layout.body_slots;
        worlds[world] = world_settings(&assembly->batch->stepping, &plan);
        tanks[world] = tank_settings(assembly, assembly->options.seed + run);
        for (size_t slot = world * slots; slot < (world + 1) * slots; slot++)
            materials[slot] = packed_material(material);
    }
    return storage_send(storage, FIELD_settings, error) &&
           storage_send(storage, FIELD_tank_settings, error) &&
           storage_send(storage, FIELD_material, error) && redraft_orders(assembly, error);
}
