#include "device/catalogue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    MAX_PLATFORMS = 16,
    MAX_INFO_TEXT = 4096
};

static bool query(cl_device_id id, cl_device_info what, void *value, size_t size, ShoalError *error)
{
    return OPENCL(error, clGetDeviceInfo, id, what, size, value, NULL);
}

static bool describe_names(cl_device_id id, ShoalDeviceInfo *info, ShoalError *error)
{
    char name[MAX_INFO_TEXT], driver[MAX_INFO_TEXT], platform_name[MAX_INFO_TEXT];
    cl_platform_id platform;
    if (!query(id, CL_DEVICE_NAME, name, sizeof name, error) ||
        !query(id, CL_DRIVER_VERSION, driver, sizeof driver, error) ||
        !query(id, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id), error) ||
        !OPENCL(error, clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof platform_name,
                platform_name, NULL))
        return false;
    snprintf(info->name, sizeof info->name, "%.255s", name);
    snprintf(info->driver, sizeof info->driver, "%.255s", driver);
    snprintf(info->platform, sizeof info->platform, "%.255s", platform_name);
    return true;
}

static bool describe(cl_device_id id, ShoalDeviceInfo *info, ShoalError *error)
{
    cl_device_type type;
    cl_uint width;
    if (!describe_names(id, info, error) || !query(id, CL_DEVICE_TYPE, &type, sizeof type, error) ||
        !query(id, CL_DEVICE_MAX_COMPUTE_UNITS, &info->compute_units, sizeof(cl_uint), error) ||
        !query(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, &width, sizeof width, error) ||
        !query(id, CL_DEVICE_GLOBAL_MEM_SIZE, &info->memory_bytes, sizeof(cl_ulong), error))
        return false;
    const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU);
    info->kind = is_cpu ? "cpu" : type & CL_DEVICE_TYPE_GPU ? "gpu" : "other";
    /* Small worlds would leave 16 lanes half empty: see widest_vector. */
    info->vector_width = !is_cpu || width < 4 ? 1 : width < 8 ? 4 : 8;
    return true;
}

static bool check_abilities(cl_device_id id, ShoalError *error)
{
    cl_bool is_available, has_compiler;
    char language[MAX_INFO_TEXT];
    if (!query(id, CL_DEVICE_AVAILABLE, &is_available, sizeof is_available, error) ||
        !query(id, CL_DEVICE_COMPILER_AVAILABLE, &has_compiler, sizeof has_compiler, error))
        return false;
    if (!is_available || !has_compiler)
        return FAILURE(error, is_available ? "its driver has no compiler" : "it is not available");
    if (!query(id, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language, error))
        return false;
    return (strncmp(language, "OpenCL C 1.0", 12) != 0 &&
            strncmp(language, "OpenCL C 1.1", 12) != 0) ||
           FAILURE(error, "its driver offers only %.12s, and the kernels need 1.2", language);
}

/* Any GPU beats any CPU, and one with its own memory beats one that shares the host's. */
static double merit(cl_device_id id, const ShoalDeviceInfo *info)
{
    cl_uint megahertz = 1;
    cl_bool shares_memory = CL_TRUE;
    query(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, &megahertz, sizeof megahertz, NULL);
    query(id, CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_memory, sizeof shares_memory, NULL);
    const int rank =
        strcmp(info->kind, "gpu") == 0 ? (shares_memory ? 2 : 3) : strcmp(info->kind, "cpu") == 0;
    return 1e12 * rank + (double)info->compute_units * megahertz;
}

/* 25.0's optimiser drops stores that only a copy of a struct reads, for GPUs too. 26.1 is the first
 * that is known not to. */
static bool check_compiler(const ShoalDeviceInfo *info, ShoalError *error)
{
    char *rest;
    const long major = strtol(info->driver, &rest, 10);
    const long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return strcmp(info->platform, "rusticl") != 0 || major > 26 || (major == 26 && minor >= 1) ||
           FAILURE(
               error,
               "Mesa %.12s may compile the kernels wrongly; use 26.1 or later, or another driver",
               info->driver);
}

static Listing list_device(cl_device_id id)
{
    Listing listing = {id, {.name = "An unnamed device", .kind = "other"}, 0, 0};
    ShoalError problem;
    if (!describe(id, &listing.info, &problem) || !check_abilities(id, &problem) ||
        !check_compiler(&listing.info, &problem))
        snprintf(listing.info.problem, sizeof listing.info.problem, "%.255s", problem.message);
    listing.merit = merit(id, &listing.info);
    return listing;
}

/* A driver that fails to answer is passed over, so that a broken one cannot hide the others. */
Catalogue *catalogue_list(ShoalError *error)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    Catalogue *catalogue = allocate(1, sizeof *catalogue, error);
    if (!catalogue)
        return NULL;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &found) !=
            CL_SUCCESS)
            continue;
        for (cl_uint j = 0; j < found && catalogue->count < MAX_DEVICES; j++)
            catalogue->devices[catalogue->count++] = list_device(ids[j]);
    }
    if (catalogue->count > 0)
        return catalogue;
    free(catalogue);
    error_set(error, SHOAL_FAILURE,
              "no OpenCL device found. To run on the CPU, install PoCL (Debian and Ubuntu: "
              "sudo apt install pocl-opencl-icd). For a GPU, install its driver: "
              "nvidia-opencl-icd, mesa-opencl-icd or intel-opencl-icd");
    return NULL;
}

size_t shoal_device_count(ShoalError *error)
{
    Catalogue *catalogue = catalogue_list(error);
    const size_t count = catalogue ? catalogue->count : 0;
    free(catalogue);
    return count;
}
