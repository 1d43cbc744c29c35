/* What a simulation asked of its device, as the commands print it. */
#ifndef SHOAL_CLI_USAGE_REPORT_H
#define SHOAL_CLI_USAGE_REPORT_H

#include "io/text/json_writer.h"
#include "shoal/usage.h"

/* Adds keys to the object that is open. */
void usage_write_json(JsonWriter *json, ShoalUsage usage);
/* Such as "1.5 MiB, on the grid schedule". */
void usage_write_memory(Text *text, ShoalUsage usage);

#endif
