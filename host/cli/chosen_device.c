#include "cli/chosen_device.h"

bool chosen_device_open(const char *choice, ShoalDevice **device, ShoalError *error)
{
    *device = NULL;
    if (!choice || shoal_device_count(NULL) == 0)
        return true;
    *device = shoal_device_open(choice, error);
    return *device != NULL;
}

ShoalDeviceInfo chosen_device_info(const ShoalDevice *device)
{
    if (device)
        return *shoal_device_info(device);
    ShoalDeviceInfo info;
    for (size_t i = 0; shoal_device_describe(i, &info, NULL); i++)
        if (info.is_default)
            return info;
    return (ShoalDeviceInfo){.name = "the default device", .kind = "other"};
}
