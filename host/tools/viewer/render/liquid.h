/* Liquids as one surface, made on the screen: the depths of their nearest particles, smoothed, and
 * how much liquid of which colour lies between there and the solids. */
#ifndef SHOAL_RENDER_LIQUID_H
#define SHOAL_RENDER_LIQUID_H

#include "tools/viewer/render/brush.h"
#include "tools/viewer/render/canvas.h"

/* Starts zeroed. */
typedef struct Liquid {
    Canvas solids;    /* A copy of their depths. */
    Canvas fronts[2]; /* Smoothing goes to the second and back. */
    Canvas bulk;
} Liquid;

bool liquid_is_in(const Snapshot *snapshot);
/* Once the scene has its solids. The result holds for any lighting. */
bool liquid_measure(Liquid *liquid, Brush *brush, const Feed *feed, const Canvas *scene,
                    ShoalError *error);
/* Over whatever is bound, with the shadow map as texture 0. */
void liquid_draw(const Liquid *liquid, Brush *brush, const Snapshot *snapshot);
void liquid_free(Liquid *liquid);

#endif
