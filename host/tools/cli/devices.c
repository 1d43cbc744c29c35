/* shoal devices */
#include <stdlib.h>

#include "base/error.h"
#include "tools/cli/arguments.h"
#include "tools/cli/chosen_device.h"
#include "tools/cli/devices_check.h"
#include "tools/cli/warnings.h"

static void write_json(Text *text, const ShoalDeviceInfo *devices, size_t count,
                       const Findings *findings)
{
    JsonWriter json = json_begin(text);
    json_begin_list(&json, "devices");
    for (size_t i = 0; i < count; i++) {
        const ShoalDeviceInfo *device = &devices[i];
        json_begin_object(&json, NULL);
        json_integer(&json, "index", i);
        json_string(&json, "name", device->name);
        json_string(&json, "kind", device->kind);
        json_string(&json, "platform", device->platform);
        json_string(&json, "driver", device->driver);
        json_integer(&json, "compute_units", device->compute_units);
        json_integer(&json, "vector_width", device->vector_width);
        json_integer(&json, "memory_bytes", device->memory_bytes);
        json_bool(&json, "default", device->is_default);
        if (*device->problem)
            json_string(&json, "problem", device->problem);
        json_end_object(&json);
    }
    json_end_list(&json);
    if (findings)
        devices_check_write_json(&json, findings);
    warnings_write_json(&json, NULL);
    json_end(&json);
}

static void write_list(Text *text, const ShoalDeviceInfo *devices, size_t count,
                       const Findings *findings)
{
    for (size_t i = 0; i < count; i++) {
        const ShoalDeviceInfo *device = &devices[i];
        text_printf(text, "%-2zu %s%s\n", i, device->name, device->is_default ? " (default)" : "");
        text_printf(text, "   %s, %u compute units, vector width %u, %.1f GiB\n", device->kind,
                    device->compute_units, device->vector_width,
                    (double)device->memory_bytes / 0x1p30);
        text_printf(text, "   %s, driver %s\n", device->platform, device->driver);
        if (*device->problem)
            text_printf(text, "   Cannot be used: %s\n", device->problem);
    }
    if (findings)
        devices_check_write_text(text, findings);
}

/* With no `findings` to fill, it only opens it. */
static bool try_device(const char *choice, Findings *findings, ShoalError *error)
{
    ShoalDevice *device = chosen_device_announce(shoal_device_open(choice, error));
    const bool opened = device != NULL;
    if (opened && findings)
        *findings = devices_check_run(device);
    shoal_device_close(device);
    return opened;
}

static bool list_devices(const Arguments *arguments, Report *report, ShoalError *error)
{
    const size_t count = shoal_device_count(error);
    Findings found = {.failures = 0},
             *findings = arguments_value(arguments, "--check") ? &found : NULL;
    if (count == 0 ||
        ((arguments->device || findings) && !try_device(arguments->device, findings, error)))
        return false;
    ShoalDeviceInfo *devices = allocate(count, sizeof *devices, error);
    bool ok = devices != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = shoal_device_describe(i, &devices[i], error);
    if (ok)
        (arguments->json ? write_json : write_list)(&report->text, devices, count, findings);
    free(devices);
    report->is_whole = ok;
    return ok && (found.failures == 0 ||
                  FAILURE(error, "%zu of %d checks failed; put the whole report in a bug ticket",
                          found.failures, DRIVER_CHECKS));
}

const Command devices_command = {
    .name = "devices",
    .summary = "List the OpenCL devices, or test one",
    .examples = "  shoal devices\n"
                "  shoal devices --device gpu --json    # fails if there is no GPU\n"
                "  shoal devices --check\n",
    .flags = {{"--check", NULL, "Test the chosen device's driver against closed forms"}},
    .run = list_devices,
};
