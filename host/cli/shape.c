/* shoal shape */
#include "base/file.h"
#include "base/plural.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/layer_picture.h"
#include "formats/json_writer.h"

static void write_json(Text *text, const ShoalShape *shape)
{
    const ShoalShapeInfo info = shoal_shape_info(shape);
    JsonWriter json = json_begin(text);
    json_string(&json, "name", info.name);
    json_integer(&json, "cubes", info.cubes);
    json_integer(&json, "seeds", info.seeds);
    json_begin_list(&json, "size");
    for (int axis = 0; axis < 3; axis++)
        json_integer(&json, NULL, (uint64_t)info.size[axis]);
    json_end_list(&json);
    json_integer(&json, "exposed_faces", info.exposed_faces);
    json_integer(&json, "components", info.components);
    json_end(&json);
}

static void write_summary(Text *text, const ShoalShape *shape)
{
    const ShoalShapeInfo info = shoal_shape_info(shape);
    text_printf(text, "%s: %zu cube%s in a box of %d x %d x %d\n", info.name, info.cubes,
                plural(info.cubes), info.size[0], info.size[1], info.size[2]);
    text_printf(text, "%zu seed%s, %zu exposed faces, %zu component%s\n\n", info.seeds,
                plural(info.seeds), info.exposed_faces, info.components, plural(info.components));
    layer_picture_of_shape(text, shape);
}

static bool inspect_shape(const Arguments *arguments, Report *report, ShoalError *error)
{
    const char *out = arguments_value(arguments, "--out");
    ShoalShape *shape = shoal_shape_load(arguments->operand, error);
    const bool ok =
        shape && (!out || (file_check_writable(out, error) && shoal_shape_save(shape, out, error)));
    if (ok)
        (arguments->json ? write_json : write_summary)(&report->text, shape);
    shoal_shape_free(shape);
    return ok;
}

const Command shape_command = {
    .name = "shape",
    .operand = "SHAPE",
    .summary = "Inspect a shape, or save a clean copy",
    .examples = "  shoal shape legged-robot\n"
                "  shoal shape wrench --out mine.txt\n"
                "  shoal shape mine.txt --json\n",
    .flags = {{"--out", "FILE", "Save it as text, cropped and with its seeds marked"}},
    .explain_operand = help_explain_shape,
    .run = inspect_shape,
};
