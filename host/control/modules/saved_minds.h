/* The part of a checkpoint that holds messages, queues of actions, and the memory of behaviours in
 * C. Its records are those of released files: add a section for anything new. */
#ifndef SHOAL_MODULES_SAVED_MINDS_H
#define SHOAL_MODULES_SAVED_MINDS_H

#include "base/cursor.h"
#include "control/modules/controllers.h"

void minds_save(const Controllers *controllers, Text *bytes);
bool minds_restore(Controllers *controllers, Cursor cursor, ShoalError *error);

#endif
