/* What a snapshot shows of a scene's modules, besides their bodies. */
#ifndef SHOAL_PLAYBACK_ROBOT_VIEW_H
#define SHOAL_PLAYBACK_ROBOT_VIEW_H

#include "shoal/sim.h"
#include "tools/viewer/playback/snapshot.h"

/* The connectors and rays that are wished for, and the readings of the inspected body's module. */
bool robot_view_capture(ShoalSim *sim, const Wishes *wishes, Snapshot *snapshot, ShoalError *error);

#endif
