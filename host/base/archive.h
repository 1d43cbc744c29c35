/* The files that something was read from, kept so that it can be read again without them. */
#ifndef SHOAL_BASE_ARCHIVE_H
#define SHOAL_BASE_ARCHIVE_H

#include "base/cursor.h"
#include "base/text.h"

/* From now on, this thread's calls of file_read add their files to `bytes`. NULL ends that. */
void archive_record_to(Text *bytes);
/* From now on they look in these bytes first. Zeros end that. */
void archive_replay(Cursor bytes);

/* Each does nothing unless this thread records, or replays. A name is a path or any other key. */
void archive_add(const char *name, const char *data, size_t size);
/* Its `at` is NULL if there is none. A NUL follows its bytes. */
Cursor archive_find(const char *name);

#endif
