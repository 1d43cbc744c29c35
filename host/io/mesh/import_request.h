/* What host/isolated/assimp_job.c is asked. It answers with a list of Triangle. */
#ifndef SHOAL_MESH_IMPORT_REQUEST_H
#define SHOAL_MESH_IMPORT_REQUEST_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* The file's bytes follow it. */
typedef struct ImportRequest {
    size_t size;
    bool obeys_up_axis;
    char format[15];
    char path[PATH_MAX + 16]; /* Its extension chooses Assimp's reader. */
} ImportRequest;

#endif
