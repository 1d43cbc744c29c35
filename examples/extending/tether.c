/* A spring from the centre of mass to a point. */
#include "features/forces/laws.h"

typedef struct Tether {
    double point[3], stiffness;
} Tether;

static const Parameter keys[] = {
    PARAMETER_ROW(Tether, point, VECTOR, "m", "0,0,0", -1e6, 1e6, "Where the spring is tied"),
    PARAMETER_ROW(Tether, stiffness, NUMBER, "N/m", "1", 0, 1e12, "Force for each metre from it"),
};

const ForceLaw tether_law = {.name = "tether", .keys = FORCE_KEYS(keys)};
