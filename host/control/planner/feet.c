#include "control/planner/feet.h"

#include <math.h>

#include "control/planner/remedy.h"

enum {
    SIDE_FACES = 4
};

/* Marks the foot as propped, lists it in `pending`, and returns its size. */
static size_t claim_foot(Yard *yard, YardIndex start)
{
    if ((yard->bits[start] & (YARD_CUBE | YARD_PROPPED)) != YARD_CUBE)
        return 0;
    size_t found = 1;
    yard->pending[0] = start;
    yard->bits[start] |= YARD_PROPPED;
    for (size_t i = 0; i < found; i++)
        for (int face = 0; face < SIDE_FACES; face++) {
            const YardIndex next = yard_beyond(yard, yard->pending[i], face);
            if ((yard->bits[next] & (YARD_CUBE | YARD_PROPPED)) == YARD_CUBE) {
                yard->bits[next] |= YARD_PROPPED;
                yard->pending[found++] = next;
            }
        }
    return found;
}

static void claim_seeded_feet(Yard *yard)
{
    yard_rebuild(yard);
    for (YardIndex spot = (YardIndex)yard->steps[5]; yard_is_on_floor(yard, spot); spot++)
        if (yard->bits[spot] & YARD_SEED)
            claim_foot(yard, spot);
}

size_t feet_find_unseeded(Yard *yard, YardIndex *faults, size_t room)
{
    size_t count = 0;
    claim_seeded_feet(yard);
    for (YardIndex spot = (YardIndex)yard->steps[5]; yard_is_on_floor(yard, spot) && count < room;
         spot++)
        if ((yard->bits[spot] & (YARD_CUBE | YARD_PROPPED)) == YARD_CUBE)
            faults[count++] = spot;
    return count;
}

static YardIndex middle_of_foot(const Yard *yard, size_t size)
{
    const YardIndex width = (YardIndex)yard->size[0];
    double mean[2] = {0, 0}, least = INFINITY;
    for (size_t i = 0; i < size; i++) {
        const YardIndex row = yard->pending[i] / width;
        mean[0] += yard->pending[i] % width / (double)size;
        mean[1] += row / (double)size;
    }
    YardIndex middle = yard->pending[0];
    for (size_t i = 0; i < size; i++) {
        const YardIndex row = yard->pending[i] / width;
        const double distance = hypot(yard->pending[i] % width - mean[0], row - mean[1]);
        middle = distance < least ? yard->pending[i] : middle;
        least = fmin(least, distance);
    }
    return middle;
}

/* Spreads over the floor from the feet that are supported, and returns the first other that it
 * meets, or 0. */
static YardIndex find_nearest_foot(Teardown *teardown)
{
    Yard *yard = teardown->yard;
    size_t found = 0;
    for (YardIndex spot = (YardIndex)yard->steps[5]; yard_is_on_floor(yard, spot); spot++) {
        yard->bits[spot] &= (uint16_t)~YARD_QUEUED;
        if (yard->bits[spot] & YARD_PROPPED)
            yard->pending[found++] = spot;
    }
    for (size_t i = 0; i < found; i++)
        for (int face = 0; face < SIDE_FACES; face++) {
            const YardIndex next = yard_beyond(yard, yard->pending[i], face);
            const uint16_t bits = yard->bits[next];
            if (bits & (YARD_PROPPED | YARD_QUEUED) ||
                !(bits & YARD_CUBE || remedy_suits_scaffold(yard, next)))
                continue;
            teardown->ways[next] = (uint8_t)(face ^ 1);
            if (bits & YARD_CUBE)
                return next;
            yard->bits[next] |= YARD_QUEUED;
            yard->pending[found++] = next;
        }
    return 0;
}

bool feet_support(Teardown *teardown, bool adds_seeds)
{
    Yard *yard = teardown->yard;
    claim_seeded_feet(yard);
    for (YardIndex spot = (YardIndex)yard->steps[5]; adds_seeds && yard_is_on_floor(yard, spot);
         spot++) {
        const size_t size = claim_foot(yard, spot);
        if (size)
            yard->bits[middle_of_foot(yard, size)] |= YARD_SEED;
    }
    yard_flood_outdoors(yard);
    for (YardIndex foot; (foot = find_nearest_foot(teardown)); claim_foot(yard, foot))
        remedy_raise_scaffold(teardown, yard_beyond(yard, foot, teardown->ways[foot]));
    YardIndex fault;
    return feet_find_unseeded(yard, &fault, 1) == 0;
}
