/* What a refinement does to a step, and the least one that meets a need. */
#include "core/state.cl"

/* In radians, in a slice. */
#define MOST_TURN 0.5f
/* Of substeps and iterations together. It bounds the time that a slice can take. */
#define MOST_WORK_IN_SLICE 2048u

/* In iterations. With more momentum, errors of rounding and of friction's cone would grow. */
#define LONGEST_RUN_UP 128u

/* What Nesterov's iterations can bear out. */
INLINE float stiffening_by(uint iterations)
{
    const float count = (float)iterations;
    return 1.0f + 0.5f * count + 0.2f * count * (float)min(iterations, 2 * LONGEST_RUN_UP);
}

INLINE float substep_share_at(uint planned, Refinement refinement)
{
    return (float)planned / (float)(substeps_in_slice(planned, refinement) << refinement.halvings);
}

INLINE Stepping refined_stepping(Stepping planned, Refinement refinement)
{
    if (is_same_refinement(refinement, (Refinement){0}))
        return planned;
    Stepping own = planned;
    own.halvings = refinement.halvings;
    own.timestep = planned.timestep / (float)(1u << refinement.halvings);
    own.substeps = substeps_in_slice(planned.substeps, refinement);
    own.iterations = iterations_at(refinement.iteration_rung);
    own.substep_share = substep_share_at(planned.substeps, refinement);
    own.yield = 1.0f / stiffening_by(own.iterations);
    own.push_rate = planned.push_rate / own.substep_share;
    own.softness = planned.softness * own.yield;
    return own;
}

INLINE uint planned_substeps(const State *s)
{
    return (uint)(0.5f + s->stepping.substep_share * slices_in_step(s) * s->stepping.substeps);
}

INLINE uint work_in_slice(uint planned, Refinement refinement)
{
    return substeps_in_slice(planned, refinement) * (1 + iterations_at(refinement.iteration_rung));
}

/* With slices enough for a step's turn, and to keep each of them short. */
INLINE Refinement sliced_for(uint planned, Refinement found, float turn)
{
    while (found.halvings < MOST_HALVINGS &&
           (turn > MOST_TURN * (float)(1u << found.halvings) ||
            substeps_in_slice(planned, found) > MOST_SUBSTEPS ||
            (work_in_slice(planned, found) > MOST_WORK_IN_SLICE &&
             substeps_in_slice(planned, found) >= 2 * FEWEST_SUBSTEPS)))
        found.halvings++;
    return found;
}

INLINE uchar substep_rung_for(uint planned, float need)
{
    Refinement found = {0};
    for (float share = 1.0f; need * share * share > 1.0f && found.substep_rung < MOST_SUBSTEP_RUNG;
         share = substep_share_at(planned, found))
        found.substep_rung++;
    return found.substep_rung;
}
