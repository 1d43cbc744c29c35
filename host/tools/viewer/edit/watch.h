/* Notices when a Lua file or a module's file that a scene names is saved. */
#ifndef SHOAL_EDIT_WATCH_H
#define SHOAL_EDIT_WATCH_H

#include "tools/viewer/edit/revision.h"

/* Of their sizes and times. It differs once any of them has changed. */
uint64_t watch_stamp(const Revision *revision);

#endif
