/* shoal shape */
#include <string.h>

#include "base/error.h"
#include "base/plural.h"
#include "control/planner/skeleton.h"
#include "io/shapes/shape_file.h"
#include "io/text/json_writer.h"
#include "tools/cli/claim.h"
#include "tools/cli/help.h"
#include "tools/cli/layer_picture.h"
#include "tools/cli/shape_flags.h"
#include "tools/cli/warnings.h"

typedef struct MarkCounts {
    size_t skeleton, prioritised;
} MarkCounts;

/* A seed is part of any skeleton. */
static MarkCounts count_marks(const ShoalShape *shape)
{
    MarkCounts counts = {0};
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        counts.skeleton += shape_is_skeleton(shape, i) ||
                           (shape->marks.is_skeleton && shape->cells[i] == SHOAL_CELL_SEED);
        counts.prioritised += shape_priority(shape, i) != SHAPE_NO_PRIORITY;
    }
    return counts;
}

static void write_source(JsonWriter *json, const ShapeSource *source)
{
    json_string(json, "format", source->format ? source->format : "text");
    if (source->triangles || source->models) {
        json_integer(json, source->triangles ? "triangles" : "models",
                     source->triangles + source->models);
        json_begin_list(json, source->triangles ? "extent" : "grid");
        for (int axis = 0; axis < 3; axis++)
            json_number(json, NULL, source->extent[axis]);
        json_end_list(json);
    }
    warnings_write_json(json, source->notes);
    json_lines(json, "notes", source->notes);
}

static void write_json(Text *text, const ShoalShape *shape)
{
    const MarkCounts marks = count_marks(shape);
    JsonWriter json = json_begin(text);
    json_string(&json, "name", shape->name);
    json_integer(&json, "cubes", shape->cubes);
    json_integer(&json, "seeds", shape->seeds);
    json_begin_list(&json, "size");
    for (int axis = 0; axis < 3; axis++)
        json_integer(&json, NULL, (uint64_t)shape->size[axis]);
    json_end_list(&json);
    json_integer(&json, "exposed_faces", shape->exposed_faces);
    json_integer(&json, "components", shape->components);
    json_integer(&json, "skeleton_cubes", marks.skeleton);
    json_integer(&json, "prioritised_cubes", marks.prioritised);
    write_source(&json, &shape->source);
    json_end(&json);
}

static void write_summary(Text *text, const ShoalShape *shape)
{
    const MarkCounts marks = count_marks(shape);
    const ShapeSource *source = &shape->source;
    text_printf(text, "%s: %zu cube%s in a box of %d x %d x %d\n", shape->name, shape->cubes,
                plural(shape->cubes), shape->size[0], shape->size[1], shape->size[2]);
    text_printf(text, "%zu seed%s, %zu exposed faces, %zu component%s\n", shape->seeds,
                plural(shape->seeds), shape->exposed_faces, shape->components,
                plural(shape->components));
    if (marks.skeleton || marks.prioritised)
        text_printf(text, "%zu in the skeleton, %zu with a priority\n", marks.skeleton,
                    marks.prioritised);
    const size_t pieces = source->triangles + source->models;
    if (pieces)
        text_printf(text, "From %zu %s%s, %s %.4g x %.4g x %.4g\n", pieces,
                    source->triangles ? "triangle" : "model", plural(pieces),
                    source->triangles ? "of extent"
                    : pieces > 1      ? "the first in a grid of"
                                      : "in a grid of",
                    source->extent[0], source->extent[1], source->extent[2]);
    text_printf(text, "\n");
    layer_picture_of_shape(text, shape);
    if (*source->notes)
        text_printf(text, "\n%s", source->notes);
}

static bool mark_skeleton(ShoalShape *shape, ShoalError *error)
{
    if (shape->marks.is_skeleton)
        return true;
    uint8_t *is_skeleton = shape_check_growable(shape, error) ? skeleton_of(shape, error) : NULL;
    shape->marks.is_skeleton = is_skeleton;
    return is_skeleton != NULL;
}

static void add_advice(const Arguments *arguments, ShoalShape *shape)
{
    if (arguments_value(arguments, "--size") && !shape->source.triangles)
        shape_note(&shape->source, "Ignored --size, which is for meshes.");
    if (arguments_value(arguments, "--up") && !shape->source.format)
        shape_note(&shape->source, "Ignored --up: a text shape is upright already.");
    if (shape->components > 1 && !shape_check_growable(shape, NULL))
        shape_note(&shape->source, "Some parts have no seed to grow from; --join bridges them.");
}

static bool save(ShoalShape *shape, const char *path, ShoalError *error)
{
    if (!shape_file_keeps_marks(path))
        shape_note(&shape->source,
                   "Saved the cubes without their seeds%s%s, which only .txt, .csv and .json keep.",
                   !shape->marks.priorities   ? ""
                   : shape->marks.is_skeleton ? ", priorities"
                                              : " and priorities",
                   shape->marks.is_skeleton ? " and skeleton" : "");
    return shoal_shape_save(shape, path, error);
}

static bool inspect_shape(const Arguments *arguments, Report *report, ShoalError *error)
{
    Claim *out = NULL;
    ShoalShape *shape = shape_flags_import(arguments, arguments->operand, error);
    const bool ok = shape && claim_stake(&out, arguments, "--out", &output_shape, error) &&
                    (!arguments_value(arguments, "--skeleton") || mark_skeleton(shape, error)) &&
                    (!out || save(shape, claim_path(out), error));
    if (ok) {
        add_advice(arguments, shape);
        (arguments->json ? write_json : write_summary)(&report->text, shape);
    }
    shoal_shape_free(shape);
    return ok;
}

const Command shape_command = {
    .name = "shape",
    .operand = "SHAPE",
    .summary = "Inspect, voxelise or convert a shape",
    .examples = "  shoal shape legged-robot --skeleton\n"
                "  shoal shape wrench --out mine.txt\n"
                "  shoal shape teapot.stl --size 12 --out teapot.vox\n"
                "  shoal shape cells.csv --up y --join --json\n",
    .flags = {{"--out", "FILE", "Save it as .txt, .csv, .json, .vox or .stl"},
              {"--skeleton", NULL, "Mark the skeleton that the skeleton strategy would choose"},
              SHAPE_FLAGS,
              FORCE_FLAG},
    .explain_operand = help_explain_shape,
    .run = inspect_shape,
};
