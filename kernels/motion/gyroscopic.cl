/* Euler's equations for a free body, split into exact turns of the angular momentum about each
 * principal axis. That keeps the momentum's length at any timestep, so it cannot blow up. */
#include "core/rotation.cl"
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

INLINE void turn_about_axes(Vec3 *l, Vec3 rate, bool reversed)
{
    if (!reversed) {
        turn_in_plane(&l->y, &l->z, rate.x * l->x);
        turn_in_plane(&l->z, &l->x, rate.y * l->y);
    }
    turn_in_plane(&l->x, &l->y, rate.z * l->z);
    if (reversed) {
        turn_in_plane(&l->z, &l->x, rate.y * l->y);
        turn_in_plane(&l->y, &l->z, rate.x * l->x);
    }
}

/* What the halves of a substep after one turn and before the next do to the spin. The second mirrors
 * the first, which makes the whole second order. */
INLINE Vec3 precession(const State *s, uint first, Vec3 spin, Quat orientation, bool after_turn,
                       bool before_turn)
{
    const Vec3 i = load_block(s->mobility, first).xyz;
    const Mask is_uneven = (i.x != i.y) | (i.y != i.z);
    /* A part common to all three axes changes nothing; taking out the median one is best. */
    const Real median = greater(lesser(i.x, i.y), lesser(greater(i.x, i.y), i.z));
    const Vec3 rate =
        scale(vec3(i.x - median, i.y - median, i.z - median), 0.5f * substep_length(s));
    const Vec3 own = turned(conjugate(orientation), spin);
    const Vec3 before = vec3(own.x / i.x, own.y / i.y, own.z / i.z);
    Vec3 l = before;
    if (after_turn)
        turn_about_axes(&l, rate, true);
    if (before_turn)
        turn_about_axes(&l, rate, false);
    /* Only the change goes back to the world, or its rounding would build up over steps. */
    const Vec3 change = sub(l, before);
    return choose3(is_uneven,
                   turned(orientation, vec3(change.x * i.x, change.y * i.y, change.z * i.z)),
                   zero3());
}

/* Like gravity, this is no contact's doing. */
STAGE void precess_bodies(const State *s, uint first, uint substep)
{
    const Vec3 turn = load_member(s->motion, turn, first).xyz;
    const Quat orientation =
        compose(rotation_by(turn, length3(turn)), load_block(s->orientation, first));
    Quads change;
    to_quads(&change, vec4(precession(s, first, load_member(s->motion, spin, first).xyz,
                                      orientation, substep > 0, true),
                           0.0f));
    FOR_EACH_LANE (lane) {
        s->motion[first + lane].spin += change.lane[lane];
        if (substep > 0)
            s->substep_start[first + lane].spin += change.lane[lane];
    }
}
