#include "tools/cli/shape_flags.h"

#include "geometry/shape.h"
#include "geometry/voxelise.h"
#include "tools/cli/warnings.h"

ShoalShape *shape_flags_import(const Arguments *arguments, const char *source, ShoalError *error)
{
    uint64_t size = 0;
    if (!arguments_integer(arguments, "--size", 1, VOXELISE_MAX_SIZE, &size, error))
        return NULL;
    const ShoalShapeOptions options = {.size = (int)size,
                                       .up = arguments_value(arguments, "--up"),
                                       .join = arguments_value(arguments, "--join") != NULL};
    return shoal_shape_import(source, &options, error);
}

ShoalShape *shape_flags_import_aloud(const Arguments *arguments, const char *source,
                                     ShoalError *error)
{
    ShoalShape *shape = shape_flags_import(arguments, source, error);
    Text notes = {0};
    if (shape)
        shape_write_notes(shape, "", &notes);
    if (notes.length > 0)
        warning_give("%s", notes.data);
    text_free(&notes);
    return shape;
}
