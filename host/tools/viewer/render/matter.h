/* Draws Specks: as balls, as rope, and as the surfaces of cloth and soft bodies. */
#ifndef SHOAL_RENDER_MATTER_H
#define SHOAL_RENDER_MATTER_H

#include "tools/viewer/render/brush.h"

/* All but liquids, into whatever is bound. `macro` is DEPTH_ONLY for a shadow map, or NULL. */
void matter_draw_solids(Brush *brush, const Feed *feed, const char *macro);
/* A disc that faces the eye for each particle of every liquid, with the current program. Its vertex
 * shader is disc.vert, and `size` is in radii. */
void matter_draw_liquids(const Brush *brush, const Feed *feed, GLuint program, float size);

#endif
