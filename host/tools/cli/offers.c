#include "tools/cli/offers.h"

#include <string.h>

#include "io/scene/named_file.h"
#include "shoal/shape.h"
#include "tools/sweep/settings.h"

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* `name` is what --help calls the value, such as FILE.png. */
static OfferedPaths offer_by_name(Text *words, const char *name)
{
    const bool is_shape = is(name, "SHAPE") || is(name, "SUBJECT");
    for (size_t i = 0; is_shape && shoal_shape_builtin_name(i); i++)
        text_printf(words, " %s", shoal_shape_builtin_name(i));
    BuiltinFile module;
    for (size_t i = 0; is(name, "MODULE") && named_file_builtin(&module_files, i, &module); i++)
        text_printf(words, " %s", module.name);
    if (is(name, "DIR"))
        return OFFERS_FOLDERS;
    return is_shape || strstr(name, "FILE") || is(name, "MODULE") || is(name, "SCENE") ||
                   is(name, "STUDY") || is(name, "A B")
               ? OFFERS_FILES
               : OFFERS_NO_PATHS;
}

OfferedPaths offers_for_flag(Text *words, const Command *command, const Flag *flag)
{
    for (size_t i = 0; is(flag->name, "--set") && command->parameter(i); i++)
        text_printf(words, " %s=", command->parameter(i)->name);
    if (is(flag->name, "--device"))
        text_printf(words, " cpu gpu");
    if (is(flag->value_name, "AXIS"))
        text_printf(words, " x y z -x -y -z");
    for (SettingKey key = 0; key < KEY_SIZE; key++)
        for (size_t i = 0; is(flag->name + 2, setting_name(key)) && setting_choice(key, i); i++)
            text_printf(words, " %s", setting_choice(key, i));
    return offer_by_name(words, flag->value_name);
}

OfferedPaths offers_for_operand(Text *words, const Command *command)
{
    for (const char *const *choice = command->operand_choices; choice && *choice; choice++)
        text_printf(words, " %s", *choice);
    return command->operand ? offer_by_name(words, command->operand) : OFFERS_NO_PATHS;
}
