/* Solid particles in a liquid. They count in its density by their bulk, and its pressure seeps
 * through them, so that they feel only its slope, as it does. */
#include "particle/walls.cl"

/* A solid is enclosed from the first density to the second. They are low, since solids pack
 * unevenly, so the density less its slope must pass the other two as well. */
#define LEAST_PACKING 0.68f
#define SURE_PACKING 0.78f
#define LEAST_SURROUNDING 0.48f
#define SURE_SURROUNDING 0.58f
#define BED_FADE 0.3f /* In spacings, up to BED_REACH. */
/* The share of its own pressure that a linked particle shows a liquid. With none, a soft body is
 * kept shaking. Grains show none, or the liquid would boil in their gaps. */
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

/* What to add to the sum of the pressures of a liquid and a solid. As a wall does, the solid gives
 * back the liquid's own, carried to it as if at rest. */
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
    return (1.0f - choose(is_linked, OWN_PRESSURE * enclosure, 0.0f)) *
           (liquid + limited(head, greater(liquid, 0.0f)) - solid);
}

/* Liquid seeps between a solid and a still wall, which bears its pressure and makes up what the
 * solid lacks on that side. `cover` is the slope and the density. */
STAGE float4 covered_by_beds(const Swarm *w, uint particle, float4 cover)
{
    const float pressure = w->now[particle].velocity.w * w->plan.spacing * w->plan.spacing;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        if (is_moving(w, brush->body))
            continue;
        const Wetting wall = wetting_of(w, particle, brush);
        const float share = clamp((BED_REACH - wall.gap) * (1.0f / BED_FADE), 0.0f, 1.0f) *
                            max(-dot_product(cover.xyz, wall.normal), 0.0f);
        cover += share * (float4)(wall.normal, 1.0f);
        touch_body(w, brush->body, min(wall.area, 1.0f) * pressure);
        ground_ledger(w, share * pressure);
    }
    return cover;
}

/* `room` is the density's downward slope, and `lanes` are the solids. */
INLINE Real enclosure_of_solids(const Swarm *w, uint first, uint lanes, Real density, Vec3 room)
{
    Quads covers;
    to_quads(&covers, vec4(room, density));
    for (lanes &= lanes_by_bodies(w, first); lanes;) {
        const uint lane = take_lane(&lanes);
        covers.lane[lane] = covered_by_beds(w, first + lane, covers.lane[lane]);
    }
    const Vec4 cover = from_quads(&covers);
    return ramp(cover.w, LEAST_PACKING, SURE_PACKING) *
           ramp(cover.w - length3(cover.xyz), LEAST_SURROUNDING, SURE_SURROUNDING);
}
