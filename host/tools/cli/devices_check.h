/* shoal devices --check */
#ifndef SHOAL_CLI_DEVICES_CHECK_H
#define SHOAL_CLI_DEVICES_CHECK_H

#include "io/text/json_writer.h"
#include "tools/bench/driver_check.h"

typedef struct Findings {
    char system[256];
    ShoalDeviceInfo device;
    DriverCheck checks[DRIVER_CHECKS];
    size_t failures;
} Findings;

Findings devices_check_run(ShoalDevice *device);
void devices_check_write_json(JsonWriter *json, const Findings *findings);
void devices_check_write_text(Text *text, const Findings *findings);

#endif
