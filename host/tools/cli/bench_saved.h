/* `shoal bench --compare` and `--from`, which read saved results and need no device. */
#ifndef SHOAL_CLI_BENCH_SAVED_H
#define SHOAL_CLI_BENCH_SAVED_H

#include "tools/cli/arguments.h"

bool bench_saved_run(const Arguments *arguments, Report *report, ShoalError *error);

#endif
