/* The layout of a binary STL file. */
#ifndef SHOAL_MESH_STL_H
#define SHOAL_MESH_STL_H

#include <stdint.h>
#include <string.h>

enum {
    STL_TITLE_BYTES = 80,
    STL_HEADER_BYTES = 84, /* The title, then the number of triangles. */
    STL_TRIANGLE_BYTES = 50
};

static inline uint64_t stl_promised_bytes(const char header[STL_HEADER_BYTES])
{
    uint32_t count;
    memcpy(&count, header + STL_TITLE_BYTES, sizeof count);
    return STL_HEADER_BYTES + (uint64_t)count * STL_TRIANGLE_BYTES;
}

#endif
