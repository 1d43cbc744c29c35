#include "device/buffer.h"

#include "device/opencl.h"

/* Oclgrind does not count a fill as initialising memory, so small buffers are written instead. */
static bool clear(ShoalDevice *device, void *handle, size_t size, ShoalError *error)
{
    static cl_uint zeros[1 << 16];
    if (size <= sizeof zeros)
        return OPENCL(error, clEnqueueWriteBuffer, device->queue, handle, CL_FALSE, 0, size, zeros,
                      0, NULL, NULL);
    return OPENCL(error, clEnqueueFillBuffer, device->queue, handle, zeros, sizeof *zeros, 0, size,
                  0, NULL, NULL);
}

bool buffer_create(ShoalDevice *device, size_t size, Buffer *buffer, ShoalError *error)
{
    const size_t real_size = size ? size : sizeof(cl_uint); /* OpenCL has no empty buffers. */
    cl_int code;
    *buffer =
        (Buffer){clCreateBuffer(device->context, CL_MEM_READ_WRITE, real_size, NULL, &code), size};
    return opencl_check(code, "clCreateBuffer", error) &&
           clear(device, buffer->handle, real_size, error);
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
                               0, size, data, 0, NULL, NULL);
}

bool buffer_read(ShoalDevice *device, Buffer buffer, void *data, size_t size, ShoalError *error)
{
    return size == 0 || OPENCL(error, clEnqueueReadBuffer, device->queue, buffer.handle, CL_TRUE, 0,
                               size, data, 0, NULL, NULL);
}

bool buffer_copy_rows(ShoalDevice *device, Buffer from, Buffer to, size_t rows, ShoalError *error)
{
    const size_t origin[3] = {0, 0, 0};
    const size_t region[3] = {from.size / rows, rows, 1};
    return from.size == 0 ||
           OPENCL(error, clEnqueueCopyBufferRect, device->queue, from.handle, to.handle, origin,
                  origin, region, from.size / rows, 0, to.size / rows, 0, 0, NULL, NULL);
}
