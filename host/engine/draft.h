/* Writing worlds and bodies into the arrays that a batch starts from. */
#ifndef SHOAL_ENGINE_DRAFT_H
#define SHOAL_ENGINE_DRAFT_H

#include "engine/storage.h"
#include "model/scene.h"

typedef struct WorldPlan {
    double gravity[3];
    double linear_damping;
    double angular_damping;
    bool drags_first; /* All before the move, as kicks that balance the drag need; else half. */
    uint32_t body_count;
    uint32_t boundary_count;
    uint32_t last_step;
} WorldPlan;

/* Enough that a resting body of this inner radius sinks in by a fixed share of its size. */
uint32_t substeps_for(double timestep, double gravity, double inner_radius);
Stepping stepping_for(double timestep, uint32_t substeps, bool has_restitution);

/* What a steady acceleration of 1 adds to a damped velocity in one step. */
double damped_response(double damping, double timestep);

WorldSettings world_settings(const Stepping *stepping, const WorldPlan *plan);
void draft_world(const Draft *draft, const Stepping *stepping, uint32_t world,
                 const WorldPlan *plan);
/* Holds a drafted dynamic body back until `step` steps are done. The batch must plan for births. */
void draft_birth(const Draft *draft, uint32_t slot, uint32_t step);
void draft_scenery(const Draft *draft, uint32_t world, enum Scenery scenery, Float4 position,
                   Float4 shape, Material material);

/* In the first world of a draft that has its running state. */
void draft_wake_sleepers(const Draft *draft);

/* The ground, or the floor, lid and walls of the container. */
uint32_t boundary_count(const ShoalScene *scene);
void draft_boundaries(const Draft *draft, const ShoalScene *scene);

Float4 scaled_vector(const double v[3], double scale);
/* In 2^-32 of a period, which wraps exactly. */
uint32_t fixed_point_phase(double periods);
/* What rounding to floats leaves out. */
Float4 low_part(const double v[3]);
/* The root of the friction, the restitution, and the rolling and the twisting friction. */
Float4 packed_material(Material material);

#endif
