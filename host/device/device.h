/* An open device, as the rest of the library sees it. */
#ifndef SHOAL_DEVICE_DEVICE_H
#define SHOAL_DEVICE_DEVICE_H

#include "device/job_size.h"

typedef struct DeviceLimits {
    uint64_t largest_buffer;
    uint32_t largest_group;
    /* Work-items in a group: 1 on a CPU, and 0 where it should suit the size of the work. */
    uint32_t fixed_group;
    uint32_t widest_vector; /* It gives the same bits as the device's usual width. */
    uint32_t least_tiled;   /* The bodies of a world that is cut into tiles. */
    uint32_t least_compact; /* The connectors of a lone world that is stored compactly. */
    uint32_t sort_interval; /* Steps between moves of a large world's bodies into order. */
    bool separates_arrays; /* For a checker of bounds: each is a buffer, and none is in an arena. */
    /* Mesa's CPU driver loads a kernel anew, in milliseconds, when a queue last ran another. */
    bool queues_kernels_apart;
    bool has_fma;      /* Without it, a driver takes dozens of instructions for one. */
    bool prefers_grid; /* To the schedule that a world's size would choose. */
} DeviceLimits;

/* As shoal_device_open. Processes that pass different turns get different devices, as long as there
 * are more of the same model and driver as the best, since only those give the same bits. */
ShoalDevice *device_open_in_turn(const char *choice, size_t turn, ShoalError *error);

/* The default device for a job. It is one whose label is `earlier`, if that is not NULL and there
 * is one; else a CPU, if that should finish sooner; else the best. */
ShoalDevice *device_open_for_job(JobSize size, const char *earlier, size_t turn, ShoalError *error);
/* As device_share, where NULL means the default for that job. */
ShoalDevice *device_share_for_job(ShoalDevice *device, JobSize size, ShoalError *error);

/* Devices with the same label give the same bits. */
typedef struct DeviceLabel {
    char text[3 * 256 + 4];
} DeviceLabel;

DeviceLabel device_label(const ShoalDeviceInfo *info);

/* Adds to the notes if a run that began on `earlier` goes on with other bits here. That is NULL for
 * one from when the default was always the best device. */
void device_note_change(ShoalDevice *device, const char *earlier);

/* Another hold on `device`, or the default device if it is NULL. shoal_device_close ends it. */
ShoalDevice *device_share(ShoalDevice *device, ShoalError *error);

const DeviceLimits *device_limits(const ShoalDevice *device);

/* For the batches made from now on. */
void device_prefer_grid(ShoalDevice *device, bool prefers);

bool device_is_profiling(const ShoalDevice *device);

/* Waits for all that was queued. */
bool device_finish(ShoalDevice *device, ShoalError *error);

#endif
