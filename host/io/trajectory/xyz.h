/* What the writer and the reader of extended XYZ agree on. */
#ifndef SHOAL_TRAJECTORY_XYZ_H
#define SHOAL_TRAJECTORY_XYZ_H

#include "io/trajectory/trajectory_format.h"

/* OVITO knows these names. Its quaternions are x, y, z, w. */
#define XYZ_PROPERTIES                                                                             \
    "Properties=species:S:1:pos:R:3:orientation:R:4:velo:R:3:angular_velocity:R:3:"                \
    "aspherical_shape:R:3:scale:R:1:id:I:1:kind:I:1:status:I:1 "

/* Its value is the legend, with ' for ". */
#define XYZ_LEGEND_KEY " shoal=\""

#endif
