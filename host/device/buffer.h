/* Device memory. Reads, writes and copies wait until they are done. */
#ifndef SHOAL_DEVICE_BUFFER_H
#define SHOAL_DEVICE_BUFFER_H

#include "device/device.h"

typedef struct Buffer {
    void *handle;
    size_t size;
    size_t offset; /* Not 0 for a part of another buffer, which is no argument for a kernel. */
} Buffer;

/* Filled with zeros, which also makes a lazy driver commit the memory now. */
bool buffer_create(ShoalDevice *device, size_t size, Buffer *buffer, ShoalError *error);
/* The same, neither zeroed nor touched. A CPU then gives it memory only as it is written. */
bool buffer_reserve(ShoalDevice *device, size_t size, Buffer *buffer, ShoalError *error);
bool buffer_clear(ShoalDevice *device, Buffer buffer, ShoalError *error);
void buffer_free(Buffer *buffer);

/* Both start at the buffer's first byte. */
bool buffer_write(ShoalDevice *device, Buffer buffer, const void *data, size_t size,
                  ShoalError *error);
bool buffer_read(ShoalDevice *device, Buffer buffer, void *data, size_t size, ShoalError *error);
/* Item `index` of an array of items of this size. */
bool buffer_read_item(ShoalDevice *device, Buffer buffer, size_t index, void *item, size_t size,
                      ShoalError *error);

/* Of the whole buffer. They do not wait, so `data` must stay until device_finish. */
bool buffer_queue_write(ShoalDevice *device, Buffer buffer, const void *data, ShoalError *error);
bool buffer_queue_read(ShoalDevice *device, Buffer buffer, void *data, ShoalError *error);

/* Both buffers hold `rows` equal rows; each row of `from` goes to the start of the longer one. */
bool buffer_copy_rows(ShoalDevice *device, Buffer from, Buffer to, size_t rows, ShoalError *error);

#endif
