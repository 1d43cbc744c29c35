/* Saves a picture. */
#ifndef SHOAL_RENDER_PNG_FILE_H
#define SHOAL_RENDER_PNG_FILE_H

#include "shoal/error.h"
#include "tools/viewer/render/camera.h"

/* `pixels` are as canvas_read gives them. */
bool png_file_save(const uint8_t *pixels, PixelSize size, const char *path, ShoalError *error);

#endif
