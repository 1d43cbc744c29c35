#include "control/planner/keys.h"

#include <Random123/philox.h>
#include <math.h>

/* So that paths go round a cube that is to close a loop. */
#define DETOUR 1e4f

static float step_into(const Yard *yard, YardIndex spot, uint64_t variation)
{
    const philox2x32_ctr_t counter = {{spot, 0}};
    const philox2x32_key_t key = {{(uint32_t)variation}};
    const float share = variation ? (float)philox2x32(counter, key).v[0] * 0x1p-31f : 1;
    return yard->bits[spot] & YARD_CUT_HERE ? DETOUR : share * share + 0.01f;
}

/* Dijkstra's method. The cost lies in the cells, so a cube's first offer is its best. */
void keys_by_distance(Teardown *teardown, uint64_t variation)
{
    const Yard *yard = teardown->yard;
    Heap *heap = &teardown->candidates;
    for (const YardIndex *cube = yard->cubes; cube < yard->cubes + yard->cube_count; cube++) {
        teardown->keys[*cube] =
            yard->bits[*cube] & YARD_SEED ? step_into(yard, *cube, variation) : INFINITY;
        if (yard->bits[*cube] & YARD_SEED)
            heap_push(heap, -teardown->keys[*cube], *cube);
    }
    while (heap->count) {
        const YardIndex spot = heap_pop(heap).spot;
        for (int face = 0; face < CUBE_FACES; face++) {
            const YardIndex next = yard_beyond(yard, spot, face);
            if (!(yard->bits[next] & YARD_CUBE) || teardown->keys[next] < INFINITY)
                continue;
            teardown->keys[next] = teardown->keys[spot] + step_into(yard, next, variation);
            heap_push(heap, -teardown->keys[next], next);
        }
    }
}
