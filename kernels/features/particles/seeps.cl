/* The liquid in the gaps of grains has no particles. Each grain carries its flow past that grain,
 * by Darcy's law, and as a fourth word the mass of a particle of it.
 *
 * That flow counts wherever the rate of compression is found, as in Biot's theory. Without it, a
 * bed whose pressure lagged behind the liquid's would pump that liquid, and boil. */
#include "features/particles/swarm.cl"

/* Of the flow, in a substep, and its gain over that of a free liquid. Together they let as much
 * through as gravel does. With more, a liquid would simmer on its bed. */
#define SEEP_DRAG 0.025f
#define SEEP_GAIN 1.3f

/* `lift` is the force of the pressure's slope on a particle of liquid. `share` is 0 for all but
 * grains that have liquid in their gaps. */
INLINE void drive_seeps(const Swarm *w, uint first, Vec3 lift, Real pressure, Real share)
{
    const Real mass = REAL_AT(w->fillings, first);
    /* Above the level of the liquid, there is none to weigh anything. */
    const Real weighed = lesser(mass, pressure * (w->plan.spacing * w->plan.spacing) /
                                          (length_of(w->plan.gravity.xyz) + TINY));
    const Vec3 seep =
        add_scaled(scale(load_block(w->seeps, first).xyz, 1.0f - SEEP_DRAG * w->share),
                   add_scaled(lift, spread(w->plan.gravity), weighed),
                   (SEEP_GAIN * w->time) / greater(mass, w->plan.liquid_mass));
    store_block(w->seeps, first, vec4(scale(seep, choose(pressure > 0.0f, share, 0.0f)), mass));
}
