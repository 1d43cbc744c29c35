/* How a liquid flows.
 *
 * Particles that pushed each other apart with their whole pressure would lock, as a heap of balls
 * does. So one that has liquid or walls all round feels only differences in pressure, and is kept
 * evenly spaced by sliding down the slope of the density, which changes no speed. */
#include "features/particles/films.cl"
#include "features/particles/tension.cl"

/* An enclosed particle is inside from the first depth to the second, which are in spacings. It is
 * deep from the last. */
#define LEAST_DEPTH 1.0f
#define SURE_DEPTH 2.5f
#define GREAT_DEPTH 6.0f
/* It is less so once the density's slope passes the first, and not at all this much further. The
 * slope is a half at a surface, so a deep particle may have more. */
#define SURE_SLOPE 0.085f
#define DOUBTFUL_SLOPE 0.12f
#define DEEP_SLOPE 0.1f
/* The share of the slope that it slides: for each unit of strain, for that more when it is deep,
 * and at most in a substep. A hard wall would draw in those that slide freely, until they burst. */
#define SLIDE_PER_STRAIN 4.0f
#define DEEP_SLIDE 4.0f
#define MOST_SLIDE 0.3f
/* Of a dent in the pressure, in a substep. That damps sound and leaves shear alone. */
#define SMOOTHING_SHARE 0.35f
/* Of the pressure of its pull. With less load, tension rules a liquid, which would boil inside. */
#define LEAST_LOAD 0.3f
/* The share of its slope that the pressure in a solid keeps at a wall. With all, it would never
 * drain. */
#define SEEPING_SLOPE 0.97f
/* A determinant. */
#define LEAST_SPREAD 0.3f
#define LEAST_LINKED_SPREAD 0.05f

/* What a substep does to a block of a liquid. */
typedef struct Flow {
    Vec3 force, slide;
    Real stress;
} Flow;

/* How far off the pressure would end, if it kept its slope. */
INLINE Real depth_at(const Swarm *w, const Bath *bath, Real pressure)
{
    return pressure * (w->plan.spacing * w->plan.spacing) / (length3(bath->lift) + TINY);
}

/* From 0 at a free surface to 1. */
INLINE Real inwardness_of(const Swarm *w, uint first, const Bath *bath, Real pressure, Real deep)
{
    return REAL_AT(w->enclosures, first) *
           ramp(depth_at(w, bath, magnitude(pressure)), LEAST_DEPTH, SURE_DEPTH) *
           ramp(length3(bath->room) - DEEP_SLOPE * deep, SURE_SLOPE + DOUBTFUL_SLOPE, SURE_SLOPE) *
           ramp(bath->firmness, LEAST_FIRMNESS, 1.0f);
}

/* What the lift lacks. The neighbours of one in a thin sheet say nothing of the slope across it. */
INLINE Vec3 lack_of_lift(const Bath *bath, Real least)
{
    const Sym3 s = bath->spread;
    const Sym3 minors = {s.yy * s.zz - s.yz * s.yz, s.xx * s.zz - s.xz * s.xz,
                         s.xx * s.yy - s.xy * s.xy, s.xz * s.yz - s.xy * s.zz,
                         s.xy * s.yz - s.xz * s.yy, s.xy * s.xz - s.xx * s.yz};
    const Real determinant = s.xx * minors.xx + s.xy * minors.xy + s.xz * minors.xz;
    return scale(add_scaled(sym_times(minors, bath->lift), bath->lift, -determinant),
                 ramp(determinant / least, 0.0f, 1.0f) / greater(determinant, least));
}

/* `contact` is the force of the solid particles that it touches. */
STAGE Flow flow_of(const Swarm *w, uint first, Vec4 substance, Vec3 contact)
{
    const Mask is_wet = substance.w > 0.0f, is_linked = lanes_in_use(first, w->plan.knot_count);
    const Real bulk = bulks_of(w, first);
    Bath bath = w->plan.has_solids ? bathe(w, first, true) : bathe(w, first, false);
    if (w->plan.has_menisci)
        bath.force = add(bath.force, force_of_tension(w, first, substance.xyz.y));
    const Vec3 open = bath.room;
    const uint lanes = lanes_by_bodies(w, first) & lane_bits(is_wet);
    if (lanes)
        add_walls(w, first, lanes, &bath);
    const float spacing = w->plan.spacing, area = spacing * spacing;
    const Real pressure = load_member(w->now, velocity, first).w,
               ruling = (PRESSURE_PER_PULL / spacing) * substance.xyz.y,
               load = w->plan.has_menisci ? pressure : pressure - ruling,
               deep = ramp(depth_at(w, &bath, load), SURE_DEPTH, GREAT_DEPTH);
    Real inside = inwardness_of(w, first, &bath, pressure, deep);
    /* Toward a surface the pull fades and the pressure with it, which is no load. */
    inside *= ramp(greater(load, -pressure) / (ruling + TINY), LEAST_LOAD, 2.0f * LEAST_LOAD);
    /* A solid cannot slide, so its neighbours lie as unevenly as they may. */
    inside = choose(is_wet, inside, REAL_AT(w->enclosures, first));
    const Vec3 remedy =
        scale(lack_of_lift(&bath, choose(is_linked, LEAST_LINKED_SPREAD, LEAST_SPREAD)), inside);
    Vec3 unpaired =
        add_scaled(remedy, add_scaled(bath.pull, bath.room, (2.0f * area) * pressure), -inside);
    if (first < w->plan.knot_count)
        unpaired =
            add_scaled(unpaired, add_scaled(remedy, bath.lift, inside), -skin_of(w, first, bulk));
    Escape escape = {0};
    if (w->plan.has_mixture && !w->plan.has_menisci) {
        escape = escape_of(w, first, substance);
        unpaired = add_scaled(unpaired, sub(bath.room, open), escape.peeling * area * pressure);
    }
    owe_block(w, first, scale(unpaired, -bulk),
              area * inside * magnitude(pressure) *
                  choose(is_wet, 1.0f, load_block(w->traits, first).xyz.x / w->plan.liquid_mass));

    if (w->plan.has_solids)
        drive_seeps(w, first, add(bath.lift, remedy), pressure,
                    choose(is_wet | is_linked, 0.0f, inside));

    const Real sliding =
        (SLIDE_PER_STRAIN + choose(bath.hard_area > 0.0f, 0.0f, DEEP_SLIDE * deep)) * w->time *
        bath.straining;
    /* One that slid into a contact would spring back with energy that it never had. */
    const Vec3 slide = scale(bath.room, choose(is_wet & (dot3(contact, bath.room) >= 0.0f),
                                               inside * lesser(sliding, MOST_SLIDE), 0.0f));
    /* An even slope of the pressure is no dent, though the neighbours lie to one side. */
    const Real dent = bath.dent - dot3(add(bath.lift, remedy), open) *
                                      choose(is_wet, 1.0f / area, SEEPING_SLOPE / area);
    /* Sliding lowers the density, and the liquid would swell if its pressure did not follow. */
    const Real relief = (2.0f * QUICK_STIFFNESS) * w->plan.modulus * dot3(slide, bath.room);
    return (Flow){scale(add(bath.force, unpaired), bulk),
                  add_scaled(scale(slide, spacing), escape.slip, w->time),
                  REAL_AT(w->stresses, first) + (SMOOTHING_SHARE * w->share * w->firmness) * dent -
                      relief};
}
