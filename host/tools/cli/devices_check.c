#include "tools/cli/devices_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/count_of.h"
#include "base/error.h"
#include "shoal/shoal.h"
#include "tools/bench/driver_check.h"
#include "tools/cli/progress.h"

/* Those that change what is compiled or how it runs. */
static const char *const variables[] = {"SHOAL_WIDTH",         "SHOAL_GROUP_SIZE",
                                        "SHOAL_SCHEDULE",      "SHOAL_TILED_BODIES",
                                        "SHOAL_SORT_INTERVAL", "POCL_MAX_PTHREAD_COUNT"};

static void name_system(char *name, size_t room)
{
    struct utsname system = {.sysname = "unknown"};
    uname(&system);
    snprintf(name, room, "%s %s %s", system.sysname, system.release, system.machine);
}

Findings devices_check_run(ShoalDevice *device)
{
    Findings findings = {.device = *shoal_device_info(device)};
    name_system(findings.system, sizeof findings.system);
    for (size_t i = 0; i < DRIVER_CHECKS; i++) {
        progress_bar((double)i / DRIVER_CHECKS, "%s (a first run compiles kernels)",
                     driver_check_name(i));
        findings.checks[i] = driver_check_run(i, device);
        findings.failures += !findings.checks[i].passed;
    }
    progress_clear();
    return findings;
}

void devices_check_write_json(JsonWriter *json, const Findings *findings)
{
    json_string(json, "version", SHOAL_VERSION);
    json_string(json, "system", findings->system);
    json_string(json, "device", findings->device.name);
    json_string(json, "platform", findings->device.platform);
    json_begin_object(json, "environment");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            json_string(json, variables[i], getenv(variables[i]));
    json_end_object(json);
    json_bool(json, "passed", findings->failures == 0);
    json_begin_list(json, "checks");
    for (const DriverCheck *check = findings->checks; check < findings->checks + DRIVER_CHECKS;
         check++) {
        json_begin_object(json, NULL);
        json_string(json, "name", check->name);
        json_bool(json, "passed", check->passed);
        json_number(json, "measured", check->measured);
        json_number(json, "expected", check->expected);
        json_number(json, "tolerance", check->tolerance);
        json_string(json, "unit", check->unit);
        json_number(json, "wall_seconds", check->seconds);
        if (!check->passed)
            json_string(json, "problem", check->problem.message);
        json_end_object(json);
    }
    json_end_list(json);
}

void devices_check_write_text(Text *text, const Findings *findings)
{
    text_printf(text, "\nshoal " SHOAL_VERSION " on %s\nChecked: %s, through %s\n",
                findings->system, findings->device.name, findings->device.platform);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            text_printf(text, "%s=%s\n", variables[i], getenv(variables[i]));
    text_printf(text, "\n%-34s %10s %10s %10s %8s\n", "", "measured", "expected", "tolerance",
                "seconds");
    for (const DriverCheck *check = findings->checks; check < findings->checks + DRIVER_CHECKS;
         check++) {
        char label[64];
        snprintf(label, sizeof label, "%s%s%s", check->name, *check->unit ? ", " : "", check->unit);
        text_printf(text, "%-4s %-29s %10.5f %10.5f %10g %8.2f\n", check->passed ? "ok" : "FAIL",
                    label, check->measured, check->expected, check->tolerance, check->seconds);
        if (!check->passed)
            text_printf(text, "     %s\n", check->problem.message);
    }
    if (findings->failures == 0)
        text_printf(
            text,
            "\nAll passed, and each gave the same bits twice, on both schedules where it could.\n");
}
