#include "simulation/pool.h"

#include <math.h>

#include "base/error.h"
#include "features/assembly/tank_scene.h"
#include "simulation/tanks.h"

/* Keeps the pool to a modest share of any device's memory. */
#define MOST_CELLS 3e7

PoolKind pool_kind(const ShoalAssembly *prepared)
{
    const ShoalTank *tank = &prepared->tank;
    const uint32_t substeps = tank->substeps > 0
                                  ? (uint32_t)tank->substeps
                                  : substeps_for(tank->timestep, tank_net_gravity(tank),
                                                 0.5 * vector_least(tank_part(tank)));
    const double scale = prepared->strategy == STRATEGY_PLANNED ? 1 / tank->cube_size : 0;
    return (PoolKind){
        prepared->tank.timestep,
        tank_cube_mass(&prepared->tank),
        prepared->free_cubes,
        substeps,
        tank->restitution > 0,
        prepared->tank.grow_first,
        prepared->blueprint.has_leaks,
        prepared->spare_cubes,
        prepared->file ? prepared->file->digest : has_controls(prepared->strategy),
        {scale * tank->tank_radius, scale * tank->tank_height, scale > 0 && tank->extra_seeds},
        {tank->cube_length, tank->cube_size, tank->cube_height, tank->clearance, tank->bevel,
         tank->tank_length, tank->tank_width}};
}

ShoalAssembly *pool_create(const ShoalShape *first, const ShoalShape *shape, Entrant example,
                           size_t most_tanks, ShoalDevice *device, ShoalError *error)
{
    ShoalAssembly *pool = allocate(1, sizeof *pool, error);
    if (pool)
        pool->file = strategy_file_share(example.file);
    if (pool && assembly_prepare(pool, first, shape, example.tank, &example.options, error)) {
        const uint32_t busy = batch_busy_run_count(device, pool->free_cubes + pool->spare_cubes);
        const double roomy = ceil(MOST_CELLS / (double)shape_volume(pool->blueprint.size));
        pool->options.runs = (uint32_t)fmin(fmin(busy, roomy), (double)most_tanks);
        pool->is_pool = true;
        pool->order_kinds = STRATEGY_COUNT;
        if (assembly_start(pool, device, error))
            return pool;
    }
    shoal_assembly_free(pool);
    return NULL;
}

bool pool_admit(ShoalAssembly *pool, const uint32_t *tanks, const Entrant *entrants, size_t count,
                ShoalError *error)
{
    Draft draft;
    if (!batch_redraft(pool->batch, tanks, count, &draft, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        ShoalAssembly guest = *pool;
        if (!assembly_configure(&guest, entrants[i].tank, &entrants[i].options, error) ||
            !tanks_draft_run(&guest, tanks[i], error))
            return false;
    }
    return batch_restart(pool->batch, error) && assembly_read_tanks(pool, error);
}
