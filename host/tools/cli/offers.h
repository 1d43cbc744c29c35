/* What a shell can offer for a flag's value or a command's operand. */
#ifndef SHOAL_CLI_OFFERS_H
#define SHOAL_CLI_OFFERS_H

#include "tools/cli/command.h"

typedef enum OfferedPaths {
    OFFERS_NO_PATHS,
    OFFERS_FOLDERS,
    OFFERS_FILES
} OfferedPaths;

/* Both append each word after a space. The words need no quoting in any shell. */
OfferedPaths offers_for_flag(Text *words, const Command *command, const Flag *flag);
OfferedPaths offers_for_operand(Text *words, const Command *command);

#endif
