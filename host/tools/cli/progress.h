/* One line on stderr that is redrawn in place. It is shown only on a terminal. */
#ifndef SHOAL_CLI_PROGRESS_H
#define SHOAL_CLI_PROGRESS_H

void progress_status(const char *status);
/* `fraction` is from 0 to 1. The format gives the detail after the bar. */
void progress_bar(double fraction, const char *format, ...) __attribute__((format(printf, 2, 3)));
void progress_clear(void);
/* A line that stays, whether or not stderr is a terminal. */
void progress_note(const char *line);
/* The same, as the library's options take it. */
void progress_log(const char *line, void *context);

#endif
