#include "io/mesh/height_png.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    SIGNATURE_BYTES = 8,
    BEST_COMPRESSION = 1032 /* Of deflate. */
};

typedef struct Reading {
    const char *bytes;
    size_t left;
    png_byte *pixels;
    ShoalError *error;
} Reading;

static void take_bytes(png_struct *png, png_byte *to, size_t count)
{
    Reading *reading = png_get_io_ptr(png);
    if (count > reading->left)
        png_error(png, "it is cut short");
    memcpy(to, reading->bytes, count);
    reading->bytes += count;
    reading->left -= count;
}

static void give_up(png_struct *png, const char *message)
{
    const Reading *reading = png_get_error_ptr(png);
    error_set(reading->error, SHOAL_BAD_INPUT, "not a sound PNG picture (%s); save it again",
              message);
    png_longjmp(png, 1);
}

static void ignore(png_struct *png, const char *message)
{
    (void)png;
    (void)message;
}

/* Of 16-bit channels. The numbers are heights and not light, so no gamma applies. */
static float brightness(const png_byte *pixel, size_t channels)
{
    const double first = png_get_uint_16(pixel);
    const double grey = channels < 3 ? first
                                     : first + 0.7152 * (png_get_uint_16(pixel + 2) - first) +
                                           0.0722 * (png_get_uint_16(pixel + 4) - first);
    return (float)(grey / UINT16_MAX);
}

static bool read_picture(png_struct *png, png_info *info, Reading *reading, HeightGrid *grid)
{
    png_read_info(png, info);
    const size_t columns = grid->columns = png_get_image_width(png, info);
    const size_t rows = grid->rows = png_get_image_height(png, info);
    if (!heightfield_check_samples(columns, rows, reading->error))
        return false;
    if (png_get_rowbytes(png, info) * rows / BEST_COMPRESSION > reading->left)
        png_error(png, "it is cut short");
    png_set_expand_16(png);
    png_set_strip_alpha(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const size_t pitch = png_get_rowbytes(png, info), channels = png_get_channels(png, info);
    if (!(reading->pixels = allocate(rows, pitch, reading->error)) ||
        !(grid->heights = allocate(rows * columns, sizeof *grid->heights, reading->error)))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = rows; row-- > 0;)
            png_read_row(png, reading->pixels + row * pitch, NULL);
    for (size_t i = 0; i < rows * columns; i++)
        grid->heights[i] = brightness(reading->pixels + 2 * channels * i, channels);
    return true;
}

static bool read_or_jump(png_struct *png, png_info *info, Reading *reading, HeightGrid *grid)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, reading, take_bytes);
    return read_picture(png, info, reading, grid);
}

bool height_png_parse(const char *bytes, size_t size, HeightGrid *grid, ShoalError *error)
{
    if (size < SIGNATURE_BYTES || png_sig_cmp((const png_byte *)bytes, 0, SIGNATURE_BYTES) != 0)
        return BAD_INPUT(error, "not a PNG picture; save it as one, best in 16-bit grey");
    Reading reading = {.bytes = bytes, .left = size, .error = error};
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, give_up, ignore);
    png_info *info = png ? png_create_info_struct(png) : NULL;
    const bool ok =
        info ? read_or_jump(png, info, &reading, grid) : FAILURE(error, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    free(reading.pixels);
    return ok;
}
