/* The words after a command's name. */
#ifndef SHOAL_CLI_ARGUMENTS_H
#define SHOAL_CLI_ARGUMENTS_H

#include <stdint.h>

#include "shoal/scene.h"
#include "tools/cli/command.h"

enum {
    ARGUMENTS_COMMON_FLAGS = 3, /* --device, --json and --help. */
    ARGUMENTS_MAX_FLAGS = COMMAND_MAX_FLAGS + 1 + ARGUMENTS_COMMON_FLAGS
};

struct Arguments {
    const Command *command;
    const char *operand; /* The first. */
    const char **operands;
    size_t operand_count;
    const char *device; /* NULL for the default. */
    bool json;
    ShoalSetting *settings;
    size_t setting_count;
    const char *values[COMMAND_MAX_FLAGS]; /* Of the command's own flags. The last given wins. */
};

/* Lists the command's own flags, then those that all commands share, and returns the count. */
size_t arguments_list_flags(const Command *command, const Flag *flags[ARGUMENTS_MAX_FLAGS]);

bool arguments_ask_for_help(char *const *words);

/* `words` ends with NULL. They are cut in place, and must outlive the result, which needs freeing
 * even after a failure. */
bool arguments_parse(Arguments *arguments, const Command *command, char **words, ShoalError *error);
void arguments_free(Arguments *arguments);

/* NULL if the flag was not given, and "" for one that takes no value. */
const char *arguments_value(const Arguments *arguments, const char *flag);

/* Which of the command's `operand_choices` was given. `what` is a noun such as "shell". */
bool arguments_choice(const Arguments *arguments, const char *what, size_t *index,
                      ShoalError *error);

/* These leave `value` as it is if the flag was not given. */
bool arguments_integer(const Arguments *arguments, const char *flag, uint64_t low, uint64_t high,
                       uint64_t *value, ShoalError *error);
/* For a list such as 1000,1e4. `count` is at most `room`. */
bool arguments_integers(const Arguments *arguments, const char *flag, uint64_t low, uint64_t high,
                        uint64_t *values, size_t room, size_t *count, ShoalError *error);
bool arguments_seconds(const Arguments *arguments, const char *flag, double *value,
                       ShoalError *error);

/* For the commands that load scenes or strategies. arguments_parse acts on it. */
#define OPENCL_FLAG                                                                                \
    {                                                                                              \
        "--allow-opencl", NULL, "Let it load OpenCL C, which is not sandboxed"                     \
    }

#endif
