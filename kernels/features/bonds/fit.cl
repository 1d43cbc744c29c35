/* How far two connectors are from a pose in which they fit. */
#include "core/rotation.cl"
#include "features/joints/slots.cl"

/* Measured from the centre of one body, the `origin`. */
typedef struct Placed {
    float3 point;
    float4 frame;
} Placed;

INLINE Placed placed(const State *s, uint world, uint connector, uint origin)
{
    __global const Connector *own = connector_at(s, connector);
    const uint body = body_slot(s, world, body_of_connector(s, connector));
    return (Placed){offset_between(s, body, origin) +
                        rotated(s->orientation[body], own->anchor.xyz),
                    after(s->orientation[body], own->frame)};
}

INLINE float3 z_axis_of(float4 frame)
{
    return rotated(frame, (float3)(0.0f, 0.0f, 1.0f));
}

/* Half a turn about x, which makes the frames of two docked connectors one. */
INLINE float4 reversed(float4 frame)
{
    return after(frame, (float4)(1.0f, 0.0f, 0.0f, 0.0f));
}

typedef struct Fit {
    float3 apart; /* The child's connector, in the frame of the parent's. */
    float4
        twist; /* The allowed turn that is nearest: about z, and for a hinge maybe end for end. */
    float4 misfit;
} Fit;

/* Of the allowed turn about z that is nearest to `turn`. */
INLINE float half_twist(const State *s, uint parent, uint child, float4 turn)
{
    __global const BondRule *rule = rule_between(s, parent, child);
    const float steps = (float)symmetry_between(s, parent, child);
    if (rule && rule->turn != BOND_AUTO)
        return (float)rule->turn * M_PI_F / (steps > 0.0f ? steps : 360.0f);
    const float half_angle = atan2(turn.z, turn.w);
    return steps > 0.0f ? rint(half_angle * steps * M_1_PI_F) * M_PI_F / steps : half_angle;
}

INLINE Fit fit_of(const State *s, uint world, uint parent, uint child)
{
    const uint origin = body_slot(s, world, body_of_connector(s, parent));
    const Placed from = placed(s, world, parent, origin), to = placed(s, world, child, origin);
    float4 turn = after(undone(from.frame), reversed(to.frame));
    const float4 flip = (float4)(1.0f, 0.0f, 0.0f, 0.0f);
    const bool flips = is_hinged(s, parent) && z_axis_of(turn).z < 0.0f;
    if (flips)
        turn = after(undone(flip), turn);
    turn = turn.w < 0.0f ? -turn : turn;
    const float half_angle = half_twist(s, parent, child, turn);
    const float4 twist = (float4)(0.0f, 0.0f, sin(half_angle), cos(half_angle));
    const float4 misfit = after(undone(twist), turn);
    return (Fit){rotated(undone(from.frame), to.point - from.point),
                 flips ? after(flip, twist) : twist, misfit.w < 0.0f ? -misfit : misfit};
}

/* The q of features/joints/well.cl, which is below 1 within the well. */
INLINE float place_in_well(__global const BondRule *rule, const Fit *fit)
{
    return dot_product(fit->apart, fit->apart) * rule->per_range2 +
           dot_product(fit->misfit.xyz, fit->misfit.xyz) * rule->per_turn2;
}
