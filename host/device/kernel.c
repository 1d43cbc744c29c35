#include "device/kernel.h"

#include "device/opencl.h"
#include "device/profile.h"

bool kernel_create(ShoalDevice *device, Program program, const char *name, Kernel *kernel,
                   ShoalError *error)
{
    cl_int code;
    size_t largest_group;
    *kernel = (Kernel){.handle = clCreateKernel(program.handle, name, &code),
                       .group_size = program.group_size};
    if (!opencl_check(code, "clCreateKernel", error) ||
        !OPENCL(error, clGetKernelWorkGroupInfo, kernel->handle, device->id,
                CL_KERNEL_WORK_GROUP_SIZE, sizeof largest_group, &largest_group, NULL))
        return false;
    kernel->largest_group = (uint32_t)largest_group;
    if (device->limits.queues_kernels_apart)
        kernel->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    return opencl_check(code, "clCreateCommandQueue", error);
}

void kernel_free(Kernel *kernel)
{
    if (kernel->handle)
        clReleaseKernel(kernel->handle);
    if (kernel->queue)
        clReleaseCommandQueue(kernel->queue);
    kernel->handle = kernel->queue = NULL;
}

bool kernel_bind(Kernel kernel, size_t first, const KernelArgument *arguments, size_t count,
                 ShoalError *error)
{
    for (size_t i = 0; i < count; i++)
        if (!OPENCL(error, clSetKernelArg, kernel.handle, (cl_uint)(first + i), arguments[i].size,
                    arguments[i].value))
            return false;
    return true;
}

bool kernel_launch(ShoalDevice *device, Kernel kernel, size_t groups, ShoalError *error)
{
    const size_t group_size = kernel.group_size;
    const size_t work_items = groups * group_size;
    cl_event event = NULL;
    const bool is_apart = kernel.queue && !device->is_profiling;
    cl_command_queue queue = is_apart ? kernel.queue : device->queue;
    return (!is_apart || device_finish(device, error)) &&
           OPENCL(error, clEnqueueNDRangeKernel, queue, kernel.handle, 1, NULL, &work_items,
                  &group_size, 0, NULL, device->is_profiling ? &event : NULL) &&
           (!is_apart || OPENCL(error, clFinish, queue)) &&
           (!event || profile_record(device->profile, kernel, event, error));
}
