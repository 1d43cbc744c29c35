/* How a liquid's particle is smeared out, and how much of that a wall takes up. Lengths are in
 * spacings. */
#include "features/particles/swarm.cl"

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
    return u *
           (KERNEL_2 + u * (1.5f * KERNEL_3 +
                            u * (2.0f * KERNEL_4 + u * (2.5f * KERNEL_5 + u * (3.0f * KERNEL_6)))));
}

/* Of viscosity. With this one a cubic lattice shears as easily along its axes as across them. */
INLINE Real drag_weight_at(Real u)
{
    return 1.62f * u * (u + 0.35f);
}

/* What a wall is to a particle. About half a spacing away, each kind makes up what a particle of a
 * lattice lacks, and bears the whole pressure even on a film one particle thick. */
typedef struct Cover {
    float density, area;
} Cover;

#define HARD_REACH 0.95f
#define SOFT_REACH 1.1f
/* A soft wall lies this far within its body, which then displaces its true volume. */
#define SOFT_SETBACK 0.12f
#define WALL_REACH (SOFT_REACH - SOFT_SETBACK)
#define MOST_NEARNESS 1.3f
/* The density of a soft wall, and how much faster its area grows once the particle touches it. */
#define SOFT_DENSITY 0.18f
#define SOFT_CORE 2.4f

INLINE float wall_nearness(float gap, float reach)
{
    const float nearness = (reach - gap) / (reach - 0.5f);
    return nearness < 0.0f ? 0.0f : nearness < MOST_NEARNESS ? nearness : MOST_NEARNESS;
}

/* As the particle's mirror image. The area is the slope of the density, so the wall does no work
 * and a tank comes to rest. But particles cling to it in a layer, which doubles a body's drag. */
INLINE Cover hard_cover(float gap)
{
    const float nearness = wall_nearness(gap, HARD_REACH), area = nearness * nearness;
    return (Cover){((HARD_REACH - 0.5f) / 3.0f) * nearness * area, area};
}

/* As a layer of particles within the wall, which those outside are as glad to leave as to join. */
INLINE Cover soft_cover(float gap)
{
    const float nearness = wall_nearness(gap + SOFT_SETBACK, SOFT_REACH);
    return (Cover){SOFT_DENSITY * nearness * nearness,
                   nearness > 1.0f ? nearness + SOFT_CORE * (nearness - 1.0f) : nearness};
}
