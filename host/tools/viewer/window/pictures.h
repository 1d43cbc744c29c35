/* Screenshots and videos, with no window. */
#ifndef SHOAL_WINDOW_PICTURES_H
#define SHOAL_WINDOW_PICTURES_H

#include "tools/viewer/window/studio.h"

/* After Ctrl-C it saves what it has. */
bool pictures_make(Studio *studio, const Request *request, ShoalError *error);

#endif
