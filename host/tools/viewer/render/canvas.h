/* Framebuffers to draw into. */
#ifndef SHOAL_RENDER_CANVAS_H
#define SHOAL_RENDER_CANVAS_H

#include "tools/viewer/render/camera.h"
#include "tools/viewer/render/context.h"

typedef struct CanvasFormat {
    PixelSize size;
    GLenum colour;
    int colour_count; /* Up to 2. */
    bool has_depth;
    int samples; /* 0 for none. */
} CanvasFormat;

/* Starts zeroed. */
typedef struct Canvas {
    CanvasFormat format;
    GLuint framebuffer;
    GLuint colours[2], depth; /* Textures. */
} Canvas;

/* Remakes it if it has another format, and binds it with a viewport that covers it. */
bool canvas_enter(Canvas *canvas, CanvasFormat format, ShoalError *error);
void canvas_free(Canvas *canvas);

/* To a framebuffer, which is left bound, with its lower left corner at x and y. */
void canvas_copy(const Canvas *canvas, GLuint framebuffer, int x, int y);
/* Three bytes a pixel, from the bottom row up. */
bool canvas_read(const Canvas *canvas, uint8_t *pixels, ShoalError *error);

#endif
