#include "device/opencl.h"

#include "base/count_of.h"
#include "base/error.h"

#define CAUSE(code, meaning)                                                                       \
    {                                                                                              \
        code, #code, meaning                                                                       \
    }

static const struct {
    cl_int code;
    const char *name;
    const char *meaning;
} causes[] = {
    CAUSE(CL_DEVICE_NOT_FOUND, "the driver has no device"),
    CAUSE(CL_DEVICE_NOT_AVAILABLE, "another program holds the device; try another --device"),
    CAUSE(CL_COMPILER_NOT_AVAILABLE, "the driver cannot compile kernels; try another --device"),
    CAUSE(CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the device is out of memory; use fewer runs or bodies"),
    CAUSE(CL_OUT_OF_RESOURCES, "the device ran out of memory or was reset by its driver"),
    CAUSE(CL_OUT_OF_HOST_MEMORY, "the computer is out of memory; use fewer runs or bodies"),
    CAUSE(CL_BUILD_PROGRAM_FAILURE, "the driver rejected the kernels"),
    CAUSE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an earlier command failed"),
    CAUSE(CL_INVALID_VALUE, "the driver refused an argument"),
    CAUSE(CL_INVALID_COMMAND_QUEUE, "the device was lost, as after a driver reset"),
    CAUSE(CL_INVALID_BUILD_OPTIONS, "the driver does not support OpenCL C 1.2"),
    CAUSE(CL_INVALID_KERNEL_NAME, "the program has no such kernel"),
    CAUSE(CL_INVALID_ARG_SIZE, "the host and the kernel disagree on an argument's size"),
    CAUSE(CL_INVALID_KERNEL_ARGS, "a kernel argument was not set"),
    CAUSE(CL_INVALID_WORK_GROUP_SIZE, "the work-group is too large; try SHOAL_GROUP_SIZE=32"),
    CAUSE(CL_INVALID_BUFFER_SIZE, "a buffer is larger than the device allows"),
};

bool opencl_check(cl_int code, const char *call, ShoalError *error)
{
    if (code == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].code == code)
            return FAILURE(error, "%s failed with %s: %s", call, causes[i].name, causes[i].meaning);
    return FAILURE(error, "%s failed with OpenCL error %d", call, code);
}
