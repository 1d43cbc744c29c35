/* Liquids. Density is counted in particles, not mass, so that unlike liquids meet cleanly. The
 * pressure undoes as much of an excess as one substep safely can.
 *
 * Particles that pushed each other apart with their whole pressure would lock, as a heap of balls
 * does. So one that has liquid or walls all round feels only differences in pressure, and is kept
 * evenly spaced by sliding down the slope of the density, which changes no speed. */
#include "particle/walls.cl"

/* In spacings, and in masses per substep squared. Too few particles to press would merge otherwise.
 */
#define CORE_RADIUS 0.65f
#define CORE_STIFFNESS 0.04f
/* How full a neighbourhood is at which a particle begins to count as inside, and is wholly so. */
#define LEAST_FULLNESS TUNE(1)
#define SURE_FULLNESS TUNE(2)
/* The share of the slope that it slides, for each unit of strain, and at most in a substep. */
#define SLIDE_PER_STRAIN TUNE(13)
#define MOST_SLIDE 0.2f
#define SLIGHT_WALL 0.001f

STAGE void find_pressures(const Swarm *w, uint first)
{
    const Vec4 own = load_member(w->now, position, first);
    const Vec4 substance = gather(w->substances, substances_of(own));
    if (!any_lane(substance.w > 0.0f))
        return;
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    const uint count = longest_in_block(w, LIST_OF_LIQUID, first);
    const Int length = INT_AT(length_at(w, LIST_OF_LIQUID, first), 0);
    const float per_area = 1.0f / (w->plan.spacing * w->plan.spacing);
    Real sum = kernel_at(1.0f);
    for (uint k = 0; k < count; k++) {
        const Vec3 apart =
            sub(own.xyz, gather_member(w->now, position, listed(entries + k * LIST_TILE)).xyz);
        sum += choose(length > (int)k, kernel_at(nearness_at(dot3(apart, apart) * per_area)), 0.0f);
    }
    Reals excess = {sum - 1.0f};
    for (uint lanes = lanes_by_bodies(w, first) & lane_bits(substance.w > 0.0f); lanes;) {
        const uint lane = take_lane(&lanes);
        excess.lane[lane] += density_of_walls(w, first + lane);
    }
    const Reals pressure = {greater(w->plan.modulus * (excess.all + REAL_AT(w->allowances, first)), -substance.xyz.z)};
    FOR_EACH_LANE (lane)
        ((__global float *)&w->now[first + lane].velocity)[3] = pressure.lane[lane];
}

/* What a block of particles gets from all round them. */
typedef struct Bath {
    Vec3 force;     /* Of their neighbours alone, each equal and opposite. */
    Vec3 room;      /* The way in which the density falls, and how fast. */
    Vec3 lift;      /* The force that is due to differences in pressure. */
    Sym3 spread;    /* The lift, over what it should be. It is 1 where neighbours lie evenly. */
    Real dent;      /* How far the pressure is below that of the neighbours. */
    Real straining; /* A rate. */
    Real walled;    /* The walls' part of the density. */
    Real firmness; Vec3 wn;
} Bath;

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
    const float spacing = w->plan.spacing, per_length = 1.0f / spacing;
    const float core = CORE_STIFFNESS * w->plan.liquid_mass * spacing / (w->time * w->time);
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
        const Real closing = slope * dot3(sub(speed.xyz, velocity.xyz), apart) / (square + 0.001f);
        const Real crowding = greater(1.0f - square * (1.0f / (CORE_RADIUS * CORE_RADIUS)), 0.0f);
        bath.force = add_scaled(
            bath.force, apart,
            (10.0f * spacing) * greater(viscosity, w->plan.least_viscosity) * closing +
                (core * crowding - (u * u) * (spacing * tension)));
        const Vec3 face = scale(apart, slope);
        bath.room = add(bath.room, face);
        bath.lift = add_scaled(bath.lift, face, speed.w - velocity.w);
        bath.dent += slope * (speed.w - velocity.w);
        bath.spread = add_outer(bath.spread, face, apart);
        bath.straining += magnitude(closing);
    }
    bath.lift = scale(bath.lift, spacing * spacing);
    bath.force = add_scaled(add(bath.force, bath.lift), bath.room,
                            (2.0f * spacing * spacing) * velocity.w);
    bath.straining *= per_length;
    return bath;
}

INLINE void add_walls(const Swarm *w, uint first, uint lanes, Bath *bath)
{
    Quads rooms = {0}, lifts = {0}, diagonals = {0}, shears = {0};
    while (lanes) {
        const uint lane = take_lane(&lanes);
        const Dip dip = dip_of(w, first + lane);
        rooms.lane[lane] = (float4)(dip.room, dip.density);
        lifts.lane[lane] = (float4)(dip.lift, 1.0f - dip.firmness);
        diagonals.lane[lane].xyz = dip.diagonal;
        shears.lane[lane].xyz = dip.shear;
    }
    const Vec4 room = from_quads(&rooms), lift = from_quads(&lifts);
    const Vec3 diagonal = from_quads(&diagonals).xyz, shear = from_quads(&shears).xyz;
    const Sym3 own = bath->spread;
    bath->room = add(bath->room, room.xyz);
    bath->lift = add(bath->lift, lift.xyz);
    bath->spread = (Sym3){own.xx + diagonal.x, own.yy + diagonal.y, own.zz + diagonal.z,
                          own.xy + shear.x,    own.xz + shear.y,    own.yz + shear.z};
    bath->walled = room.w;bath->wn=direction(room.xyz);
    bath->firmness = 1.0f - lift.w;
}

INLINE Vec3 force_of_walls_on_block(const Swarm *w, uint first, uint lanes, Vec3 remedy)
{
    Quads remedies, forces = {0};
    to_quads(&remedies, vec4(remedy, 0.0f));
    while (lanes) {
        const uint lane = take_lane(&lanes);
        forces.lane[lane].xyz = force_of_walls(w, first + lane, remedies.lane[lane].xyz);
    }
    return from_quads(&forces).xyz;
}

/* From 0 at a free surface to 1. The density leaves out solid particles, so beside them it is 0. */
INLINE Real inwardness_of(const Swarm *w, uint first, const Bath *bath)
{
    const Sym3 spread = bath->spread;
    const Real fullness = (spread.xx + spread.yy + spread.zz + 2.0f * bath->walled) * (1.0f / 3.0f);
    const Real share = (fullness - LEAST_FULLNESS) * (1.0f / (SURE_FULLNESS - LEAST_FULLNESS));
    return choose(INT_AT(length_at(w, LIST_OF_GRAINS, first), 0) == 0,
                  lesser(greater(share, 0.0f), 1.0f) *
                      greater(1.0f - (1.0f - bath->firmness) * (1.0f / FIRM_ENOUGH), 0.0f),
                  0.0f);
}

/* What the lift lacks: the first terms of the spread's inverse, which stay bounded. */
INLINE Vec3 lack_of_lift(const Bath *bath)
{
    Vec3 lack = zero3(), term = bath->lift;
    UNROLL
    for (uint i = 0; i < 3; i++) {
        term = sub(term, sym_times(bath->spread, term));
        lack = add(lack, term);
    }
    return lack;
}

/* It is nothing for those that are not liquid. */
STAGE Vec3 force_on_liquid(const Swarm *w, uint first, Mask is_wet, Vec3 *slide)
{
    Bath bath = bathe(w, first);
    const Vec3 room = bath.room;
    const uint lanes = lanes_by_bodies(w, first) & lane_bits(is_wet);
    if (lanes)
        add_walls(w, first, lanes, &bath);
    const float spacing = w->plan.spacing;
    const Real inside = inwardness_of(w, first, &bath),
               even = TUNE(23) * inside * (spacing * spacing) * load_member(w->now, velocity, first).w;
    /* A particle that barely feels a wall leaves it little of the reaction. */
    const Real per_density = 1.0f / (bath.walled + SLIGHT_WALL);
    Vec3 remedy = scale(lack_of_lift(&bath), TUNE(15) * inside);
    const Real dent = bath.dent - dot3(add(bath.lift, remedy), room) * (1.0f / (spacing * spacing));
    REAL_AT(w->allowances, first) =
        limited(REAL_AT(w->allowances, first) * (1.0f - TUNE(18) - TUNE(19) * (1.0f - inside)) - load_member(w->now, velocity, first).w * (TUNE(18) * TUNE(33) / w->plan.modulus) +
                    inside * dent * (TUNE(16) / w->plan.modulus), TUNE(20));
    const Vec3 unpaired =
        add_scaled(scale(remedy, TUNE(23) * SLIGHT_WALL * per_density), bath.room, -2.0f * even);
    owe_block(w, first, scale(unpaired, -1.0f), inside*fabs(load_member(w->now, velocity, first).w)*spacing*spacing);
    *slide = scale(bath.room, inside * spacing * lesser(greater(load_member(w->now, velocity, first).w * (1.0f / (TUNE(21) * w->plan.modulus)) - TUNE(22), 0.0f), 1.0f) *
                                  lesser(TUNE(0) + SLIDE_PER_STRAIN * w->time * bath.straining, MOST_SLIDE));
    Vec3 force = add(bath.force, unpaired);
    if (TUNE(34) > 0) {//RK
        __global Sample *old = w->stresses + (w->substep % 2) * w->plan.count, *new = w->stresses + (1 - w->substep % 2) * w->plan.count;
        if (w->substep == 0) old = w->stresses + (w->world->stepping.substeps % 2) * w->plan.count;
        Sym3 s = bath.spread;
        const Real lack = lesser(greater(3.0f - s.xx - s.yy - s.zz, 0.0f), 3.0f * bath.walled) * .5f;
        s = add_outer(s, bath.wn, scale(bath.wn, -lack));
        const Real mean = (s.xx + s.yy + s.zz) / 3.0f, q = -TUNE(34) * inside * load_member(w->now, velocity, first).w * spacing * spacing;
        const Vec3 position = load_member(w->now, position, first).xyz, diagonal = load_member(old, position, first).xyz, shear = load_member(old, velocity, first).xyz;
        __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
        for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
            const Index other = listed(entries + k * LIST_TILE);
            const Vec3 apart = scale(sub(position, gather_member(w->now, position, other).xyz), 1.0f / spacing);
            const Vec3 a = add(diagonal, gather_member(old, position, other).xyz), b = add(shear, gather_member(old, velocity, other).xyz);
            force = add_scaled(force, sym_times((Sym3){a.x,a.y,a.z,b.x,b.y,b.z}, apart), kernel_slope_at(nearness_at(dot3(apart, apart))));
        }
        if (old != new) {
        store_member(new, position, first, vec4(scale(vec3(s.xx-mean,s.yy-mean,s.zz-mean), q), 0.0f));
        store_member(new, velocity, first, vec4(scale(vec3(s.xy,s.xz,s.yz), q), 0.0f));}
        const Real nn = dot3(bath.wn, sym_times((Sym3){diagonal.x,diagonal.y,diagonal.z,shear.x,shear.y,shear.z}, bath.wn));
        remedy = add_scaled(remedy, sub(bath.room, room), 2.0f * nn);
    }//RK
    return lanes ? add(force, force_of_walls_on_block(w, first, lanes, scale(remedy, per_density)))
                 : force;
}
