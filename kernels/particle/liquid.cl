/* How a liquid flows.
 *
 * Particles that pushed each other apart with their whole pressure would lock, as a heap of balls
 * does. So one that has liquid or walls all round feels only differences in pressure, and is kept
 * evenly spaced by sliding down the slope of the density, which changes no speed. */
#include "particle/bath.cl"

/* A particle is inside from the first density to the second, and from the first depth to the
 * second, which are in spacings. It is deep from the last. */
#define LEAST_DENSITY 0.88f
#define SURE_DENSITY 0.95f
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
/* The pressure that holds off the pull between particles, for a pull of 1 and a spacing of 1. */
#define PRESSURE_PER_PULL 3.83f
/* Of that pressure. A liquid with less load is ruled by its tension, and would boil if inside. */
#define LEAST_LOAD 0.3f
/* A determinant. */
#define LEAST_SPREAD 0.3f

/* What a substep does to a block of a liquid. */
typedef struct Flow {
    Vec3 force, slide;
    Real stress;
} Flow;

/* 0 at `from`, and 1 at `to`. */
INLINE Real ramp(Real value, float from, float to)
{
    return lesser(greater((value - from) * (1.0f / (to - from)), 0.0f), 1.0f);
}

/* How far off the pressure would end, if it kept its slope. */
INLINE Real depth_at(const Swarm *w, const Bath *bath, Real pressure)
{
    return pressure * (w->plan.spacing * w->plan.spacing) / (length3(bath->lift) + TINY);
}

/* From 0 at a free surface to 1. The density leaves out solid particles, so beside them it is 0. */
INLINE Real inwardness_of(const Swarm *w, uint first, const Bath *bath, Real pressure, Real deep)
{
    return choose(
        INT_AT(length_at(w, LIST_OF_GRAINS, first), 0) == 0,
        ramp(REAL_AT(w->densities, first), LEAST_DENSITY, SURE_DENSITY) *
            ramp(depth_at(w, bath, magnitude(pressure)), LEAST_DEPTH, SURE_DEPTH) *
            ramp(length3(bath->room) - DEEP_SLOPE * deep, SURE_SLOPE + DOUBTFUL_SLOPE, SURE_SLOPE) *
            ramp(bath->firmness, LEAST_FIRMNESS, 1.0f),
        0.0f);
}

/* What the lift lacks. The neighbours of one in a thin sheet say nothing of the slope across it. */
INLINE Vec3 lack_of_lift(const Bath *bath)
{
    const Sym3 s = bath->spread;
    const Sym3 minors = {s.yy * s.zz - s.yz * s.yz, s.xx * s.zz - s.xz * s.xz,
                         s.xx * s.yy - s.xy * s.xy, s.xz * s.yz - s.xy * s.zz,
                         s.xy * s.yz - s.xz * s.yy, s.xy * s.xz - s.xx * s.yz};
    const Real determinant = s.xx * minors.xx + s.xy * minors.xy + s.xz * minors.xz;
    return scale(add_scaled(sym_times(minors, bath->lift), bath->lift, -determinant),
                 ramp(determinant, 0.0f, LEAST_SPREAD) / greater(determinant, LEAST_SPREAD));
}

/* It is nothing for those that are not liquid. */
STAGE Flow flow_of(const Swarm *w, uint first, Vec4 substance)
{
    const Mask is_wet = substance.w > 0.0f;
    Bath bath = bathe(w, first);
    const Vec3 open = bath.room;
    const uint lanes = lanes_by_bodies(w, first) & lane_bits(is_wet);
    if (lanes)
        add_walls(w, first, lanes, &bath);
    const float spacing = w->plan.spacing, area = spacing * spacing;
    const Real pressure = choose(is_wet, load_member(w->now, velocity, first).w, 0.0f),
               inner = (PRESSURE_PER_PULL / spacing) * substance.xyz.y, load = pressure - inner,
               deep = ramp(depth_at(w, &bath, load), SURE_DEPTH, GREAT_DEPTH);
    Real inside = choose(is_wet, inwardness_of(w, first, &bath, pressure, deep), 0.0f);
    inside *= ramp(magnitude(load) / (inner + TINY), LEAST_LOAD, 2.0f * LEAST_LOAD);
    const Vec3 remedy = scale(lack_of_lift(&bath), inside);
    const Vec3 unpaired =
        add_scaled(remedy, add_scaled(bath.pull, bath.room, (2.0f * area) * pressure), -inside);
    owe_block(w, first, scale(unpaired, -1.0f), area * inside * magnitude(pressure));

    const Real sliding =
        (SLIDE_PER_STRAIN + choose(bath.hard_area > 0.0f, 0.0f, DEEP_SLIDE * deep)) * w->time *
        bath.straining;
    const Vec3 slide = scale(bath.room, inside * lesser(sliding, MOST_SLIDE));
    /* An even slope of the pressure is no dent, though the neighbours lie to one side. */
    const Real dent = bath.dent - dot3(add(bath.lift, remedy), open) * (1.0f / area);
    /* Sliding lowers the density, and the liquid would swell if its pressure did not follow. */
    const Real relief = (2.0f * QUICK_STIFFNESS) * w->plan.modulus * dot3(slide, bath.room);
    return (Flow){add(bath.force, unpaired), scale(slide, spacing),
                  REAL_AT(w->stresses, first) + (SMOOTHING_SHARE * w->share * w->firmness) * dent -
                      relief};
}
