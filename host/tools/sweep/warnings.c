#include "tools/sweep/warnings.h"

#include "base/choice.h"
#include "base/error.h"
#include "base/plural.h"
#include "features/assembly/warnings.h"
#include "model/tank_timestep.h"

/* Of the first point that has one; a study may have thousands. */
static void warn_of_timestep(const Study *study, const char *prefix, Text *warnings)
{
    const size_t before = warnings->length;
    for (size_t i = 0; i < study->point_count && warnings->length == before; i++)
        tank_warn_of_timestep(&study->points[i].tank, prefix, warnings);
}

/* Choosing another costs no run, so a slip need not stop the sweep. */
static void warn_of_measures(const StudyOutcome *outcome, const char *prefix, Text *warnings)
{
    const char *names[MOST_MEASURES];
    size_t count = 0, index;
    ShoalError slip;
    for (; count < outcome->measures.count; count++)
        names[count] = outcome->measures.list[count].name;
    for (const char **name = outcome->study->chosen_measures; name && *name; name++)
        if (outcome->finished_runs && !choice_find("measure", *name, names, count, &index, &slip))
            text_printf(warnings, "%sno run of its scene has one of its \"measures\": %s\n", prefix,
                        slip.message);
}

static void warn_of_study(const StudyOutcome *outcome, Text *warnings)
{
    Text prefix = {0};
    text_printf(&prefix, "%s: ", outcome->study->title);
    if (!prefix.failed && outcome->study->scene_keys) {
        warn_of_measures(outcome, prefix.data, warnings);
    } else if (!prefix.failed) {
        warn_of_timestep(outcome->study, prefix.data, warnings);
        warn_of_endings(prefix.data, outcome->finished_runs, outcome->cut_off_runs,
                        outcome->burst_runs, warnings);
    }
    warnings->failed |= prefix.failed;
    text_free(&prefix);
}

void sweep_write_warnings(const Programme *programme, const StudyOutcome *outcomes,
                          const Journal *journal, Text *warnings)
{
    programme_write_notes(programme, warnings);
    for (size_t i = 0; i < programme->study_count; i++)
        warn_of_study(&outcomes[i], warnings);
    if (journal->damaged_lines)
        text_printf(warnings,
                    "The journal has %zu damaged line%s, whose runs counted as missing.\n",
                    journal->damaged_lines, plural(journal->damaged_lines));
    if (journal->maker_count > 1)
        text_printf(warnings,
                    "The runs come from more than one device or version; the report lists them.\n");
}

static bool fail_at(const StudyOutcome *outcome, size_t index, ShoalError *error)
{
    const Study *study = outcome->study;
    const ShoalTank *tank = &study->points[index].tank;
    const size_t burst = outcome->points[index].burst_runs;
    Text label = {0};
    study_label(study, index, 0, &label);
    error_set(error, SHOAL_FAILURE,
              "%s: %zu run%s burst at point %zu%s%s. The timestep of %g s is too long there; try a "
              "timestep of %gs",
              study->title, burst, plural(burst), index, label.length ? ", " : "",
              label.length ? label.data : "", tank->timestep, tank_shorter_timestep(tank));
    text_free(&label);
    return false;
}

bool sweep_check_sound(const Programme *programme, const StudyOutcome *outcomes, ShoalError *error)
{
    for (size_t i = 0; i < programme->study_count; i++)
        for (size_t point = 0; point < programme->studies[i].point_count; point++)
            if (outcomes[i].points[point].burst_runs)
                return fail_at(&outcomes[i], point, error);
    return true;
}
