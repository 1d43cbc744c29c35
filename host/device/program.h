/* Compiling kernels for a device. */
#ifndef SHOAL_DEVICE_PROGRAM_H
#define SHOAL_DEVICE_PROGRAM_H

#include "device/device.h"

typedef struct Program {
    void *handle;
    uint32_t group_size;
} Program;

/* `text` may include embedded kernel files. It is compiled with the device's WIDTH and the given
 * GROUP_SIZE, or taken from the cache. */
bool program_build(ShoalDevice *device, const char *text, uint32_t group_size, Program *program,
                   ShoalError *error);
void program_free(Program *program);

#endif
