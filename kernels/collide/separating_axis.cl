/* The separating-axis test of two boxes, in the frame of box b. */
#include "collide/margins.cl"
#include "core/vector.cl"

typedef struct Boxes {
    Mat3 axes;   /* Of a. */
    Vec3 centre; /* Of a. */
    Vec3 half_a, half_b;
} Boxes;

typedef struct Axis {
    Vec3 normal; /* From b to a. */
    Real gap;    /* Negative when they overlap along it. */
} Axis;

INLINE Real smaller_inner_radius(const Boxes *boxes)
{
    return lesser(least(boxes->half_a), least(boxes->half_b));
}

/* `other` must win by `lead`. */
INLINE Axis wider(Axis axis, Axis other, Real lead)
{
    const Mask wins = other.gap > axis.gap + lead;
    return (Axis){choose3(wins, other.normal, axis.normal), choose(wins, other.gap, axis.gap)};
}

INLINE Axis widest_of_three(Mat3 normals, Vec3 gaps)
{
    return wider(wider((Axis){normals.z, gaps.z}, (Axis){normals.x, gaps.x}, 0.0f),
                 (Axis){normals.y, gaps.y}, 0.0f);
}

INLINE Mat3 axis_magnitudes(const Boxes *boxes)
{
    return (Mat3){magnitudes(boxes->axes.x), magnitudes(boxes->axes.y), magnitudes(boxes->axes.z)};
}

INLINE Vec3 gaps_across_b(const Boxes *boxes)
{
    return sub(sub(magnitudes(boxes->centre), boxes->half_b),
               transform(axis_magnitudes(boxes), boxes->half_a));
}

INLINE Axis widest_face_of_b(const Boxes *boxes, Vec3 gaps)
{
    const Vec3 c = boxes->centre;
    const Mat3 normals = {vec3(sign_of(c.x), 0.0f, 0.0f), vec3(0.0f, sign_of(c.y), 0.0f),
                          vec3(0.0f, 0.0f, sign_of(c.z))};
    return widest_of_three(normals, gaps);
}

/* The normal may point either way. */
INLINE Axis widest_face_of_a(const Boxes *boxes)
{
    const Vec3 apart = magnitudes(transform_back(boxes->axes, boxes->centre));
    const Vec3 reach_of_b = transform_back(axis_magnitudes(boxes), boxes->half_b);
    return widest_of_three(boxes->axes, sub(sub(apart, boxes->half_a), reach_of_b));
}

/* Squared and signed, which orders like the gap itself and saves nine square roots. Nearly
 * parallel edges give no direction to trust, and the faces cover that case. */
INLINE Real signed_square(Real scaled_gap, Real length2)
{
    return choose(length2 > 1e-4f, scaled_gap * magnitude(scaled_gap) / length2, -FAR);
}

/* An edge of a crossed with b's three edges; `p` and `q` are a's other two axes. */
INLINE Axis widest_across_edge(const Boxes *boxes, Vec3 edge, Vec3 p, Real half_p, Vec3 q,
                               Real half_q)
{
    const Vec3 e = magnitudes(edge);
    const Vec3 h = boxes->half_b;
    const Vec3 reach_of_a = add_scaled(scale(magnitudes(q), half_p), magnitudes(p), half_q);
    const Vec3 reach_of_b =
        vec3(h.y * e.z + h.z * e.y, h.z * e.x + h.x * e.z, h.x * e.y + h.y * e.x);
    const Vec3 gaps = sub(sub(magnitudes(cross3(edge, boxes->centre)), reach_of_a), reach_of_b);
    const Mat3 normals = {vec3(0.0f, -edge.z, edge.y), vec3(edge.z, 0.0f, -edge.x),
                          vec3(-edge.y, edge.x, 0.0f)};
    return widest_of_three(normals, vec3(signed_square(gaps.x, e.y * e.y + e.z * e.z),
                                         signed_square(gaps.y, e.z * e.z + e.x * e.x),
                                         signed_square(gaps.z, e.x * e.x + e.y * e.y)));
}

/* The normal may point either way. */
INLINE Axis widest_edge_pair(const Boxes *boxes)
{
    const Mat3 a = boxes->axes;
    const Vec3 h = boxes->half_a;
    Axis axis = widest_across_edge(boxes, a.x, a.y, h.y, a.z, h.z);
    axis = wider(axis, widest_across_edge(boxes, a.y, a.z, h.z, a.x, h.x), 0.0f);
    axis = wider(axis, widest_across_edge(boxes, a.z, a.x, h.x, a.y, h.y), 0.0f);
    return (Axis){direction(axis.normal), sign_of(axis.gap) * sqrt(magnitude(axis.gap))};
}

/* Of all fifteen axes. Ties go to faces, so that a resting box keeps its normal. */
INLINE Axis widest_axis(const Boxes *boxes)
{
    const Real lead = TIE_TOLERANCE * smaller_inner_radius(boxes);
    Axis axis = widest_face_of_b(boxes, gaps_across_b(boxes));
    axis = wider(axis, widest_face_of_a(boxes), lead);
    axis = wider(axis, widest_edge_pair(boxes), lead);
    return (Axis){scale(axis.normal, sign_of(dot3(axis.normal, boxes->centre))), axis.gap};
}
