/* What `shoal assemble` prints. */
#ifndef SHOAL_CLI_ASSEMBLE_REPORT_H
#define SHOAL_CLI_ASSEMBLE_REPORT_H

#include "cli/command.h"
#include "shoal/assembly.h"

typedef struct AssembleJob {
    const char *preset;
    const char *directory; /* NULL saves nothing. */
    ShoalAssemblyOptions options;
    ShoalShape *shape;
    ShoalTank *tank;
    ShoalDevice *device;
    ShoalAssembly *assembly;
} AssembleJob;

bool assemble_report_write(const AssembleJob *job, bool as_json, Report *report, ShoalError *error);

#endif
