/* Tries every way of taking a small structure apart. */
#ifndef SHOAL_PLANNER_SEARCH_H
#define SHOAL_PLANNER_SEARCH_H

#include "control/planner/teardown.h"

typedef enum Finding {
    FOUND_ORDER, /* The teardown's keys then follow it. */
    FOUND_NONE,
    GAVE_UP
} Finding;

Finding search_all_orders(Teardown *teardown);

#endif
