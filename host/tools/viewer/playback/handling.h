/* One body of a running batch, in the user's hand: inspecting it and dragging it. */
#ifndef SHOAL_PLAYBACK_HANDLING_H
#define SHOAL_PLAYBACK_HANDLING_H

#include "tools/viewer/playback/probe.h"
#include "tools/viewer/playback/session.h"

/* Leaves the name, and leaves all of `inspection` if there is no such body. */
bool handling_inspect(const Probe *probe, const Wishes *wishes, Inspection *inspection,
                      ShoalError *error);

/* Takes the orders about the spring, and passes over others. */
bool handling_obey(const Probe *probe, const Order *order, ShoalError *error);

#endif
