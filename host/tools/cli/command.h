/* What each command declares about itself. The parser and --help both work from this. */
#ifndef SHOAL_CLI_COMMAND_H
#define SHOAL_CLI_COMMAND_H

#include "base/text.h"
#include "shoal/parameter.h"

enum {
    COMMAND_MAX_FLAGS = 28
};

typedef struct Arguments Arguments;

typedef struct Flag {
    const char *name;       /* With its dashes. */
    const char *value_name; /* NULL if it takes no value. */
    const char *help;
} Flag;

/* A command never writes to stdout itself, so that a failure cannot leave half a JSON object. */
typedef struct Report {
    Text text;
    bool interrupted;
    bool is_whole; /* Even if the command fails: the failure is what it reports. */
} Report;

typedef struct Command {
    const char *name;
    const char *operand;                /* Such as "SHAPE"; NULL if it takes none. */
    bool takes_any_number;              /* Of operands, or none, in place of exactly one. */
    const char *const *operand_choices; /* Up to a NULL, if it is one of a few words. */
    const char *summary;
    const char *examples;
    Flag flags[COMMAND_MAX_FLAGS];                    /* Its own; unused ones have no name. */
    const ShoalParameter *(*parameter)(size_t index); /* The keys of --set; may be NULL. */
    void (*explain_operand)(Text *help);              /* May be NULL. */
    bool (*run)(const Arguments *arguments, Report *report, ShoalError *error);
} Command;

/* In the order of --help; NULL past the last one. */
const Command *command_at(size_t index);

extern const Command assemble_command;
extern const Command bench_command;
extern const Command completion_command;
extern const Command devices_command;
extern const Command manual_command;
extern const Command edit_command;
extern const Command module_command_line; /* module_command is a motor's. */
extern const Command plan_command;
extern const Command run_command;
extern const Command schema_command;
extern const Command shape_command;
extern const Command sweep_command;
extern const Command view_command;

#endif
