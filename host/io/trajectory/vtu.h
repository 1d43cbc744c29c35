/* One frame as VTK unstructured grids. */
#ifndef SHOAL_TRAJECTORY_VTU_H
#define SHOAL_TRAJECTORY_VTU_H

#include "io/shapes/legend.h"
#include "io/trajectory/frame.h"

/* A vertex for each body, with all that the frame says of it. */
bool vtu_save_bodies(const Frame *frame, const char *path, ShoalError *error);
/* Their surfaces and the frame's own triangles; none, if there would be too many. */
bool vtu_save_surfaces(const Legend *legend, const Frame *frame, const char *path,
                       ShoalError *error);

#endif
