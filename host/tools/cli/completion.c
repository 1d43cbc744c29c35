/* shoal completion */
#include <string.h>

#include "tools/cli/arguments.h"
#include "tools/cli/help.h"
#include "tools/cli/offers.h"

typedef struct Offer {
    Text words;
    OfferedPaths paths;
} Offer;

/* `flag` is NULL for the operand. */
static Offer offer_for(Text *script, const Command *command, const Flag *flag)
{
    Offer offer = {.paths = OFFERS_NO_PATHS};
    offer.paths = flag ? offers_for_flag(&offer.words, command, flag)
                       : offers_for_operand(&offer.words, command);
    script->failed |= offer.words.failed;
    return offer;
}

static const char *words_of(const Offer *offer)
{
    return offer->words.length ? offer->words.data + 1 : "";
}

/* Within single quotes, with a backslash before each of `special`. */
static void write_quoted(Text *script, const char *words, const char *special)
{
    for (; *words; words++)
        if (*words == '\'')
            text_printf(script, "'\\''");
        else
            text_printf(script, "%s%c", strchr(special, *words) ? "\\" : "", *words);
}

static void write_bash_offer(Text *script, const Command *command, const Flag *flag)
{
    static const char *const actions[] = {"", "dirnames", "default"};
    Offer offer = offer_for(script, command, flag);
    text_printf(script, "    %s:%s) words='%s' paths='%s' ;;\n", command->name,
                flag ? flag->name : "*", words_of(&offer), actions[offer.paths]);
    text_free(&offer.words);
}

static void write_bash_command(Text *script, const Command *command)
{
    const Flag *flags[ARGUMENTS_MAX_FLAGS];
    const size_t count = arguments_list_flags(command, flags);
    for (size_t i = 0; i < count; i++)
        if (flags[i]->value_name)
            write_bash_offer(script, command, flags[i]);
    text_printf(script, "    %s:flag) words='", command->name);
    for (size_t i = 0; i < count; i++)
        text_printf(script, "%s%s", i ? " " : "", flags[i]->name);
    text_printf(script, "' ;;\n");
    write_bash_offer(script, command, NULL);
}

/* Bash makes a word of each equals sign. */
static void write_bash(Text *script)
{
    text_printf(script, "# shellcheck shell=bash\n"
                        "_shoal() {\n"
                        "    local word=$2 before=$3 command=${COMP_WORDS[1]} words='' paths=''\n"
                        "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                        "    [[ $word != --* ]] || before=flag\n"
                        "    [[ $word != - ]] || before=flag\n"
                        "    [[ $COMP_CWORD != 1 && $command != help ]] || command=''\n"
                        "    case $command:$before in\n"
                        "    :flag) words='--help --version' ;;\n"
                        "    :*) words='help");
    for (size_t i = 0; command_at(i); i++)
        text_printf(script, " %s", command_at(i)->name);
    text_printf(script, "' ;;\n");
    for (size_t i = 0; command_at(i); i++)
        write_bash_command(script, command_at(i));
    text_printf(script,
                "    esac\n"
                "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                "    if [[ -n $paths ]]; then\n"
                "        compopt -o filenames 2>/dev/null\n"
                "        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -o \"$paths\" -- "
                "\"$word\")\n"
                "    fi\n"
                "    [[ $words != *= ]] || compopt -o nospace 2>/dev/null\n"
                "    return 0\n"
                "}\n"
                "complete -F _shoal shoal\n");
}

static void write_zsh_offer(Text *script, const Command *command, const Flag *flag)
{
    static const char *const actions[] = {"", "_files -/", "_files"};
    Offer offer = offer_for(script, command, flag);
    const char *words = words_of(&offer);
    text_printf(script, ":%s:", flag ? flag->value_name : command->operand);
    if (*words && offer.paths)
        text_printf(script, "{_alternative \"names:name:(%s)\" files:file:_files}", words);
    else if (*words)
        text_printf(script, "{compadd%s -- %s}", strchr(words, '=') ? " -S \"\"" : "", words);
    else
        text_printf(script, "%s", offer.paths ? actions[offer.paths] : flag ? " " : "( )");
    text_free(&offer.words);
}

static void write_zsh_command(Text *script, const Command *command)
{
    const Flag *flags[ARGUMENTS_MAX_FLAGS];
    const size_t count = arguments_list_flags(command, flags);
    text_printf(script, "    %s) _arguments -S", command->name);
    for (size_t i = 0; i < count; i++) {
        text_printf(script, " \\\n        '*%s%s[", flags[i]->name,
                    flags[i]->value_name ? "=" : "");
        write_quoted(script, flags[i]->help, "[]\\");
        text_printf(script, "]");
        if (flags[i]->value_name)
            write_zsh_offer(script, command, flags[i]);
        text_printf(script, "'");
    }
    if (command->operand) {
        text_printf(script, " \\\n        '%s", command->takes_any_number ? "*" : "1");
        write_zsh_offer(script, command, NULL);
        text_printf(script, "'");
    }
    text_printf(script, " ;;\n");
}

/* It works both from a folder of the fpath and when it is sourced. */
static void write_zsh(Text *script)
{
    text_printf(script, "#compdef shoal\n_shoal() {\n    local -a subcommands=(\n");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(script, "        '%s:", command_at(i)->name);
        write_quoted(script, command_at(i)->summary, "");
        text_printf(script, "'\n");
    }
    text_printf(script, "    )\n"
                        "    if [[ $CURRENT == 2 || $words[2] == help ]]; then\n"
                        "        _describe command subcommands || compadd -- --help --version\n"
                        "        return\n"
                        "    fi\n"
                        "    shift words\n"
                        "    (( CURRENT-- ))\n"
                        "    case $words[1] in\n");
    for (size_t i = 0; command_at(i); i++)
        write_zsh_command(script, command_at(i));
    text_printf(script, "    esac\n}\n"
                        "if [[ $funcstack[1] == _shoal ]]; then _shoal \"$@\"; "
                        "else compdef _shoal shoal; fi\n");
}

static void write_fish_line(Text *script, const Command *command, const Flag *flag)
{
    text_printf(script, "complete -c shoal -n '__fish_seen_subcommand_from %s'", command->name);
    if (flag) {
        text_printf(script, " -l %s%s -d '", flag->name + 2, flag->value_name ? " -r" : "");
        write_quoted(script, flag->help, "\\");
        text_printf(script, "'");
    }
    if (!flag || flag->value_name) {
        Offer offer = offer_for(script, command, flag);
        text_printf(script, " %s -a '%s'", offer.paths == OFFERS_FILES ? "-F" : "-f",
                    offer.paths == OFFERS_FOLDERS ? "(__fish_complete_directories)"
                                                  : words_of(&offer));
        text_free(&offer.words);
    }
    text_printf(script, "\n");
}

static void write_fish(Text *script)
{
    text_printf(script, "complete -c shoal -n __fish_use_subcommand -l help\n"
                        "complete -c shoal -n __fish_use_subcommand -l version\n");
    for (size_t i = 0; command_at(i); i++) {
        const Command *command = command_at(i);
        text_printf(script, "complete -c shoal -n __fish_use_subcommand -f -a %s -d '",
                    command->name);
        write_quoted(script, command->summary, "\\");
        text_printf(script, "'\n");
        write_fish_line(script, command, NULL);
        const Flag *flags[ARGUMENTS_MAX_FLAGS];
        const size_t count = arguments_list_flags(command, flags);
        for (size_t k = 0; k < count; k++)
            write_fish_line(script, command, flags[k]);
    }
}

static bool print_completion(const Arguments *arguments, Report *report, ShoalError *error)
{
    static void (*const writers[])(Text *) = {write_bash, write_zsh, write_fish};
    size_t shell;
    if (!arguments_choice(arguments, "shell", &shell, error))
        return false;
    help_report_page(report, arguments->json, writers[shell]);
    return true;
}

const Command completion_command = {
    .name = "completion",
    .operand = "SHELL",
    .operand_choices = (const char *const[]){"bash", "zsh", "fish", NULL},
    .summary = "Print the completion script for bash, zsh or fish",
    .examples = "  source <(shoal completion bash)\n"
                "  shoal completion fish | source\n",
    .run = print_completion,
};
