/* The words on a picture: its caption, its legend and a label for each tank. */
#ifndef SHOAL_WINDOW_OVERLAY_H
#define SHOAL_WINDOW_OVERLAY_H

#include "tools/viewer/render/renderer.h"
#include "tools/viewer/window/gui.h"

/* Between gui_begin and gui_end. `box` is where the picture is. */
void overlay_paint(const Shot *shot, const char *name, GuiBox box);

/* For a picture with no window: paints it on whatever is bound. */
void overlay_stamp(const Shot *shot, const char *name);

/* False if the point is behind the camera. */
bool overlay_locate(const Shot *shot, GuiBox box, Vector point, GuiPoint *place);

#endif
