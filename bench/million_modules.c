/* What rules cost a million modules: the process's peak memory, and the time against no rules.
 * Usage: million-modules [CUBES_ALONG_AN_EDGE [STEPS [PERCENT_THAT_START_AS_PAIRS]]]
 *
 * The scene is that of docs/rules.md, enlarged: built-in cubes with all six magnets on, which fill
 * an eighth of a stirred box. The rules grow chains of three, and take a message, a
 * timer and a lost bond too. Every module is at work in every step, and every dock is judged. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/text.h"
#include "shoal/shoal.h"

#define SPACING 0.1
#define MEBIBYTE 1048576.0

static const char rules[] =
    ", \"rules\": {\"states\": [\"free\", \"paired\", \"end\", \"middle\"], %s \"rewrites\": ["
    "{\"on\": \"dock\", \"from\": [\"free\", \"free\"], \"to\": [\"paired\", \"paired\"]},"
    "{\"on\": \"dock\", \"from\": [\"paired\", \"free\"],"
    " \"to\": [{\"state\": \"middle\", \"send\": {\"others\": \"whole\"}}, \"end\"]},"
    "{\"on\": \"message\", \"from\": \"paired\", \"to\": \"end\"},"
    "{\"on\": \"undock\", \"from\": \"*\", \"to\": {\"state\": \"free\", \"release\": \"all\"}},"
    "{\"on\": \"timer\", \"from\": \"paired\", \"after\": 1, \"probability\": 0.05,"
    " \"to\": {\"state\": \"free\", \"release\": \"all\"}}]}";

typedef struct Trial {
    double seconds; /* Of all processors, for a step. */
    double peak_bytes, measured_peak_bytes, device_bytes;
    size_t modules, docks, changed;
} Trial;

static void require(bool holds, const ShoalError *error)
{
    if (holds)
        return;
    fprintf(stderr, "million-modules: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static struct rusage usage_now(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage;
}

static double processor_seconds(void)
{
    const struct rusage usage = usage_now();
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* The pairs take the lowest layers, and the room of two cubes each. */
static void describe(Text *scene, int edge, int paired_layers, bool has_rules)
{
    const double side = edge * SPACING, corner = 0.5 * (SPACING - side);
    text_printf(scene,
                "{\"container\": {\"width\": %g, \"length\": %g, \"height\": %g}, \"fluid\": "
                "{\"density\": 800, \"viscosity\": 0.2, \"agitation\": \"1mJ\"}, \"robots\": [",
                side, side, side);
    if (paired_layers > 0)
        text_printf(
            scene,
            "{\"name\": \"pair\", \"type\": \"cube\", \"modules\": 2, \"chain\": {\"a\": "
            "\"east\", \"b\": \"west\"}, \"position\": [%g, %g, %g], \"repeat\": {\"count\": "
            "[%d, %d, %d], \"spacing\": [%g, %g, %g]}},",
            corner, corner, SPACING / 2, edge / 2, edge, paired_layers, 2 * SPACING, SPACING,
            SPACING);
    text_printf(
        scene,
        "{\"name\": \"cube\", \"type\": \"cube\", \"position\": [%g, %g, %g], \"repeat\": "
        "{\"count\": [%d, %d, %d], \"spacing\": [%g, %g, %g], \"random_orientation\": true}}]",
        corner, corner, (paired_layers + 0.5) * SPACING, edge, edge, edge - paired_layers, SPACING,
        SPACING, SPACING);
    if (has_rules)
        text_printf(scene, rules, paired_layers > 0 ? "\"start\": {\"pair\": \"paired\"}," : "");
    text_printf(scene, "}");
}

static double measure_named(const ShoalMeasures *measures, const char *name)
{
    for (size_t i = 0; i < measures->count; i++)
        if (strcmp(measures->list[i].name, name) == 0)
            return measures->list[i].value;
    return 0;
}

static Trial run(int edge, int steps, int paired_layers, bool has_rules)
{
    ShoalError error;
    Text text = {0};
    describe(&text, edge, paired_layers, has_rules);
    require(text_check(&text, &error), &error);
    ShoalScene *scene = shoal_scene_parse(text.data, "million modules", &error);
    ShoalSim *sim = scene ? shoal_sim_create(scene, NULL, &error) : NULL;
    require(sim, &error);
    const double start = processor_seconds();
    require(shoal_sim_step(sim, (uint64_t)steps, &error), &error);
    Trial trial = {.seconds = (processor_seconds() - start) / steps,
                   .peak_bytes = 1024.0 * (double)usage_now().ru_maxrss,
                   .device_bytes = (double)shoal_sim_usage(sim).device_bytes,
                   .modules = shoal_sim_info(sim).modules};
    ShoalMeasures measures;
    require(shoal_sim_measures(sim, 0, &measures, &error), &error);
    trial.measured_peak_bytes = 1024.0 * (double)usage_now().ru_maxrss;
    trial.docks = (size_t)measure_named(&measures, "bonds");
    trial.changed = has_rules ? trial.modules - (size_t)measure_named(&measures, "state_free") : 0;
    shoal_sim_free(sim);
    shoal_scene_free(scene);
    text_free(&text);
    return trial;
}

static int argument(int count, char **arguments, int index, int usual, int least, int most)
{
    char *end = "";
    const long value = index < count ? strtol(arguments[index], &end, 10) : usual;
    if (*end || value < least || value > most) {
        fprintf(stderr, "million-modules: argument %d must be from %d to %d\n", index, least, most);
        exit(2);
    }
    return (int)value;
}

int main(int count, char **arguments)
{
    const int edge = argument(count, arguments, 1, 100, 2, 140),
              steps = argument(count, arguments, 2, 100, 1, 1000000),
              paired_layers = edge * argument(count, arguments, 3, 0, 0, 99) / 100;
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", false);
    /* First, since a process has only one peak. */
    const Trial ruled = run(edge, steps, paired_layers, true);
    printf("%zu modules, %d steps\n", ruled.modules, steps);
    printf("With rules: %.0f ms of processor time a step; %zu docks at the end, and %zu modules "
           "no longer free\n",
           1e3 * ruled.seconds, ruled.docks, ruled.changed);
    printf("Peak resident memory: %.0f MiB, of which device arrays take %.0f MiB; %.0f MiB after "
           "counting the clusters\n",
           ruled.peak_bytes / MEBIBYTE, ruled.device_bytes / MEBIBYTE,
           ruled.measured_peak_bytes / MEBIBYTE);
    fflush(stdout);
    const Trial plain = run(edge, steps, paired_layers, false);
    printf("Without: %.0f ms a step; %zu docks at the end\n", 1e3 * plain.seconds, plain.docks);
    printf("Rules cost %.2f times as much\n", ruled.seconds / plain.seconds);
    return 0;
}
