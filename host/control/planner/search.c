#include "control/planner/search.h"

#include <stdlib.h>

enum {
    MOST_CUBES = 64,
    TABLE_BITS = 13,
    MOST_STATES = 1 << (TABLE_BITS - 1),
    MOST_FLOODED_CELLS = 1 << 24
};

/* A set of cubes is a bit for each of the yard's. */
typedef struct Search {
    Teardown *teardown;
    uint64_t *seen; /* Sets that lead nowhere. */
    size_t states_left;
} Search;

static bool is_new(const Search *search, uint64_t cubes)
{
    size_t slot = (size_t)(cubes * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS));
    while (search->seen[slot] && search->seen[slot] != cubes)
        slot = (slot + 1) % (1 << TABLE_BITS);
    const bool is_absent = !search->seen[slot];
    search->seen[slot] = cubes;
    return is_absent;
}

/* A leaf holds nothing up and only stands in the way, so if one can go, nothing else is tried. */
static uint64_t choices_in(Teardown *teardown, uint64_t cubes)
{
    Yard *yard = teardown->yard;
    for (size_t i = 0; i < yard->cube_count; i++) {
        uint16_t *bits = &yard->bits[yard->cubes[i]];
        *bits = (*bits & YARD_LASTING_BITS) | (cubes >> i & 1 ? YARD_PRESENT : 0);
    }
    yard_flood(yard);
    uint64_t choices = 0;
    for (size_t i = 0; i < yard->cube_count; i++) {
        if (!(cubes >> i & 1) || yard_entrance(yard, yard->cubes[i]) == NO_FACE)
            continue;
        const Load load = survey_load(&teardown->survey, yard->cubes[i]);
        if (load == LOAD_LEAF)
            return UINT64_C(1) << i;
        choices |= (uint64_t)(load != LOAD_BEARING) << i;
    }
    return choices;
}

static Finding search_from(Search *search, uint64_t all)
{
    const Yard *yard = search->teardown->yard;
    uint64_t sets[MOST_CUBES + 1] = {all},
                               choices[MOST_CUBES + 1] = {choices_in(search->teardown, all)};
    for (int depth = 0; depth >= 0;) {
        if (!choices[depth]) {
            depth--;
            continue;
        }
        const int cube = __builtin_ctzll(choices[depth]);
        const uint64_t rest = sets[depth] & ~(UINT64_C(1) << cube);
        choices[depth] &= choices[depth] - 1;
        search->teardown->keys[yard->cubes[cube]] = (float)(MOST_CUBES - depth);
        if (!rest)
            return FOUND_ORDER;
        if (!is_new(search, rest))
            continue;
        if (--search->states_left == 0)
            return GAVE_UP;
        sets[++depth] = rest;
        choices[depth] = choices_in(search->teardown, rest);
    }
    return FOUND_NONE;
}

Finding search_all_orders(Teardown *teardown)
{
    const Yard *yard = teardown->yard;
    const size_t affordable = MOST_FLOODED_CELLS / yard->volume + 1;
    Search search = {teardown, NULL, affordable < MOST_STATES ? affordable : MOST_STATES};
    if (yard->cube_count > MOST_CUBES || !(search.seen = calloc(1 << TABLE_BITS, sizeof(uint64_t))))
        return GAVE_UP;
    const Finding finding = search_from(&search, UINT64_MAX >> (MOST_CUBES - yard->cube_count));
    free(search.seen);
    return finding;
}
