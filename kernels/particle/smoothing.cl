/* How a liquid's particle is smeared out, and how much of that a wall takes up. Lengths are in
 * spacings. */
#include "particle/swarm.cl"

INLINE Real nearness_at(Real square)
{
    return greater(1.0f - square * (1.0f / (SMOOTHING_RADIUS * SMOOTHING_RADIUS)), 0.0f);
}

/* It sums to 1, and is the polynomial with the least spectrum past 5.8 radians a spacing. So it
 * can hardly tell one packing from another. */
#define KERNEL_2 0.0277357166f
#define KERNEL_3 -0.0981731964f
#define KERNEL_4 0.471600293f
#define KERNEL_5 -0.5222865f
#define KERNEL_6 0.450474635f

INLINE Real kernel_at(Real u)
{
    return (u * u) * (KERNEL_2 + u * (KERNEL_3 + u * (KERNEL_4 + u * (KERNEL_5 + u * KERNEL_6))));
}

/* Its downward slope, over the distance. */
INLINE Real kernel_slope_at(Real u)
{
    return u * (KERNEL_2 +
                u * (1.5f * KERNEL_3 +
                     u * (2.0f * KERNEL_4 + u * (2.5f * KERNEL_5 + u * (3.0f * KERNEL_6)))));
}

/* Of viscosity. With this one a cubic lattice shears as easily along its axes as across them. */
INLINE Real drag_weight_at(Real u)
{
    return 1.62f * u * (u + 0.35f);
}

/* A liquid feels a wall from this far. A wall then makes up what a particle of a lattice lacks
 * beside it, and bears the whole pressure even on a film one particle thick. */
#define WALL_REACH 0.95f
#define WALL_FADE (WALL_REACH - 0.5f)
#define MOST_NEARNESS 1.3f

/* 1 where the particle touches the wall, and 0 out of its reach. */
INLINE float wall_nearness(float gap)
{
    const float nearness = (WALL_REACH - gap) * (1.0f / WALL_FADE);
    return nearness < 0.0f ? 0.0f : nearness < MOST_NEARNESS ? nearness : MOST_NEARNESS;
}

/* On which the particle presses. It is the slope of the next, or the wall would do work. */
INLINE float wall_area(float nearness)
{
    return nearness * nearness;
}

INLINE float wall_density(float nearness)
{
    return (WALL_FADE / 3.0f) * nearness * nearness * nearness;
}
