/* Writing colliders into the tables of shared/collider.h. */
#ifndef SHOAL_ENGINE_DRAFT_PARTS_H
#define SHOAL_ENGINE_DRAFT_PARTS_H

#include "engine/draft.h"
#include "geometry/moments.h"

/* A number of rows of each table. */
typedef struct PartRows {
    size_t parts;
    size_t faces;
    size_t points;
} PartRows;

void count_parts(const SceneBody *body, PartRows *rows);

/* Appends after the rows that are `used`, and counts its own in. */
void draft_parts(const Draft *draft, const SceneBody *body, const PrincipalFrame *frame,
                 PartRows *used);

#endif
