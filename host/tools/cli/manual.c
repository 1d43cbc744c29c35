/* shoal manual */
#include <string.h>

#include "shoal/shoal.h"
#include "tools/cli/arguments.h"
#include "tools/cli/help.h"

/* As text, whatever roff would make of it. */
static void write_words(Text *page, const char *words)
{
    for (const char *c = words; *c; c++) {
        if (*c == '.' && (c == words || c[-1] == '\n'))
            text_printf(page, "\\&");
        const char *escape = *c == '\\' ? "\\e" : *c == '-' ? "\\-" : *c == '\'' ? "\\(aq" : NULL;
        text_append(page, escape ? escape : c, escape ? strlen(escape) : 1);
    }
}

static void write_term(Text *page, const char *name, const char *mark, const char *value)
{
    text_printf(page, "\\fB");
    write_words(page, name);
    text_printf(page, "\\fR");
    if (value) {
        text_printf(page, "%s\\fI", mark);
        write_words(page, value);
        text_printf(page, "\\fR");
    }
    text_printf(page, "\n");
}

static void write_entry(Text *page, const char *name, const char *mark, const char *value,
                        const char *meaning)
{
    text_printf(page, ".TP\n");
    write_term(page, name, mark, value);
    write_words(page, meaning);
    text_printf(page, "\n");
}

static void write_verbatim(Text *page, const char *lines)
{
    text_printf(page, ".PP\n.nf\n");
    write_words(page, lines + strspn(lines, "\n"));
    text_printf(page, ".fi\n");
}

static void write_command(Text *page, const Command *command)
{
    text_printf(page, ".SS\nshoal ");
    write_term(page, command->name, " ", command->operand);
    write_words(page, command->summary);
    text_printf(page, ".\n");
    Text explanation = {0};
    if (command->explain_operand)
        command->explain_operand(&explanation);
    if (explanation.data)
        write_verbatim(page, explanation.data);
    page->failed |= explanation.failed;
    text_free(&explanation);
    const Flag *flags[ARGUMENTS_MAX_FLAGS];
    const size_t count = arguments_list_flags(command, flags) - ARGUMENTS_COMMON_FLAGS;
    for (size_t i = 0; i < count; i++)
        write_entry(page, flags[i]->name, " ", flags[i]->value_name, flags[i]->help);
    write_verbatim(page, command->examples);
}

/* Once for all the commands that share them. */
static void write_keys(Text *page, size_t first)
{
    const ShoalParameter *(*key)(size_t) = command_at(first)->parameter;
    for (size_t i = 0; i < first; i++)
        if (command_at(i)->parameter == key)
            return;
    text_printf(page, ".SS For");
    for (size_t i = first; command_at(i); i++)
        if (command_at(i)->parameter == key)
            text_printf(page, "%s %s", i > first ? "," : "", command_at(i)->name);
    text_printf(page, "\n");
    for (size_t i = 0; key(i); i++)
        write_entry(page, key(i)->name, "=", key(i)->default_text, key(i)->help);
}

static void write_page(Text *page)
{
    text_printf(page, ".TH SHOAL 1 \"\" \"shoal " SHOAL_VERSION "\"\n"
                      ".SH NAME\nshoal \\- simulate modular robots and fluidic assembly on OpenCL\n"
                      ".SH SYNOPSIS\n.B shoal\n.I COMMAND\n.RI [ FLAGS ]\n.br\n"
                      ".B shoal \\-\\-version\n"
                      ".SH OPTIONS\nEvery command takes these.\n");
    const Flag *flags[ARGUMENTS_MAX_FLAGS];
    const size_t count = arguments_list_flags(&manual_command, flags);
    for (size_t i = count - ARGUMENTS_COMMON_FLAGS; i < count; i++)
        write_entry(page, flags[i]->name, " ", flags[i]->value_name, flags[i]->help);
    text_printf(page, ".SH COMMANDS\n");
    for (size_t i = 0; command_at(i); i++)
        write_command(page, command_at(i));
    text_printf(page, ".SH KEYS\nThe keys of\n.BR \\-\\-set ,\n"
                      "with their defaults. A number with no unit is SI.\n");
    for (size_t i = 0; command_at(i); i++)
        if (command_at(i)->parameter)
            write_keys(page, i);
    text_printf(page, ".SH EXIT STATUS\n");
    write_entry(page, "0", "", NULL, "Success");
    write_entry(page, "1", "", NULL,
                "The machine, the driver or the simulation failed, or the command was interrupted");
    write_entry(page, "2", "", NULL, "Bad input or usage");
    text_printf(page, ".SH ENVIRONMENT\n");
    write_entry(page, "SHOAL_CACHE_DIR", "", NULL,
                "Where compiled kernels are kept; default $XDG_CACHE_HOME/shoal, else "
                "~/.cache/shoal. It is safe to delete");
    text_printf(page, ".SH SEE ALSO\nThe full manual is in\n.IR share/doc/shoal ,\n"
                      "and the examples are in\n.IR share/shoal/examples ,\n"
                      "below the prefix where shoal is installed.\n");
}

static bool print_manual(const Arguments *arguments, Report *report, ShoalError *error)
{
    (void)error;
    help_report_page(report, arguments->json, write_page);
    return true;
}

const Command manual_command = {
    .name = "manual",
    .summary = "Print the man page",
    .examples = "  shoal manual | man -l -\n",
    .run = print_manual,
};
