/* Which parts of a world hang together. */
#ifndef SHOAL_BONDS_CLUSTERS_H
#define SHOAL_BONDS_CLUSTERS_H

#include "features/bonds/parts.h"
#include "features/feature.h"

typedef struct Clusters {
    SceneParts parts;
    Pose *poses;      /* By body. */
    bool *is_present; /* By part. One that waits to be spawned is not. */
    size_t present;
    /* Each two parts that are joined, from both sides and sorted, and where each part's start. */
    Joins joins;
    uint32_t *first_join;
    size_t bonds;
    /* The parts of one cluster after another, and where each cluster's start. */
    uint32_t *members, *first_member;
    size_t count;
} Clusters;

/* Free them even if it fails. */
bool clusters_find(Clusters *all, const Survey *survey, ShoalError *error);
void clusters_free(Clusters *all);

static inline size_t cluster_size(const Clusters *all, size_t cluster)
{
    return all->first_member[cluster + 1] - all->first_member[cluster];
}

#endif
