/* Euler's equations for a free body, split into exact turns of the angular momentum about each
 * principal axis. That keeps the momentum's length at any timestep, so it cannot blow up. */
#include "core/state.cl"

/* Turns (u, v) by about `angle`, in the rational form that keeps its length exactly. */
INLINE void turn_in_plane(Real *u, Real *v, Real angle)
{
    const Real tangent = 0.5f * angle;
    const Real sine = angle / (1.0f + tangent * tangent);
    const Real du = sine * (*v - tangent * *u);
    const Real dv = sine * (*u + tangent * *v);
    *u += du;
    *v -= dv;
}

/* The spin after half a step. A step calls this before and after it turns the body, the second time
 * with `reversed`, which makes the whole second order. */
INLINE Vec3 precess(const State *s, uint first, Vec3 spin, Quat orientation, bool reversed)
{
    const float time = 0.5f * s->stepping.timestep;
    const Vec3 i = load_block(s->mobility, first).xyz;
    const Mask is_uneven = (i.x != i.y) | (i.y != i.z);
    /* A part common to all three axes changes nothing; taking out the median one is best. */
    const Real median = greater(lesser(i.x, i.y), lesser(greater(i.x, i.y), i.z));
    const Vec3 rate = scale(vec3(i.x - median, i.y - median, i.z - median), time);
    const Vec3 own = turned(conjugate(orientation), spin);
    Vec3 l = vec3(own.x / i.x, own.y / i.y, own.z / i.z);
    if (!reversed) {
        turn_in_plane(&l.y, &l.z, rate.x * l.x);
        turn_in_plane(&l.z, &l.x, rate.y * l.y);
    }
    turn_in_plane(&l.x, &l.y, rate.z * l.z);
    if (reversed) {
        turn_in_plane(&l.z, &l.x, rate.y * l.y);
        turn_in_plane(&l.y, &l.z, rate.x * l.x);
    }
    /* Only the change goes back to the world, or its rounding would build up over steps. */
    const Vec3 change = sub(vec3(l.x * i.x, l.y * i.y, l.z * i.z), own);
    return choose3(is_uneven, add(spin, turned(orientation, change)), spin);
}
