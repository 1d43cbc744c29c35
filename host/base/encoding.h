/* Text is UTF-8, and iconv is the judge of that. */
#ifndef SHOAL_BASE_ENCODING_H
#define SHOAL_BASE_ENCODING_H

#include <stddef.h>

#include "base/text.h"

/* What to tell the owner of a file in another encoding. */
#define ENCODING_ADVICE                                                                            \
    "save it as UTF-8, or convert it with \"iconv -f UTF-16 -t UTF-8\" or \"iconv -f "             \
    "WINDOWS-1252 -t UTF-8\""

/* Appends valid UTF-8, with U+FFFD for each byte that is no part of a character. */
void encoding_append_utf8(Text *text, const char *bytes, size_t size);
/* The same, but spells out what a terminal would obey, as in \x1b. Tabs and line feeds stay. */
void encoding_append_printable(Text *text, const char *bytes, size_t size);

/* Gives the text with "\n" line ends and no byte-order mark, for the caller to free. Refuses all
 * but UTF-8. `name` stands for the file in messages. */
char *encoding_decode(const char *bytes, size_t size, const char *name, ShoalError *error);
/* The same for a format of which only the ASCII is read, so that other bytes may be anything. */
char *encoding_plain_lines(const char *bytes, size_t size, const char *name, ShoalError *error);

#endif
