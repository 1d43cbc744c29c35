/* The shapes that a tank grows in turn, placed in one box of cells. */
#ifndef SHOAL_ASSEMBLY_BLUEPRINT_H
#define SHOAL_ASSEMBLY_BLUEPRINT_H

#include "control/planner/plan.h"
#include "model/tank.h"

enum {
    MOST_STAGES = 2
};

typedef struct Stage {
    ShoalShape *shape;
    int corner[3]; /* Of the shape's box, within the blueprint's. */
    Plan plan;     /* For the planned strategy alone. */
} Stage;

typedef struct Blueprint {
    Stage stages[MOST_STAGES];
    uint32_t stage_count;
    int size[3];
    bool has_leaks; /* So that each cube may draw one more into a wrong cell. */
} Blueprint;

/* Copies the shapes, which must be growable; `first` may be NULL. They keep the places that their
 * files give them if a seed of `last` is then a cube of `first`. Otherwise their first seeds meet.
 * Free it even after a failure. */
bool blueprint_create(Blueprint *blueprint, const ShoalShape *first, const ShoalShape *last,
                      ShoalError *error);
void blueprint_free(Blueprint *blueprint);

/* Plans each stage, and widens the box to hold the plans. Refuses a shape that has no plan. */
bool blueprint_plan(Blueprint *blueprint, const ShoalTank *tank, bool quickens, ShoalError *error);
/* Adds cells on every side but the floor, which leaves the shapes where they were in the tank. */
void blueprint_widen(Blueprint *blueprint, const int margin[3]);

static inline const Stage *last_stage(const Blueprint *blueprint)
{
    return &blueprint->stages[blueprint->stage_count - 1];
}

/* These take and give coordinates in the blueprint's box. */
ShoalCell stage_cell(const Stage *stage, const int at[3]);
void stage_coordinates(const Stage *stage, size_t index, int at[3]);
void stage_first_seed(const Stage *stage, int at[3]);

#endif
