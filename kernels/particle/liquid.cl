/* The forces within a liquid.
 *
 * Particles that pushed each other apart with their whole pressure would lock, as a heap of balls
 * does. So one that has liquid or walls all round feels only differences in pressure, and is kept
 * evenly spaced by sliding down the slope of the density, which changes no speed. */
#include "particle/pressure.cl"

/* In spacings, and in masses per substep squared. Too few particles to press would merge otherwise.
 */
#define CORE_RADIUS TUNE(8)
#define CORE_STIFFNESS TUNE(9)
/* A particle is inside from the first density to the second, unless the density's slope, which is
 * a half at a surface, lies past the other two. */
#define LEAST_DENSITY TUNE(1)
#define SURE_DENSITY TUNE(2)
#define SURE_SLOPE TUNE(10)
#define MOST_SLOPE TUNE(11)
/* The share of the slope that it slides, for each unit of strain, and at most in a substep. */
#define SLIDE_PER_STRAIN TUNE(13)
#define MOST_SLIDE TUNE(29)
#define LEAST_SPREAD 0.3f
/* Of a dent in the pressure, in a substep. That damps sound and leaves shear alone. */
#define SMOOTHING_SHARE TUNE(16)
/* Eddies smaller than a particle, as a viscosity: in densities, spacings and a pair's speed. */
#define EDDY_VISCOSITY TUNE(12)

/* What a block of particles gets from all round them. */
typedef struct Bath {
    Vec3 force;     /* Each part of it is equal and opposite. */
    Vec3 room;      /* The way in which the density falls, and how fast. */
    Vec3 lift;      /* The force that is due to differences in pressure. */
    Sym3 spread;    /* The lift, over what it should be. It is 1 where neighbours lie evenly. */
    Real dent;      /* How far the pressure is below that of the neighbours. */
    Real straining; /* A rate. */
    Real firmness;  /* Of the faintest wall. */
    Vec3 pull;      /* The part of the force that is due to tension. */
} Bath;

/* What a substep does to a block of a liquid. */
typedef struct Flow {
    Vec3 force, slide;
    Real pressure;
} Flow;

INLINE Sym3 add_outer(Sym3 sum, Vec3 a, Vec3 b)
{
    return (Sym3){sum.xx + a.x * b.x, sum.yy + a.y * b.y, sum.zz + a.z * b.z,
                  sum.xy + a.x * b.y, sum.xz + a.x * b.z, sum.yz + a.y * b.z};
}

INLINE Bath bathe(const Swarm *w, uint first)
{
    const Vec4 position = load_member(w->now, position, first),
               velocity = load_member(w->now, velocity, first);
    const Vec3 substance = gather(w->substances, substances_of(position)).xyz;
    const float spacing = w->plan.spacing, per_length = 1.0f / spacing, area = spacing * spacing;
    const float core =
        CORE_STIFFNESS * w->plan.liquid_mass / (w->plan.substep * w->plan.substep);
    const float eddy = EDDY_VISCOSITY * w->plan.liquid_mass / area;
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    Bath bath = {.firmness = 1.0f};
    for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
        const Index other = listed(entries + k * LIST_TILE);
        const Vec4 place = gather_member(w->now, position, other),
                   speed = gather_member(w->now, velocity, other);
        const Vec3 apart = scale(sub(position.xyz, place.xyz), per_length);
        const Real square = dot3(apart, apart), u = nearness_at(square), slope = kernel_slope_at(u);
        Real viscosity = substance.x, tension = substance.y;
        if (w->plan.has_mixture && any_lane(place.w != position.w)) {
            const Vec3 unlike = gather(w->substances, substances_of(place)).xyz;
            viscosity = lesser(viscosity, unlike.x);
            tension = choose(unlike.y == tension & unlike.x == substance.x, tension, 0.0f);
        }
        const Real closing = dot3(sub(speed.xyz, velocity.xyz), apart) / (square + 0.001f);
        const Real crowding = greater(1.0f - square * (1.0f / (CORE_RADIUS * CORE_RADIUS)), 0.0f);
        const Real drag = greater(viscosity * drag_weight_at(u),
                                  (10.0f * slope) * (w->plan.least_viscosity + eddy * magnitude(closing)));
        bath.force =
            add_scaled(bath.force, apart, drag * closing + core * crowding);
        const Vec3 face = scale(apart, slope);
        bath.room = add(bath.room, face);
        bath.pull = add_scaled(bath.pull, apart, u * tension);
        bath.lift = add_scaled(bath.lift, face, speed.w - velocity.w);
        bath.dent += slope * (speed.w - velocity.w);
        bath.spread = add_outer(bath.spread, face, apart);
        bath.straining += slope * magnitude(closing);
    }
    bath.lift = scale(bath.lift, area);
    bath.pull = scale(bath.pull, -spacing);
    bath.force = add_scaled(add_scaled(add(bath.lift, bath.pull), bath.force, spacing), bath.room,
                            (2.0f * area) * velocity.w);
    bath.straining *= per_length;
    return bath;
}

INLINE void add_walls(const Swarm *w, uint first, uint lanes, Bath *bath)
{
    Quads forces = {0}, rooms = {0}, lifts = {0}, diagonals = {0}, shears = {0};
    while (lanes) {
        const uint lane = take_lane(&lanes);
        const Dip dip = meet_walls(w, first + lane);
        forces.lane[lane] = (float4)(dip.force, 1.0f - dip.firmness);
        rooms.lane[lane].xyz = dip.room;
        lifts.lane[lane].xyz = dip.lift;
        diagonals.lane[lane].xyz = dip.diagonal;
        shears.lane[lane].xyz = dip.shear;
    }
    const Vec4 force = from_quads(&forces);
    const Vec3 diagonal = from_quads(&diagonals).xyz, shear = from_quads(&shears).xyz;
    const Sym3 own = bath->spread;
    bath->force = add(bath->force, force.xyz);
    bath->room = add(bath->room, from_quads(&rooms).xyz);
    bath->lift = add(bath->lift, from_quads(&lifts).xyz);
    bath->spread = (Sym3){own.xx + diagonal.x, own.yy + diagonal.y, own.zz + diagonal.z,
                          own.xy + shear.x,    own.xz + shear.y,    own.yz + shear.z};
    bath->firmness = 1.0f - force.w;
}

/* 0 at `from`, and 1 at `to`. */
INLINE Real ramp(Real value, float from, float to)
{
    return lesser(greater((value - from) * (1.0f / (to - from)), 0.0f), 1.0f);
}

/* From 0 at a free surface to 1. The density leaves out solid particles, so beside them it is 0. */
INLINE Real inwardness_of(const Swarm *w, uint first, const Bath *bath)
{
    return choose(INT_AT(length_at(w, LIST_OF_GRAINS, first), 0) == 0,
                  ramp(REAL_AT(w->densities, first), LEAST_DENSITY, SURE_DENSITY) *
                      ramp(length3(bath->room), MOST_SLOPE, SURE_SLOPE) *
                      ramp(magnitude(load_member(w->now, velocity, first).w) * (w->plan.spacing * w->plan.spacing) / (length3(bath->lift) + TINY), TUNE(27), TUNE(28)) *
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
STAGE Flow flow_of(const Swarm *w, uint first, Mask is_wet)
{
    Bath bath = bathe(w, first);
    const Vec3 open = bath.room;
    const uint lanes = lanes_by_bodies(w, first) & lane_bits(is_wet);
    if (lanes)
        add_walls(w, first, lanes, &bath);
    const float area = w->plan.spacing * w->plan.spacing;
    const Real pressure = choose(is_wet, load_member(w->now, velocity, first).w, 0.0f),
               inside = choose(is_wet, inwardness_of(w, first, &bath), 0.0f);
    const Vec3 remedy = scale(lack_of_lift(&bath), TUNE(15) * inside);
    const Vec3 unpaired = add_scaled(remedy, add_scaled(bath.pull, bath.room, (2.0f * area) * pressure), -inside);
    owe_block(w, first, scale(unpaired, -1.0f), area * inside * magnitude(pressure));
    /* An even slope of the pressure is no dent, though the neighbours lie to one side. */
    const Real dent = bath.dent - dot3(add(bath.lift, remedy), open) * (1.0f / area);
    const Real sliding = lesser(TUNE(7) * w->share + SLIDE_PER_STRAIN * w->time * bath.straining, MOST_SLIDE);
    const Vec3 slide = scale(bath.room, inside * sliding);
    return (Flow){add(bath.force, unpaired), scale(slide, w->plan.spacing),
                  REAL_AT(w->stresses, first) - TUNE(37) * w->plan.modulus * dot3(slide, bath.room) + (SMOOTHING_SHARE * w->share) * (inside + TUNE(20) * (1.0f - inside)) * dent};
}
