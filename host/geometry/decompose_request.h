/* What host/isolated/coacd_job.c is asked. It answers as `decompose` does. */
#ifndef SHOAL_GEOMETRY_DECOMPOSE_REQUEST_H
#define SHOAL_GEOMETRY_DECOMPOSE_REQUEST_H

#include <coacd_places.h>
#include <stdint.h>

/* It has no header, and its one call gains arguments between releases, so the version is fixed. */
#define COACD "coacd==" SHOAL_COACD_VERSION

/* The search is far shallower than CoACD's default, which takes many times as long. */
enum {
    REMAKE_IF_NEEDED = 0,
    REMAKE_ALWAYS = 1,
    REMAKE_CELLS = 50,
    SAMPLES = 2000,
    SEARCH_PLANES = 6,
    SEARCH_ROUNDS = 20,
    SEARCH_DEPTH = 2,
    AS_HULLS = 0,
    SEED = 1
};

/* Each vertex follows as a Vector, and then each triangle as three ints. */
typedef struct DecomposeRequest {
    uint64_t vertex_count, triangle_count;
    double threshold; /* A share of half the longest side. */
    int64_t remake;
} DecomposeRequest;

#endif
