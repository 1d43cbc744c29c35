#include "tools/cli/tank_arguments.h"

#include "tools/cli/shape_flags.h"

static bool read_options(ShoalAssemblyOptions *options, const Arguments *arguments,
                         ShoalError *error)
{
    const char *strategy = arguments_value(arguments, "--strategy");
    if (strategy)
        options->strategy = strategy;
    uint64_t runs = options->runs;
    if (!arguments_integer(arguments, "--runs", 1, UINT32_MAX, &runs, error))
        return false;
    options->runs = (uint32_t)runs;
    return arguments_integer(arguments, "--seed", 0, UINT64_MAX - (runs - 1), &options->seed,
                             error) &&
           arguments_seconds(arguments, "--duration", &options->duration, error);
}

static bool apply_settings(ShoalTank *tank, const Arguments *arguments, ShoalError *error)
{
    for (size_t i = 0; i < arguments->setting_count; i++)
        if (!shoal_tank_set(tank, arguments->settings[i].key, arguments->settings[i].value, error))
            return false;
    return true;
}

/* The fit needs the cube's size, and a radius or height that was set overrules it. */
bool tank_arguments_read_tank(TankArguments *given, const Arguments *arguments, bool fits,
                              ShoalError *error)
{
    shoal_tank_free(given->tank);
    given->tank = shoal_tank_create(arguments_value(arguments, "--preset"), error);
    return given->tank && apply_settings(given->tank, arguments, error) &&
           (!fits || (shoal_assembly_fit_tank(given->first, given->shape, given->tank, error) &&
                      apply_settings(given->tank, arguments, error)));
}

bool tank_arguments_read(TankArguments *given, const Arguments *arguments, ShoalError *error)
{
    const char *first = arguments_value(arguments, "--from");
    given->shape = shape_flags_import_aloud(arguments, arguments->operand, error);
    return given->shape &&
           (!first || (given->first = shape_flags_import_aloud(arguments, first, error))) &&
           read_options(&given->options, arguments, error) &&
           tank_arguments_read_tank(given, arguments, arguments_value(arguments, "--fit-tank"),
                                    error);
}
