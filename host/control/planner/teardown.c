#include "control/planner/teardown.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "features/assembly/records.h"

/* A way in is a face, and above it the number of a lane. */
enum {
    WAY_FACE_BITS = 3
};

bool teardown_create(Teardown *teardown, Yard *yard, ShoalError *error)
{
    const size_t volume = yard->volume;
    *teardown = (Teardown){.yard = yard};
    return survey_create(&teardown->survey, yard, error) &&
           (teardown->keys = allocate(volume, sizeof(float), error)) &&
           (teardown->vacated = allocate(volume, sizeof(YardIndex), error)) &&
           (teardown->rules = allocate(volume, sizeof(uint32_t), error)) &&
           (teardown->ways = allocate(volume, sizeof(uint8_t), error)) &&
           (teardown->candidates.items = allocate(volume, sizeof(HeapItem), error)) &&
           (teardown->loops.items = allocate(volume, sizeof(HeapItem), error));
}

void teardown_free(Teardown *teardown)
{
    survey_free(&teardown->survey);
    free(teardown->keys);
    free(teardown->vacated);
    free(teardown->rules);
    free(teardown->ways);
    free(teardown->candidates.items);
    free(teardown->loops.items);
}

/* Making a cube wait matters less, the later it would have come anyway. */
static float cost_of_waiting(const Teardown *teardown, YardIndex waiter, YardIndex spot)
{
    const uint16_t bits = teardown->yard->bits[waiter];
    if (!(bits & YARD_CUBE))
        return 0;
    const float lead =
        teardown->yard->bits[spot] & YARD_CUBE ? teardown->keys[waiter] - teardown->keys[spot] : 0;
    return lead > 0 ? 1 / (1 + lead) : 1;
}

static float cost_of_lane(const Teardown *teardown, YardIndex spot, int face, int lane)
{
    const Yard *yard = teardown->yard;
    if (!yard_is_lane_clear(yard, spot, face, lane))
        return INFINITY;
    float cost = 0;
    for (int i = 0; i < LANE_CELLS; i++)
        cost += cost_of_waiting(teardown, yard_near(yard, spot, yard->lanes[face][lane][i]), spot);
    return cost;
}

/* The one that holds up other cubes least. */
static bool find_way(const Teardown *teardown, YardIndex spot, uint8_t *way)
{
    const Yard *yard = teardown->yard;
    float least = INFINITY;
    for (int face = 0; face < CUBE_FACES && least > 0; face++) {
        const YardIndex from = yard_beyond(yard, spot, face);
        if (!(yard->bits[from] & YARD_REACHED))
            continue;
        const float own = yard->bits[from] & (YARD_CUBE | YARD_OUTDOORS)
                              ? cost_of_waiting(teardown, from, spot)
                              : 2;
        for (int lane = 0; lane < LANES && least > own; lane++) {
            const float cost = own + cost_of_lane(teardown, spot, face, lane);
            if (cost >= least)
                continue;
            *way = (uint8_t)(face | lane << WAY_FACE_BITS);
            least = cost;
        }
    }
    return least < INFINITY;
}

static void make_wait(Teardown *teardown, YardIndex spot, int offset)
{
    teardown->rules[yard_near(teardown->yard, spot, offset)] |= 1u
                                                                << (2 * RULE_OWN_OFFSET - offset);
}

/* Has the cells of a way in wait for the one that it leads to. An empty cell that is not outdoors
 * passes the duty on, to the way in that it had itself. */
static void keep_way_open(Teardown *teardown, YardIndex spot)
{
    const Yard *yard = teardown->yard;
    for (bool goes_on = true; goes_on;) {
        const int way = teardown->ways[spot], face = way % (1 << WAY_FACE_BITS);
        const uint8_t *lane = yard->lanes[face][way >> WAY_FACE_BITS];
        for (int i = 0; i < LANE_CELLS; i++)
            if (yard->bits[yard_near(yard, spot, lane[i])] & YARD_CUBE)
                make_wait(teardown, spot, lane[i]);
        make_wait(teardown, spot, RULE_OWN_OFFSET + offset_of_face(face));
        spot = yard_beyond(yard, spot, face);
        goes_on = !(yard->bits[spot] & (YARD_CUBE | YARD_OUTDOORS | YARD_USED));
        yard->bits[spot] |= goes_on ? YARD_USED : 0;
    }
}

static void nominate(Teardown *teardown, YardIndex spot)
{
    uint16_t *bits = &teardown->yard->bits[spot];
    if ((*bits & (YARD_PRESENT | YARD_QUEUED | YARD_LOADED)) != YARD_PRESENT)
        return;
    *bits |= YARD_QUEUED;
    heap_push(&teardown->candidates, teardown->keys[spot], spot);
}

static void vacate(Teardown *teardown, YardIndex spot)
{
    teardown->yard->bits[spot] =
        (teardown->yard->bits[spot] & (uint16_t)~YARD_PRESENT) | YARD_REACHED;
    teardown->vacated[teardown->vacated_count++] = spot;
}

static void look_again_at(Teardown *teardown, YardIndex spot)
{
    nominate(teardown, spot);
    if (!(teardown->yard->bits[spot] & (YARD_BARRED | YARD_PRESENT | YARD_REACHED)) &&
        find_way(teardown, spot, &teardown->ways[spot]))
        vacate(teardown, spot);
}

static void take_cube(Teardown *teardown, YardIndex cube)
{
    const Yard *yard = teardown->yard;
    find_way(teardown, cube, &teardown->ways[cube]);
    vacate(teardown, cube);
    keep_way_open(teardown, cube);
    teardown->cubes_left--;
    for (int face = 0; face < CUBE_FACES; face++)
        yard->bits[yard_beyond(yard, cube, face)] &= (uint16_t)~YARD_LOADED;
    size_t next = teardown->vacated_count;
    for (int offset = 0; offset < NEAR_CELLS; offset++)
        look_again_at(teardown, yard_near(yard, cube, offset));
    for (; next < teardown->vacated_count; next++)
        for (int face = 0; face < CUBE_FACES; face++)
            look_again_at(teardown, yard_beyond(yard, teardown->vacated[next], face));
}

/* A cube that cannot go now is nominated again when a neighbour goes, since nothing else frees it.
 */
static void take_what_can_go(Teardown *teardown)
{
    uint16_t *bits = teardown->yard->bits;
    while (teardown->candidates.count || teardown->loops.count) {
        const bool is_last_resort = teardown->candidates.count == 0;
        const YardIndex cube =
            heap_pop(is_last_resort ? &teardown->loops : &teardown->candidates).spot;
        bits[cube] &= (uint16_t) ~(is_last_resort ? YARD_POSTPONED : YARD_QUEUED);
        if (!(bits[cube] & YARD_PRESENT) || yard_entrance(teardown->yard, cube) == NO_FACE)
            continue;
        const Load load = survey_load(&teardown->survey, cube);
        bits[cube] |= load >= LOAD_LOOP ? YARD_LOADED : 0;
        if (load == LOAD_BEARING)
            continue;
        const bool is_precious =
            load == LOAD_LOOP || (load == LOAD_NEARBY && bits[cube] & YARD_SCAFFOLD);
        if (is_last_resort || !teardown->spares_loops || !is_precious ||
            bits[cube] & YARD_CUT_HERE) {
            teardown->had_choice |= load != LOAD_LEAF;
            take_cube(teardown, cube);
        } else if (!(bits[cube] & YARD_POSTPONED)) {
            bits[cube] |= YARD_POSTPONED;
            heap_push(&teardown->loops, teardown->keys[cube], cube);
        }
    }
}

bool teardown_resume(Teardown *teardown)
{
    Yard *yard = teardown->yard;
    for (const YardIndex *cube = yard->cubes; cube < yard->cubes + yard->cube_count; cube++) {
        yard->bits[*cube] &= (uint16_t) ~(YARD_LOADED | YARD_PROPPED);
        if (yard->bits[*cube] & YARD_PRESENT && yard_entrance(yard, *cube) != NO_FACE)
            nominate(teardown, *cube);
    }
    take_what_can_go(teardown);
    return teardown->cubes_left == 0;
}

bool teardown_run(Teardown *teardown)
{
    Yard *yard = teardown->yard;
    yard_rebuild(yard);
    yard_flood_outdoors(yard);
    memset(teardown->rules, 0, yard->volume * sizeof *teardown->rules);
    teardown->vacated_count = 0;
    teardown->cubes_left = yard->cube_count;
    teardown->had_choice = false;
    return teardown_resume(teardown);
}
