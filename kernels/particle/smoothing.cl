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

/* A liquid feels a wall from this far. */
#define WALL_REACH TUNE(32)
#define WALL_DENSITY TUNE(33)
#define wall_nearness(g) clamp((WALL_REACH - (g)) / (WALL_REACH - 0.5f), 0.0f, TUNE(35))
#define wall_area(n) ((n)*(1.0f+TUNE(34)*((n)-1.0f))+TUNE(36)*max((n)-1.0f,0.0f)*(WALL_REACH-.5f))
#define wall_density(n) (WALL_DENSITY*(n)*(n)*(1.0f+TUNE(34)*((n)-1.0f)))
