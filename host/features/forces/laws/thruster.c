/* A force and a torque that turn with their body. */
#include "features/forces/laws.h"

typedef struct Thruster {
    double force[3], torque[3], position[3];
} Thruster;

static const Parameter keys[] = {
    PARAMETER_ROW(Thruster, force, VECTOR, "N", "0,0,0", -1e15, 1e15, "Along the body's axes"),
    PARAMETER_ROW(Thruster, torque, VECTOR, "N.m", "0,0,0", -1e15, 1e15, "About the body's axes"),
    PARAMETER_ROW(Thruster, position, VECTOR, "m", "0,0,0", -1e4, 1e4,
                  "Where the force acts, in the body's frame"),
};

const ForceLaw thruster_law = {.name = "thruster", .keys = FORCE_KEYS(keys), .needs_body = true};
