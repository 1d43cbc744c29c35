#include "tools/viewer/playback/saved_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/count_of.h"
#include "base/file.h"
#include "base/text.h"
#include "features/assembly/lattice.h"
#include "io/shapes/shape_file.h"
#include "io/text/json_node.h"
#include "io/text/json_syntax.h"

#define MAX_FILE_BYTES ((size_t)1 << 32)

enum {
    COLUMN_CUT_OFF = 16, /* Of runs.csv. Older files lack it. */
    MOST_COLUMNS
};

typedef struct SavedFile {
    const char *path;
    char *bytes;
    size_t size;
    uint32_t run;
} SavedFile;

typedef bool Reader(SavedRun *saved, const SavedFile *file, ShoalError *error);

static void copy_string(const cJSON *root, const char *key, char *copy, size_t size)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, key));
    snprintf(copy, size, "%s", value ? value : "");
}

/* An optional key may be 0, and older files lack it. */
static bool read_key(SavedRun *saved, const SavedFile *file, const cJSON *tank, const char *key,
                     bool is_optional, ShoalError *error)
{
    const Parameter *parameter = parameter_table_find(&tank_parameters, key, error);
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(tank, key);
    const double value = item ? cJSON_GetNumberValue(item) : 0;
    parameter_store(parameter, &saved->tank, &value);
    return (value > 0 ? parameter_check(parameter, value, NULL) : is_optional && value == 0) ||
           BAD_INPUT(error, "%s: tank.%s is missing or out of range", file->path, key);
}

static bool read_parameters(SavedRun *saved, const SavedFile *file, ShoalError *error)
{
    static const char *const needed[] = {"cube_size", "tank_radius", "tank_height", "timestep"};
    static const char *const optional[] = {"cube_length", "cube_height", "clearance",
                                           "bevel",       "tank_length", "tank_width"};
    cJSON *root = json_parse(file->bytes, file->size, file->path, error);
    const cJSON *tank = cJSON_GetObjectItemCaseSensitive(root, "tank");
    bool ok = root != NULL;
    for (size_t i = 0; ok && i < COUNT_OF(needed); i++)
        ok = read_key(saved, file, tank, needed[i], false, error);
    for (size_t i = 0; ok && i < COUNT_OF(optional); i++)
        ok = read_key(saved, file, tank, optional[i], true, error);
    copy_string(root, "shape", saved->shape_name, sizeof saved->shape_name);
    copy_string(root, "strategy", saved->strategy, sizeof saved->strategy);
    cJSON_Delete(root);
    return ok;
}

static bool read_target(SavedRun *saved, const SavedFile *file, ShoalError *error)
{
    ShoalShape *shape = shape_read(file->bytes, file->size, file->path, NULL, error);
    const bool ok = shape && blueprint_create(&saved->blueprint, NULL, shape, error) &&
                    lattice_plan(&saved->blueprint, &saved->layout, error) &&
                    (saved->locks = allocate(shape->cubes, sizeof *saved->locks, error));
    shoal_shape_free(shape);
    return ok;
}

static bool check_header(const SavedFile *file, const char *start, ShoalError *error)
{
    return strncmp(file->bytes, start, strlen(start)) == 0 ||
           BAD_INPUT(error, "%s: expected a header that starts with %s", file->path, start);
}

/* Moves `line` on to the run's next row and finds its first columns. Those that it lacks are "". */
static bool next_row(const SavedFile *file, const char **line, const char *columns[MOST_COLUMNS])
{
    for (const char *end; (end = strchr(*line, '\n'));) {
        *line = end + 1;
        char *after;
        if (strtoull(*line, &after, 10) != file->run || *after != ',' || after == *line)
            continue;
        const char *at = *line;
        for (size_t i = 0; i < MOST_COLUMNS; i++) {
            columns[i] = at;
            at += strcspn(at, ",\n");
            at = *at == ',' ? at + 1 : "";
        }
        return true;
    }
    return false;
}

static bool read_number(const char *column, double limit, double *value)
{
    char *end;
    *value = strtod(column, &end);
    return end > column && strchr(",\r\n", *end) && *value >= 0 && *value < limit;
}

static bool read_runs(SavedRun *saved, const SavedFile *file, ShoalError *error)
{
    const char *line = file->bytes, *columns[MOST_COLUMNS];
    double steps;
    if (!check_header(file, "run,seed,end,placed,steps", error))
        return false;
    if (!next_row(file, &line, columns))
        return BAD_INPUT(error, "%s: there is no run %u; runs count from 0", file->path, file->run);
    if (!read_number(columns[4], UINT32_MAX, &steps))
        return BAD_INPUT(error, "%s: run %u has no count of steps", file->path, file->run);
    saved->seed = strtoull(columns[1], NULL, 10);
    saved->is_final = strncmp(columns[2], "unfinished", strlen("unfinished")) != 0 &&
                      *columns[COLUMN_CUT_OFF] != '1';
    saved->steps = (uint32_t)steps;
    return true;
}

static bool read_locks(SavedRun *saved, const SavedFile *file, ShoalError *error)
{
    const Layout *layout = &saved->layout;
    if (!check_header(file, "run,placed,seconds,x,y,z", error))
        return false;
    const char *columns[MOST_COLUMNS];
    for (const char *line = file->bytes; next_row(file, &line, columns); saved->placed++) {
        double seconds, at[3];
        bool ok =
            saved->placed < layout->target_cubes && read_number(columns[2], INFINITY, &seconds);
        for (int axis = 0; ok && axis < 3; axis++)
            ok = read_number(columns[3 + axis], layout->lattice_size[axis], &at[axis]);
        if (!ok)
            return BAD_INPUT(error, "%s: lock %u of run %u does not fit target.txt", file->path,
                             saved->placed + 1, file->run);
        saved->locks[saved->placed] =
            (Lock){lattice_cell(layout, (int[]){(int)at[0], (int)at[1], (int)at[2]}),
                   (uint32_t)fmin(round(seconds / saved->tank.timestep), saved->steps)};
    }
    return true;
}

bool saved_run_load(SavedRun *saved, const char *directory, uint32_t run, ShoalError *error)
{
    static const struct {
        const char *name;
        Reader *read;
    } files[] = {{"parameters.json", read_parameters},
                 {"target.txt", read_target},
                 {"runs.csv", read_runs},
                 {"locks.csv", read_locks}};
    *saved = (SavedRun){0};
    const locale_t locale = c_locale_enter();
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        Text path = {0};
        text_printf(&path, "%s/%s", directory, files[i].name);
        SavedFile file = {.path = path.data, .run = run};
        if (text_check(&path, error) &&
            !(file.bytes = file_read(path.data, MAX_FILE_BYTES, &file.size, error)))
            error_prefix(error, "expected a folder from `shoal assemble --out`");
        ok = file.bytes && files[i].read(saved, &file, error);
        free(file.bytes);
        text_free(&path);
    }
    c_locale_leave(locale);
    return ok;
}

void saved_run_free(SavedRun *saved)
{
    blueprint_free(&saved->blueprint);
    free(saved->locks);
}
