/* The whole fluid moves. */
#include "features/forces/laws.h"

typedef struct Current {
    double velocity[3];
} Current;

static const Parameter keys[] = {
    PARAMETER_ROW(Current, velocity, VECTOR, "m/s", "0,0,0", -1e4, 1e4,
                  "Of the fluid, in world coordinates"),
};

const ForceLaw current_law = {.name = "current", .keys = FORCE_KEYS(keys), .needs_fluid = true};
