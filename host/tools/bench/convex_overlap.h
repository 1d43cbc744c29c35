/* Penetration among boxes, cylinders and hulls, and of those into the ground or a heightfield. It
 * is worked out from poses in double precision, and shares no code with any engine. */
#ifndef SHOAL_BENCH_CONVEX_OVERLAP_H
#define SHOAL_BENCH_CONVEX_OVERLAP_H

#include "tools/bench/linkage.h"

/* `poses` has one for each body of the scene. Those that are not finite are left out. */
bool convex_overlap_deepest(const Linkage *linkage, const Pose *poses, double *depth,
                            ShoalError *error);

#endif
