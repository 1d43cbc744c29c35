/* The devices of every installed OpenCL driver. */
#ifndef SHOAL_DEVICE_CATALOGUE_H
#define SHOAL_DEVICE_CATALOGUE_H

#include "device/opencl.h"

/* Takes the same choices as shoal_device_open. */
bool catalogue_choose(const char *choice, cl_device_id *id, ShoalDeviceInfo *info,
                      ShoalError *error);

#endif
