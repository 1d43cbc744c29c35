/* The few types that let one header compile as C11 and as OpenCL C with the same layout. */
#ifndef SHOAL_SHARED_PORTABLE_H
#define SHOAL_SHARED_PORTABLE_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef uchar uint8_t;
typedef uint uint32_t;
typedef int int32_t;
typedef ulong uint64_t;
typedef float4 Float4;
#else
#include <stdint.h>
typedef struct Float4 {
    _Alignas(16) float x;
    float y, z, w;
} Float4;
#endif

/* Where the State is kept: see core/state.cl. */
#if defined(TEAMS) && GROUP_SIZE > 1
#define IN_STATE volatile __local
#else
#define IN_STATE
#endif

/* OpenCL C 1.2 has no _Static_assert. */
#define ASSERT_SIZE(type, bytes) typedef char type##HasItsSize[sizeof(type) == (bytes) ? 1 : -1]

#endif
