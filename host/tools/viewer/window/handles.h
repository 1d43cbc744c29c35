/* The arrows and rings by which a selection is moved and turned, and where the mouse points. */
#ifndef SHOAL_WINDOW_HANDLES_H
#define SHOAL_WINDOW_HANDLES_H

#include "tools/viewer/window/editor.h"

/* The axis of the handle under the mouse, or -1. */
int handles_find(const Viewer *viewer, Vector *pivot);
/* Also the box, the brush or the cells that are being dragged. */
void handles_paint(const Viewer *viewer);

/* Where the line of sight meets a plane. False if that is behind the camera, or very far. */
bool sight_on_plane(const Viewer *viewer, Spot spot, Vector origin, Vector normal, Vector *point);
/* How far along a line it passes. */
double sight_along(const Viewer *viewer, Spot spot, Vector origin, Vector direction);
/* The angle about an axis through the pivot that takes one spot round to the other. */
double sight_around(const Viewer *viewer, Spot from, Spot to, Vector pivot, Vector axis);
/* On the ground or a heightfield, whatever stands on it. */
bool sight_on_land(const Viewer *viewer, Spot spot, Vector *point);

#endif
