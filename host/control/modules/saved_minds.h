/* The part of a checkpoint that holds messages, queues of actions, and the memory of behaviours in
 * C. Its records are those of released files: add a section for anything new. */
#ifndef SHOAL_MODULES_SAVED_MINDS_H
#define SHOAL_MODULES_SAVED_MINDS_H

#include "base/cursor.h"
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
/* Appends one team. */
void minds_save(const Team *team, SavedMinds *minds);

/* How much of each list has been restored. */
typedef struct MindsReading {
    const SavedMinds *minds;
    size_t teams, letters, modules, actions;
    Cursor contents, memory;
} MindsReading;

MindsReading minds_start_reading(const SavedMinds *minds);
/* Gives the team the state of one that was saved. Those must be asked for in their order. */
bool minds_restore(Team *team, uint32_t saved_run, MindsReading *reading, ShoalError *error);
bool minds_check_all_read(const MindsReading *reading, ShoalError *error);

#endif
