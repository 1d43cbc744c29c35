#include "device/program.h"

#include <stdlib.h>

#include "base/disk_cache.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/heap_trim.h"
#include "device/opencl.h"
#include "device/source.h"

/* No fast-math. Denormals are flushed because spins decay into them, and many CPUs then crawl. */
static const char options[] = "-cl-std=CL1.2 -cl-denorms-are-zero -w";

static uint64_t cache_key(const ShoalDeviceInfo *info, const Text *source)
{
    uint64_t key = hash_bytes(HASH_START, source->data, source->length);
    key = hash_bytes(key, options, sizeof options);
    key = hash_bytes(key, info->name, sizeof info->name);
    key = hash_bytes(key, info->platform, sizeof info->platform);
    return hash_bytes(key, info->driver, sizeof info->driver);
}

static cl_program load_cached(ShoalDevice *device, uint64_t key)
{
    size_t size;
    unsigned char *binary = disk_cache_load(key, &size);
    if (!binary)
        return NULL;
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, binaries, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

static void store_in_cache(cl_program program, uint64_t key)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        disk_cache_store(key, binary, size);
    free(binary);
}

static void explain_build_failure(ShoalDevice *device, cl_program program, ShoalError *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1, NULL);
    if (error && log &&
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) ==
            CL_SUCCESS &&
        !source_blame_own_file(log, error)) {
        const ShoalError cause = *error;
        error_set(error, cause.status, "%s:\n%s", cause.message, log);
    }
    free(log);
}

static cl_program compile(ShoalDevice *device, const char *source, ShoalError *error)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
    if (!opencl_check(code, "clCreateProgramWithSource", error))
        return NULL;
    if (OPENCL(error, clBuildProgram, program, 1, &device->id, options, NULL, NULL))
        return program;
    explain_build_failure(device, program, error);
    clReleaseProgram(program);
    return NULL;
}

/* The device holds what is returned. */
static cl_program find_or_build(ShoalDevice *device, const Text *source, ShoalError *error)
{
    const uint64_t key = cache_key(&device->info, source);
    for (size_t i = 0; i < RECENT_PROGRAMS && i < device->built_count; i++)
        if (device->recent[i].key == key)
            return device->recent[i].handle;
    cl_program program = load_cached(device, key);
    if (!program && (program = compile(device, source->data, error))) {
        store_in_cache(program, key);
        heap_trim(); /* A compiler in this process leaves hundreds of megabytes in the heap. */
    }
    if (!program)
        return NULL;
    BuiltProgram *oldest = device->recent + device->built_count++ % RECENT_PROGRAMS;
    if (oldest->handle)
        clReleaseProgram(oldest->handle);
    *oldest = (BuiltProgram){program, key};
    return program;
}

bool program_build(ShoalDevice *device, const char *text, uint32_t group_size, Program *program,
                   ShoalError *error)
{
    *program = (Program){.group_size = group_size};
    Text source = {0};
    text_printf(&source, "#define WIDTH %u\n#define GROUP_SIZE %u\n%s%s", device->info.vector_width,
                group_size, device->limits.separates_arrays ? "#define WITHOUT_ARENAS\n" : "",
                device->limits.has_fma ? "" : "#define WITHOUT_FMA\n");
    cl_program built =
        source_assemble(text, &source, error) ? find_or_build(device, &source, error) : NULL;
    if (built && OPENCL(error, clRetainProgram, built))
        program->handle = built;
    text_free(&source);
    return program->handle != NULL;
}

void program_free(Program *program)
{
    if (program->handle)
        clReleaseProgram(program->handle);
    program->handle = NULL;
}
