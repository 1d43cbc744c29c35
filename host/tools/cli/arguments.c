#include "tools/cli/arguments.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/error.h"
#include "base/file.h"
#include "base/units.h"
#include "shoal/device.h"

static const Flag set_flag = {"--set", "KEY=VALUE", "Change a key; repeat it for more"};
static const Flag device_flag = {"--device", "N|cpu|gpu",
                                 "Default: the best GPU, or the CPU for a small job"};
static const Flag json_flag = {"--json", NULL, "Print one JSON object and nothing else"};
static const Flag help_flag = {"--help", NULL, "Show this page"};

static size_t count_own_flags(const Command *command)
{
    size_t count = 0;
    while (count < COMMAND_MAX_FLAGS && command->flags[count].name)
        count++;
    return count;
}

size_t arguments_list_flags(const Command *command, const Flag *flags[ARGUMENTS_MAX_FLAGS])
{
    size_t count = 0;
    for (; count < count_own_flags(command); count++)
        flags[count] = &command->flags[count];
    if (command->parameter)
        flags[count++] = &set_flag;
    flags[count++] = &device_flag;
    flags[count++] = &json_flag;
    flags[count++] = &help_flag;
    return count;
}

bool arguments_ask_for_help(char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (**words == '-' && (choice_matches(*words, help_flag.name) || strcmp(*words, "-h") == 0))
            return true;
    return false;
}

static bool is_digits(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

/* Ends `word` at its first `mark`, and returns what followed, or NULL if there was none. */
static char *cut_at(char *word, char mark)
{
    char *found = strchr(word, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + 1;
}

static char *trim(char *text)
{
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' '; end--)
        text[end - 1] = '\0';
    return text + strspn(text, " ");
}

static bool take_setting(Arguments *arguments, char *text, ShoalError *error)
{
    char *value = cut_at(text, '=');
    if (!value)
        return BAD_INPUT(error, "--set: expected KEY=VALUE, got \"%s\"", text);
    const ShoalSetting setting = {trim(text), trim(value)};
    const Flag *flags = arguments->command->flags;
    for (size_t i = 0; i < count_own_flags(arguments->command); i++)
        if (choice_matches(setting.key, flags[i].name))
            return BAD_INPUT(error, "--set: %s is a flag, not a key; write %s %s", setting.key,
                             flags[i].name, flags[i].value_name ? setting.value : "alone");
    arguments->settings[arguments->setting_count++] = setting;
    return true;
}

static bool take_device(Arguments *arguments, const char *choice, ShoalError *error)
{
    arguments->device = choice_matches(choice, "cpu")   ? "cpu"
                        : choice_matches(choice, "gpu") ? "gpu"
                        : is_digits(choice)             ? choice
                                                        : NULL;
    return arguments->device ||
           BAD_INPUT(error,
                     "--device: expected cpu, gpu or a number from `shoal devices`, got \"%s\"",
                     choice);
}

static const Flag *find_flag(const Command *command, const char *word, ShoalError *error)
{
    if (!command->parameter && choice_matches(word, set_flag.name)) {
        error_set(error, SHOAL_BAD_INPUT, "--set: `shoal %s` has no keys", command->name);
        return NULL;
    }
    const Flag *flags[ARGUMENTS_MAX_FLAGS];
    const char *names[ARGUMENTS_MAX_FLAGS];
    const size_t count = arguments_list_flags(command, flags);
    for (size_t i = 0; i < count; i++)
        names[i] = flags[i]->name;
    size_t index;
    return choice_find("flag", word, names, count, &index, error) ? flags[index] : NULL;
}

/* Takes the flag at `words[*at]`, and moves past its value if that is the next word. */
static bool take_flag(Arguments *arguments, char **words, size_t *at, ShoalError *error)
{
    char *value = cut_at(words[*at], '=');
    const Flag *flag = find_flag(arguments->command, words[*at], error);
    if (!flag)
        return false;
    if (!flag->value_name) {
        if (flag == &json_flag)
            arguments->json = true;
        else if (flag != &help_flag)
            arguments->values[flag - arguments->command->flags] = "";
        return !value || BAD_INPUT(error, "%s takes no value", flag->name);
    }
    if (!value && words[*at + 1] && strncmp(words[*at + 1], "--", 2) != 0)
        value = words[++*at];
    if (!value || !*value)
        return BAD_INPUT(error, "%s needs a value: %s %s", flag->name, flag->name,
                         flag->value_name);
    if (flag == &set_flag)
        return take_setting(arguments, value, error);
    if (flag == &device_flag)
        return take_device(arguments, value, error);
    arguments->values[flag - arguments->command->flags] = value;
    return true;
}

static bool take_operand(Arguments *arguments, const char *word, ShoalError *error)
{
    const Command *command = arguments->command;
    const bool is_needed = command->operand && !command->takes_any_number && !arguments->operand;
    if (is_needed || command->takes_any_number) {
        arguments->operands[arguments->operand_count++] = word;
        arguments->operand = arguments->operands[0];
        return true;
    }
    if (command->parameter && strchr(word, '='))
        return BAD_INPUT(error, "unexpected \"%s\"; did you mean --set %s?", word, word);
    return BAD_INPUT(error, "unexpected \"%s\"; see `shoal %s --help`", word, command->name);
}

bool arguments_parse(Arguments *arguments, const Command *command, char **words, ShoalError *error)
{
    size_t count = 0;
    while (words[count])
        count++;
    *arguments = (Arguments){.command = command,
                             .operands = allocate(count, sizeof(char *), error),
                             .settings = allocate(count, sizeof(ShoalSetting), error)};
    bool ok = arguments->operands && arguments->settings, flags_ended = false;
    for (size_t at = 0; ok && at < count; at++) {
        if (flags_ended || words[at][0] != '-' || words[at][1] == '\0')
            ok = take_operand(arguments, words[at], error);
        else if (strcmp(words[at], "--") == 0)
            flags_ended = true;
        else
            ok = take_flag(arguments, words, &at, error);
    }
    if (ok && command->operand && !command->takes_any_number && !arguments->operand)
        return BAD_INPUT(error, "%s needs a %s; see `shoal %s --help`", command->name,
                         command->operand, command->name);
    /* Whoever names a strategy here has chosen to run it. */
    const char *strategy = arguments_value(arguments, "--strategy");
    shoal_allow_opencl(arguments_value(arguments, "--allow-opencl") ||
                       (strategy && path_ends_with(strategy, ".cl")));
    return ok;
}

void arguments_free(Arguments *arguments)
{
    free(arguments->operands);
    free(arguments->settings);
}

const char *arguments_value(const Arguments *arguments, const char *flag)
{
    for (size_t i = 0; i < count_own_flags(arguments->command); i++)
        if (strcmp(arguments->command->flags[i].name, flag) == 0)
            return arguments->values[i];
    return NULL;
}

bool arguments_choice(const Arguments *arguments, const char *what, size_t *index,
                      ShoalError *error)
{
    const char *const *choices = arguments->command->operand_choices;
    size_t count = 0;
    while (choices[count])
        count++;
    return choice_find(what, arguments->operand, choices, count, index, error);
}

/* Digits are exact up to 2^64; a form such as 1e6 is taken as far as a double is exact. */
static bool parse_integer(const char *text, uint64_t *value)
{
    if (is_digits(text)) {
        errno = 0;
        *value = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double number;
    if (!strpbrk(text, "eE") || !units_parse(text, "", &number, NULL) || number < 0 ||
        number >= 0x1p53 || number != floor(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

static bool parse_in_range(const char *text, const char *flag, uint64_t low, uint64_t high,
                           uint64_t *value, ShoalError *error)
{
    return (parse_integer(text, value) && *value >= low && *value <= high) ||
           BAD_INPUT(error,
                     "%s: must be a whole number from %" PRIu64 " to %" PRIu64 ", got \"%s\"", flag,
                     low, high, text);
}

bool arguments_integer(const Arguments *arguments, const char *flag, uint64_t low, uint64_t high,
                       uint64_t *value, ShoalError *error)
{
    const char *text = arguments_value(arguments, flag);
    return !text || parse_in_range(text, flag, low, high, value, error);
}

bool arguments_integers(const Arguments *arguments, const char *flag, uint64_t low, uint64_t high,
                        uint64_t *values, size_t room, size_t *count, ShoalError *error)
{
    if (!arguments_value(arguments, flag))
        return true;
    char *list = string_copy(arguments_value(arguments, flag), error);
    bool ok = list != NULL;
    *count = 0;
    for (char *item = list; ok && item;) {
        char *rest = cut_at(item, ',');
        ok = *count < room ? parse_in_range(trim(item), flag, low, high, &values[(*count)++], error)
                           : BAD_INPUT(error, "%s: takes at most %zu numbers", flag, room);
        item = rest;
    }
    free(list);
    return ok;
}

bool arguments_seconds(const Arguments *arguments, const char *flag, double *value,
                       ShoalError *error)
{
    const char *text = arguments_value(arguments, flag);
    if (!text)
        return true;
    if (!units_parse(text, "s", value, error)) {
        error_prefix(error, "%s", flag);
        return false;
    }
    return *value > 0 || BAD_INPUT(error, "%s: must be positive, got %s", flag, text);
}
