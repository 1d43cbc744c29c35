/* What a particle of a liquid gets from its neighbours and its walls. */
#include "features/particles/pressure.cl"

/* In spacings, and in masses per substep squared. Too few particles to press would merge otherwise.
 */
#define CORE_RADIUS 0.65f
#define CORE_STIFFNESS 0.04f
/* Eddies smaller than a particle, as a viscosity: in densities, spacings and a pair's speed. */
#define EDDY_VISCOSITY 0.02f
/* Particles jostle most at a surface. The least viscosity is this many times more there, and fades
 * over this many spacings. */
#define SURFACE_DAMPING 8.0f
#define DAMPED_DEPTH 4.0f
/* In masses per substep. The jostling of a liquid would keep a soft body ringing in it. */
#define SODDEN_DAMPING 0.2f
#define MOST_DRAG 0.1f /* Likewise, between a liquid and a solid. */

/* What a block of particles gets from all round them. */
typedef struct Bath {
    Vec3 force;     /* Each part of it is equal and opposite. */
    Vec3 room;      /* The way in which the density falls, and how fast. */
    Vec3 lift;      /* The force that is due to differences in pressure. */
    Sym3 spread;    /* The lift, over what it should be. It is 1 where neighbours lie evenly. */
    Real dent;      /* How far the pressure is below that of the neighbours. */
    Real straining; /* A rate. */
    Real hard_area; /* On which it presses on hard walls. */
    Real firmness;  /* Of the faintest wall. */
    Vec3 pull;      /* The part of the force that is due to tension, or to mirroring. */
} Bath;

INLINE Sym3 add_outer(Sym3 sum, Vec3 a, Vec3 b)
{
    return (Sym3){sum.xx + a.x * b.x, sum.yy + a.y * b.y, sum.zz + a.z * b.z,
                  sum.xy + a.x * b.y, sum.xz + a.x * b.z, sum.yz + a.y * b.z};
}

/* `has_solids` is a constant, so that a liquid on its own pays nothing for them. */
INLINE Bath bathe(const Swarm *w, uint first, bool has_solids)
{
    const Vec4 position = load_member(w->now, position, first),
               velocity = load_member(w->now, velocity, first);
    const Vec4 substance = gather(w->substances, substances_of(position));
    const Mask is_wet = substance.w > 0.0f;
    const Mask is_linked = lanes_in_use(first, w->plan.knot_count);
    const float spacing = w->plan.spacing, per_length = 1.0f / spacing, area = spacing * spacing;
    const float core = CORE_STIFFNESS * w->plan.liquid_mass / (w->plan.substep * w->plan.substep);
    const Real heft = load_block(w->traits, first).xyz.x / bulks_of(w, first);
    const Real pull = w->plan.has_menisci ? 0.0f : substance.xyz.y;
    const float eddy = EDDY_VISCOSITY * w->plan.liquid_mass / area;
    const float per_head =
        area / (DAMPED_DEPTH * w->plan.liquid_mass * length_of(w->plan.gravity.xyz) + TINY);
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    Bath bath = {.firmness = 1.0f};
    for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
        const Index other = listed(entries + k * LIST_TILE);
        const Vec4 place = gather_member(w->now, position, other),
                   speed = gather_member(w->now, velocity, other);
        const Vec3 apart = scale(sub(position.xyz, place.xyz), per_length);
        const Real square = dot3(apart, apart), u = nearness_at(square);
        Real slope = kernel_slope_at(u), viscosity = substance.xyz.x, tension = pull;
        Mask meets_wet = is_wet;
        if ((has_solids || w->plan.has_mixture) && any_lane(place.w != position.w)) {
            const Vec4 unlike = gather(w->substances, substances_of(place));
            meets_wet = unlike.w > 0.0f;
            viscosity = choose(is_wet & meets_wet, lesser(viscosity, unlike.xyz.x),
                               viscosity + unlike.xyz.x);
            tension = choose(unlike.xyz.y == substance.xyz.y & unlike.xyz.x == substance.xyz.x,
                             tension, 0.0f);
        }
        const Real closing = dot3(sub(speed.xyz, velocity.xyz), apart) / (square + 0.001f);
        const Real crowding = greater(1.0f - square * (1.0f / (CORE_RADIUS * CORE_RADIUS)), 0.0f);
        const Real shallow =
                       greater(1.0f - magnitude(greater(speed.w, velocity.w)) * per_head, 0.0f),
                   least = w->plan.least_viscosity * (1.0f + SURFACE_DAMPING * shallow) +
                           eddy * magnitude(closing),
                   drag = greater(viscosity * drag_weight_at(u), 10.0f * slope * least);
        Real push = drag * closing + core * crowding;
        Real rise = speed.w - velocity.w;
        if (has_solids) {
            const Real bulk = gather_real(w->bulks, other);
            slope *= bulk;
            /* No drag may be more than the lighter of the two can bear. */
            const Real rate =
                lesser(heft, gather(w->traits, other).xyz.x / bulk) / (w->plan.substep * spacing);
            const Mask is_sodden = is_linked & (index_values(other) < (int)w->plan.knot_count) &
                                   (lesser(velocity.w, speed.w) > 0.0f);
            const Real rub = choose(is_wet | meets_wet, bulk * lesser(drag, MOST_DRAG * rate * u),
                                    choose(is_sodden, SODDEN_DAMPING * rate * slope, 0.0f));
            push = choose(is_wet & meets_wet, push, rub * closing);
            if (any_lane(is_wet != meets_wet)) {
                const Real mirrored =
                    mirrored_rise(w, first, other, is_wet, apart, velocity.w, speed.w);
                rise += choose(is_wet & !meets_wet, mirrored, 0.0f);
                bath.pull =
                    add_scaled(bath.pull, apart,
                               choose(meets_wet & !is_wet, -spacing * slope * mirrored, 0.0f));
            }
        }
        bath.force = add_scaled(bath.force, apart, push);
        const Vec3 face = scale(apart, slope);
        bath.room = add(bath.room, face);
        bath.pull = add_scaled(bath.pull, apart, u * tension);
        bath.lift = add_scaled(bath.lift, face, rise);
        bath.dent += slope * rise;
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
        rooms.lane[lane] = (float4)(dip.room, dip.hard_area);
        lifts.lane[lane].xyz = dip.lift;
        diagonals.lane[lane].xyz = dip.diagonal;
        shears.lane[lane].xyz = dip.shear;
    }
    const Vec4 force = from_quads(&forces), room = from_quads(&rooms);
    const Vec3 diagonal = from_quads(&diagonals).xyz, shear = from_quads(&shears).xyz;
    const Sym3 own = bath->spread;
    bath->force = add(bath->force, force.xyz);
    bath->room = add(bath->room, room.xyz);
    bath->lift = add(bath->lift, from_quads(&lifts).xyz);
    bath->spread = (Sym3){own.xx + diagonal.x, own.yy + diagonal.y, own.zz + diagonal.z,
                          own.xy + shear.x,    own.xz + shear.y,    own.yz + shear.z};
    bath->hard_area = room.w;
    bath->firmness = 1.0f - force.w;
}
