/* Room for results that cannot go where they were meant to. */
#ifndef SHOAL_CLI_ASIDE_H
#define SHOAL_CLI_ASIDE_H

#include "base/text.h"

enum {
    ASIDE_BESIDE, /* The path itself, and so on its file system. */
    ASIDE_IN_CURRENT_FOLDER,
    ASIDE_IN_TEMPORARY_FOLDER,
    ASIDE_PLACES
};

/* Gives a path with the same last name, in a new folder shoal-aside-N. */
bool aside_make(const char *path, int place, Text *aside);
/* Removes that folder if it is empty. */
void aside_tidy(const Text *aside);

#endif
