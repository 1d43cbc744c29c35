/* How a step is divided, and the sweeps that the solver makes in each part of it.
 *
 * A step is taken in slices, each of which finds its own contacts. A slice is taken in substeps,
 * and a substep in sweeps over the contacts and joints. A world that needs more of any of these
 * refines its own steps: see motion/refine.cl. */
#ifndef SHOAL_SHARED_STEPPING_H
#define SHOAL_SHARED_STEPPING_H

#include "shared/portable.h"

enum {
    MOST_HALVINGS = 14,
    MOST_SUBSTEP_RUNG = 40,
    MOST_ITERATION_RUNG = 22,
    /* In a slice. Chains of contacts need the first even where gravity asks for none. */
    FEWEST_SUBSTEPS = 4,
    MOST_SUBSTEPS = 256,
    /* A scene with this many bodies is solved as a pile. */
    PILE_BODIES = 500
};

/* All zero for a world that takes its steps as the host planned them. */
typedef struct Refinement {
    uint8_t halvings; /* Of the step, into slices. */
    uint8_t substep_rung;
    uint8_t iteration_rung;
    uint8_t unused;
} Refinement;
ASSERT_SIZE(Refinement, 4);

/* Of one slice. Shared by the worlds whose contacts are solved side by side. */
typedef struct Stepping {
    float timestep;
    uint32_t substeps;
    uint32_t has_restitution;
    float push_rate; /* Separating speed asked for, per unit of overlap. */
    float softness;  /* Separating speed given up, per unit of speed that the impulse would give. */
    float tolerance; /* Of overlaps and gaps, in sizes of a body. 0 forbids refinement. */
    uint32_t halvings;
    uint32_t iterations;
    float substep_share; /* Of the substep that the host planned. */
    float yield;         /* Of contacts and joints, over what it is with no iterations. */
} Stepping;
ASSERT_SIZE(Stepping, 40);

static inline uint32_t is_same_refinement(Refinement a, Refinement b)
{
    return a.halvings == b.halvings && a.substep_rung == b.substep_rung &&
           a.iteration_rung == b.iteration_rung;
}

/* Four rungs double them. */
static inline uint32_t substeps_in_slice(uint32_t planned, Refinement refinement)
{
    const uint32_t quarter = refinement.substep_rung % 4u;
    const uint32_t sixteenths = (16 + 4 * quarter - (quarter > 0)) << refinement.substep_rung / 4u;
    const uint32_t in_step = (planned * sixteenths + 10) / 16, slices = 1u << refinement.halvings;
    const uint32_t wanted = (in_step + slices - 1) / slices;
    const uint32_t fewest = planned < FEWEST_SUBSTEPS ? planned : FEWEST_SUBSTEPS;
    return wanted > fewest ? wanted : fewest;
}

/* 0, 1, 2, 3, 4, 6, 8, 12 and so on. */
static inline uint32_t iterations_at(uint32_t rung)
{
    return rung < 4 ? rung : (2 + rung % 2) << (rung / 2 - 1);
}

/* Whether contacts and joints are stiffer than the host planned them. */
static inline uint32_t is_stiffened(IN_STATE const Stepping *stepping)
{
    return stepping->substep_share < 1.0f || stepping->iterations;
}

enum Pass {
    PASS_WARM,  /* Applies the impulses of the substep before. */
    PASS_PUSH,  /* Before bodies move: a damped spring undoes overlaps. */
    PASS_RELAX, /* After: takes back the speed that the spring gave, so it adds no energy. */
    PASS_LEAP   /* Carries each impulse on the way that it went in the last iteration. */
};

typedef struct SolverSweep {
    uint32_t pass;
    uint32_t iteration;
    uint32_t is_backward; /* Through the colours. */
    uint32_t opens_push, closes_push, closes_relax;
} SolverSweep;

/* Otherwise each body gets again what its contacts gave it in the last substep, which is the same
 * but for rounding and saves the sweep. A bounce must not be given again. */
static inline uint32_t takes_warm_sweep(IN_STATE const Stepping *stepping, uint32_t substep)
{
    return stepping->has_restitution || substep % 8 == 0;
}

/* An iteration leaps, and sweeps there and back. */
static inline uint32_t push_sweeps(IN_STATE const Stepping *stepping)
{
    return stepping->iterations ? 3 * stepping->iterations : 1;
}

/* With the warm one, which is number 0. A bounce has no warm start to lean on, so it gets more. */
static inline uint32_t sweeps_in_substep(IN_STATE const Stepping *stepping)
{
    return 1 + 2 * push_sweeps(stepping) + (stepping->has_restitution ? 3 : 0);
}

static inline uint32_t first_sweep(IN_STATE const Stepping *stepping, uint32_t substep)
{
    return !takes_warm_sweep(stepping, substep);
}

typedef struct SweepCount {
    uint32_t substep, number;
} SweepCount;

static inline SweepCount next_sweep(IN_STATE const Stepping *stepping, SweepCount now)
{
    const SweepCount within = {now.substep, now.number + 1};
    const SweepCount after = {now.substep + 1, first_sweep(stepping, now.substep + 1)};
    return within.number < sweeps_in_substep(stepping) ? within : after;
}

static inline SolverSweep sweep_at(IN_STATE const Stepping *stepping, uint32_t number)
{
    const uint32_t pushes = push_sweeps(stepping);
    const uint32_t place = number - 1 - (number > pushes ? pushes : 0);
    const uint32_t iterates = number > 0 && place < 3 * stepping->iterations;
    SolverSweep sweep = {number > pushes ? PASS_RELAX : PASS_PUSH,
                         place / 3,
                         iterates && place % 3 == 2,
                         number == (stepping->iterations ? 2u : 1u),
                         number == pushes,
                         number + 1 == sweeps_in_substep(stepping)};
    sweep.pass = number == 0 ? PASS_WARM : iterates && place % 3 == 0 ? PASS_LEAP : sweep.pass;
    return sweep;
}

#endif
