/* Sphere against sphere or box. A sphere is a box of no size with a rounding, so one test
 * serves both. */
#include "collide/box_face.cl"
#include "collide/flight.cl"
#include "collide/manifold.cl"

/* The way from a box to a point in its frame, and the distance, which is negative inside. */
INLINE Vec4 away_from_box(Vec3 point, Vec3 half_edges)
{
    const Vec3 outside =
        sub(point, vec3(limited(point.x, half_edges.x), limited(point.y, half_edges.y),
                        limited(point.z, half_edges.z)));
    const Real distance = length3(outside);

    const Vec3 depth = sub(half_edges, magnitudes(point));
    const Mask by_x = depth.x < lesser(depth.y, depth.z);
    const MainAxis exit = {by_x, (depth.y < depth.z) & !by_x};
    const Vec3 way_out =
        pick3(exit, vec3(sign_of(point.x), 0.0f, 0.0f), vec3(0.0f, sign_of(point.y), 0.0f),
              vec3(0.0f, 0.0f, sign_of(point.z)));

    const Mask is_outside = distance > 0.0f;
    return vec4(choose3(is_outside, scale(outside, 1.0f / (distance + TINY)), way_out),
                choose(is_outside, distance, -least(depth)));
}

/* A pair as its ball against its box, in the box's frame. */
typedef struct Rounded {
    Mask ball_is_a;
    Quat box_turn;
    Vec3 half_edges;
    Real radius_a, radius_b;
} Rounded;

/* The normal from b to a, and the gap. */
INLINE Vec4 rounded_gap(const Rounded *pair, Vec3 b_to_a)
{
    const Real toward_ball = choose(pair->ball_is_a, 1.0f, -1.0f);
    const Vec4 away = away_from_box(scale(b_to_a, toward_ball), pair->half_edges);
    return vec4(scale(away.xyz, toward_ball), away.w - pair->radius_a - pair->radius_b);
}

INLINE Rounded load_rounded(const State *s, const PairBlock *pairs, bool are_cores)
{
    const Vec4 whole_a = gather(s->shape, pairs->a), shape_b = gather(s->shape, pairs->b);
    const Vec4 shape_a = are_cores ? vec4(zero3(), least(whole_a.xyz)) : whole_a;
    const Mask ball_is_a = shape_a.w > 0.0f;
    return (Rounded){
        ball_is_a,
        choose4(ball_is_a, gather(s->orientation, pairs->b), gather(s->orientation, pairs->a)),
        choose3(ball_is_a, shape_b.xyz, shape_a.xyz), shape_a.w, shape_b.w};
}

/* For LIST_CORES, the sphere is the ball inside box a. */
STAGE void collide_spheres(const State *s, uint list, uint first)
{
    const bool are_cores = list == LIST_CORES;
    const PairBlock pairs = load_due_pairs(s, list, first);
    const Rounded pair = load_rounded(s, &pairs, are_cores);
    const Quat into_box = conjugate(pair.box_turn);
    const Vec3 start = turned(into_box, offsets_between(s, pairs.a, pairs.b));
    Vec4 found = rounded_gap(&pair, start);
    const Mask is_near = are_cores ? pairs.in_use : record_gaps(s, &pairs, found.w);

    /* A round body's normal turns with every bit of travel, so every closing pair is flown. */
    Flight flight = begin_flight(s, &pairs, is_near, into_box);
    for (uint i = 0; i < FLIGHT_ITERATIONS && fly_on(&flight, found.xyz, found.w); i++)
        found = choose4(flight.share > 0.0f, rounded_gap(&pair, flown(&flight, start)), found);
    const Real crossed = gap_flown(&flight, found.xyz);

    Manifold manifold;
    manifold.normal = turned(pair.box_turn, found.xyz);
    manifold.b_to_a = turned(pair.box_turn, flown(&flight, start));
    const Vec3 on_a = scale(manifold.normal, -pair.radius_a);
    const Vec3 on_b = sub(scale(manifold.normal, pair.radius_b), manifold.b_to_a);
    manifold.point[0] = vec4(choose3(pair.ball_is_a, on_a, on_b), found.w + crossed);
    manifold.least_separation = manifold.point[0].w;
    UNROLL
    for (uint k = 1; k < MAX_POINTS; k++)
        manifold.point[k] = vec4(zero3(), FAR);
    add_manifolds(s, &pairs, is_near & (crossed >= 0.0f), are_cores, &manifold);
}
