#include "device/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device/opencl.h"

/* Oclgrind does not count a fill as initialising memory, so small buffers are written instead. */
bool buffer_clear(ShoalDevice *device, Buffer buffer, ShoalError *error)
{
    static cl_uint zeros[1 << 16];
    if (buffer.size <= sizeof zeros)
        return buffer.size == 0 ||
               OPENCL(error, clEnqueueWriteBuffer, device->queue, buffer.handle, CL_FALSE,
                      buffer.offset, buffer.size, zeros, 0, NULL, NULL);
    return OPENCL(error, clEnqueueFillBuffer, device->queue, buffer.handle, zeros, sizeof *zeros,
                  buffer.offset, buffer.size, 0, NULL, NULL);
}

bool buffer_reserve(ShoalDevice *device, size_t size, Buffer *buffer, ShoalError *error)
{
    const size_t real_size = size ? size : sizeof(cl_uint); /* OpenCL has no empty buffers. */
    cl_int code;
    *buffer = (Buffer){clCreateBuffer(device->context, CL_MEM_READ_WRITE, real_size, NULL, &code),
                       size, 0};
    return opencl_check(code, "clCreateBuffer", error);
}

bool buffer_create(ShoalDevice *device, size_t size, Buffer *buffer, ShoalError *error)
{
    return buffer_reserve(device, size, buffer, error) &&
           buffer_clear(device, (Buffer){buffer->handle, size ? size : sizeof(cl_uint), 0}, error);
}

void buffer_free(Buffer *buffer)
{
    if (buffer->handle)
        clReleaseMemObject(buffer->handle);
    *buffer = (Buffer){0};
}

bool buffer_write(ShoalDevice *device, Buffer buffer, const void *data, size_t size,
                  ShoalError *error)
{
    return size == 0 || OPENCL(error, clEnqueueWriteBuffer, device->queue, buffer.handle, CL_TRUE,
                               buffer.offset, size, data, 0, NULL, NULL);
}

bool buffer_read(ShoalDevice *device, Buffer buffer, void *data, size_t size, ShoalError *error)
{
    return buffer_read_item(device, buffer, 0, data, size, error);
}

bool buffer_read_item(ShoalDevice *device, Buffer buffer, size_t index, void *item, size_t size,
                      ShoalError *error)
{
    return size == 0 || OPENCL(error, clEnqueueReadBuffer, device->queue, buffer.handle, CL_TRUE,
                               buffer.offset + index * size, size, item, 0, NULL, NULL);
}

bool buffer_queue_write(ShoalDevice *device, Buffer buffer, const void *data, ShoalError *error)
{
    return OPENCL(error, clEnqueueWriteBuffer, device->queue, buffer.handle, CL_FALSE,
                  buffer.offset, buffer.size, data, 0, NULL, NULL);
}

bool buffer_queue_read(ShoalDevice *device, Buffer buffer, void *data, ShoalError *error)
{
    return OPENCL(error, clEnqueueReadBuffer, device->queue, buffer.handle, CL_FALSE, buffer.offset,
                  buffer.size, data, 0, NULL, NULL);
}

/* By way of the host: it is rare, and Oclgrind loses track of what a copy on the device wrote. */
bool buffer_copy_rows(ShoalDevice *device, Buffer from, Buffer to, size_t rows, ShoalError *error)
{
    if (from.size == 0)
        return true;
    const size_t short_row = from.size / rows, long_row = to.size / rows;
    char *bytes = allocate(to.size, 1, error);
    const bool is_read = bytes && buffer_read(device, from, bytes, from.size, error);
    for (size_t row = rows; is_read && row-- > 0;) {
        memmove(bytes + row * long_row, bytes + row * short_row, short_row);
        memset(bytes + row * long_row + short_row, 0, long_row - short_row);
    }
    const bool is_written = is_read && buffer_write(device, to, bytes, to.size, error);
    free(bytes);
    return is_written;
}
