/* Takes runs that grow a shape through pools of tanks. The calls are those of runner.h. */
#ifndef SHOAL_SWEEP_TANK_RUNNER_H
#define SHOAL_SWEEP_TANK_RUNNER_H

#include "tools/sweep/job.h"

/* 0 if they can share a pool. */
int compare_pools(const Point *a, const Point *b);

typedef struct TankRunner TankRunner;

TankRunner *tank_runner_create(const Programme *programme, const Job *jobs, size_t count,
                               ShoalDevice *device, ShoalError *error);
void tank_runner_free(TankRunner *runner);
bool tank_runner_advance(TankRunner *runner, Text *lines, ShoalError *error);
bool tank_runner_is_done(const TankRunner *runner);
double tank_runner_progress(const TankRunner *runner);

#endif
