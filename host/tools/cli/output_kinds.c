#include "tools/cli/output_kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "io/shapes/shape_file.h"
#include "io/text/csv_row.h"
#include "io/trajectory/trajectory_file.h"
#include "tools/bench/timings.h"
#include "tools/cli/measure_table.h"
#include "tools/sweep/journal.h"

typedef struct Start {
    char bytes[512];
} Start;

static Start start_of(const char *path)
{
    Start start = {""};
    file_read_start(path, start.bytes, sizeof start.bytes - 1, NULL);
    return start;
}

static bool begins(const char *bytes, const char *signature)
{
    return strncmp(bytes, signature, strlen(signature)) == 0;
}

#define SURVEY_BY_START(name, condition)                                                           \
    static bool name(const char *path, Work *work)                                                 \
    {                                                                                              \
        const Start start = start_of(path);                                                        \
        (void)work;                                                                                \
        return condition;                                                                          \
    }

SURVEY_BY_START(survey_states, begins(start.bytes, "name,x,y,z,qw,"))
SURVEY_BY_START(survey_particles, begins(start.bytes, "group,particle,x,"))
/* Only a run can tell how much of its work a checkpoint holds. */
SURVEY_BY_START(survey_checkpoint, begins(start.bytes, "SHOALCKP"))
SURVEY_BY_START(survey_picture, begins(start.bytes, "\x89PNG") || strstr(start.bytes, ">Gnuplot<"))
/* A scene may hold a user's edits, so only --force replaces one. */
SURVEY_BY_START(survey_scene, !*start.bytes)
SURVEY_BY_START(survey_video, begins(start.bytes + 4, "ftyp"))

/* Cubes from an STL file depend on --size, so only its header can tell. */
static bool survey_shape(const char *path, Work *work)
{
    (void)work;
    return begins(start_of(path).bytes, "shoal shape,") || shape_file_is_as_saved(path);
}

static double locked_cubes(const TrajectoryFile *file, size_t index)
{
    Frame frame = {0};
    double count = 0;
    const bool is_read = trajectory_file_body_count(file, index) > 0 &&
                         trajectory_file_read(file, index, &frame, NULL);
    for (size_t i = 0; is_read && i < frame.count; i++)
        count += frame.bodies[i].status == BODY_FIXED;
    free(frame.bodies);
    return count;
}

static bool survey_trajectory(const char *path, Work *work)
{
    TrajectoryFile *file = trajectory_file_open(path, NULL);
    if (!file)
        return false;
    const TrajectoryContents contents = trajectory_file_contents(file);
    const double timestep = shoal_scene_info(contents.legend->kinds).timestep;
    work->seconds = timestep * (double)trajectory_file_step(file, contents.frame_count - 1);
    work->slack = timestep / 2;
    const double bodies = (double)trajectory_file_body_count(file, 0);
    const bool is_tank = contents.legend->is_tank;
    if (is_tank)
        work->cubes = locked_cubes(file, contents.frame_count - 1);
    work->states = (double)contents.frame_count * (is_tank ? 1 : fmax(bodies, 1));
    trajectory_file_free(file);
    return true;
}

static bool survey_timings(const char *path, Work *work)
{
    Timings timings;
    const bool is_read = timings_load(&timings, path, NULL);
    work->runs = (double)timings.count;
    for (size_t i = 0; is_read && i < timings.count; i++)
        work->states += (double)timings.items[i].bodies * (double)timings.items[i].steps;
    timings_free(&timings);
    return is_read;
}

typedef struct Member {
    char path[PATH_MAX + 32];
} Member;

static Member member(const char *folder, const char *name)
{
    Member found;
    snprintf(found.path, sizeof found.path, "%s/%s", folder, name);
    return found;
}

/* The columns that every version of a results folder's runs.csv starts with. */
#define RUNS_HEADER "run,seed,end,placed,steps,completion,seconds_per_cube,simulated_seconds,"
enum {
    COLUMN_END = 2,
    COLUMN_PLACED = 3,
    COLUMN_STEPS = 4,
    COLUMN_SECONDS = 7
};

static void add_up_runs(const char *table, Work *work)
{
    CsvRow row = {0};
    const char *next = csv_row_read(&row, table, ',', NULL);
    while (next && *next && (next = csv_row_read(&row, next, ',', NULL))) {
        if (row.count <= COLUMN_SECONDS)
            continue;
        const double seconds = strtod(row.fields[COLUMN_SECONDS], NULL);
        const double steps = strtod(row.fields[COLUMN_STEPS], NULL);
        work->runs += strcmp(row.fields[COLUMN_END], "unfinished") != 0 &&
                      strcmp(row.fields[COLUMN_END], "burst") != 0;
        work->cubes += strtod(row.fields[COLUMN_PLACED], NULL);
        work->seconds += seconds;
        work->slack += steps > 0 ? seconds / steps / 2 : 0;
    }
    text_free(&row.storage);
}

static bool survey_results(const char *folder, Work *work)
{
    char *table = file_read(member(folder, "runs.csv").path, MAX_TABLE_BYTES, NULL, NULL);
    const bool is_ours =
        table && begins(table, RUNS_HEADER) &&
        strstr(start_of(member(folder, "parameters.json").path).bytes, "\"shoal_version\"") &&
        access(member(folder, JOURNAL_FOLDER).path, F_OK) != 0;
    if (is_ours)
        add_up_runs(table, work);
    free(table);
    return is_ours;
}

static double amount_of(const cJSON *object, const char *key)
{
    return fmax(cJSON_GetNumberValue(cJSON_GetObjectItem(object, key)), 0);
}

void work_add_point(Work *work, double sound_runs, double duration, double mean_seconds)
{
    work->runs += sound_runs;
    work->seconds += sound_runs * (duration > 0 ? duration : fmax(mean_seconds, 0));
}

static bool survey_sweep(const char *folder, Work *work)
{
    char *text = file_read(member(folder, "results.json").path, MAX_TABLE_BYTES, NULL, NULL);
    cJSON *results = text ? cJSON_Parse(text) : NULL;
    const cJSON *points = cJSON_GetObjectItem(results, "points");
    for (const cJSON *point = points ? points->child : NULL; point; point = point->next)
        work_add_point(work, amount_of(point, "finished_runs") - amount_of(point, "burst_runs"),
                       amount_of(cJSON_GetObjectItem(point, "parameters"), "duration"),
                       amount_of(cJSON_GetObjectItem(point, "simulated_seconds"), "mean"));
    work->slack = 1e-6 * work->seconds;
    cJSON_Delete(results);
    free(text);
    return access(member(folder, "journal/runs.txt").path, F_OK) == 0 &&
           !begins(start_of(member(folder, "runs.csv").path).bytes, RUNS_HEADER);
}

static const char *const results_members[] = {
    "runs.csv", "locks.csv", "target.txt", "from.txt", "parameters.json", JOURNAL_FOLDER, NULL};
static const char *const sweep_members[] = {"results.json", "report.html",      "points.csv",
                                            "runs.csv",     "locks.csv",        "paths.csv",
                                            "plots",        "journal/runs.txt", NULL};

const OutputKind output_states = {"a table of bodies from --final", NULL, survey_states, false};
const OutputKind output_particles = {"a table from --final-particles", NULL, survey_particles,
                                     false};
const OutputKind output_measures = {"a table from --measures", NULL, measure_table_survey, true};
const OutputKind output_checkpoint = {"a checkpoint", NULL, survey_checkpoint, false};
const OutputKind output_trajectory = {"a trajectory that shoal can read", NULL, survey_trajectory,
                                      true};
const OutputKind output_results = {"the results of `shoal assemble`", results_members,
                                   survey_results, true};
const OutputKind output_sweep = {"the results of `shoal sweep`", sweep_members, survey_sweep, true};
const OutputKind output_scene = {"a scene that can be replaced", NULL, survey_scene, false};
const OutputKind output_shape = {"a shape that shoal wrote", NULL, survey_shape, false};
const OutputKind output_timings = {"the results of `shoal bench`", NULL, survey_timings, true};
const OutputKind output_picture = {"a picture", NULL, survey_picture, false};
const OutputKind output_video = {"a video", NULL, survey_video, false};
