/* What passes between a tank and a strategy that a user wrote, on the device or on the host. */
#ifndef SHOAL_CONTROL_RECORDS_H
#define SHOAL_CONTROL_RECORDS_H

#include "features/assembly/records.h"

/* Why a strategy is woken. */
enum Cause {
    WOKEN_BY_START = 1,
    WOKEN_BY_LOCK = 2,
    WOKEN_BY_TIMER = 4,
    WOKEN_BY_CHANGE = 8 /* Cubes have gone, or the target is another. All valves are shut. */
};

/* What it has set since the last step began. */
enum Setting {
    SETS_CELLS = 1, /* In `wishes`. */
    SETS_PUMP = 2,
    SETS_STIRRING = 4,
    SETS_TIMER = 8
};

/* The host's wish for a cell. The low bits are the faces that are to be open. */
enum Wish {
    WISH_VALVES = 1 << 6,
    WISH_RELEASE = 1 << 7
};

enum Slip {
    SLIP_NONE,
    SLIP_NOT_OF_TARGET,
    SLIP_FILLED,
    SLIP_NO_VALVE,
    SLIP_NO_CUBE,
    SLIP_KEEPS_PARTS,
    SLIP_NO_SLOTS,
    SLIP_PUMP,
    SLIP_STIRRING,
    SLIP_TIMER,
    SLIP_ENDLESS
};

enum {
    STRATEGY_WORDS = 32
};

/* A strategy hears of a step's events, and is obeyed, as the next step begins. So it makes no
 * difference whether it runs on the device or on the host. */
typedef struct Controls {
    uint32_t causes;     /* That it has yet to hear of. */
    uint32_t locks_seen; /* Of the structure's list. */
    uint32_t settings;
    float pump, stirring, wait;
    uint32_t alarm_step; /* 0 for none. */
    float longest_wait;  /* In steps. */
    uint32_t releases;   /* It has condemned cubes, which go as this step ends. */
    uint32_t draws;
    uint32_t slip, slip_line;
    int32_t slip_cell[3];
    uint32_t unused;
    int32_t memory[STRATEGY_WORDS]; /* Of one on the device. */
} Controls;
ASSERT_SIZE(Controls, 192);

/* The checks of a strategy's orders, for both sides. `word` is a cell's, and `valves` its working
 * ones. */
static inline uint32_t slip_in_opening(uint32_t word, uint32_t valves, uint32_t faces)
{
    return !(word & CELL_TARGET)       ? SLIP_NOT_OF_TARGET
           : word & CELL_FILLED        ? SLIP_FILLED
           : !faces || faces & ~valves ? SLIP_NO_VALVE
                                       : SLIP_NONE;
}

static inline uint32_t slip_in_releasing(uint32_t word, uint32_t spare_cubes)
{
    return !spare_cubes ? SLIP_KEEPS_PARTS : word & CELL_FILLED ? SLIP_NONE : SLIP_NO_CUBE;
}

static inline uint32_t slip_in_setting(uint32_t setting, float value)
{
    return setting == SETS_PUMP       ? (value >= -1.0f && value <= 1.0f ? SLIP_NONE : SLIP_PUMP)
           : setting == SETS_STIRRING ? (value >= 0.0f && value <= 1.0f ? SLIP_NONE : SLIP_STIRRING)
           : value >= 0.0f            ? SLIP_NONE
                                      : SLIP_TIMER;
}

/* Rows of the table in shared/fields.h. */
/* clang-format off */
#define CONTROL_FIELDS(X)                                                                          \
    X(Controls, controls, PER_LIST, STARTED)                                                       \
    X(uint8_t,  wishes,   PER_LIST, KEPT) /* By cell. */

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
#define SAVED_Controls(M)                                                                          \
    M(causes) M(locks_seen) M(settings) M(pump) M(stirring) M(wait) M(alarm_step) M(longest_wait)  \
    M(releases) M(draws) M(slip) M(slip_line) M(slip_cell) M(unused) M(memory)
/* clang-format on */

#endif
