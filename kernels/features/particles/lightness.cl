/* A body is held between the springs of all the liquid that touches it, so a light one rings faster
 * than the liquid does. Its world then takes shorter substeps, and the liquid keeps its firmness.
 * Until it has, and where it cannot, the body is a fainter wall. */
#include "features/particles/swarm.cl"

/* The load that a body bears in substeps as long as the liquid allows. */
#define FIRM_LOAD 6.0f
/* Of fixed point. */
#define LOAD_UNIT 0x1p24f
/* The load changes as particles come and go. */
#define SPARE_LOAD 1.2f
/* How many times shorter it may have the substeps made. */
#define MOST_LIGHTNESS 32.0f
/* In spacings. A smaller body slips between the particles, and a firm one would part them. */
#define LEAST_WALL_RADIUS 0.9f

/* `mobility` is the body's, along the normal of that face. */
INLINE void add_load(const Swarm *w, uint body, float area, float mobility)
{
    shared_add_long(w->shoves[body].load,
                    (long)(LOAD_UNIT * area * area * w->plan.liquid_mass * mobility));
}

/* The substep that a firm wall needs, as a share of the longest that the liquid allows. */
INLINE float bearable_share(const Swarm *w, uint body)
{
    const float load = (float)total_of(w->shoves[body].load) * (1.0f / LOAD_UNIT);
    return load > FIRM_LOAD ? sqrt(FIRM_LOAD / load) : 1.0f;
}

INLINE float taken_share(const Swarm *w)
{
    return w->share * w->firmness;
}

INLINE float wall_firmness(const Swarm *w, uint body)
{
    const float bearable = bearable_share(w, body);
    return bearable < taken_share(w) ? bearable / taken_share(w) : 1.0f;
}

/* The body's mass is shared among this many particles, which are fewer in shorter substeps. */
INLINE float crowd_of(const Swarm *w, uint body)
{
    return (float)w->shoves[body].crowd * max(bearable_share(w, body), min(taken_share(w), 1.0f));
}

/* How many times shorter than the liquid allows the substeps should be. */
INLINE float need_of_lightness(const Swarm *w)
{
    float least = 1.0f;
    for (uint body = 0; w->plan.slots[LIST_OF_LIQUID] && body < w->world->settings->body_count;
         body++)
        if (w->world->outer_radius[body] > LEAST_WALL_RADIUS * w->plan.spacing)
            least = min(least, bearable_share(w, body));
    return least < 1.0f ? min(sqrt(SPARE_LOAD) / least, MOST_LIGHTNESS) : 1.0f;
}
