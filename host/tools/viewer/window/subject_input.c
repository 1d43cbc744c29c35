#include "tools/viewer/window/subject_input.h"

#include "base/count_of.h"
#include "base/error.h"
#include "features/assembly/assembly.h"
#include "model/tank_timestep.h"
#include "tools/cli/progress.h"
#include "tools/cli/tank_arguments.h"
#include "tools/cli/warnings.h"
#include "tools/viewer/playback/session.h"

static bool check_flags(const Subject *subject, const Arguments *arguments, ShoalError *error)
{
    static const char *const kinds[] = {"a scene", "a shape", "a folder of results",
                                        "a trajectory"};
    static const char *const for_shapes[] = {"--runs",   "--strategy", "--from",     "--fit-tank",
                                             "--preset", "--seed",     "--duration", "--up",
                                             "--join",   "--size"};
    const char *name = subject->name, *kind = kinds[subject->kind];
    for (size_t i = 0; subject->kind != SUBJECT_TANKS && i < COUNT_OF(for_shapes); i++)
        if (arguments_value(arguments, for_shapes[i]))
            return BAD_INPUT(error, "%s is for a shape, and %s is %s", for_shapes[i], name, kind);
    if (subject->kind != SUBJECT_RESULTS && arguments_value(arguments, "--run"))
        return BAD_INPUT(error, "--run is for a folder of results, and %s is %s", name, kind);
    return subject_is_simulated(subject) || arguments->setting_count == 0 ||
           BAD_INPUT(error, "--set is for a shape or a scene, and %s is %s", name, kind);
}

static bool read_scene(Subject *subject, const Arguments *arguments, ShoalError *error)
{
    subject->scene =
        shoal_scene_load_with(subject->name, arguments->settings, arguments->setting_count, error);
    return subject->scene;
}

static void warn_of_timestep(const ShoalTank *tank)
{
    Text warning = {0};
    tank_warn_of_timestep(tank, "", &warning);
    if (warning.length > 0)
        warning_give("%s", warning.data);
    text_free(&warning);
}

static bool read_tanks(Subject *subject, const Arguments *arguments, ShoalError *error)
{
    TankArguments given = {.options = shoal_assembly_default_options()};
    given.options.runs = 1;
    ShoalAssembly trial = {.is_trial = true};
    const bool ok =
        tank_arguments_read(&given, arguments, error) &&
        (given.options.runs <= SESSION_MOST_TANKS ||
         BAD_INPUT(error, "--runs: at most %d tanks can be shown", SESSION_MOST_TANKS)) &&
        assembly_prepare(&trial, given.first, given.shape, given.tank, &given.options, error);
    blueprint_free(&trial.blueprint);
    subject->shape = given.shape;
    subject->first = given.first;
    subject->options = given.options;
    if (ok) {
        subject->tank = *given.tank;
        warn_of_timestep(given.tank);
    }
    shoal_tank_free(given.tank);
    return ok;
}

/* Opens it once, so that a bad file is reported even where there is no display. */
static bool read_recording(Subject *subject, const Arguments *arguments, ShoalError *error)
{
    uint64_t run = 0;
    if (!arguments_integer(arguments, "--run", 0, UINT32_MAX, &run, error))
        return false;
    subject->run = (uint32_t)run;
    Session *session = session_create(subject, NULL, error);
    const bool ok = session != NULL;
    session_free(session);
    return ok;
}

bool subject_input_read(Subject *subject, const Arguments *arguments, ShoalError *error)
{
    *subject = (Subject){.kind = subject_kind_of(arguments->operand),
                         .name = arguments->operand,
                         .log = progress_note};
    return check_flags(subject, arguments, error) &&
           (subject->kind == SUBJECT_SCENE   ? read_scene
            : subject->kind == SUBJECT_TANKS ? read_tanks
                                             : read_recording)(subject, arguments, error);
}
