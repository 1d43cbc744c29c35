/* Moving bodies: within a substep, and for good when the step ends. */
#include "collide/margins.cl"
#include "core/rotation.cl"
#include "core/state.cl"
#include "motion/gyroscopic.cl"
#include "motion/sleep.cl"

/* Of velocity and spin. `fall` is gravity's part. */
INLINE float8 gain_in_substep(const State *s, size_t body, float4 fall)
{
    const float8 gain = (float8)(fall, (float4)(0.0f));
    return is_accelerated(s)
               ? gain + ((__global const float8 *)s->accelerations)[body] * substep_length(s)
               : gain;
}

/* The gain, and unless a warm pass follows, what the contacts gave in the last substep. */
INLINE void accelerate_body(__global Motion *motion, __global Speeds *substep_start, float8 gain,
                            bool is_warmed)
{
    __global float8 *speeds = (__global float8 *)motion, *start = (__global float8 *)substep_start;
    const float8 before = *speeds;
    const float8 fallen = before + (before.s3 > 0.0f ? gain : (float8)(0.0f));
    *speeds = is_warmed ? fallen : fallen + (before - *start);
    if (start)
        *start = fallen;
}

INLINE void advance_body(__global Motion *motion, float time, bool is_exact)
{
    /* Shift and turn, from velocity and spin. */
    __global float8 *halves = (__global float8 *)motion;
    const float8 before = halves[1];
    float8 moved = halves[0] * time;
    /* Turns about different axes do not add, and joints and uneven bodies would feel it. */
    if (is_exact) {
        const float3 lag = cross_product(before.s456, moved.s456);
        const float3 bend = cross_product(before.s456, lag);
        const float square = dot_product(before.s456, before.s456);
        float3 change = bend * (1.0f / 12.0f) - 0.5f * lag;
        if (square > SLOW_TURN * SLOW_TURN) {
            const float3 veer = cross_product(moved.s456, lag);
            change += bend * (square * (1.0f / 720.0f)) - veer * (1.0f / 12.0f) +
                      cross_product(before.s456, veer) * (1.0f / 24.0f);
        }
        moved.s456 += change;
    }
    halves[1] = before + moved;
}

INLINE Quat turned_further(Quat orientation, Vec3 turn, Real angle)
{
    const Quat q = compose(rotation_by(turn, angle), orientation);
    /* One Newton step is enough, since the length is within rounding of 1. */
    const Real correction = 1.5f - 0.5f * (dot3(q.xyz, q.xyz) + q.w * q.w);
    return choose4(angle > 0.0f, vec4(scale(q.xyz, correction), q.w * correction), orientation);
}

/* Compensated, since a run adds millions of terms. */
INLINE void sum_squared_speed(const State *s, uint first, Vec3 velocity)
{
    const Real before = REAL_AT(s->speed2_sum, first);
    const Real term = dot3(velocity, velocity) - REAL_AT(s->speed2_excess, first);
    const Real after = before + term;
    REAL_AT(s->speed2_sum, first) = after;
    REAL_AT(s->speed2_excess, first) = (after - before) - term;
}

INLINE Mask fly_freely(const State *s, uint first)
{
    return (colours_in_block(s, first) == 0) & (INT_AT(s->role, first) == ROLE_DYNAMIC);
}

/* From the substeps' staircase to the true parabola. */
INLINE Vec3 smoothed(const State *s, uint first, Vec3 stepped, Vec3 acceleration)
{
    return add_scaled(
        stepped, acceleration,
        choose(fly_freely(s, first), -0.5f * s->stepping.timestep * substep_length(s), 0.0f));
}

INLINE Vec3 shift_of_step(const State *s, uint world, uint first)
{
    Vec3 shift = load_member(s->motion, shift, first).xyz;
    if (s->worlds[world].is_jammed)
        shift = add(shift, nudges_of_step(s, first));
    if (is_accelerated(s))
        shift = smoothed(s, first, shift, load_member(s->accelerations, velocity, first).xyz);
    if (s->settings[world].gravity.w == 0.0f)
        return shift;

    __global const WorldSettings *settings = slice_settings(s, world);
    const float4 correction = settings->fall_correction -
                              settings->gravity * (0.5f * s->stepping.timestep * substep_length(s));
    return choose3(fly_freely(s, first), add(shift, spread(correction)), shift);
}

/* Knuth's sum of two floats, which loses nothing. */
INLINE Real add_exactly(Real high, Real *low)
{
    const Real sum = high + *low, part = sum - high;
    *low = (high - (sum - part)) + (*low - part);
    return sum;
}

INLINE Vec3 move_positions(const State *s, uint first, Vec3 shift)
{
    const Vec3 before = load_block(s->position, first).xyz;
    if (!WITH_FINE_POSITIONS)
        return add(before, shift);
    Vec3 low = add(load_block(s->position_low, first).xyz, shift);
    const Vec3 high = vec3(add_exactly(before.x, &low.x), add_exactly(before.y, &low.y),
                           add_exactly(before.z, &low.z));
    store_block(s->position_low, first, vec4(low, 0.0f));
    return high;
}

STAGE void finish_bodies(const State *s, uint world, uint first)
{
    __global const WorldSettings *settings = slice_settings(s, world);
    const Vec3 shift = shift_of_step(s, world, first);
    Vec3 turn = load_member(s->motion, turn, first).xyz;
    if (is_accelerated(s))
        turn = smoothed(s, first, turn, load_member(s->accelerations, spin, first).xyz);
    const Real distance = length3(shift);
    const Real angle = length3(turn);

    const Vec3 position = move_positions(s, first, shift);
    const Quat orientation = turned_further(load_block(s->orientation, first), turn, angle);
    const Vec4 solved = load_member(s->motion, velocity, first);
    const Mask is_dynamic = solved.w > 0.0f;
    const Vec3 velocity = scale(solved.xyz, choose(is_dynamic, settings->linear_decay[1], 1.0f));
    Vec3 spin = load_member(s->motion, spin, first).xyz;
    if (s->settings[world].has_uneven_bodies)
        spin = add(spin, precession(s, first, spin, zero3(), orientation, HALF_AFTER_TURN, true));
    spin = scale(spin, choose(is_dynamic, settings->angular_decay[1], 1.0f));
    if (s->layout.has_accelerometers && s->worlds[world].progress == 0) {
        store_member(s->last_speeds, velocity, first, load_block(s->velocity, first));
        store_member(s->last_speeds, spin, first, load_block(s->spin, first));
    }
    store_block(s->position, first, vec4(position, 0.0f));
    store_block(s->orientation, first, orientation);
    store_block(s->velocity, first, vec4(velocity, solved.w));
    store_block(s->spin, first, vec4(spin, 0.0f));

    REAL_AT(s->slack, first) -= distance;
    REAL_AT(s->odometer, first) +=
        distance + swing(angle, REAL_AT(s->inner_radius, first), REAL_AT(s->outer_radius, first));
    REAL_AT(s->knock, first) = 0.0f;
    sum_squared_speed(s, first, velocity);
    if (can_sleep(s))
        count_rest(s, world, first, distance + angle * REAL_AT(s->outer_radius, first));

    const Real everything = dot3(position, position) + dot3(velocity, velocity) + dot3(spin, spin) +
                            dot3(orientation.xyz, orientation.xyz) + orientation.w;
    if (any_lane(!(everything < FLT_MAX)))
        s->worlds[world].end = END_NOT_FINITE;
}
