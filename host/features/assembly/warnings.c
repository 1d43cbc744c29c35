#include "features/assembly/warnings.h"

#include "base/plural.h"

void warn_of_endings(const char *prefix, size_t runs, size_t cut_off, size_t burst, Text *warnings)
{
    if (cut_off > 0)
        text_printf(warnings,
                    "%s%zu of %zu run%s %s cut off while still growing, so the completion is not "
                    "final; with no duration or stall_time, runs go on to their end.\n",
                    prefix, cut_off, runs, plural(runs), cut_off == 1 ? "was" : "were");
    if (burst > 0)
        text_printf(warnings,
                    "%s%zu of %zu run%s burst, as the timestep is too long for the forces; the "
                    "means leave %s out.\n",
                    prefix, burst, runs, plural(runs), burst == 1 ? "it" : "them");
}
