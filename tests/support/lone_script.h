/* A scene that has nothing but a script. */
#ifndef SHOAL_TESTS_LONE_SCRIPT_H
#define SHOAL_TESTS_LONE_SCRIPT_H

#include "support/workshop.h"

Workshop *open_script(const char *source);
/* Within so many steps, and with a limit of 0.05 s on a call. */
void assert_script_stops(const char *source, uint64_t steps, const char *message);

#endif
