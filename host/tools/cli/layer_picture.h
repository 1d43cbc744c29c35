/* A shape drawn in text, as its layers side by side. */
#ifndef SHOAL_CLI_LAYER_PICTURE_H
#define SHOAL_CLI_LAYER_PICTURE_H

#include "base/text.h"
#include "control/planner/plan.h"
#include "shoal/assembly.h"

/* All end with a legend, and leave out what would not fit on a screen or two. */
void layer_picture_of_shape(Text *text, const ShoalShape *shape);
/* Cubes of the target that have no lock are drawn as holes, unless the run was cut off. */
void layer_picture_of_structure(Text *text, const ShoalShape *target, const ShoalLock *locks,
                                size_t lock_count, bool is_cut_off);
/* Leaves out the scaffolds that stand outside the shape's box. */
void layer_picture_of_plan(Text *text, const ShoalShape *shape, const Plan *plan);

#endif
