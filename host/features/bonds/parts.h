/* The parts that clusters are made of: modules, and a scene's own bodies. */
#ifndef SHOAL_BONDS_PARTS_H
#define SHOAL_BONDS_PARTS_H

#include "base/array.h"
#include "model/scene.h"

#define NO_PART UINT32_MAX

typedef struct SceneParts {
    uint32_t *of_body;    /* Or NO_PART. */
    uint32_t *first_body; /* By part. Its pose stands for the part's. */
    size_t count;
} SceneParts;

/* Two parts that are joined. */
typedef struct Join {
    uint32_t a, b;
} Join;
typedef ARRAY_OF(Join) Joins;

/* Those with a connector, and where a gap counts, all others that move. Free them even if it
 * fails. */
bool parts_list(SceneParts *parts, const ShoalScene *scene, ShoalError *error);
void parts_free(SceneParts *parts);

/* Appends a Join for each two bodies of different parts that are within the gap. `poses` has one
 * for each body, and `is_present` one for each part. */
bool parts_join_near(const SceneParts *parts, const ShoalScene *scene, const Pose *poses,
                     const bool *is_present, Joins *joins, ShoalError *error);

#endif
