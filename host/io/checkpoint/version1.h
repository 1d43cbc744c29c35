/* Format version 1, which stored whole structs. These descriptions of them never change. */
#ifndef SHOAL_CHECKPOINT_VERSION1_H
#define SHOAL_CHECKPOINT_VERSION1_H

#include "base/cursor.h"
#include "io/checkpoint/checkpoint_file.h"

/* Adds a section for each quantity of an old one's records. What it does not know stays bytes. */
void version1_split(const Section *old, Sections *sections);
/* Converts `count` old records of that name, and appends them. False if too few bytes are left. */
bool version1_take(const char *name, Cursor *cursor, size_t count, RecordList list);

#endif
