/* The results of `shoal bench`, for a person to read. */
#ifndef SHOAL_CLI_BENCH_REPORT_H
#define SHOAL_CLI_BENCH_REPORT_H

#include "tools/bench/suite.h"

void bench_report_write(Text *text, const Suite *suite);

#endif
