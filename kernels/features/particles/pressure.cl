/* A liquid's pressure follows the rate at which the flow compresses it. It also creeps toward what
 * a count of the neighbours gives, so that volume does not drift. Density is in particles, not
 * mass, so that unlike liquids meet cleanly. */
#include "features/particles/pores.cl"

/* In a substep. Counting alone would turn every unevenness of the particles into noise. */
#define RECOUNT_SHARE 0.01f
/* The liquid is this much stiffer until the count catches up, which stops a deep one ringing. */
#define QUICK_STIFFNESS 1.5f
/* Of the flow's tally over the count, as a strain. */
#define MOST_LEAD 0.15f
/* As a strain, in a substep. The pressure in a solid would otherwise only tend to nothing. */
#define DRYING 1e-8f
/* Of a liquid's stiffness, for the pressure among grains and for that in linked particles. */
#define PORE_STIFFNESS 0.5f
#define LINKED_STIFFNESS 0.15f
/* Grains start looser than sand can lie, and would turn to quicksand as they closed up. So below
 * the first density this share of the pressure from that is left out, and none above the second. */
#define LOOSE_PACKING 1.06f
#define FIRM_PACKING 1.15f
#define LOOSE_YIELDING 0.65f
/* Of the pressure in a solid, in a substep. So a dry solid gains none from being squeezed. */
#define MOST_SURGE 0.5f
/* A liquid is not recounted once grains add the second of these to its density. They pack closer
 * than it does, so one that is buried would be a spring that never ran dry. */
#define LEAST_BURIAL 0.1f
#define SURE_BURIAL 0.35f
/* A liquid is enclosed from the first density to the second. */
#define LEAST_DENSITY 0.88f
#define SURE_DENSITY 0.95f

/* Its fourth word is being written. A vector loads that with the rest, and drops it. */
INLINE Vec3 velocity_of_other(const Swarm *w, Index other)
{
#if WIDTH == 1
    __global const float *words = (__global const float *)&w->now[other.lane[0]].velocity;
    return vec3(words[0], words[1], words[2]);
#else
    return gather_member(w->now, velocity, other).xyz;
#endif
}

/* A solid has only what has seeped in, and none where it is open to the air. The surges are due to
 * the particles and to the flow between them. */
INLINE Real pressure_in_pores(const Swarm *w, uint first, Real old, Real surge, Real seeped,
                              Real density, Real enclosure)
{
    const Real yielding = LOOSE_YIELDING * ramp(density, FIRM_PACKING, LOOSE_PACKING);
    const Real rise =
        choose(lanes_in_use(first, w->plan.knot_count), LINKED_STIFFNESS * (surge + seeped),
               PORE_STIFFNESS * (surge + seeped - yielding * greater(surge, 0.0f)));
    const float taken = taken_share(w);
    return (1.0f - taken + taken * enclosure) *
           greater(old + limited(rise, MOST_SURGE * greater(old, 0.0f)) -
                       DRYING * taken * w->plan.modulus,
                   0.0f);
}

STAGE void find_pressures(const Swarm *w, uint first)
{
    const Vec4 own = load_member(w->now, position, first),
               velocity = load_member(w->now, velocity, first);
    const Vec4 substance = gather(w->substances, substances_of(own));
    const Mask is_wet = substance.w > 0.0f;
    const Real bulk = bulks_of(w, first);
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    const uint count = longest_in_block(w, LIST_OF_LIQUID, first);
    const Int length = INT_AT(length_at(w, LIST_OF_LIQUID, first), 0);
    const float per_area = 1.0f / (w->plan.spacing * w->plan.spacing);
    Real sum = bulk * kernel_at(1.0f), closing = 0.0f;
    Pores pores = {0};
    const Vec3 seep = w->plan.has_solids ? load_block(w->seeps, first).xyz : zero3();
    for (uint k = 0; k < count; k++) {
        const Index other = listed(entries + k * LIST_TILE);
        const Vec3 apart = sub(own.xyz, gather_member(w->now, position, other).xyz),
                   speed = velocity_of_other(w, other);
        const Real u = nearness_at(dot3(apart, apart) * per_area);
        Real weight = kernel_at(u), slope = kernel_slope_at(u);
        if (w->plan.has_solids) {
            const Real share = gather_real(w->bulks, other);
            weight *= share;
            slope *= share;
            const Vec4 flow = gather(w->seeps, other);
            pores.seeping.all += slope * per_area * dot3(sub(flow.xyz, seep), apart);
            add_to_pores(w, &pores, other, apart, share, choose(length > (int)k, weight, 0.0f),
                         slope, flow.w);
        }
        sum += choose(length > (int)k, weight, 0.0f);
        closing += slope * dot3(sub(speed, velocity.xyz), apart);
    }
    Reals density = {sum}, rate = {closing * per_area};
    for (uint lanes = lanes_by_bodies(w, first) & lane_bits(is_wet); lanes;) {
        const uint lane = take_lane(&lanes);
        const float2 walls = density_of_walls(w, first + lane);
        density.lane[lane] += walls.x;
        rate.lane[lane] += walls.y;
    }
    Real enclosure = ramp(density.all, LEAST_DENSITY, SURE_DENSITY);
    if (w->plan.has_solids) {
        REAL_AT(w->fillings, first) = choose(is_wet, load_block(w->traits, first).xyz.x,
                                             pores.filling / (pores.filled + TINY));
        if (any_lane(!is_wet))
            enclosure = choose(is_wet, enclosure,
                               enclosure_of_solids(w, first, lane_bits(!is_wet), sum,
                                                   scale(pores.room, 1.0f / w->plan.spacing), &rate,
                                                   &pores.seeping));
    }
    REAL_AT(w->enclosures, first) = enclosure;
    const float gain = QUICK_STIFFNESS * w->plan.modulus * w->time;
    const Real surge = gain * rate.all, seeped = gain * pores.seeping.all,
               flowed = velocity.w + surge + seeped,
               counted = w->plan.modulus * (density.all - 1.0f);
    /* One that has none yet starts from the count. */
    const Real lead = choose(velocity.w == 0.0f, 0.0f, flowed - counted);
    Real stress =
        counted + limited((1.0f - RECOUNT_SHARE * w->share) * lead, MOST_LEAD * w->plan.modulus);
    if (w->plan.has_solids)
        stress = choose(is_wet,
                        stress + ramp(pores.burial, LEAST_BURIAL, SURE_BURIAL) * (flowed - stress),
                        pressure_in_pores(w, first, velocity.w, surge, seeped, sum, enclosure));
    REAL_AT(w->stresses, first) = stress;
    const Reals pressure = {greater(stress, -substance.xyz.z)};
    FOR_EACH_LANE (lane)
        ((__global float *)&w->now[first + lane].velocity)[3] = pressure.lane[lane];
    const uint soaked = lane_bits((!is_wet) & (pressure.all > 0.0f));
    if (w->plan.has_solids && soaked)
        press_solids_on_beds(w, first, soaked, scale(pores.room, 1.0f / w->plan.spacing));
}
