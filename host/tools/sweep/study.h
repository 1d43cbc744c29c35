/* A study as plain data: the points of a grid, each ready to run. */
#ifndef SHOAL_SWEEP_STUDY_H
#define SHOAL_SWEEP_STUDY_H

#include "base/array.h"
#include "shoal/scene.h"
#include "simulation/pool.h"
#include "tools/sweep/measures.h"
#include "tools/sweep/scene_keys.h"

enum {
    MOST_AXES = 8,
    MOST_LEVELS_OF_AXIS = 1000,
    MOST_POINTS = 100000,
    MOST_RUNS_OF_SWEEP = 1000000,
    MOST_STUDIES = 100
};

typedef struct AxisLevel {
    const char *text;         /* The value, or the name of a case. */
    double number;            /* In SI, on an axis of numbers. */
    const Settings *the_case; /* On the axis of cases. */
} AxisLevel;

/* One key that is varied, or the cases. Numbers are in rising order. */
typedef struct Axis {
    const char *name;
    SettingKey key; /* MOST_KEYS for the cases. */
    bool is_number;
    bool is_logarithmic;
    Unit unit; /* That the user wrote the numbers in. */
    AxisLevel *levels;
    size_t count;
    size_t stride; /* In points. */
} Axis;

typedef struct ScenePoint {
    const char *name; /* As the study gives it. */
    const char *path;
    const ShoalSetting *settings;
    size_t setting_count;
    size_t bodies;
    bool has_particles;
} ScenePoint;

/* That of a scene has only `scene`, `options`, `plan`, `identity` and `last_step`. */
typedef struct Point {
    ScenePoint scene;
    const ShoalShape *shape;
    const ShoalShape *first; /* May be NULL. */
    ShoalTank tank;
    ShoalAssemblyOptions options;
    enum Strategy strategy;
    StrategyFile *file; /* Of the strategy, or NULL. The programme keeps it. */
    RunPlan plan;
    const char *up;
    uint64_t identity; /* Points that have the same one give the same run for a seed. */
    PoolKind kind;
    uint32_t last_step;
    double stall_steps; /* An estimate. */
} Point;

typedef struct Study {
    const char *folder; /* Within the sweep's; empty unless it is one of a collection. */
    const char *title;
    const char *description;
    Axis axes[MOST_AXES + 1];
    size_t axis_count;
    Point *points; /* The last axis runs fastest. */
    size_t point_count;
    const char *overruled_key;    /* That a case sets and the command line too, or NULL. */
    const char **chosen_measures; /* Up to a NULL; or NULL, for the usual ones. */
    SceneKeys *scene_keys;        /* NULL unless it is a study of a scene. */
    Text scene_warnings;
} Study;

/* What one file asks for: a study, or a collection of them. */
typedef struct Programme {
    const char *title;
    const char *description;
    Study *studies;
    size_t study_count;
    size_t point_count;
    size_t run_count;
    struct LoadedShape *shapes;
    ARRAY_OF(StrategyFile *) strategies;
    Arena arena;
} Programme;

/* What the command line says. It overrules the file, and a key that it sets is not varied. */
typedef struct Overrides {
    Settings settings;               /* From flags. */
    const ShoalSetting *assignments; /* From --set. What their keys mean depends on the study. */
    size_t assignment_count;
    uint32_t most_runs; /* 0 for no limit. */
} Overrides;

/* Both check every point. Free a zeroed programme even after a failure. */
bool programme_load(Programme *programme, const char *path, const Overrides *overrides,
                    ShoalError *error);
/* `path` is where the text is taken to be from. */
bool programme_parse(Programme *programme, const char *bytes, size_t size, const char *path,
                     const Overrides *overrides, ShoalError *error);
/* What its user might not expect, such as what a shape's reader assumed; a line for each. */
void programme_write_notes(const Programme *programme, Text *text);
void programme_free(Programme *programme);

static inline size_t level_index(const Axis *axis, size_t point)
{
    return point / axis->stride % axis->count;
}

/* Both know the keys of a scene, if it is a study of one. */
bool study_find_key(const Study *study, const char *name, SettingKey *key, Arena *arena,
                    ShoalError *error);
const char *study_key_name(const Study *study, SettingKey key);
/* Whether a key applies to its points at all. */
bool study_has_key(const Study *study, SettingKey key);

typedef struct Value {
    enum {
        VALUE_NONE,
        VALUE_WORD,
        VALUE_NUMBER,
        VALUE_SWITCH
    } kind;
    const char *word; /* "" unless it is one. */
    double number;    /* In SI. */
    Unit unit;        /* That people would give it in. */
} Value;

/* What a point runs with. It is none for what the study leaves to a scene's file. */
Value study_value(const Study *study, size_t index, SettingKey key);
bool study_varies(const Study *study, SettingKey key);
bool study_has_paths(const Study *study);
/* "" if the study has no cases. */
const char *study_case(const Study *study, size_t point);
/* Such as "raster, flow 700 cm/s". Bit i of `left_out` drops axis i. */
void study_label(const Study *study, size_t point, unsigned left_out, Text *label);

#endif
