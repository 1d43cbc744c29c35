#include "control/planner/remedy.h"

enum {
    MOST_FAULT_SURVEYS = 2000,
    CUBES_PER_REMEDY = 500 /* A large structure gets many in each round. */
};

static void queue_cubes_left(Teardown *teardown, bool can_enter)
{
    const Yard *yard = teardown->yard;
    teardown->candidates.count = 0;
    for (const YardIndex *cube = yard->cubes; cube < yard->cubes + yard->cube_count; cube++)
        if (yard->bits[*cube] & YARD_PRESENT &&
            (yard_entrance(yard, *cube) != NO_FACE) == can_enter)
            heap_push(&teardown->candidates, teardown->keys[*cube], *cube);
}

size_t remedy_find_faults(Teardown *teardown, YardIndex *faults, size_t room)
{
    size_t count = 0;
    queue_cubes_left(teardown, false);
    for (int i = 0; i < MOST_FAULT_SURVEYS && count < room && teardown->candidates.count; i++) {
        faults[count] = heap_pop(&teardown->candidates).spot;
        count += survey_load(&teardown->survey, faults[count]) != LOAD_BEARING;
    }
    teardown->candidates.count = 0;
    return count;
}

bool remedy_suits_scaffold(const Yard *yard, YardIndex spot)
{
    int cell[3];
    yard_coordinates(yard, spot, cell);
    bool suits = (yard->bits[spot] & (YARD_OUTDOORS | YARD_CUBE | YARD_PROPPED)) == YARD_OUTDOORS;
    for (int axis = 0; axis < 3; axis++)
        suits &= cell[axis] >= -1 && cell[axis] <= yard->shape_size[axis];
    return suits;
}

static bool is_foothold(const Teardown *teardown, YardIndex spot, YardIndex bearer)
{
    const Yard *yard = teardown->yard;
    for (int face = 0; face < CUBE_FACES; face++) {
        const YardIndex next = yard_beyond(yard, spot, face);
        if (next != bearer && (yard->bits[next] & (YARD_PRESENT | YARD_PROPPED)) == YARD_PRESENT &&
            !survey_hangs(&teardown->survey, next))
            return true;
    }
    return false;
}

/* A scaffold between two solids would be as hard to place as the cube that it is for. */
static bool is_pinched(const Yard *yard, YardIndex spot)
{
    bool is_pinched = false;
    for (int face = 0; face < CUBE_FACES; face += 2)
        is_pinched |= yard->bits[yard_beyond(yard, spot, face)] & (YARD_CUBE | YARD_WALL) &&
                      yard->bits[yard_beyond(yard, spot, face + 1)] & (YARD_CUBE | YARD_WALL);
    return is_pinched;
}

void remedy_raise_scaffold(Teardown *teardown, YardIndex end)
{
    Yard *yard = teardown->yard;
    for (YardIndex spot = end; !(yard->bits[spot] & YARD_CUBE);
         spot = yard_beyond(yard, spot, teardown->ways[spot])) {
        yard->bits[spot] |= YARD_CUBE | YARD_SCAFFOLD;
        yard->cubes[yard->cube_count++] = spot;
    }
}

/* By the shortest way from the hanging part to the rest of the structure, or to the floor. */
static bool prop_up(Teardown *teardown, YardIndex bearer, bool adds_seeds)
{
    Yard *yard = teardown->yard;
    const Survey *survey = &teardown->survey;
    size_t found = 0;
    for (size_t i = 0; i < survey->visited_count; i++)
        if (survey_hangs(survey, survey->visited[i]))
            yard->pending[found++] = survey->visited[i];
    const size_t hanging = found;
    bool is_done = false;
    for (size_t i = 0; i < found && !is_done; i++)
        for (int face = 0; face < CUBE_FACES && !is_done; face++) {
            const YardIndex next = yard_beyond(yard, yard->pending[i], face);
            if (!remedy_suits_scaffold(yard, next) || is_pinched(yard, next))
                continue;
            yard->bits[next] |= YARD_PROPPED;
            yard->pending[found++] = next;
            teardown->ways[next] = (uint8_t)(face ^ 1);
            const bool has_foothold = is_foothold(teardown, next, bearer);
            if (!(is_done = has_foothold || (adds_seeds && yard_is_on_floor(yard, next))))
                continue;
            yard->bits[next] |= has_foothold ? 0 : YARD_SEED;
            remedy_raise_scaffold(teardown, next);
        }
    for (size_t i = hanging; i < found; i++)
        yard->bits[yard->pending[i]] &= (uint16_t)~YARD_PROPPED;
    return is_done;
}

static bool seed_on_floor(Teardown *teardown)
{
    const Survey *survey = &teardown->survey;
    for (size_t i = survey->visited_count; i-- > 0;)
        if (survey_hangs(survey, survey->visited[i]) &&
            yard_is_on_floor(teardown->yard, survey->visited[i])) {
            teardown->yard->bits[survey->visited[i]] |= YARD_SEED;
            return true;
        }
    return false;
}

static bool hangs_from_propped(const Survey *survey)
{
    for (size_t i = 0; i < survey->visited_count; i++)
        if (survey_hangs(survey, survey->visited[i]) &&
            survey->yard->bits[survey->visited[i]] & YARD_PROPPED)
            return true;
    return false;
}

bool remedy_add(Teardown *teardown, bool adds_seeds)
{
    Yard *yard = teardown->yard;
    Survey *survey = &teardown->survey;
    const size_t most = yard->cube_count / CUBES_PER_REMEDY + 1;
    size_t added = 0;
    queue_cubes_left(teardown, true);
    for (size_t work = 0; added < most && work < 64 * yard->volume && teardown->candidates.count;
         work += survey->visited_count) {
        const YardIndex bearer = heap_pop(&teardown->candidates).spot;
        if (yard->bits[bearer] & (YARD_CUT_HERE | YARD_PROPPED) ||
            survey_load(survey, bearer) != LOAD_BEARING || hangs_from_propped(survey) ||
            !((adds_seeds && seed_on_floor(teardown)) || prop_up(teardown, bearer, adds_seeds)))
            continue;
        yard->bits[bearer] |= YARD_CUT_HERE;
        for (size_t i = 0; i < survey->visited_count; i++)
            yard->bits[survey->visited[i]] |=
                survey_hangs(survey, survey->visited[i]) ? YARD_PROPPED : 0;
        added++;
    }
    teardown->candidates.count = 0;
    return added > 0;
}
