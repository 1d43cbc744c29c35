/* How a liquid's particle is smeared out, and how much of that a wall takes up. Lengths are in
 * spacings. */
#include "particle/swarm.cl"

/* A liquid feels a wall from this far. */
#define WALL_REACH TUNE(25)
/* Of its density, that a particle of a lattice lacks beside a wall. That fades as a mirror image's
 * share would, so the wall bears the whole pressure even on a film one particle thick. */
#define WALL_DENSITY 0.15f
#define WALL_FADE (WALL_REACH - 0.5f)
#define MOST_NEARNESS 1.3f

#define nearness_at(s) nearness_at_(w,s)
INLINE Real nearness_at_(const Swarm *w, Real square)
{
    return greater(1.0f - square * (1.0f / (TUNE(24)*TUNE(24))), 0.0f);
}

/* It sums to 1, and is the polynomial with the least spectrum past 5.8 radians a spacing. So it
 * can hardly tell one packing from another. */
#define KERNEL_2 TUNE(8)
#define KERNEL_3 TUNE(9)
#define KERNEL_4 TUNE(10)
#define KERNEL_5 TUNE(11)
#define KERNEL_6 TUNE(12)
#define kernel_at(u) kernel_at_(w, u)
#define kernel_slope_at(u) kernel_slope_at_(w, u)

INLINE Real kernel_at_(const Swarm *w, Real u)
{
    return (u * u) * (KERNEL_2 + u * (KERNEL_3 + u * (KERNEL_4 + u * (KERNEL_5 + u * KERNEL_6))));
}

/* Its downward slope, over the distance. */
INLINE Real kernel_slope_at_(const Swarm *w, Real u)
{
    return u * (KERNEL_2 + u * (1.5f * KERNEL_3 +
                                u * (2.0f * KERNEL_4 + u * (2.5f * KERNEL_5 + u * (3.0f * KERNEL_6)))));
}


#define wall_nearness(g) wall_nearness_(w,g)
#define wall_density(g) wall_density_(w,g)
#define wall_area(g) wall_area_(w,g)
INLINE float wall_nearness_(const Swarm *w, float gap)
{
    const float nearness = 1.0f - gap / WALL_REACH;
    return nearness < 0.0f ? 0.0f : nearness < TUNE(30) ? nearness : TUNE(30);
}
INLINE float wall_density_(const Swarm *w, float t)
{
    return t*t*t*(TUNE(26)+t*(TUNE(27)+t*TUNE(28)));
}
INLINE float wall_area_(const Swarm *w, float t)
{
    return t*t*(3*TUNE(26)+t*(4*TUNE(27)+5*t*TUNE(28)))*(TUNE(29)/WALL_REACH);
}
