/* shoal schema */
#include "tools/schema/schema.h"

#include "tools/cli/arguments.h"

static bool print_schema(const Arguments *arguments, Report *report, ShoalError *error)
{
    size_t kind;
    return arguments_choice(arguments, "kind of file", &kind, error) &&
           schema_write(&report->text, schema_command.operand_choices[kind], error);
}

const Command schema_command = {
    .name = "schema",
    .operand = "KIND",
    .operand_choices = (const char *const[]){"scene", "module", "study", NULL},
    .summary = "Print the JSON Schema of a scene, a module or a study",
    .examples = "  shoal schema scene > scene.schema.json\n",
    .run = print_schema,
};
