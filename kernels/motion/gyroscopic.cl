/* Euler's equations for a free body, split into exact turns of the angular momentum about each
 * principal axis. That keeps the momentum's length at any timestep, so it cannot blow up. */
#include "core/rotation.cl"
#include "core/state.cl"

/* Turns (u, v) by about `angle`, in the rational form that keeps its length exactly. */
INLINE void turn_in_plane(Real *u, Real *v, Real angle)
{
    const Real tangent = 0.5f * angle;
    const Real square = tangent * tangent;
    Real sine = angle - angle * square; /* To rounding, and sooner than by dividing. */
    if (any_lane(square > 1e-4f))
        sine = choose(square > 1e-4f, angle / (1.0f + square), sine);
    const Real du = sine * (*v - tangent * *u);
    const Real dv = sine * (*u + tangent * *v);
    *u += du;
    *v -= dv;
}

/* Returns the change. */
INLINE Vec3 turn_about_axes(Vec3 before, Vec3 rate, bool reversed)
{
    Vec3 l = before;
    if (!reversed) {
        turn_in_plane(&l.y, &l.z, rate.x * l.x);
        turn_in_plane(&l.z, &l.x, rate.y * l.y);
    }
    turn_in_plane(&l.x, &l.y, rate.z * l.z);
    if (reversed) {
        turn_in_plane(&l.z, &l.x, rate.y * l.y);
        turn_in_plane(&l.y, &l.z, rate.x * l.x);
    }
    return sub(l, before);
}

/* The halves of a substep after one turn and before the next. The second mirrors the first, and
 * outside torques act between them, which makes the whole second order. */
enum Half {
    HALF_AFTER_TURN = 1,
    HALF_BEFORE_TURN = 2
};

/* In radians. A body that turns less in a slice precesses only at the slice's two ends. */
#define SLOW_TURN 0.05f

INLINE Mask turns_fast(const State *s, uint first)
{
    const Vec3 turn = scale(load_block(s->spin, first).xyz, s->stepping.timestep);
    return dot3(turn, turn) > SLOW_TURN * SLOW_TURN;
}

/* The change of spin, but for the `kick` that those torques give. */
INLINE Vec3 precession(const State *s, uint first, Vec3 spin, Vec3 kick, Quat orientation,
                       uint halves, bool is_at_end)
{
    const Vec3 i = load_block(s->mobility, first).xyz;
    const Mask is_uneven = (i.x != i.y) | (i.y != i.z);
    const Real time =
        choose(turns_fast(s, first), substep_length(s), is_at_end ? s->stepping.timestep : 0.0f);
    /* A part common to all three axes changes nothing; taking out the median one is best. */
    const Real median = greater(lesser(i.x, i.y), lesser(greater(i.x, i.y), i.z));
    const Vec3 rate = scale(vec3(i.x - median, i.y - median, i.z - median), 0.5f * time);
    const Mat3 axes = axes_of(orientation);
    const Vec3 inertia = vec3(1.0f / i.x, 1.0f / i.y, 1.0f / i.z);
    Vec3 l = product(transform_back(axes, spin), inertia), change = zero3();
    if (halves & HALF_AFTER_TURN)
        change = turn_about_axes(l, rate, true);
    l = add(add(l, change), product(transform_back(axes, kick), inertia));
    if (halves & HALF_BEFORE_TURN)
        change = add(change, turn_about_axes(l, rate, false));
    /* Only the change goes back to the world, or its rounding would build up over steps. */
    return choose3(is_uneven, transform(axes, product(change, i)), zero3());
}

/* With both halves, the kick is what contacts gave in the last substep and are about to give again.
 * The change is no contact's doing, so it is also added to the speeds that theirs is told from. */
STAGE void precess_bodies(const State *s, uint first, uint halves, uint substep)
{
    if (substep > 0 && !any_lane(turns_fast(s, first)))
        return;
    const Vec3 turn = load_member(s->motion, turn, first).xyz;
    const Vec3 spin = load_member(s->motion, spin, first).xyz;
    const Vec3 kick = halves == (HALF_AFTER_TURN | HALF_BEFORE_TURN)
                          ? sub(spin, load_member(s->substep_start, spin, first).xyz)
                          : zero3();
    const Quat orientation =
        compose(rotation_by(turn, length3(turn)), load_block(s->orientation, first));
    Quads change;
    to_quads(&change,
             vec4(precession(s, first, spin, kick, orientation, halves, substep == 0), 0.0f));
    FOR_EACH_LANE (lane) {
        s->motion[first + lane].spin += change.lane[lane];
        if (s->stepping.substeps > 1)
            s->substep_start[first + lane].spin += change.lane[lane];
    }
}
