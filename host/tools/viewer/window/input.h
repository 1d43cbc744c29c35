/* The mouse over the picture, and the keyboard. */
#ifndef SHOAL_WINDOW_INPUT_H
#define SHOAL_WINDOW_INPUT_H

#include "tools/viewer/window/viewer.h"

typedef struct Binding {
    const char *keys;
    const char *action;
} Binding;

/* For people to read. It ends with NULLs. */
extern const Binding input_bindings[];

/* Before gui_open, which passes events on to these. They wait until it plays or edits. */
void input_listen(Viewer *viewer);

bool input_is_over_picture(const Viewer *viewer);

#endif
