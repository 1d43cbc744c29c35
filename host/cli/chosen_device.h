/* The device that --device asks for. */
#ifndef SHOAL_CLI_CHOSEN_DEVICE_H
#define SHOAL_CLI_CHOSEN_DEVICE_H

#include "shoal/device.h"

/* Leaves `device` NULL when there is no choice or no driver. The library then checks its input
 * before it looks for the default device, so bad input is reported first even with no driver. */
bool chosen_device_open(const char *choice, ShoalDevice **device, ShoalError *error);

/* NULL stands for the default device. */
ShoalDeviceInfo chosen_device_info(const ShoalDevice *device);

#endif
