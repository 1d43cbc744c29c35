/* The start of a body's step: forces, and how far it may get. Only scratch is written, so that
 * a step which runs out of room can be abandoned and tried again. */
#include "collide/margins.cl"
#include "collide/travel.cl"
#include "core/state.cl"
#include "features/hooks.cl"
#include "motion/push.cl"
#include "motion/spring.cl"
#include "solve/jam.cl"

INLINE void predict_travel(const State *s, uint world, uint first, Mask is_dynamic, Vec3 velocity,
                           Vec3 spin, Real detour)
{
    const float timestep = s->stepping.timestep;
    const Real inner = REAL_AT(s->inner_radius, first);
    const Real outer = REAL_AT(s->outer_radius, first);
    const float fall = slice_settings(s, world)->gravity.w * timestep * timestep;
    const float nudge = s->worlds[world].is_jammed ? LONGEST_NUDGE : 0.0f;
    const Real leeway =
        choose(is_dynamic,
               fall + detour + (CONTACT_MARGIN + nudge) * inner + REAL_AT(s->knock, first), 0.0f);
    const Real stride = length3(velocity) * timestep + leeway;
    const Real sweep = stride + swing(length3(spin) * timestep, inner, outer);
    const Travel travel = {REAL_AT(s->odometer, first), sweep, stride, leeway};
    store_travel(s, first, travel);

    if (any_lane((stride > REAL_AT(s->slack, first)) |
                 (horizon_of(travel) > ODOMETER_LIMIT * outer)))
        shared_max(&s->worlds[world].pairs_are_stale, STALE_NOW);
}

/* The one change that an abandoned step keeps, since trying again would make it too. */
INLINE void give_birth(const State *s, uint world, uint first)
{
    const Mask is_born = (INT_AT(s->role, first) == ROLE_UNBORN) &
                         (as_unsigned(INT_AT(s->birth_step, first)) <= s->worlds[world].step);
    for (uint lanes = lane_bits(is_born); lanes;) {
        const uint body = first + take_lane(&lanes);
        s->role[body] = ROLE_DYNAMIC;
        s->velocity[body] = s->births[body].velocity;
        s->spin[body] = s->births[body].spin;
    }
}

/* Returns how far they can take any point of a body off its course. */
INLINE Real set_accelerations(const State *s, uint world, uint first, Mask is_dynamic)
{
    Rates found =
        WITH_ACCELERATIONS ? hook_accelerations(s, world, first) : (Rates){zero3(), zero3()};
    if (has_pushes(s)) {
        const Rates pushed = accelerations_of_pushes(s, first);
        found = (Rates){add(found.linear, pushed.linear), add(found.angular, pushed.angular)};
    }
    const Vec3 linear = choose3(is_dynamic, found.linear, zero3()),
               angular = choose3(is_dynamic, found.angular, zero3());
    store_member(s->accelerations, velocity, first, vec4(linear, 0.0f));
    store_member(s->accelerations, spin, first, vec4(angular, 0.0f));
    const float squared = s->stepping.timestep * s->stepping.timestep;
    return length3(linear) * squared + swing(length3(angular) * squared,
                                             REAL_AT(s->inner_radius, first),
                                             REAL_AT(s->outer_radius, first));
}

STAGE void begin_bodies(const State *s, uint world, uint first)
{
    __global const WorldSettings *settings = slice_settings(s, world);
    if (s->layout.has_births)
        give_birth(s, world, first);
    const Mask is_dynamic = INT_AT(s->role, first) == ROLE_DYNAMIC;
    const Vec4 before = load_block(s->velocity, first);
    Vec3 velocity = scale(before.xyz, choose(is_dynamic, settings->linear_decay[0], 1.0f));
    Vec3 spin =
        scale(load_block(s->spin, first).xyz, choose(is_dynamic, settings->angular_decay[0], 1.0f));

    Real detour = 0.0f;
    if (is_accelerated(s)) {
        detour = set_accelerations(s, world, first, is_dynamic);
    } else if (has_fluid(s)) {
        Rates kicks = hook_kicks(s, world, first);
        if (has_pushes(s)) {
            const Rates pushed = accelerations_of_pushes(s, first);
            kicks.linear = add_scaled(kicks.linear, pushed.linear,
                                      damped_response(s, settings->linear_decay[0]));
            kicks.angular = add_scaled(kicks.angular, pushed.angular,
                                       damped_response(s, settings->angular_decay[0]));
        }
        velocity = add(velocity, choose3(is_dynamic, kicks.linear, zero3()));
        spin = add(spin, choose3(is_dynamic, kicks.angular, zero3()));
    }
    if (dragged_lane(s, world, first) < WIDTH) {
        const Mask is_held = is_dynamic & (LANE_NUMBERS == (int)dragged_lane(s, world, first));
        const Tugged tugged = tug_of_spring(s, world, first, (Tugged){velocity, spin});
        velocity = choose3(is_held, tugged.velocity, velocity);
        spin = choose3(is_held, tugged.spin, spin);
    }

    store_member(s->motion, velocity, first, vec4(velocity, before.w));
    store_member(s->motion, spin, first, vec4(spin, 0.0f));
    FOR_EACH_LANE (lane) {
        ((__global float8 *)&(s->motion + first)[lane].shift)[0] = 0.0f; /* And the turn. */
        ((__global uint4 *)s->colouring + first)[lane] = 0;
    }
    if (can_sleep(s))
        INT_AT(s->is_stirred, first) = 0;
    predict_travel(s, world, first, is_dynamic, velocity, spin, detour);
}
