/* A session with all that draws it, in a window or without one. */
#ifndef SHOAL_WINDOW_STUDIO_H
#define SHOAL_WINDOW_STUDIO_H

#include "tools/viewer/render/renderer.h"
#include "tools/viewer/window/request.h"

/* Starts zeroed. */
typedef struct Studio {
    ShoalDevice *device;
    Session *session;
    Feed feeds[2];
    Feed *shown; /* The other may be on loan to a player. */
    Renderer renderer;
    Camera camera;
    Look look;
    PixelSize size;
    double scale;
    uint64_t frames; /* Drawn so far. */
} Studio;

/* The context is current. `window` is GLFW's, or NULL. It shows the first snapshot, but has no
 * camera yet, and needs closing even after a failure. */
bool studio_open(Studio *studio, const Request *request, GlContext context, void *window,
                 ShoalError *error);
void studio_close(Studio *studio);
/* The two halves of opening it, and the undoing of the second. */
bool studio_start(Studio *studio, const Request *request, void *window, ShoalError *error);
bool studio_load(Studio *studio, const Request *request, GlContext context, ShoalError *error);
void studio_unload(Studio *studio);

/* Shows the session as it is now, or as it was `lag` seconds ago. */
bool studio_capture(Studio *studio, double lag, ShoalError *error);
/* Points the camera as the request asks, at what is shown. */
void studio_aim(Studio *studio, const Request *request);
/* Keeps its direction. */
void studio_frame_all(Studio *studio);
Shot studio_shot(const Studio *studio);
/* Into the renderer's picture, with the words on it. */
bool studio_draw(Studio *studio, Finish finish, ShoalError *error);

#endif
