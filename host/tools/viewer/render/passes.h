/* The passes that make a picture of a snapshot. Each draws into whatever is bound. */
#ifndef SHOAL_RENDER_PASSES_H
#define SHOAL_RENDER_PASSES_H

#include "tools/viewer/render/brush.h"
#include "tools/viewer/render/lighting.h"

typedef struct Shot {
    const Feed *feed;
    const Camera *camera;
    const Look *look;
    PixelSize size;
    double line_scale; /* Pixels in the width of a thin line. */
} Shot;

/* For a shadow map that is `shadow_size` pixels square. */
Uniforms uniforms_of_shot(const Shot *shot, const Lighting *lighting, int shadow_size);

void pass_shadows(Brush *brush, const Shot *shot, const Uniforms *uniforms, int shadow_size);
/* The shadow map is to be bound as texture 0. */
void pass_solids(Brush *brush, const Shot *shot, const Uniforms *uniforms);
/* Over the solids and any liquid. */
void pass_see_through(Brush *brush, const Shot *shot);

#endif
