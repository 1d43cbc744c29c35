/* Picks the command, prints its report and turns its error into an exit code. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/encoding.h"
#include "base/error.h"
#include "shoal/shoal.h"
#include "tools/cli/arguments.h"
#include "tools/cli/claim.h"
#include "tools/cli/help.h"
#include "tools/cli/launcher.h"
#include "tools/cli/warnings.h"

static const Command *const commands[] = {
    &assemble_command, &sweep_command,       &run_command,   &view_command,  &edit_command,
    &shape_command,    &module_command_line, &plan_command,  &bench_command, &devices_command,
    &schema_command,   &completion_command,  &manual_command};

const Command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

static const Command *find_command(const char *word, ShoalError *error)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i]->name;
    size_t index;
    return choice_find("command", word, names, COUNT_OF(names), &index, error) ? commands[index]
                                                                               : NULL;
}

/* A terminal would obey the control characters in a name. */
static void make_printable(Text *text)
{
    Text printable = {.failed = text->failed};
    encoding_append_printable(&printable, text->data, text->length);
    text_free(text);
    *text = printable;
}

static bool execute(const Command *command, char **words, Report *report, ShoalError *error)
{
    Arguments arguments;
    claims_begin();
    const bool ok = arguments_parse(&arguments, command, words, error) &&
                    command->run(&arguments, report, error);
    if (!ok && arguments.json && !report->is_whole)
        text_free(&report->text);
    if (!arguments.json)
        make_printable(&report->text);
    claims_end();
    warnings_free();
    arguments_free(&arguments);
    return ok;
}

/* For a command line that starts with a flag. */
static bool answer_flag(char **words, Report *report, ShoalError *error)
{
    static const char *const flags[] = {"--help", "--version"};
    if (arguments_ask_for_help(words)) {
        help_write_overview(&report->text, commands, COUNT_OF(commands));
        return true;
    }
    if (choice_matches(words[0], "--version")) {
        text_printf(&report->text, "shoal " SHOAL_VERSION "\n");
        return true;
    }
    const char *nearest = choice_nearest(words[0], flags, COUNT_OF(flags));
    if (nearest)
        return BAD_INPUT(error, "unknown flag \"%s\"; did you mean \"%s\"?", words[0], nearest);
    return BAD_INPUT(error, "expected a command before \"%s\"; see `shoal --help`", words[0]);
}

static bool dispatch(char **words, Report *report, ShoalError *error)
{
    if (words[0][0] == '-')
        return answer_flag(words, report, error);
    const bool is_help = choice_matches(words[0], "help");
    if (is_help && (!words[1] || words[1][0] == '-')) {
        help_write_overview(&report->text, commands, COUNT_OF(commands));
        return true;
    }
    const Command *command = find_command(words[is_help], error);
    if (!command)
        return false;
    if (!is_help && !arguments_ask_for_help(words + 1))
        return execute(command, words + 1, report, error);
    help_write_command(&report->text, command);
    return true;
}

static bool print(const Text *text, FILE *stream, ShoalError *error)
{
    if (!text_check(text, error))
        return false;
    return text->length == 0 ||
           (fwrite(text->data, 1, text->length, stream) == text->length && fflush(stream) == 0) ||
           FAILURE(error, "cannot write the output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    /* PoCL would compile each kernel again for its group size, which for groups of one gives the
     * same code. The library leaves its host's environment alone. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    ShoalError error = {SHOAL_FAILURE, ""};
    Report report = {.interrupted = false};
    bool ok = launcher_begin(argv, &error);
    const bool is_heard = launcher_ranks()->rank == 0; /* It speaks for all ranks. */
    if (ok && argc < 2) {
        help_write_overview(&report.text, commands, COUNT_OF(commands));
        ok = print(&report.text, stderr, &error) && BAD_INPUT(&error, "no command given");
    } else if (ok) {
        ok = dispatch(argv + 1, &report, &error);
        ok = (!is_heard || print(&report.text, stdout, ok ? &error : NULL)) && ok;
    }
    text_free(&report.text);
    if (ok && report.interrupted)
        ok = FAILURE(&error, "interrupted; the results cover what had run so far");
    if (!ok && is_heard) {
        Text message = {0};
        encoding_append_printable(&message, error.message, strlen(error.message));
        fprintf(stderr, "shoal: %s\n", message.failed ? "out of memory" : message.data);
        text_free(&message);
    }
    launcher_end();
    return ok ? SHOAL_OK : (int)error.status;
}
