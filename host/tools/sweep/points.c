#include "tools/sweep/points.h"

#include <stdlib.h>
#include <string.h>

#include "features/assembly/growth.h"
#include "io/shapes/shape_file.h"
#include "model/identity.h"
#include "simulation/strategist.h"
#include "tools/sweep/scene_point.h"

enum {
    MOST_TRACE_POINTS = 10000
};

typedef struct LoadedShape {
    const char *request;
    ShoalShape *shape;
    struct LoadedShape *next;
} LoadedShape;

void path_beside(Text *text, const char *path, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    text_append(text, path, slash ? (size_t)(slash + 1 - path) : 0);
    text_printf(text, "%s", name);
}

void points_free_inputs(Programme *programme)
{
    for (LoadedShape *loaded = programme->shapes; loaded; loaded = loaded->next)
        shoal_shape_free(loaded->shape);
    FOR_EACH_ITEM (StrategyFile *, file, &programme->strategies)
        strategy_file_free(*file);
    array_free(&programme->strategies.any);
}

/* Two paths can lead to one key, as "bodies.ball.mass" and "bodies[0].mass" do. */
static void write_notes_on_scene(const Study *study, Text *text)
{
    text_printf(text, "%s", study->scene_warnings.length ? study->scene_warnings.data : "");
    for (const Axis *axis = study->axes; axis < study->axes + study->axis_count; axis++)
        if (axis->key != MOST_KEYS && axis->count > 1 &&
            study->points[axis->stride].identity == study->points->identity)
            text_printf(text, "Note on %s: varying %s does not change the scene\n", study->title,
                        axis->name);
}

static void write_notes_on_study(const Study *study, Text *text)
{
    if (study->overruled_key)
        text_printf(
            text, "Note on %s: the command line sets %s for every case, whatever their names say\n",
            study->title, study->overruled_key);
    if (study->scene_keys) {
        write_notes_on_scene(study, text);
        return;
    }
    for (const Axis *axis = study->axes; axis < study->axes + study->axis_count; axis++) {
        bool is_blurred = false;
        for (size_t i = 1; i < axis->count && strcmp(axis->name, "concentration") == 0; i++)
            is_blurred |= study->points[i * axis->stride].kind.free_cubes ==
                          study->points[(i - 1) * axis->stride].kind.free_cubes;
        if (is_blurred)
            text_printf(
                text,
                "Note on %s: the tank is so small that two concentrations give as many cubes\n",
                study->title);
    }
}

void programme_write_notes(const Programme *programme, Text *text)
{
    for (size_t i = 0; i < programme->study_count; i++)
        write_notes_on_study(&programme->studies[i], text);
    for (const LoadedShape *loaded = programme->shapes; loaded; loaded = loaded->next)
        shape_write_notes(loaded->shape, "Note on ", text);
}

/* Under the name that the study gives it, so that results do not depend on the working folder. */
static const ShoalShape *load_once(Programme *programme, const char *name, const char *source,
                                   const ShoalShapeOptions *options, ShoalError *error)
{
    Text request = {0};
    text_printf(&request, "%d %d %s %s", options->size, options->join,
                options->up ? options->up : "", source);
    LoadedShape *loaded = request.failed ? NULL : programme->shapes;
    while (loaded && strcmp(loaded->request, request.data) != 0)
        loaded = loaded->next;
    if (loaded) {
        text_free(&request);
        return loaded->shape;
    }
    LoadedShape fresh = {arena_take_text(&programme->arena, &request, error), NULL,
                         programme->shapes};
    if (!fresh.request || !(loaded = arena_allocate(&programme->arena, 1, sizeof fresh, error)) ||
        !(fresh.shape = shape_import_beside(name, source, options, error)))
        return NULL;
    *loaded = fresh;
    programme->shapes = loaded;
    free(fresh.shape->name);
    return (fresh.shape->name = string_copy(name, error)) ? fresh.shape : NULL;
}

/* A file that the command line names is sought in the working folder. */
static Text path_of(const Groundwork *groundwork, const Settings *settings, SettingKey key)
{
    Text path = {0};
    path_beside(&path, groundwork->overrides.settings.values[key] ? "" : groundwork->path,
                settings->values[key]);
    return path;
}

static const ShoalShape *find_shape(Programme *programme, const Groundwork *groundwork,
                                    const Settings *settings, SettingKey key, const RunPlan *plan,
                                    ShoalError *error)
{
    const char *name = settings->values[key];
    const ShoalShapeOptions options = {
        .size = plan->size, .join = plan->join, .up = settings->values[KEY_UP]};
    Text path = path_of(groundwork, settings, key);
    const ShoalShape *shape = NULL;
    if (text_check(&path, error))
        shape = load_once(programme, name, path.data, &options, error);
    text_free(&path);
    return shape;
}

/* Each is read once, so that editing it cannot change a sweep that has begun. */
static StrategyFile *find_strategy(Programme *programme, const Groundwork *groundwork,
                                   const Settings *settings, ShoalError *error)
{
    Text beside = path_of(groundwork, settings, KEY_STRATEGY);
    const char *path = arena_take_text(&programme->arena, &beside, error);
    if (!path || !array_reserve(&programme->strategies.any, 1, sizeof(StrategyFile *))) {
        error_set(error, SHOAL_FAILURE, "out of memory");
        return NULL;
    }
    FOR_EACH_ITEM (StrategyFile *, known, &programme->strategies)
        if (strcmp((*known)->path, path) == 0)
            return *known;
    StrategyFile *file = strategy_file_load(path, error);
    if (file)
        programme->strategies.items[programme->strategies.count++] = file;
    return strategist_check_file(file, error) ? file : NULL;
}

static bool set_tank_keys(ShoalTank *tank, const Settings *settings, ShoalError *error)
{
    for (size_t i = 0; i < tank_parameters.count; i++) {
        const char *value = settings->values[KEY_FIRST_OF_TANK + i];
        if (value && !shoal_tank_set(tank, tank_parameters.rows[i].about.name, value, error))
            return false;
    }
    return true;
}

static bool make_tank(Point *point, const Settings *settings, bool fits, ShoalError *error)
{
    ShoalTank *tank = shoal_tank_create(settings->values[KEY_PRESET], error);
    if (!tank)
        return false;
    point->tank = *tank;
    shoal_tank_free(tank);
    /* The fit needs the cube's size, and a radius or height that was set overrules it. */
    return set_tank_keys(&point->tank, settings, error) &&
           (!fits || (shoal_assembly_fit_tank(point->first, point->shape, &point->tank, error) &&
                      set_tank_keys(&point->tank, settings, error)));
}

static bool check_trace(const Point *point, ShoalError *error)
{
    const double duration = point->options.duration;
    return point->plan.trace == 0 ||
           (point->tank.probe_distance > 0 && duration > 0 &&
            duration <= MOST_TRACE_POINTS * point->plan.trace) ||
           BAD_INPUT(error,
                     "trace: needs a probe_distance, and a duration that is at most %d traces",
                     MOST_TRACE_POINTS);
}

static bool check_and_identify(Point *point, ShoalError *error)
{
    ShoalAssembly prepared = {.is_trial = true, .file = strategy_file_share(point->file)};
    Text identity = {0};
    bool ok = check_trace(point, error) && assembly_prepare(&prepared, point->first, point->shape,
                                                            &point->tank, &point->options, error);
    if (ok) {
        point->tank = prepared.tank;
        /* A file goes by the name that the study gives it. */
        prepared.options.strategy =
            point->file ? point->options.strategy : prepared.options.strategy;
        point->options = prepared.options;
        point->strategy = prepared.strategy;
        point->kind = pool_kind(&prepared);
        point->last_step = prepared.last_step;
        point->stall_steps = usual_stall_steps(&prepared.tank, prepared.options.duration);
        assembly_describe(&prepared, 0, &identity);
        text_printf(&identity, "duration=%.9g\ntrace=%.9g\n", point->options.duration,
                    point->plan.trace);
        ok = text_check(&identity, error);
    }
    point->identity = ok ? identity_hash(identity.data) : 0;
    text_free(&identity);
    assembly_forget(&prepared);
    return ok;
}

static Settings settings_of(const Study *study, const Groundwork *groundwork, size_t point)
{
    Settings settings = groundwork->base;
    for (const Axis *axis = study->axes; axis < study->axes + study->axis_count; axis++) {
        const AxisLevel *level = &axis->levels[level_index(axis, point)];
        if (level->the_case)
            settings_overlay(&settings, level->the_case);
        else
            settings.values[axis->key] = level->text;
    }
    settings_overlay(&settings, &groundwork->overrides.settings);
    return settings;
}

static bool make_point(Programme *programme, Study *study, const Groundwork *groundwork,
                       const Settings *settings, Point *point, ShoalError *error)
{
    RunPlan plan;
    if (!parameter_table_set_defaults(&run_plan_parameters, &plan, error) ||
        !settings_apply(settings, &run_plan_parameters, KEY_SIZE, &plan, error))
        return false;
    if (study->scene_keys && !settings->values[KEY_SCENE])
        return BAD_INPUT(error, "needs a \"scene\", as the other cases have");
    if (!study->scene_keys && !settings->values[KEY_SHAPE])
        return BAD_INPUT(error, "needs a \"shape\", such as \"wrench\", or a \"scene\"");
    const uint32_t most = groundwork->overrides.most_runs, runs = (uint32_t)plan.runs;
    point->options = (ShoalAssemblyOptions){.strategy = settings->values[KEY_STRATEGY],
                                            .runs = most && most < runs ? most : runs,
                                            .seed = (uint64_t)plan.seed,
                                            .duration = plan.duration};
    point->plan = plan;
    point->plan.runs = (int)point->options.runs;
    point->up = settings->values[KEY_UP];
    if ((programme->run_count += point->options.runs) > MOST_RUNS_OF_SWEEP)
        return BAD_INPUT(error, "this makes over %d runs; lower \"runs\", or split the study",
                         MOST_RUNS_OF_SWEEP);
    if (study->scene_keys) {
        Text beside = path_of(groundwork, settings, KEY_SCENE);
        const char *path = arena_take_text(&programme->arena, &beside, error);
        return path && scene_point_make(point, study, settings, path, &programme->arena, error);
    }
    return (point->shape = find_shape(programme, groundwork, settings, KEY_SHAPE, &plan, error)) &&
           (!settings->values[KEY_FROM] ||
            (point->first = find_shape(programme, groundwork, settings, KEY_FROM, &plan, error))) &&
           (!strategy_is_file(point->options.strategy) ||
            (point->file = find_strategy(programme, groundwork, settings, error))) &&
           make_tank(point, settings, plan.fit_tank, error) && check_and_identify(point, error);
}

bool points_make(Programme *programme, Study *study, const Groundwork *groundwork,
                 ShoalError *error)
{
    const Axis *cases = &study->axes[study->axis_count ? study->axis_count - 1 : 0];
    for (size_t i = 0; cases->key == MOST_KEYS && i < cases->count; i++)
        for (SettingKey key = 0; key < MOST_KEYS; key++)
            if (cases->levels[i].the_case->values[key] &&
                groundwork->overrides.settings.values[key])
                study->overruled_key = study_key_name(study, key);
    study->point_count = 1;
    for (size_t i = study->axis_count; i-- > 0;) {
        study->axes[i].stride = study->point_count;
        study->point_count *= study->axes[i].count;
        if (programme->point_count + study->point_count > MOST_POINTS)
            return BAD_INPUT(error, "this makes over %d points; vary fewer values", MOST_POINTS);
    }
    programme->point_count += study->point_count;
    study->points = arena_allocate(&programme->arena, study->point_count, sizeof(Point), error);
    for (size_t i = 0; study->points && i < study->point_count; i++) {
        const Settings settings = settings_of(study, groundwork, i);
        if (make_point(programme, study, groundwork, &settings, &study->points[i], error))
            continue;
        Text label = {0};
        study_label(study, i, 0, &label);
        if (label.length)
            error_prefix(error, "at %s", label.data);
        text_free(&label);
        return false;
    }
    return study->points != NULL;
}
