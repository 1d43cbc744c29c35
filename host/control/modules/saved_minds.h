/* The part of a checkpoint that holds messages, queues of actions, and the memory of behaviours in
 * C. Its records are those of released files: add a section for anything new. */
#ifndef SHOAL_MODULES_SAVED_MINDS_H
#define SHOAL_MODULES_SAVED_MINDS_H

#include "base/quantity.h"
#include "control/modules/controllers.h"

/* It has the next so many letters and modules. */
typedef struct SavedTeam {
    uint64_t run, serial, arrived, letters, modules;
} SavedTeam;

/* It has the next so many bytes of memory, and actions. */
typedef struct SavedModule {
    uint64_t number, memory_size, actions;
} SavedModule;

/* Starts zeroed. Teams and modules that have no state are left out. */
typedef struct SavedMinds {
    ARRAY_OF(SavedTeam) teams;
    ARRAY_OF(Envelope) letters;
    ARRAY_OF(char) contents; /* Of one letter after another. */
    ARRAY_OF(SavedModule) modules;
    ARRAY_OF(char) memory;
    ARRAY_OF(Action) actions;
} SavedMinds;

enum {
    MINDS_TEAMS,
    MINDS_LETTERS,
    MINDS_CONTENTS,
    MINDS_MODULES,
    MINDS_MEMORY,
    MINDS_ACTIONS,
    MINDS_LISTS
};

void minds_list_saved(SavedMinds *minds, RecordList lists[MINDS_LISTS]);
void minds_save(const Controllers *controllers, SavedMinds *minds);
bool minds_restore(Controllers *controllers, const SavedMinds *minds, ShoalError *error);

#endif
