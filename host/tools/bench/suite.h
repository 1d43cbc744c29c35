/* A run of `shoal bench`: some scenes at some sizes on one device. */
#ifndef SHOAL_BENCH_SUITE_H
#define SHOAL_BENCH_SUITE_H

#include "io/text/json_writer.h"
#include "tools/bench/measurement.h"

enum {
    SUITE_MAX_SIZES = 32,
    SUITE_FILE_VERSION = 1
};

#define SUITE_FILE_FORMAT "shoal-bench"

typedef struct SuiteRequest {
    bool is_chosen[WORKLOAD_KINDS];
    uint64_t sizes[SUITE_MAX_SIZES];
    size_t size_count; /* With none, each scene has a ladder of its own. */
    uint64_t steps;
    const ShoalSetting *settings;
    size_t setting_count;
} SuiteRequest;

typedef struct Suite {
    SuiteRequest request;
    ShoalDeviceInfo device;
    double bandwidth; /* Bytes a second; NaN if it was not measured. */
    bool interrupted;
    size_t count;
    Measurement *measurements; /* By scene, then by rising size. */
} Suite;

/* Checks the request and lists the workloads. The suite needs freeing even after a failure. */
bool suite_plan(Suite *suite, const SuiteRequest *request, ShoalError *error);
void suite_free(Suite *suite);

/* The keys of all scenes, each once; NULL past the last one. */
const ShoalParameter *suite_parameter(size_t index);

/* The members of the result file, which timings.h reads back. */
void suite_write_json(JsonWriter *json, const Suite *suite);

#endif
