/* The pages of --help. */
#ifndef SHOAL_CLI_HELP_H
#define SHOAL_CLI_HELP_H

#include "tools/cli/command.h"

void help_write_overview(Text *help, const Command *const *commands, size_t count);
void help_write_command(Text *help, const Command *command);
/* For the commands that take a SHAPE. */
void help_explain_shape(Text *help);
/* For a command whose output is one text, which with --json is the value of "text". */
void help_report_page(Report *report, bool as_json, void (*write)(Text *page));

#endif
