/* The ray of a range sensor, or one that a user casts. */
#ifndef SHOAL_SHARED_RAY_H
#define SHOAL_SHARED_RAY_H

#include "shared/portable.h"

typedef struct SensorRay {
    Float4 origin; /* In its body's principal frame; w is the range. */
    Float4 direction;
    uint32_t body;
    uint32_t first_unseen, end_unseen; /* The bodies of its own module. */
    uint32_t unused;
} SensorRay;
ASSERT_SIZE(SensorRay, 48);

/* In place of a body's number. */
enum RayTarget {
    RAY_MET_NOTHING = -1,
    RAY_MET_BOUNDARY = -2,
    RAY_MET_STRUCTURE = -3,
    RAY_MET_PARTICLES = -4
};

typedef struct RayHit {
    float distance;
    int32_t target;
} RayHit;
ASSERT_SIZE(RayHit, 8);

#endif
