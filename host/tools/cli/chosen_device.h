/* The device that --device asks for. */
#ifndef SHOAL_CLI_CHOSEN_DEVICE_H
#define SHOAL_CLI_CHOSEN_DEVICE_H

#include "shoal/device.h"

/* Warns of any better devices that were passed over, and returns the device, which may be NULL. */
ShoalDevice *chosen_device_announce(ShoalDevice *device);

/* Leaves `device` NULL when there is no driver. The library then checks its input before it looks
 * for one, so bad input is reported first. */
bool chosen_device_open(const char *choice, ShoalDevice **device, ShoalError *error);

#endif
