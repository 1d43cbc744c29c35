/* The pages of --help. */
#ifndef SHOAL_CLI_HELP_H
#define SHOAL_CLI_HELP_H

#include "cli/command.h"

void help_write_overview(Text *help, const Command *const *commands, size_t count);
void help_write_command(Text *help, const Command *command);
/* For the commands that take a SHAPE. */
void help_explain_shape(Text *help);

#endif
