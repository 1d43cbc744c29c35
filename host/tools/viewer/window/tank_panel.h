/* The strategy, and a slider for each row of the tank's table of parameters. */
#ifndef SHOAL_WINDOW_TANK_PANEL_H
#define SHOAL_WINDOW_TANK_PANEL_H

#include "tools/viewer/window/viewer.h"

void tank_panel_show(Viewer *viewer);

#endif
