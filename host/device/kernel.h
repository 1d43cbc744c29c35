/* Launching one kernel of a program. */
#ifndef SHOAL_DEVICE_KERNEL_H
#define SHOAL_DEVICE_KERNEL_H

#include "device/buffer.h"
#include "device/program.h"

typedef struct Kernel {
    void *handle;
    void *queue; /* Its own, where the device has queues_kernels_apart. */
    uint32_t group_size;
    uint32_t largest_group; /* That the device can give this kernel. */
    const char *label;      /* For a profile, in place of its name; or NULL. */
} Kernel;

typedef struct KernelArgument {
    const void *value;
    size_t size;
} KernelArgument;

#define VALUE_ARGUMENT(value) ((KernelArgument){&(value), sizeof(value)})
#define BUFFER_ARGUMENT(buffer) VALUE_ARGUMENT((buffer).handle)

bool kernel_create(ShoalDevice *device, Program program, const char *name, Kernel *kernel,
                   ShoalError *error);
void kernel_free(Kernel *kernel);

/* Sets `count` arguments, starting at number `first`. They stay set. */
bool kernel_bind(Kernel kernel, size_t first, const KernelArgument *arguments, size_t count,
                 ShoalError *error);
/* Queues it and does not wait. */
bool kernel_launch(ShoalDevice *device, Kernel kernel, size_t groups, ShoalError *error);

#endif
