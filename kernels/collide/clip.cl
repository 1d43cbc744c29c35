/* Contact points of two boxes with a known normal, in the frame of box b.
 *
 * Take the face of each that looks most nearly at the other, and view both along the normal: the
 * points are the corners of their overlap. That covers face, edge and corner contacts alike, with
 * no branch, so any mix of them can share a vector. */
#include "collide/box_face.cl"
#include "collide/separating_axis.cl"
#include "shared/contact.h"

/* Where each edge of a's face enters and leaves b's face, and the corners of b's face. */
enum {
    CANDIDATES = 12
};

/* In tolerances. Points closer than this to another, or to a line through two, add nothing. */
#define DISTINCT 20.0f

/* In all of this file, a point is (x, y) on b's face, and its separation along the normal in z.
 * A candidate that does not exist is FAR away. */

/* Never near zero, for dividing by an edge that has no extent along an axis. */
INLINE Real nonzero(Real a, Real least_size)
{
    return choose(magnitude(a) < least_size, least_size, a);
}

/* Liang-Barsky clipping. An end inside the rectangle is left to the edge that starts there. */
INLINE void clip_edge(Vec3 start, Vec3 edge, Real per_x, Real per_y, Vec3 half_b, Vec3 *ends)
{
    const Real middle_x = -start.x * per_x, spread_x = half_b.x * magnitude(per_x);
    const Real middle_y = -start.y * per_y, spread_y = half_b.y * magnitude(per_y);
    const Real enter = greater(greater(middle_x - spread_x, middle_y - spread_y), 0.0f);
    const Real leave = lesser(lesser(middle_x + spread_x, middle_y + spread_y), 1.0f);
    ends[0] = add_scaled(start, edge, lesser(enter, 1.0f));
    ends[1] = add_scaled(start, edge, greater(leave, 0.0f));
    ends[0].z = choose(enter <= leave, ends[0].z, FAR);
    ends[1].z = choose((enter <= leave) & (leave < 1.0f), ends[1].z, FAR);
}

INLINE void find_candidates(Face face, Vec3 half_b, Real tolerance, Vec3 *candidates)
{
    const Real hair = 1e-4f * tolerance;
    UNROLL
    for (uint i = 0; i < 4; i++) {
        const Vec3 half_edge = i % 2 ? face.v : face.u;
        const float twice = i < 2 ? -2.0f : 2.0f;
        clip_edge(corner_of(face, i), scale(half_edge, twice),
                  (1.0f / twice) * (1.0f / nonzero(half_edge.x, hair)),
                  (1.0f / twice) * (1.0f / nonzero(half_edge.y, hair)), half_b, candidates + 2 * i);
    }

    const Real per_area = 1.0f / (face.u.x * face.v.y - face.u.y * face.v.x);
    UNROLL
    for (uint i = 0; i < 4; i++) {
        const Real x = i & 1 ? half_b.x : -half_b.x, dx = x - face.centre.x;
        const Real y = i & 2 ? half_b.y : -half_b.y, dy = y - face.centre.y;
        const Real u = (dx * face.v.y - dy * face.v.x) * per_area;
        const Real v = (dy * face.u.x - dx * face.u.y) * per_area;
        const Mask is_inside = greater(magnitude(u), magnitude(v)) <= 1.0f;
        candidates[8 + i] =
            vec3(x, y, choose(is_inside, face.centre.z + u * face.u.z + v * face.v.z, FAR));
    }
}

typedef struct Best {
    Vec3 point;
    Real score;
} Best;

INLINE Best none_above(Real score)
{
    return (Best){vec3(0.0f, 0.0f, FAR), score};
}

INLINE void consider(Best *best, Vec3 point, Real score)
{
    best->point = choose3(score > best->score, point, best->point);
    best->score = greater(score, best->score);
}

/* Twice the signed area of a triangle. */
INLINE Real area(Vec3 a, Vec3 b, Vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The candidate that adds the most area to a triangle. */
INLINE Vec3 fourth_point(const Vec3 *candidates, const Vec3 *triangle, Real least_area)
{
    const Mask is_clockwise = area(triangle[0], triangle[1], triangle[2]) < 0.0f;
    const Vec3 a = triangle[0];
    const Vec3 b = choose3(is_clockwise, triangle[1], triangle[2]);
    const Vec3 c = choose3(is_clockwise, triangle[2], triangle[1]);
    Best best = none_above(choose(triangle[2].z < FAR, least_area, FAR));
    UNROLL
    for (uint i = 0; i < CANDIDATES; i++) {
        const Vec3 p = candidates[i];
        consider(&best, p, greater(greater(area(a, b, p), area(b, c, p)), area(c, a, p)));
    }
    return best.point;
}

/* The deepest, the furthest from it, and the two that then add the most area. */
INLINE void keep_four(Vec3 *candidates, Real margin, Real tolerance, Vec3 *kept)
{
    Best first = none_above(-0.5f * FAR);
    UNROLL
    for (uint i = 0; i < CANDIDATES; i++)
        consider(&first, candidates[i],
                 LEVEL_SLOPE * (candidates[i].x + 0.6f * candidates[i].y) -
                     choose(candidates[i].z < margin, candidates[i].z, FAR));

    /* Measured from the first from here on. One out of reach is put on top of it, and cannot win.
     */
    Best second = none_above(DISTINCT * DISTINCT * tolerance * tolerance);
    UNROLL
    for (uint i = 0; i < CANDIDATES; i++) {
        Vec3 *c = candidates + i;
        c->x = choose(c->z < margin, c->x - first.point.x, 0.0f);
        c->y = choose(c->z < margin, c->y - first.point.y, 0.0f);
        consider(&second, *c, c->x * c->x + c->y * c->y);
    }
    const Real least_area = DISTINCT * tolerance * sqrt(second.score);
    Best third = none_above(least_area);
    UNROLL
    for (uint i = 0; i < CANDIDATES; i++)
        consider(&third, candidates[i],
                 magnitude(second.point.x * candidates[i].y - second.point.y * candidates[i].x));

    kept[0] = vec3(0.0f, 0.0f, first.point.z);
    kept[1] = second.point;
    kept[2] = third.point;
    kept[3] = any_lane(third.point.z < FAR) ? fourth_point(candidates, kept, least_area)
                                            : none_above(0.0f).point;
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        kept[k] = add(kept[k], vec3(first.point.x, first.point.y, 0.0f));
}

/* `v` as seen along `normal`, both with b's face axis last. */
INLINE Vec3 projected(Vec3 v, Vec3 normal, Real per_normal_z)
{
    const Real separation = v.z * per_normal_z;
    return vec3(v.x - separation * normal.x, v.y - separation * normal.y, separation);
}

/* Fills points midway between the surfaces, measured from a's centre. Returns the least separation.
 */
INLINE Real clip_boxes(const Boxes *boxes, Vec3 normal, Real margin, Vec4 *points)
{
    const Real tolerance = TIE_TOLERANCE * smaller_inner_radius(boxes);
    const MainAxis axis = main_axis(normal);
    const Vec3 n = main_axis_last(axis, normal);
    const Vec3 half_b = main_axis_last(axis, boxes->half_b);
    const Real level = sign_of(n.z) * half_b.z;
    const Real per_z = 1.0f / n.z;

    const Face face = face_toward(boxes->axes, boxes->half_a, scale(normal, -1.0f));
    const Vec3 centre = main_axis_last(axis, add(boxes->centre, face.centre));
    const Face seen = {projected(vec3(centre.x, centre.y, centre.z - level), n, per_z),
                       projected(main_axis_last(axis, face.u), n, per_z),
                       projected(main_axis_last(axis, face.v), n, per_z)};

    /* The inset keeps boxes that only share an edge from catching on each other. */
    const Vec3 inset = vec3(half_b.x - tolerance, half_b.y - tolerance, 0.0f);
    Vec3 candidates[CANDIDATES], kept[MAX_POINTS];
    find_candidates(seen, inset, tolerance, candidates);
    keep_four(candidates, margin, tolerance, kept);

    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++) {
        const Vec3 midway = add_scaled(vec3(kept[k].x, kept[k].y, level), n, 0.5f * kept[k].z);
        points[k] = vec4(sub(main_axis_restored(axis, midway), boxes->centre), kept[k].z);
    }
    Real least_separation = FAR;
    UNROLL
    for (uint i = 0; i < CANDIDATES; i++)
        least_separation = lesser(least_separation, candidates[i].z);
    return least_separation;
}
