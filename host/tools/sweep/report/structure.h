/* A picture of what a run has built. It needs no display or GL, so a cluster node can draw it. */
#ifndef SHOAL_REPORT_STRUCTURE_H
#define SHOAL_REPORT_STRUCTURE_H

#include "geometry/shape.h"
#include "tools/sweep/record.h"

/* The target's holes are translucent. Appends nothing for a shape with too many faces. */
bool structure_write_svg(Text *svg, const ShoalShape *target, const Record *record,
                         ShoalError *error);

#endif
