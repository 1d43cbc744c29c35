/* The layout of a GSD 2.0 file, and the chunks that shoal puts in one. */
#ifndef SHOAL_TRAJECTORY_GSD_H
#define SHOAL_TRAJECTORY_GSD_H

#include "io/trajectory/trajectory_format.h"

#define GSD_MAGIC UINT64_C(0x65df65df65df65df)

enum {
    GSD_NAME_BLOCK = 64,
    GSD_UINT8 = 1,
    GSD_UINT32 = 3,
    GSD_UINT64 = 4,
    GSD_INT8 = 5,
    GSD_FLOAT = 9,
    GSD_DOUBLE = 10
};

typedef struct GsdHeader {
    uint64_t magic;
    uint64_t index_place;
    uint64_t index_entries;
    uint64_t names_place;
    uint64_t name_blocks;
    uint32_t schema_version; /* The major number is in the upper half. */
    uint32_t gsd_version;
    char application[64];
    char schema[64];
    char reserved[80];
} GsdHeader;
_Static_assert(sizeof(GsdHeader) == 256, "the format fixes it");

/* The index is sorted by frame, then by chunk. */
typedef struct GsdEntry {
    uint64_t frame;
    uint64_t rows;
    uint64_t place;
    uint32_t columns;
    uint16_t chunk;
    uint8_t type;
    uint8_t flags;
} GsdEntry;
_Static_assert(sizeof(GsdEntry) == 32, "the format fixes it");

/* In the order of a file's list of names. Each frame ends with its time, and has every "log/"
 * chunk, since the gsd package fails on one that is listed but missing. */
typedef enum Chunk {
    CHUNK_LEGEND,
    CHUNK_TYPES,
    CHUNK_TYPE_SHAPES,
    CHUNK_STEP,
    CHUNK_BOX,
    CHUNK_COUNT,
    CHUNK_DIAMETER,
    CHUNK_KIND,
    CHUNK_POSITION,
    CHUNK_ORIENTATION,
    CHUNK_VELOCITY,
    CHUNK_ANGULAR_VELOCITY,
    CHUNK_ID,
    CHUNK_STATUS,
    CHUNK_SCALE,
    CHUNK_TIME,
    CHUNKS
} Chunk;

typedef struct ChunkInfo {
    const char *name;
    uint8_t type;
    Column column; /* Of no width, unless the chunk is a member of FrameBody. */
} ChunkInfo;

extern const ChunkInfo gsd_chunks[CHUNKS];

static inline size_t gsd_type_size(uint8_t type)
{
    return type == GSD_UINT8 || type == GSD_INT8      ? 1
           : type == GSD_UINT64 || type == GSD_DOUBLE ? 8
                                                      : 4;
}

#endif
