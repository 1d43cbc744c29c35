/* Watching a running assembly, in a tank or in a scene. */
#ifndef SHOAL_PLAYBACK_GROWTH_VIEW_H
#define SHOAL_PLAYBACK_GROWTH_VIEW_H

#include "simulation/placed.h"
#include "tools/viewer/playback/probe.h"
#include "tools/viewer/playback/session.h"

/* Sets the scales of the probe's arrows. */
void growth_view_scale(Probe *probe, const ShoalTank *tank, double timestep);

/* `timestep` is the mean so far, and `is_final` as in a Structure. */
bool growth_view_capture(const AssemblyRun *run, const Probe *probe, double timestep, bool is_final,
                         Snapshot *snapshot, ShoalError *error);

/* Obeys an ORDER_VALVE. */
bool growth_view_turn_valve(const AssemblyRun *run, Probe *probe, const Order *order,
                            ShoalError *error);

#endif
