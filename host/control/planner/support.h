/* Whether the rest of a structure stays joined to the floor when a cube is taken from it. */
#ifndef SHOAL_PLANNER_SUPPORT_H
#define SHOAL_PLANNER_SUPPORT_H

#include "control/planner/yard.h"

typedef enum Load {
    LOAD_LEAF,   /* It has one neighbour, or only the floor. */
    LOAD_NEARBY, /* Its neighbours are joined close by. */
    LOAD_LOOP,   /* They are joined the long way round. */
    LOAD_BEARING
} Load;

typedef struct Survey {
    const Yard *yard;
    uint32_t *marks; /* By spot: a survey's number, and the neighbour that its search began at. */
    uint32_t number;
    YardIndex *visited;
    size_t visited_count;
    uint32_t hanging_groups; /* As bits, after LOAD_BEARING. */
} Survey;

bool survey_create(Survey *survey, const Yard *yard, ShoalError *error);
void survey_free(Survey *survey);

/* Searches from all the cube's neighbours at once, so it costs about as much as the smallest loop
 * through the cube, or the part that hangs from it. */
Load survey_load(Survey *survey, YardIndex cube);
/* After LOAD_BEARING: whether a cube is in the part that was found to hang. */
bool survey_hangs(const Survey *survey, YardIndex spot);

#endif
