/* Solid particles in a liquid. They count in its density by their bulk, and its pressure seeps
 * through them, so that they feel only its slope, as it does. */
#include "features/particles/seeps.cl"
#include "features/particles/walls.cl"

/* A solid is enclosed from the first density to the second. They are low, since solids pack
 * unevenly, so the density less its slope must pass the other two as well. */
#define LEAST_PACKING 0.68f
#define SURE_PACKING 0.78f
#define LEAST_SURROUNDING 0.48f
#define SURE_SURROUNDING 0.58f
#define BED_FADE 0.3f /* In spacings, up to BED_REACH. */
/* The density falls this fast at the top of any bed, since grains pack closer than a liquid. */
#define CHANCE_LACK 0.1f
/* The share of its own pressure that a grain shows a liquid. With all, that would simmer. */
#define OWN_PRESSURE 0.6f

/* 0 at `from`, and 1 at `to`. */
INLINE Real ramp(Real value, float from, float to)
{
    return lesser(greater((value - from) * (1.0f / (to - from)), 0.0f), 1.0f);
}

/* The share of a particle's bulk that is only the liquid which clings to it. The outermost of a
 * soft body lie on its true surface, and with their true bulk would let liquid in between them. So
 * a linked particle has the root of that. */
INLINE Real skin_of(const Swarm *w, uint first, Real bulk)
{
    return choose(lanes_in_use(first, w->plan.knot_count), 1.0f - bulk, 0.0f);
}

/* What to add to the sum of the pressures of a liquid and a solid. As a wall does, one that is
 * open to the air gives back the liquid's own, carried to it as if at rest. */
INLINE Real mirrored_rise(const Swarm *w, uint first, Index other, Mask is_wet, Vec3 apart,
                          Real own, Real others)
{
    const Real liquid = choose(is_wet, own, others), solid = choose(is_wet, others, own);
    const Real weight = choose(is_wet, -load_block(w->traits, first).xyz.x,
                               gather(w->traits, other).xyz.x),
               enclosure =
                   choose(is_wet, gather_real(w->enclosures, other), REAL_AT(w->enclosures, first));
    const Real head =
        weight * dot3(spread(w->plan.gravity), apart) / (w->plan.spacing * w->plan.spacing);
    const Mask is_linked = (is_wet & (index_values(other) < (int)w->plan.knot_count)) |
                           lanes_in_use(first, w->plan.knot_count);
    return (1.0f - enclosure * choose(is_linked, 1.0f, OWN_PRESSURE)) *
           (liquid + limited(head, greater(liquid, 0.0f)) - solid);
}

/* Sums over a particle's neighbours, by their bulk. */
typedef struct Pores {
    Vec3 room;
    Reals seeping;        /* The rate of compression that is due to the flow through gaps. */
    Real burial;          /* The density that is due to grains. */
    Real filling, filled; /* Their ratio is the mean mass of a particle of the liquid round it. */
} Pores;

INLINE void add_to_pores(const Swarm *w, Pores *pores, Index other, Vec3 apart, Real bulk,
                         Real weight, Real slope, Real filling)
{
    const Mask is_grain = (bulk != 1.0f) & (index_values(other) >= (int)w->plan.knot_count);
    pores->room = add_scaled(pores->room, apart, slope);
    pores->burial += choose(is_grain, weight, 0.0f);
    pores->filling += weight * filling;
    pores->filled += choose(filling > 0.0f, weight, 0.0f);
}

/* The slope of a solid's density that is due to a wall, with no liquid between them. */
INLINE float lack_toward(const Wetting *wall, float3 room)
{
    const float lack = max(-dot_product(room, wall->normal), 0.0f),
                chance = CHANCE_LACK * clamp(2.0f * wall->gap - 1.0f, 0.0f, 1.0f);
    return lack * (1.0f - by_chance(lack, chance)) *
           clamp((BED_REACH - wall->gap) * (1.0f / BED_FADE), 0.0f, 1.0f);
}

/* The solid feels only the slope of that pressure, so the ledger bears the reaction. */
INLINE void press_through_pores(const Swarm *w, uint particle, uint body, const Wetting *wall,
                                float area)
{
    const float3 place = w->now[particle].position.xyz;
    const float mass = w->fillings[particle], pressure = pressure_on_wall(w, particle, mass, wall);
    const float3 force = wall->normal * (area * pressure);
    shove_body(w, body, place, force);
    enter_debt(w, in_fixed_point(w, (float4)(force * w->time, 0.0f)));
    soak_face(w, mass, body, arm_in_spacings(w, body, place) - wall->normal * wall->gap,
              wall->normal, area, pressure);
    soak_pore(w, body, wall->normal * area);
}

/* Liquid seeps between a solid and a wall, which makes up what the solid lacks on that side.
 * `cover` is the slope and the density, and the last two are rates of compression. */
STAGE float4 covered_by_beds(const Swarm *w, uint particle, float4 cover, float *rate,
                             float *seeping)
{
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        const Wetting wall = wetting_of(w, particle, brush);
        const float share = lack_toward(&wall, cover.xyz);
        cover += share * (float4)(wall.normal, 1.0f);
        const float3 face = wall.normal * (2.0f * share / w->plan.spacing);
        *rate -= dot_product(face, speed_past(w, particle, brush)) * wall.firmness;
        *seeping -= dot_product(face, w->seeps[particle].xyz);
    }
    return cover;
}

/* Those walls bear its pressure. It must be this substep's: one that lagged would shake them. */
STAGE void press_on_beds(const Swarm *w, uint particle, float3 room)
{
    const float pressure = w->now[particle].velocity.w * w->plan.spacing * w->plan.spacing;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        const Wetting wall = wetting_of(w, particle, brush);
        const float share = lack_toward(&wall, room);
        room += share * wall.normal;
        touch_body(w, brush->body, min(wall.area, 1.0f) * pressure);
        if (is_moving(w, brush->body))
            press_through_pores(w, particle, brush->body, &wall,
                                2.0f * share * w->bulks[particle] * wall.firmness);
        else
            ground_ledger(w, share * pressure);
    }
}

INLINE void press_solids_on_beds(const Swarm *w, uint first, uint lanes, Vec3 room)
{
    Quads rooms;
    to_quads(&rooms, vec4(room, 0.0f));
    for (lanes &= lanes_by_bodies(w, first); lanes;) {
        const uint lane = take_lane(&lanes);
        press_on_beds(w, first + lane, rooms.lane[lane].xyz);
    }
}

/* `room` is the density's downward slope, and `lanes` are the solids. */
INLINE Real enclosure_of_solids(const Swarm *w, uint first, uint lanes, Real density, Vec3 room,
                                Reals *rate, Reals *seeping)
{
    Quads covers;
    to_quads(&covers, vec4(room, density));
    for (lanes &= lanes_by_bodies(w, first); lanes;) {
        const uint lane = take_lane(&lanes);
        covers.lane[lane] = covered_by_beds(w, first + lane, covers.lane[lane], rate->lane + lane,
                                            seeping->lane + lane);
    }
    const Vec4 cover = from_quads(&covers);
    return ramp(cover.w, LEAST_PACKING, SURE_PACKING) *
           ramp(cover.w - length3(cover.xyz), LEAST_SURROUNDING, SURE_SURROUNDING);
}
