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
    uint32_t vector_width; /* Floats that one work-item computes at once. */
    uint64_t memory_bytes;
    bool is_default;
} ShoalDeviceInfo;

/* Returns 0 when there is none; the error then says what to install. */
size_t shoal_device_count(ShoalError *error);
bool shoal_device_describe(size_t index, ShoalDeviceInfo *info, ShoalError *error);

/* `choice` is an index, "cpu" or "gpu". NULL takes the best GPU, else the CPU. */
ShoalDevice *shoal_device_open(const char *choice, ShoalError *error);
const ShoalDeviceInfo *shoal_device_info(const ShoalDevice *device);

/* Simulations that still use the device keep it alive until they are freed. */
void shoal_device_close(ShoalDevice *device);

#ifdef __cplusplus
}
#endif

#endif
