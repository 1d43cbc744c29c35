/* What `shoal assemble` prints. */
#ifndef SHOAL_CLI_ASSEMBLE_REPORT_H
#define SHOAL_CLI_ASSEMBLE_REPORT_H

#include "shoal/assembly.h"
#include "tools/cli/command.h"
#include "tools/cli/recorder.h"
#include "tools/sweep/report/tank_results.h"

typedef struct AssembleJob {
    Claim *results, *scene;
    ShoalAssemblyOptions options;
    ShoalShape *shape;
    ShoalShape *first; /* To reconfigure from, or NULL. */
    ShoalTank *tank;
    ShoalDevice *device;
    ShoalAssembly *assembly;
    Recorder recorder;
    uint64_t resumed_steps; /* Summed over runs. */
} AssembleJob;

bool assemble_report_write(const AssembleJob *job, const Results *results, bool as_json,
                           Report *report, ShoalError *error);

#endif
