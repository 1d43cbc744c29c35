#include "control/planner/pace.h"

#include <Random123/philox.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "features/assembly/records.h"

/* In the reference tank a cell waits about as long wherever it is, but for this much longer in a
 * corner of three cubes. */
#define CORNER_WAIT 1.5f
#define LARGEST_NUDGE 3.0f

enum {
    REHEARSALS = 32,
    TRIALS_PER_CUBE = 16,
    /* Budgets, in trials times cubes and trials times cells of the yard. */
    TRIAL_CUBES = 1 << 18,
    TRIAL_CELLS = 1 << 23,
    WIDEST_NUDGE = 3 /* Or else without limit. */
};

/* One number for each rehearsal. Every order is rehearsed with the same luck. */
typedef struct Times {
    float of[REHEARSALS];
} Times;

typedef struct Pace {
    Teardown *teardown;
    Times *luck, *done; /* By spot. */
    bool *is_placed;    /* Likewise. */
    float *best_keys;   /* Likewise. */
} Pace;

static philox4x32_ctr_t draw(uint32_t first, uint32_t second)
{
    const philox4x32_ctr_t counter = {{first, second, 0, 0}};
    const philox4x32_key_t key = {{0, 0}};
    return philox4x32(counter, key);
}

/* Nearly exponential, and with no call of log, so that a plan is the same on every machine. */
static float random_wait(uint32_t bits)
{
    const int halvings = __builtin_clz(bits | 1);
    return (float)halvings + (float)~(bits << halvings) * 0x1p-31f;
}

/* A cell opens when it first touches a cube and its last prerequisite is done. */
static void rehearse_cell(const Pace *pace, YardIndex spot)
{
    const Yard *yard = pace->teardown->yard;
    const bool is_cube = yard->bits[spot] & YARD_CUBE;
    int valves = (yard->bits[spot] & YARD_SEED) != 0;
    Times time;
    for (int i = 0; i < REHEARSALS; i++)
        time.of[i] = is_cube && !valves ? INFINITY : 0;
    for (int face = 0; face < CUBE_FACES; face++) {
        const YardIndex next = yard_beyond(yard, spot, face);
        if (!pace->is_placed[next])
            continue;
        valves++;
        for (int i = 0; i < REHEARSALS; i++)
            time.of[i] = time.of[i] < pace->done[next].of[i] ? time.of[i] : pace->done[next].of[i];
    }
    for (uint32_t rule = pace->teardown->rules[spot]; rule; rule &= rule - 1) {
        const Times *before = &pace->done[yard_near(yard, spot, __builtin_ctz(rule))];
        for (int i = 0; i < REHEARSALS; i++)
            time.of[i] = time.of[i] > before->of[i] ? time.of[i] : before->of[i];
    }
    const float wait = valves > 2 ? CORNER_WAIT : 1;
    for (int i = 0; i < REHEARSALS; i++)
        pace->done[spot].of[i] = time.of[i] + wait * pace->luck[spot].of[i];
    pace->is_placed[spot] = is_cube;
}

/* The 4-norm of the cubes' times. It heeds the last cubes most, but unlike the time of the very
 * last it also rewards a gain on a chain that is not the longest. */
static float slowness(const Pace *pace)
{
    const Teardown *teardown = pace->teardown;
    Times sums = {{0}};
    memset(pace->is_placed, 0, teardown->yard->volume * sizeof *pace->is_placed);
    for (size_t place = teardown->vacated_count; place-- > 0;) {
        const YardIndex spot = teardown->vacated[place];
        if (teardown->yard->bits[spot] & (YARD_CUBE | YARD_USED))
            rehearse_cell(pace, spot);
        for (int i = 0; pace->is_placed[spot] && i < REHEARSALS; i++) {
            const float squared = pace->done[spot].of[i] * pace->done[spot].of[i];
            sums.of[i] += squared * squared;
        }
    }
    float total = 0;
    for (int i = 0; i < REHEARSALS; i++)
        total += sqrtf(sqrtf(sums.of[i]));
    return total;
}

/* Brings forward or puts back the cubes in a random box, row or slab. */
static void nudge_keys(Teardown *teardown, uint32_t trial)
{
    const Yard *yard = teardown->yard;
    const philox4x32_ctr_t choice = draw(trial, REHEARSALS), widths = draw(trial, REHEARSALS + 1);
    const float nudge = LARGEST_NUDGE * ((float)choice.v[1] * 0x1p-31f - 1);
    int centre[3], cell[3];
    yard_coordinates(yard, yard->cubes[choice.v[0] % yard->cube_count], centre);
    for (const YardIndex *cube = yard->cubes; cube < yard->cubes + yard->cube_count; cube++) {
        yard_coordinates(yard, *cube, cell);
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            const int reach = (int)(widths.v[axis] % (WIDEST_NUDGE + 1));
            is_inside &= reach == WIDEST_NUDGE || abs(cell[axis] - centre[axis]) <= reach;
        }
        teardown->keys[*cube] += is_inside ? nudge : 0;
    }
}

static void climb(const Pace *pace, size_t trials)
{
    Teardown *teardown = pace->teardown;
    const Yard *yard = teardown->yard;
    const size_t key_bytes = yard->volume * sizeof *teardown->keys;
    for (const YardIndex *cube = yard->cubes; cube < yard->cubes + yard->cube_count; cube++)
        for (uint32_t i = 0; i < REHEARSALS; i++)
            pace->luck[*cube].of[i] = random_wait(draw(*cube, i).v[0]);
    float least = slowness(pace);
    memcpy(pace->best_keys, teardown->keys, key_bytes);
    for (uint32_t trial = 0; trial < trials; trial++) {
        nudge_keys(teardown, trial);
        const float found = teardown_run(teardown) ? slowness(pace) : INFINITY;
        if (found <= least) {
            least = found;
            memcpy(pace->best_keys, teardown->keys, key_bytes);
        } else {
            memcpy(teardown->keys, pace->best_keys, key_bytes);
        }
    }
    teardown_run(teardown);
}

bool pace_quicken(Teardown *teardown, ShoalError *error)
{
    const double cubes = (double)teardown->yard->cube_count;
    const size_t volume = teardown->yard->volume;
    const double trials =
        fmin(TRIALS_PER_CUBE * cubes, fmin(TRIAL_CUBES / cubes, TRIAL_CELLS / (double)volume));
    /* Fewer trials than cubes gain too little. */
    if (trials < cubes || yard_is_large(teardown->yard))
        return true;
    Pace pace = {.teardown = teardown};
    const bool ok = (pace.luck = allocate(volume, sizeof *pace.luck, error)) &&
                    (pace.done = allocate(volume, sizeof *pace.done, error)) &&
                    (pace.is_placed = allocate(volume, sizeof *pace.is_placed, error)) &&
                    (pace.best_keys = allocate(volume, sizeof *pace.best_keys, error));
    if (ok)
        climb(&pace, (size_t)trials);
    free(pace.luck);
    free(pace.done);
    free(pace.is_placed);
    free(pace.best_keys);
    return ok;
}
