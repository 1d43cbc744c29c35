/* What a scene's features measure, such as how much of a target stands. */
#ifndef SHOAL_SHOAL_MEASURE_H
#define SHOAL_SHOAL_MEASURE_H

#include <stddef.h>

enum {
    SHOAL_MOST_MEASURES = 32,
    SHOAL_MOST_CLUSTER_SIZES = 128
};

typedef struct ShoalMeasure {
    const char *name;  /* Such as "largest_cluster". */
    const char *label; /* For people. */
    double value;      /* In SI; NaN if the run has none yet. */
} ShoalMeasure;

/* A scene has the same ones in every world and at every step. */
typedef struct ShoalMeasures {
    size_t count;
    ShoalMeasure list[SHOAL_MOST_MEASURES];
} ShoalMeasures;

/* clusters[i] is how many clusters have i + 1 parts. The last also counts any larger ones. */
typedef struct ShoalClusterSizes {
    size_t count; /* That of the scene's parts, up to the most. 0 if it measures no clusters. */
    size_t clusters[SHOAL_MOST_CLUSTER_SIZES];
} ShoalClusterSizes;

#endif
