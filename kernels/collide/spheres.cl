/* Sphere against sphere or box. A sphere is a box of no size with a rounded skin, so one test
 * serves both. */
#include "collide/box_face.cl"
#include "collide/manifold.cl"

/* The way from a box to a point in its frame, and the distance, which is negative inside. */
INLINE Vec4 away_from_box(Vec3 point, Vec3 half_edges)
{
    const Vec3 outside = sub(point, vec3(limited(point.x, half_edges.x), limited(point.y, half_edges.y),
                                         limited(point.z, half_edges.z)));
    const Real distance = length3(outside);

    const Vec3 depth = sub(half_edges, magnitudes(point));
    const Mask by_x = depth.x < lesser(depth.y, depth.z);
    const MainAxis exit = {by_x, (depth.y < depth.z) & !by_x};
    const Vec3 way_out = pick3(exit, vec3(sign_of(point.x), 0.0f, 0.0f),
                               vec3(0.0f, sign_of(point.y), 0.0f), vec3(0.0f, 0.0f, sign_of(point.z)));

    const Mask is_outside = distance > 0.0f;
    return vec4(choose3(is_outside, scale(outside, 1.0f / (distance + TINY)), way_out),
                choose(is_outside, distance, -least(depth)));
}

STAGE void collide_spheres(const State *s, uint first)
{
    const PairBlock pairs = load_due_pairs(s, LIST_SPHERES, first);
    const Vec4 shape_a = gather(s->shape, pairs.a), shape_b = gather(s->shape, pairs.b);
    const Quat turn_a = gather(s->orientation, pairs.a), turn_b = gather(s->orientation, pairs.b);
    const Vec3 b_to_a = sub(gather(s->position, pairs.a).xyz, gather(s->position, pairs.b).xyz);

    const Mask ball_is_a = shape_a.w > 0.0f;
    const Real toward_ball = choose(ball_is_a, 1.0f, -1.0f);
    const Quat box_turn =
        vec4(choose3(ball_is_a, turn_b.xyz, turn_a.xyz), choose(ball_is_a, turn_b.w, turn_a.w));
    const Vec4 away = away_from_box(turned(conjugate(box_turn), scale(b_to_a, toward_ball)),
                                    choose3(ball_is_a, shape_b.xyz, shape_a.xyz));
    const Real gap = away.w - shape_a.w - shape_b.w;

    Manifold manifold;
    manifold.normal = scale(turned(box_turn, away.xyz), toward_ball);
    const Vec3 on_a = scale(manifold.normal, -shape_a.w);
    const Vec3 on_b = sub(scale(manifold.normal, shape_b.w), b_to_a);
    manifold.point[0] = vec4(choose3(ball_is_a, on_a, on_b), gap);
    UNROLL
    for (uint k = 1; k < MAX_POINTS; k++)
        manifold.point[k] = vec4(zero3(), FAR);
    add_manifolds(s, &pairs, record_gaps(s, &pairs, gap), &manifold);
}
