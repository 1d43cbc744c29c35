/* OpenCL devices. */
#ifndef SHOAL_DEVICE_H
#define SHOAL_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shoal/error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A device and all that runs on it belong to one thread at a time. */
typedef struct ShoalDevice ShoalDevice;

typedef struct ShoalDeviceInfo {
    char name[256];
    char platform[256];
    char driver[256];
    const char *kind; /* "gpu", "cpu" or "other". */
    uint32_t compute_units;
    uint32_t
        vector_width; /* Floats that one work-item computes at once. Large scenes may take 16. */
    uint64_t memory_bytes;
    bool is_default;   /* For a large job. */
    char problem[256]; /* Why it cannot run the kernels; empty if it can. */
} ShoalDeviceInfo;

typedef struct ShoalKernelTime {
    char name[64];
    uint64_t launches;
    double seconds; /* On the device's own clock, summed over the launches. */
} ShoalKernelTime;

/* Returns 0 when there is none; the error then says what to install. */
size_t shoal_device_count(ShoalError *error);
bool shoal_device_describe(size_t index, ShoalDeviceInfo *info, ShoalError *error);

/* `choice` is an index, "cpu" or "gpu". NULL takes the best GPU, else the CPU. Unless it is an
 * index, a device that cannot build the kernels is passed over. A simulation that is given no
 * device chooses by its size instead: a small one takes the CPU. */
ShoalDevice *shoal_device_open(const char *choice, ShoalError *error);
const ShoalDeviceInfo *shoal_device_info(const ShoalDevice *device);
/* A line for each better device that was passed over, with the reason, and one if a checkpoint
 * from another device has been loaded. */
const char *shoal_device_notes(const ShoalDevice *device);

/* Times every kernel that the device runs from start to stop, which can slow their launches.
 * Starting discards the previous profile. Both wait for all that is queued. */
bool shoal_device_profile_start(ShoalDevice *device, ShoalError *error);
bool shoal_device_profile_stop(ShoalDevice *device, ShoalError *error);
/* Once stopped: the kernels that ran, most time first. NULL past the last one. */
const ShoalKernelTime *shoal_device_profile(const ShoalDevice *device, size_t index);

/* Bytes read plus bytes written in a second, by a kernel that only streams through memory. It
 * takes up to 512 MiB for a moment. */
bool shoal_device_measure_bandwidth(ShoalDevice *device, double *bytes_per_second,
                                    ShoalError *error);

/* Whether this process may load strategies, force laws and rules that are written in OpenCL C. They
 * are not sandboxed, so at first it may not. */
void shoal_allow_opencl(bool allows);

/* Simulations that still use the device keep it alive until they are freed. */
void shoal_device_close(ShoalDevice *device);

#ifdef __cplusplus
}
#endif

#endif
