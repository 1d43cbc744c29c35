/* Makes pictures of snapshots, and finds what is under the mouse. */
#ifndef SHOAL_RENDER_RENDERER_H
#define SHOAL_RENDER_RENDERER_H

#include "tools/viewer/render/liquid.h"
#include "tools/viewer/render/passes.h"

/* Starts zeroed. */
typedef struct Renderer {
    Brush brush;
    Canvas shadows, scene, sum, pick;
    Liquid liquid;
    bool has_measured_liquid; /* For the picture that is being made. */
    Canvas picture;           /* The result. */
} Renderer;

typedef struct Pick {
    enum Guise guise; /* Hidden if there is nothing. */
    uint32_t body;
    uint32_t piece;
    Vector point;
    Vector grip; /* In the piece's frame. */
} Pick;

typedef enum Finish {
    FINISH_LIVE, /* As for a film, but cheaper if OpenGL runs in software. */
    FINISH_FILM,
    FINISH_STILL /* Takes tens of times as long. */
} Finish;

/* Leaves the picture bound. */
bool renderer_draw(Renderer *renderer, const Shot *shot, Finish finish, ShoalError *error);

/* It looks through the tanks, and through a scene's walls unless it `sees_walls`. */
bool renderer_pick(Renderer *renderer, const Shot *shot, Spot spot, bool sees_walls, Pick *pick,
                   ShoalError *error);

/* Meshes are known by the address of their hull or terrain, so call this when those are freed. */
void renderer_forget_meshes(Renderer *renderer);

void renderer_free(Renderer *renderer);

#endif
