/* Reading and writing trajectories, in the format that the path's extension names. Messages start
 * with the path. docs/trajectories.md gives the layouts. */
#ifndef SHOAL_TRAJECTORY_TRAJECTORY_FILE_H
#define SHOAL_TRAJECTORY_TRAJECTORY_FILE_H

#include "io/shapes/legend.h"
#include "io/trajectory/frame.h"

typedef struct TrajectoryFile TrajectoryFile;

typedef struct TrajectoryContents {
    const Legend *legend;
    size_t frame_count;
    bool is_cut_short; /* Part of a frame follows the whole ones. */
} TrajectoryContents;

/* Whether the extension names a format. */
bool trajectory_file_is_named(const char *path, ShoalError *error);

/* For reading. It has at least one frame. */
TrajectoryFile *trajectory_file_open(const char *path, ShoalError *error);
TrajectoryContents trajectory_file_contents(const TrajectoryFile *file);
/* Steps rise from frame to frame. */
uint64_t trajectory_file_step(const TrajectoryFile *file, size_t index);
/* 0 for VTK. */
size_t trajectory_file_body_count(const TrajectoryFile *file, size_t index);
/* Any frame of a GSD or XYZ file, with known kinds and finite numbers. The caller frees its
 * `bodies`, which a failure leaves NULL. */
bool trajectory_file_read(const TrajectoryFile *file, size_t index, Frame *frame,
                          ShoalError *error);

/* For writing. With `continues`, a file that exists must be of the same run, and keeps its frames.
 * Otherwise the first frame replaces it. */
TrajectoryFile *trajectory_file_create(const char *path, const LegendPlan *plan, bool continues,
                                       ShoalError *error);
/* A reader sees all of the frame or none of it. */
bool trajectory_file_append(TrajectoryFile *file, const Frame *frame, ShoalError *error);
bool trajectory_file_sync(const TrajectoryFile *file, ShoalError *error);

/* Whether frames lie in the folder that a VTK index of this name would use. */
bool trajectory_file_has_frames(const char *path);
/* Replaces the closed trajectory at `to` with the one at `from`, whose last name is the same. */
bool trajectory_file_move(const char *from, const char *to, ShoalError *error);

void trajectory_file_free(TrajectoryFile *file);

#endif
