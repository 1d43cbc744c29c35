/* A robot's keys hold for all of its modules, and a module's own are laid over them. To change some
 * modules, a command spreads a key out to each, and gathers up afterwards what they still share. */
#ifndef SHOAL_EDIT_MEMBERS_H
#define SHOAL_EDIT_MEMBERS_H

#include "tools/viewer/edit/draft.h"

/* Makes the robot's "modules" a list of objects, and returns it. */
cJSON *members_list(Draft *draft, uint32_t robot);
/* With a key of NULL, all those that a module can have. */
void members_spread(Draft *draft, uint32_t robot, const char *key);
/* Also makes the list as short as it can be: names, or a count. */
void members_gather(Draft *draft, cJSON *robot);

#endif
