#include "tools/cli/usage_report.h"

#include "base/count_of.h"

void usage_write_json(JsonWriter *json, ShoalUsage usage)
{
    json_string(json, "schedule", usage.schedule);
    json_integer(json, "device_bytes", usage.device_bytes);
    json_integer(json, "contacts", usage.contacts);
    json_integer(json, "sleeping_bodies", usage.sleeping_bodies);
}

void usage_write_memory(Text *text, ShoalUsage usage)
{
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    double amount = (double)usage.device_bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    text_printf(text, "%.1f %s, on the %s schedule", amount, units[unit], usage.schedule);
}
