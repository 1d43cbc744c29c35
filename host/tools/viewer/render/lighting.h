/* The one light of a pass. It turns with the camera, so that every view is well lit. */
#ifndef SHOAL_RENDER_LIGHTING_H
#define SHOAL_RENDER_LIGHTING_H

#include "tools/viewer/render/camera.h"

typedef struct Lighting {
    Vector toward_light;
    double light, ambient;
    double ground_shade; /* The share of the ground's brightness that a shadow takes. */
    Spot jitter;         /* Of the picture, in pixels. */
    float point_size;    /* A body of fewer pixels is drawn as a point. */
} Lighting;

Lighting lighting_live(const Camera *camera);

/* A still is the mean of many passes, lit from points on the sun and all over the sky. That gives
 * it soft shadows, darkened crevices and smooth edges. `passes` is a multiple of three. */
Lighting lighting_of_still(const Camera *camera, int pass, int passes);

#endif
