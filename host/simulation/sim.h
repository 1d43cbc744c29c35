/* What a running scene is made of. */
#ifndef SHOAL_SIMULATION_SIM_H
#define SHOAL_SIMULATION_SIM_H

#include "control/lua/script.h"
#include "control/modules/controllers.h"
#include "features/particles/swarms.h"

struct ShoalSim {
    Batch *batch;
    Colliders colliders;
    bool *is_kinematic;       /* By body. */
    Text identity;            /* For checkpoints. */
    Controllers *controllers; /* Has no teams in a scene with nothing for a mind to use. */
    Script **scripts;         /* One for each world, if the scene has any Lua. */
    Swarms swarms;
    const Swarm *swarm; /* World 0's, which is shown and recorded. NULL if there are none. */
    double mind_seconds;
    ShoalError fault; /* Of a mind, after which the run cannot go on. */
};

/* Fails with the fault, if there was one. */
bool sim_check_minds(const ShoalSim *sim, ShoalError *error);

#endif
