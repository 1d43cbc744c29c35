#include "tools/cli/help.h"

#include <stdio.h>

#include "io/text/json_writer.h"
#include "shoal/shape.h"
#include "tools/cli/arguments.h"

static void write_entry(Text *help, const char *name, const char *value_name, const char *meaning)
{
    char usage[64];
    snprintf(usage, sizeof usage, "%s %s", name, value_name ? value_name : "");
    text_printf(help, "  %-21s %s\n", usage, meaning);
}

void help_write_overview(Text *help, const Command *const *commands, size_t count)
{
    text_printf(help, "shoal simulates rigid bodies and stochastic fluidic assembly on OpenCL.\n\n"
                      "Usage: shoal COMMAND [FLAGS]\n\nCommands:\n");
    for (size_t i = 0; i < count; i++)
        write_entry(help, commands[i]->name, commands[i]->operand, commands[i]->summary);
    text_printf(help, "\nExamples:\n"
                      "  shoal assemble wrench\n"
                      "  shoal run examples/stack.json --final stack.csv\n"
                      "  shoal assemble --help\n"
                      "  shoal --version\n");
}

static void write_flags(Text *help, const Command *command)
{
    const Flag *flags[ARGUMENTS_MAX_FLAGS];
    const size_t count = arguments_list_flags(command, flags);
    text_printf(help, "\nFlags:\n");
    for (size_t i = 0; i < count; i++)
        write_entry(help, flags[i]->name, flags[i]->value_name, flags[i]->help);
}

static void write_keys(Text *help, const Command *command)
{
    text_printf(help, "\nKeys for --set, with their defaults. A number with no unit is SI.\n");
    for (size_t i = 0; command->parameter(i); i++) {
        const ShoalParameter *key = command->parameter(i);
        text_printf(help, "  %-16s %-9s  %s\n", key->name, key->default_text, key->help);
    }
}

void help_write_command(Text *help, const Command *command)
{
    text_printf(help, "%s.\n\nUsage: shoal %s%s%s [FLAGS]\n", command->summary, command->name,
                command->operand ? " " : "", command->operand ? command->operand : "");
    if (command->explain_operand)
        command->explain_operand(help);
    write_flags(help, command);
    if (command->parameter)
        write_keys(help, command);
    text_printf(help, "\nExamples:\n%s", command->examples);
}

void help_explain_shape(Text *help)
{
    text_printf(help, "\nSHAPE is a file, or one of");
    for (size_t i = 0; shoal_shape_builtin_name(i); i++)
        text_printf(help, "%s %s", i ? "," : "", shoal_shape_builtin_name(i));
    text_printf(help,
                ".\nA text file lists layers from the bottom up, with a blank line between them:\n"
                "# is a cube, S a cube that grows from the floor, and . is empty.\n"
                "Other files: cell lists (.csv, .json), voxels (.vox, .binvox), and meshes\n"
                "(.stl, .obj, .ply, .off, .gltf, .glb, .dae).\n");
}

void help_report_page(Report *report, bool as_json, void (*write)(Text *page))
{
    Text page = {0};
    write(as_json ? &page : &report->text);
    if (page.data) {
        JsonWriter json = json_begin(&report->text);
        json_string(&json, "text", page.data);
        json_end(&json);
    }
    report->text.failed |= page.failed;
    text_free(&page);
}
