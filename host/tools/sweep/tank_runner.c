#include "tools/sweep/tank_runner.h"

#include <math.h>
#include <stdlib.h>

#include "features/assembly/tank_draft.h"
#include "tools/sweep/record.h"

/* A refill copies the whole pool, so it waits for this share of the tanks. */
#define REFILL_SHARE 0.125
/* In stall times, for the estimate of a run that has no duration. */
#define USUAL_LENGTH 2.0

typedef struct Seat {
    const Job *job; /* NULL if the tank is free. */
    PathPoint *path;
    uint32_t path_length;
} Seat;

struct TankRunner {
    const Programme *programme;
    ShoalDevice *device;
    const Job *next, *end;
    const Job *end_of_pool; /* Of the jobs that this pool can take. */
    double total_work, finished_work;

    ShoalAssembly *pool;
    Seat *seats;
    uint32_t busy_count;
    uint32_t trace_steps;
    Arena arena; /* Of the pool. */
    uint32_t *free_tanks;
    Entrant *entrants;
    ShoalLock *locks;
};

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

/* Shapes are ordered by address, which only the process that deals the jobs relies on. */
int compare_pools(const Point *a, const Point *b)
{
    const double keys[][2] = {
        {(double)(uintptr_t)a->shape, (double)(uintptr_t)b->shape},
        {(double)(uintptr_t)a->first, (double)(uintptr_t)b->first},
        {a->plan.trace, b->plan.trace},
        {a->kind.grows_first, b->kind.grows_first},
        {a->kind.has_leaks, b->kind.has_leaks},
        {a->kind.spare_cubes, b->kind.spare_cubes},
        {(double)(a->kind.strategy_digest >> 32), (double)(b->kind.strategy_digest >> 32)},
        {(uint32_t)a->kind.strategy_digest, (uint32_t)b->kind.strategy_digest},
        {a->kind.planned_for[0], b->kind.planned_for[0]},
        {a->kind.planned_for[1], b->kind.planned_for[1]},
        {a->kind.planned_for[2], b->kind.planned_for[2]},
        {a->kind.free_cubes, b->kind.free_cubes},
        {a->kind.timestep, b->kind.timestep},
        {a->kind.cube_mass, b->kind.cube_mass},
        {a->kind.substeps, b->kind.substeps},
        {a->kind.has_restitution, b->kind.has_restitution}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return compare_numbers(keys[i][0], keys[i][1]);
    for (size_t i = 0; i < sizeof a->kind.geometry / sizeof *a->kind.geometry; i++)
        if (a->kind.geometry[i] != b->kind.geometry[i])
            return compare_numbers(a->kind.geometry[i], b->kind.geometry[i]);
    return 0;
}

static const Point *point_of(const TankRunner *runner, const Job *job)
{
    return point_of_job(runner->programme, *job);
}

static double work_of(const Point *point)
{
    return fmin(point->last_step, USUAL_LENGTH * point->stall_steps) *
           (point->kind.free_cubes + SCENERY_SLOTS);
}

TankRunner *tank_runner_create(const Programme *programme, const Job *jobs, size_t count,
                               ShoalDevice *device, ShoalError *error)
{
    TankRunner *runner = allocate(1, sizeof *runner, error);
    if (!runner)
        return NULL;
    *runner = (TankRunner){programme, device, jobs, jobs + count, .end_of_pool = jobs};
    for (size_t i = 0; i < count; i++)
        runner->total_work += work_of(point_of(runner, &jobs[i]));
    return runner;
}

static void close_pool(TankRunner *runner)
{
    shoal_assembly_free(runner->pool);
    runner->pool = NULL;
    arena_free(&runner->arena);
}

void tank_runner_free(TankRunner *runner)
{
    if (runner)
        close_pool(runner);
    free(runner);
}

static Entrant entrant_of(const TankRunner *runner, const Job *job)
{
    const Point *point = point_of(runner, job);
    Entrant entrant = {&point->tank, point->options, point->file};
    entrant.options.runs = 1;
    entrant.options.seed += job->run;
    return entrant;
}

static bool open_pool(TankRunner *runner, ShoalError *error)
{
    const Point *point = point_of(runner, runner->next);
    uint32_t longest = 0;
    for (; runner->end_of_pool < runner->end &&
           !compare_pools(point, point_of(runner, runner->end_of_pool));
         runner->end_of_pool++)
        longest = (uint32_t)fmax(longest, point_of(runner, runner->end_of_pool)->last_step);
    close_pool(runner);
    runner->pool = pool_create(point->first, point->shape, entrant_of(runner, runner->next),
                               (size_t)(runner->end_of_pool - runner->next), runner->device, error);
    if (!runner->pool)
        return false;
    const uint32_t tanks = runner->pool->options.runs;
    Arena *arena = &runner->arena;
    runner->trace_steps = steps_of(&point->tank, point->plan.trace);
    bool ok =
        (runner->seats = arena_allocate(arena, tanks, sizeof(Seat), error)) &&
        (runner->free_tanks = arena_allocate(arena, tanks, sizeof(uint32_t), error)) &&
        (runner->entrants = arena_allocate(arena, tanks, sizeof(Entrant), error)) &&
        (runner->locks = arena_allocate(arena, point->shape->cubes, sizeof(ShoalLock), error));
    for (uint32_t tank = 0; ok && runner->trace_steps && tank < tanks; tank++)
        ok = (runner->seats[tank].path = arena_allocate(arena, longest / runner->trace_steps + 2,
                                                        sizeof(PathPoint), error));
    return ok;
}

/* The probe is followed until it locks. */
static bool trace(TankRunner *runner, uint32_t tank, ShoalError *error)
{
    const ShoalAssembly *pool = runner->pool;
    const uint32_t step = run_clock(pool, tank)->step;
    const TankState *state = run_tank(pool, tank);
    if (!runner->trace_steps || (step > 0 && state->placed > state->kept))
        return true;
    const Float4 *positions = storage_fetch(&pool->batch->storage, FIELD_position, error);
    if (!positions)
        return false;
    const Float4 at =
        positions[(size_t)world_of_run(pool, tank) * pool->batch->storage.layout.body_slots];
    Seat *seat = &runner->seats[tank];
    seat->path[seat->path_length++] =
        (PathPoint){step * pool->tank.timestep, {at.x + 0.0, at.y + 0.0, at.z + 0.0}};
    return true;
}

static bool refill(TankRunner *runner, ShoalError *error)
{
    const uint32_t tanks = runner->pool->options.runs;
    if (runner->next == runner->end_of_pool || tanks - runner->busy_count < REFILL_SHARE * tanks)
        return true;
    uint32_t count = 0;
    for (uint32_t tank = 0; tank < tanks && runner->next < runner->end_of_pool; tank++) {
        Seat *seat = &runner->seats[tank];
        if (seat->job)
            continue;
        *seat = (Seat){runner->next++, seat->path, 0};
        runner->free_tanks[count] = tank;
        runner->entrants[count++] = entrant_of(runner, seat->job);
    }
    runner->busy_count += count;
    bool ok = pool_admit(runner->pool, runner->free_tanks, runner->entrants, count, error);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = trace(runner, runner->free_tanks[i], error);
    return ok;
}

static bool harvest(TankRunner *runner, uint32_t tank, Text *lines, ShoalError *error)
{
    Seat *seat = &runner->seats[tank];
    const Point *point = point_of(runner, seat->job);
    Record record = {.identity = point->identity,
                     .locks = runner->locks,
                     .path = seat->path,
                     .path_length = seat->path_length};
    if (!shoal_assembly_run(runner->pool, tank, &record.run, error) ||
        !shoal_assembly_reconfiguration(runner->pool, tank, &record.change, error) ||
        !shoal_assembly_repairs(runner->pool, tank, &record.repairs, error) ||
        !shoal_assembly_read_locks(runner->pool, tank, record.locks, error))
        return false;
    record.run.seed = point->options.seed + seat->job->run;
    record_write(&record, lines);
    runner->finished_work += work_of(point);
    runner->busy_count--;
    seat->job = NULL;
    return text_check(lines, error);
}

/* The pool knows a run only by its tank. False if none has that end. */
static bool explain_failure(const TankRunner *runner, uint32_t end, ShoalError *error)
{
    for (uint32_t tank = 0; tank < runner->pool->options.runs; tank++) {
        const Job *job = runner->seats[tank].job;
        if (!job || run_clock(runner->pool, tank)->end != end)
            continue;
        const Study *study = &runner->programme->studies[job->study];
        Text label = {0};
        study_label(study, job->point, 0, &label);
        if (end == END_NOT_FINITE)
            error_set(error, SHOAL_FAILURE,
                      "a cube's position or speed is no longer finite; try a smaller timestep or "
                      "weaker forces");
        error_prefix(error, "%s: point %u (%s), run %u", study->title, job->point,
                     label.failed ? "" : label.data, job->run);
        text_free(&label);
        return true;
    }
    return false;
}

bool tank_runner_advance(TankRunner *runner, Text *lines, ShoalError *error)
{
    const bool is_drained = runner->busy_count == 0 && runner->next == runner->end_of_pool;
    if ((is_drained && !open_pool(runner, error)) || !refill(runner, error))
        return false;
    ShoalAssembly *pool = runner->pool;
    const double affordable =
        ceil(SLICE_SECONDS * pool->batch->world_steps_a_second / runner->busy_count);
    const uint64_t steps =
        runner->trace_steps ? runner->trace_steps : (uint64_t)fmax(affordable, 1);
    const bool is_sound = shoal_assembly_step(pool, steps, error);
    if (!is_sound && !explain_failure(runner, END_NOT_FINITE, error))
        explain_failure(runner, END_OWN_FAULT, error);
    for (uint32_t tank = 0; !pool->batch->is_broken && tank < pool->options.runs; tank++) {
        const uint32_t end = run_clock(pool, tank)->end;
        if (runner->seats[tank].job && end != END_NOT_FINITE && end != END_OWN_FAULT &&
            (!trace(runner, tank, error) ||
             (end != END_NONE && !harvest(runner, tank, lines, error))))
            return false;
    }
    return is_sound;
}

bool tank_runner_is_done(const TankRunner *runner)
{
    return runner->next == runner->end && runner->busy_count == 0;
}

double tank_runner_progress(const TankRunner *runner)
{
    double work = runner->finished_work;
    for (uint32_t tank = 0; runner->pool && tank < runner->pool->options.runs; tank++) {
        const Point *point =
            runner->seats[tank].job ? point_of(runner, runner->seats[tank].job) : NULL;
        if (point)
            work += work_of(point) *
                    assembly_progress(runner->pool, tank, point->last_step, point->stall_steps);
    }
    return runner->total_work > 0 ? work / runner->total_work : 1;
}
