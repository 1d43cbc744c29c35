#include "features/assembly/pool.h"

#include <math.h>

#include "base/error.h"
#include "features/assembly/tank_draft.h"

/* Keeps the pool to a modest share of any device's memory. */
#define MOST_CELLS 3e7

PoolKind pool_kind(const ShoalAssembly *prepared)
{
    const ShoalTank *tank = &prepared->tank;
    const Stepping stepping = tank_stepping(tank);
    const double scale = prepared->strategy == STRATEGY_PLANNED ? 1 / tank->cube_size : 0;
    return (PoolKind){
        prepared->tank.timestep,
        tank_cube_mass(&prepared->tank),
        prepared->free_cubes,
        stepping.substeps,
        stepping.has_restitution,
        prepared->tank.grow_first,
        prepared->blueprint.has_leaks,
        prepared->spare_cubes,
        {scale * tank->tank_radius, scale * tank->tank_height, scale > 0 && tank->extra_seeds}};
}

ShoalAssembly *pool_create(const ShoalShape *first, const ShoalShape *shape, Entrant example,
                           size_t most_tanks, ShoalDevice *device, ShoalError *error)
{
    ShoalAssembly *pool = allocate(1, sizeof *pool, error);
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
    bool has_orders[STRATEGY_COUNT] = {false};
    for (size_t i = 0; i < count; i++) {
        ShoalAssembly guest = *pool;
        Opening opening;
        if (!assembly_configure(&guest, entrants[i].tank, &entrants[i].options, error) ||
            !opening_find(&guest, &opening, error) ||
            (!has_orders[guest.strategy] && !draft_orders(&draft, &guest, error)))
            return false;
        has_orders[guest.strategy] = true;
        draft_tank(&draft, &guest, &opening, tanks[i], guest.options.seed);
    }
    return batch_restart(pool->batch, error) && assembly_read_tanks(pool, error);
}
