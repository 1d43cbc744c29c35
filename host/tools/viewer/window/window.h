/* The window and its loop. */
#ifndef SHOAL_WINDOW_WINDOW_H
#define SHOAL_WINDOW_WINDOW_H

#include "tools/viewer/window/viewer.h"

/* The viewer has only its request set, and its editor if it is to start by editing. It needs
 * closing even after a failure. */
bool window_open(Viewer *viewer, ShoalError *error);
/* Until the user quits. Unless there is an editor, the studio then shows the session as it ended.
 */
bool window_run(Viewer *viewer, ShoalError *error);
void window_close(Viewer *viewer);

#endif
