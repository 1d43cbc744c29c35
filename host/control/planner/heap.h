/* Spots by key, highest first. Of equal keys the higher spot goes first. */
#ifndef SHOAL_PLANNER_HEAP_H
#define SHOAL_PLANNER_HEAP_H

#include "control/planner/yard.h"

typedef struct HeapItem {
    float key;
    YardIndex spot;
} HeapItem;

/* Its owner gives it room. */
typedef struct Heap {
    HeapItem *items;
    size_t count;
} Heap;

void heap_push(Heap *heap, float key, YardIndex spot);
HeapItem heap_pop(Heap *heap);

#endif
