#include "tools/cli/chosen_device.h"

#include "tools/cli/warnings.h"

ShoalDevice *chosen_device_announce(ShoalDevice *device)
{
    if (*shoal_device_notes(device))
        warning_give("%s", shoal_device_notes(device));
    return device;
}

bool chosen_device_open(const char *choice, ShoalDevice **device, ShoalError *error)
{
    *device = NULL;
    return shoal_device_count(NULL) == 0 ||
           (*device = chosen_device_announce(shoal_device_open(choice, error)));
}
