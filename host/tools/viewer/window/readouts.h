/* The sections that only tell: the selected body, plots, the profile and the keys. */
#ifndef SHOAL_WINDOW_READOUTS_H
#define SHOAL_WINDOW_READOUTS_H

#include "tools/viewer/window/viewer.h"

void readouts_show(Viewer *viewer);

#endif
