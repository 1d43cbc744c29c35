#include "tools/sweep/runner.h"

#include <stdlib.h>

#include "tools/sweep/scene_runner.h"
#include "tools/sweep/tank_runner.h"

struct Runner {
    TankRunner *tanks;
    SceneRunner scenes;
    double share_of_tanks; /* Of the runs. */
};

/* Tanks go before scenes, and long runs first, so that few are left to finish alone. */
int compare_points(const Point *a, const Point *b)
{
    const int by_kind = !a->shape - !b->shape, by_pool = by_kind ? by_kind : compare_pools(a, b);
    const int by_length = (b->last_step > a->last_step) - (b->last_step < a->last_step);
    return by_pool     ? by_pool
           : by_length ? by_length
                       : (a->identity > b->identity) - (a->identity < b->identity);
}

/* Replicates cost about the same, so dealing them in turn balances the members. Those of a scene go
 * in stretches, since the worlds of a simulation have seeds that follow each other. */
size_t jobs_keep_share(const Programme *programme, Job *jobs, size_t count, size_t member,
                       size_t members)
{
    if (members <= 1)
        return count;
    size_t own = 0;
    for (size_t first = 0, length; first < count; first += length) {
        length = point_of_job(programme, jobs[first])->shape
                     ? 1
                     : count_replicates(programme, jobs + first, count - first);
        for (size_t i = 0; i < length; i++)
            if ((first + (length < members ? i : i * members / length)) % members == member)
                jobs[own++] = jobs[first + i];
    }
    return own;
}

Runner *runner_create(const Programme *programme, const Job *jobs, size_t count,
                      ShoalDevice *device, ShoalError *error)
{
    size_t tanks = 0;
    while (tanks < count && point_of_job(programme, jobs[tanks])->shape)
        tanks++;
    Runner *runner = allocate(1, sizeof *runner, error);
    if (!runner || !(runner->tanks = tank_runner_create(programme, jobs, tanks, device, error))) {
        free(runner);
        return NULL;
    }
    runner->scenes =
        (SceneRunner){programme, device, jobs + tanks, jobs + tanks, .end = jobs + count};
    runner->share_of_tanks = tanks == count ? 1 : (double)tanks / (double)count;
    return runner;
}

void runner_free(Runner *runner)
{
    if (!runner)
        return;
    tank_runner_free(runner->tanks);
    scene_runner_free(&runner->scenes);
    free(runner);
}

bool runner_advance(Runner *runner, Text *lines, ShoalError *error)
{
    return tank_runner_is_done(runner->tanks) ? scene_runner_advance(&runner->scenes, lines, error)
                                              : tank_runner_advance(runner->tanks, lines, error);
}

bool runner_is_done(const Runner *runner)
{
    return tank_runner_is_done(runner->tanks) && runner->scenes.next == runner->scenes.end;
}

double runner_progress(const Runner *runner)
{
    return runner->share_of_tanks * tank_runner_progress(runner->tanks) +
           (1 - runner->share_of_tanks) * scene_runner_progress(&runner->scenes);
}
