/* The command's own warnings. Each goes to stderr at once, and is kept for `warnings[]` in JSON. */
#ifndef SHOAL_CLI_WARNINGS_H
#define SHOAL_CLI_WARNINGS_H

#include "io/text/json_writer.h"

/* One line or more, each with its end. */
void warning_give(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes `warnings[]`: the lines of `notes`, which may be NULL, and then the command's own. */
void warnings_write_json(JsonWriter *json, const char *notes);

void warnings_free(void);

#endif
