/* The bars and panels around the picture. */
#ifndef SHOAL_WINDOW_PANELS_H
#define SHOAL_WINDOW_PANELS_H

#include "tools/viewer/window/viewer.h"

/* In points. */
#define TOP_BAR 38.0f
#define BOTTOM_BAR 26.0f

/* What they leave of `viewer->whole`. */
GuiBox panels_picture_box(const Viewer *viewer);
void panels_show(Viewer *viewer);

#endif
