#include "control/planner/heap.h"

static bool goes_before(HeapItem a, HeapItem b)
{
    return a.key > b.key || (a.key == b.key && a.spot > b.spot);
}

void heap_push(Heap *heap, float key, YardIndex spot)
{
    const HeapItem item = {key, spot};
    size_t place = heap->count++;
    for (; place > 0 && goes_before(item, heap->items[(place - 1) / 2]); place = (place - 1) / 2)
        heap->items[place] = heap->items[(place - 1) / 2];
    heap->items[place] = item;
}

HeapItem heap_pop(Heap *heap)
{
    const HeapItem first = heap->items[0], last = heap->items[--heap->count];
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
        child += child + 1 < heap->count && goes_before(heap->items[child + 1], heap->items[child]);
        if (!goes_before(heap->items[child], last))
            break;
        heap->items[place] = heap->items[child];
    }
    heap->items[place] = last;
    return first;
}
