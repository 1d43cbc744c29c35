#include "device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device/opencl.h"
#include "device/profile.h"
#include "shared/sort.h"
#include "shared/tile.h"

#define LEAST_COMPACT_CONNECTORS (1u << 16)

/* Leaves `value` alone unless the variable is set. */
static bool read_power_of_two(const char *variable, uint32_t most, uint32_t *value,
                              ShoalError *error)
{
    const char *text = getenv(variable);
    if (!text || !*text)
        return true;
    char *end;
    const unsigned long number = strtoul(text, &end, 10);
    if (*end || number == 0 || number > most || (number & (number - 1)))
        return BAD_INPUT(error, "%s: must be a power of two up to %u, got \"%s\"", variable, most,
                         text);
    *value = (uint32_t)number;
    return true;
}

static bool read_limits(ShoalDevice *device, ShoalError *error)
{
    DeviceLimits *limits = &device->limits;
    size_t largest_group;
    cl_uint native_width;
    cl_device_fp_config floats;
    if (!OPENCL(error, clGetDeviceInfo, device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
                &limits->largest_buffer, NULL) ||
        !OPENCL(error, clGetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                sizeof largest_group, &largest_group, NULL) ||
        !OPENCL(error, clGetDeviceInfo, device->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                sizeof native_width, &native_width, NULL) ||
        !OPENCL(error, clGetDeviceInfo, device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats,
                &floats, NULL))
        return false;
    limits->has_fma = floats & CL_FP_FMA;
    limits->largest_group = (uint32_t)largest_group;
    /* A CPU's driver that has no vectors of floats, as Mesa's, runs work-items as a GPU does. */
    limits->fixed_group = device->info.vector_width > 1;
    limits->separates_arrays = strcmp(device->info.platform, "Oclgrind") == 0;
    limits->queues_kernels_apart = strstr(device->info.name, "llvmpipe");
    /* On a CPU, the vectors that tiles leave part empty cost more than the cache saves. */
    limits->least_tiled = limits->fixed_group == 1 ? UINT32_MAX : LEAST_TILED_WORLD;
    limits->sort_interval = SORT_INTERVAL;
    limits->least_compact = LEAST_COMPACT_CONNECTORS;
    if (!read_power_of_two("SHOAL_SORT_INTERVAL", 1u << 30, &limits->sort_interval, error) ||
        !read_power_of_two("SHOAL_TILED_BODIES", 1u << 30, &limits->least_tiled, error) ||
        !read_power_of_two("SHOAL_COMPACT_CONNECTORS", 1u << 30, &limits->least_compact, error) ||
        !read_power_of_two("SHOAL_GROUP_SIZE", limits->largest_group, &limits->fixed_group,
                           error) ||
        !read_power_of_two("SHOAL_WIDTH", 16, &device->info.vector_width, error))
        return false;
    const char *width = getenv("SHOAL_WIDTH");
    const bool can_widen =
        device->info.vector_width == 8 && native_width >= 16 && !(width && *width);
    limits->widest_vector = can_widen ? 16 : device->info.vector_width;
    return device->info.vector_width != 2 ||
           BAD_INPUT(error, "SHOAL_WIDTH: must be 1, 4, 8 or 16, got 2");
}

static bool connect_to_driver(ShoalDevice *device, ShoalError *error)
{
    cl_int code;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    if (!opencl_check(code, "clCreateContext", error))
        return false;
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    return opencl_check(code, "clCreateCommandQueue", error);
}

ShoalDevice *device_connect(cl_device_id id, const ShoalDeviceInfo *info, ShoalError *error)
{
    ShoalDevice *device = allocate(1, sizeof *device, error);
    if (!device)
        return NULL;
    *device = (ShoalDevice){.info = *info, .id = id, .users = 1};
    if (read_limits(device, error) && connect_to_driver(device, error))
        return device;
    shoal_device_close(device);
    return NULL;
}

ShoalDevice *device_share(ShoalDevice *device, ShoalError *error)
{
    if (!device)
        return shoal_device_open(NULL, error);
    device->users++;
    return device;
}

ShoalDevice *device_share_for_job(ShoalDevice *device, JobSize size, ShoalError *error)
{
    return device ? device_share(device, error) : device_open_for_job(size, NULL, 0, error);
}

DeviceLabel device_label(const ShoalDeviceInfo *info)
{
    DeviceLabel label;
    snprintf(label.text, sizeof label.text, "%s, %s %s", info->name, info->platform, info->driver);
    return label;
}

void device_note_change(ShoalDevice *device, const char *earlier)
{
    static const char start[] = "The checkpoint ";
    if (strstr(shoal_device_notes(device), start) ||
        (earlier ? strcmp(earlier, device_label(&device->info).text) == 0
                 : device->info.is_default))
        return;
    text_printf(&device->notes, "%s%s %s; on %s the last bits may differ from here on\n", start,
                earlier ? "was made on" : "does not name", earlier ? earlier : "its device",
                device_label(&device->info).text);
}

void shoal_device_close(ShoalDevice *device)
{
    if (!device || --device->users > 0)
        return;
    if (device->queue) {
        clFinish(device->queue);
        clReleaseCommandQueue(device->queue);
    }
    profile_free(device->profile);
    for (size_t i = 0; i < RECENT_PROGRAMS && i < device->built_count; i++)
        clReleaseProgram(device->recent[i].handle);
    if (device->context)
        clReleaseContext(device->context);
    text_free(&device->notes);
    free(device);
}

const ShoalDeviceInfo *shoal_device_info(const ShoalDevice *device)
{
    return &device->info;
}

const char *shoal_device_notes(const ShoalDevice *device)
{
    return device && device->notes.data ? device->notes.data : "";
}

const DeviceLimits *device_limits(const ShoalDevice *device)
{
    return &device->limits;
}

void device_prefer_grid(ShoalDevice *device, bool prefers)
{
    device->limits.prefers_grid = prefers;
}

bool device_is_profiling(const ShoalDevice *device)
{
    return device->is_profiling;
}

bool device_finish(ShoalDevice *device, ShoalError *error)
{
    return OPENCL(error, clFinish, device->queue);
}
