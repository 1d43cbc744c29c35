/* Text as editors and operating systems save it, turned into plain UTF-8. */
#ifndef SHOAL_BASE_ENCODING_H
#define SHOAL_BASE_ENCODING_H

#include <stddef.h>

#include "base/text.h"

/* Appends valid UTF-8. A byte that is not part of a UTF-8 character is read as Latin-1. */
void encoding_append_utf8(Text *text, const char *bytes, size_t size);

/* Reads UTF-8, UTF-16 or Latin-1, and gives UTF-8 with "\n" line ends and no byte-order mark, for
 * the caller to free. Refuses binary data. `name` stands for the file in messages. */
char *encoding_decode(const char *bytes, size_t size, const char *name, ShoalError *error);

#endif
