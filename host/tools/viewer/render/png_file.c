#include "tools/viewer/render/png_file.h"

#include <png.h>

#include "base/error.h"
#include "base/file.h"

bool png_file_save(const uint8_t *pixels, PixelSize size, const char *path, ShoalError *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)size.width,
                       .height = (png_uint_32)size.height,
                       .format = PNG_FORMAT_RGB};
    Output output;
    const bool ok =
        output_open(&output, path, error) &&
        (png_image_write_to_stdio(&image, output.stream, 0, pixels, -3 * size.width, NULL) ||
         FAILURE(error, "%s: cannot write: %s", path, image.message)) &&
        output_commit(&output, error);
    output_abandon(&output);
    return ok;
}
