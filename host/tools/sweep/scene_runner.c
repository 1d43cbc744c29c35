#include "tools/sweep/scene_runner.h"

#include <math.h>

#include "base/clock.h"
#include "model/scene.h"
#include "tools/sweep/record.h"
#include "tools/sweep/scene_point.h"

/* Enough to fill a device. More would only add to what a kill loses. */
enum {
    WORLDS_PER_UNIT = 32,
    MOST_BODIES = 1 << 18
};

size_t count_replicates(const Programme *programme, const Job *jobs, size_t count)
{
    size_t found = 1;
    while (found < count &&
           point_of_job(programme, jobs[found])->identity ==
               point_of_job(programme, *jobs)->identity &&
           seed_of_job(programme, jobs[found]) == seed_of_job(programme, *jobs) + found)
        found++;
    return found;
}

static uint32_t choose_worlds(const SceneRunner *runner, const ShoalScene *scene)
{
    /* Nothing tells how many particles there are until one world has been made. */
    const uint64_t identity = point_of_job(runner->programme, *runner->next)->identity;
    const bool has_particles = scene->particles.group_count > 0;
    if (has_particles && identity != runner->last_identity)
        return 1;
    const size_t size = 1 + scene->body_count + (has_particles ? runner->last_particles : 0);
    const double room = fmin(WORLDS_PER_UNIT * shoal_device_info(runner->device)->compute_units,
                             MOST_BODIES / (double)size);
    const double most = fmin(fmax(room, 1), (double)(runner->end - runner->next));
    return (uint32_t)count_replicates(runner->programme, runner->next, (size_t)most);
}

static bool open_sim(SceneRunner *runner, ShoalError *error)
{
    ShoalScene *scene = scene_point_load(point_of_job(runner->programme, *runner->next),
                                         seed_of_job(runner->programme, *runner->next), error);
    if (!scene)
        return false;
    runner->worlds = choose_worlds(runner, scene);
    runner->timestep = scene->timestep;
    runner->step = 0;
    runner->stride = 1;
    runner->sim = shoal_sim_create_with(scene, runner->device,
                                        (ShoalSimOptions){.worlds = runner->worlds}, error);
    shoal_scene_free(scene);
    runner->last_identity = point_of_job(runner->programme, *runner->next)->identity;
    runner->last_particles = runner->sim ? shoal_sim_info(runner->sim).particles : 0;
    return runner->sim;
}

void scene_runner_free(SceneRunner *runner)
{
    shoal_sim_free(runner->sim);
    runner->sim = NULL;
}

static bool write_record(const SceneRunner *runner, uint32_t world, Text *lines, ShoalError *error)
{
    const ShoalSimInfo info = shoal_sim_world_info(runner->sim, world);
    ShoalMeasure list[MOST_RUN_MEASURES];
    Record record = {.identity = point_of_job(runner->programme, runner->next[world])->identity,
                     .run = {.seed = seed_of_job(runner->programme, runner->next[world]),
                             .steps = info.steps,
                             .simulated_seconds = (double)info.steps * runner->timestep,
                             .peak_penetration = info.peak_penetration},
                     .measures = list};
    ShoalMeasures reported;
    if (!shoal_sim_measures(runner->sim, world, &reported, error) ||
        !shoal_sim_world_hash(runner->sim, world, &record.run.state_hash, error))
        return false;
    if (info.has_score)
        list[record.measure_count++] = (ShoalMeasure){"score", "Score", info.score};
    if (info.has_goal)
        list[record.measure_count++] =
            (ShoalMeasure){GOAL_MEASURE, "Goal reached, %", info.goal_reached};
    for (size_t i = 0; i < reported.count; i++)
        list[record.measure_count++] = reported.list[i];
    record_write(&record, lines);
    return text_check(lines, error);
}

static bool have_all_ended(const SceneRunner *runner)
{
    for (uint32_t world = 0; world < runner->worlds; world++)
        if (!shoal_sim_world_info(runner->sim, world).has_ended)
            return false;
    return true;
}

static bool advance(SceneRunner *runner, Text *lines, ShoalError *error)
{
    if (!runner->sim && !open_sim(runner, error))
        return false;
    const uint64_t left = point_of_job(runner->programme, *runner->next)->last_step - runner->step;
    const uint64_t steps = runner->stride < left ? runner->stride : left;
    const double start = clock_seconds();
    if (!shoal_sim_step(runner->sim, steps, error))
        return false;
    const double room = SLICE_SECONDS / fmax(clock_seconds() - start, 1e-9);
    runner->stride = (uint64_t)ceil((double)steps * fmin(room, 8));
    runner->step += steps;
    if (steps < left && !have_all_ended(runner))
        return true;
    for (uint32_t world = 0; world < runner->worlds; world++)
        if (!write_record(runner, world, lines, error))
            return false;
    runner->next += runner->worlds;
    scene_runner_free(runner);
    return true;
}

bool scene_runner_advance(SceneRunner *runner, Text *lines, ShoalError *error)
{
    if (advance(runner, lines, error))
        return true;
    const Study *study = &runner->programme->studies[runner->next->study];
    Text label = {0};
    study_label(study, runner->next->point, 0, &label);
    error_prefix(error, "%s: point %u%s%s", study->title, runner->next->point,
                 label.length ? ", " : "", label.length ? label.data : "");
    text_free(&label);
    return false;
}

static double work_of(const SceneRunner *runner, const Job *job, double steps)
{
    return (steps + 1) * ((double)point_of_job(runner->programme, *job)->scene.bodies + 1);
}

double scene_runner_progress(const SceneRunner *runner)
{
    double total = 0;
    double done =
        runner->sim ? runner->worlds * work_of(runner, runner->next, (double)runner->step) : 0;
    for (const Job *job = runner->first; job < runner->end; job++) {
        const double work = work_of(runner, job, point_of_job(runner->programme, *job)->last_step);
        total += work;
        done += job < runner->next ? work : 0;
    }
    return total > 0 ? done / total : 1;
}
