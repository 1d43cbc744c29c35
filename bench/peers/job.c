#include "peers/job.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "model/tank.h"
#include "tools/bench/linkage.h"

static bool parse_count(const char *what, const char *word, uint64_t low, uint64_t high,
                        uint64_t *count, ShoalError *error)
{
    char *end;
    *count = strtoull(word, &end, 10);
    return (end > word && !*end && *count >= low && *count <= high) ||
           BAD_INPUT(error, "%s: must be a whole number from %llu to %llu, got \"%s\"", what,
                     (unsigned long long)low, (unsigned long long)high, word);
}

static bool read_agitation(Job *job, ShoalError *error)
{
    ShoalTank *tank = workload_tank(&job->workload, error);
    Settings settings;
    job->is_agitated = tank && settings_read(&settings, tank, error);
    if (job->is_agitated) {
        job->agitation = agitation_for(&settings);
        job->gravity *= 1 - settings.fluid_density / settings.cube_density;
    }
    shoal_tank_free(tank);
    return job->is_agitated;
}

static bool read_robots(Job *job, ShoalError *error)
{
    return (job->linkage = allocate(1, sizeof *job->linkage, error)) &&
           linkage_create(job->linkage, workload_scene(&job->workload, error), error);
}

bool job_parse(Job *job, char *const *words, ShoalError *error)
{
    WorkloadRequest request = {0};
    uint64_t bodies;
    if (!workload_find(words[0], &request.kind, error) ||
        !parse_count("BODIES", words[1],
                     workload_has_robots(request.kind) && strcmp(words[1], "0") == 0
                         ? 0
                         : WORKLOAD_LEAST_BODIES,
                     WORKLOAD_MOST_BODIES, &bodies, error) ||
        !parse_count("STEPS", words[2], 0, INT32_MAX, &request.steps, error))
        return false;
    if (request.kind == WORKLOAD_TANKS)
        return BAD_INPUT(error, "tanks: the peer for that scene is ode-tank");
    request.bodies = (size_t)bodies;
    *job = (Job){.gravity = TANK_GRAVITY};
    return workload_plan(&request, &job->workload, error) &&
           (request.kind != WORKLOAD_DILUTE || read_agitation(job, error)) &&
           (!workload_has_robots(request.kind) || read_robots(job, error));
}

void job_free(Job *job)
{
    if (job->linkage)
        linkage_free(job->linkage);
    free(job->linkage);
}

FILE *job_open(const char *path, const char *mode, ShoalError *error)
{
    FILE *file = fopen(path, mode);
    if (!file)
        error_set(error, SHOAL_BAD_INPUT, "%s: %s", path, strerror(errno));
    return file;
}

bool job_read_frame(const Job *job, FILE *file, ShoalBodyState *cubes, ShoalError *error)
{
    const size_t count = job->workload.testbed.cubes;
    return fread(cubes, sizeof *cubes, count, file) == count ||
           BAD_INPUT(error, "the file of states ends early; is it for this scene and size?");
}

bool job_write_frame(const Job *job, FILE *file, const ShoalBodyState *cubes, ShoalError *error)
{
    const size_t count = job->workload.testbed.cubes;
    return (fwrite(cubes, sizeof *cubes, count, file) == count && fflush(file) == 0) ||
           FAILURE(error, "cannot write the states: %s", strerror(errno));
}

int job_finish(bool ok, Text *output, ShoalError *error)
{
    ok = ok && text_check(output, error);
    if (ok)
        fputs(output->data, stdout);
    else
        fprintf(stderr, "%s\n", error->message);
    text_free(output);
    return ok ? SHOAL_OK : (int)error->status;
}
