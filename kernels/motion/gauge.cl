/* How fast bodies turn and how hard they are jolted, and what a crowd is allowed for that. */
#include "collide/travel.cl"
#include "motion/detour.cl"
#include "solve/readings.cl"
#include "solve/row.cl"

/* Among this many contacts some are always being struck, and no amount of work would resolve every
 * blow. They may give by so many strides of the most jolted body, and of the mean one. */
#define CROWD_CONTACTS 1000.0f
#define GIVE_PER_STRIDE 2.0f
#define STRAIN_PER_STRIDE 40.0f
#define MOST_ALLOWANCE 0.12f
#define ALLOWANCE_KEPT 0.95f
#define STRIDE_UNIT 0x1p24f
/* More than any load that settles gives a body. */
#define JOLT_IN_WEIGHTS 6.0f

/* In inner radii. A detour this long is as hard to follow as a turn of one radian. */
#define DETOUR_PER_RADIAN 0.2f
/* The same for robots in a pile. It is in outer radii, of at most so many inner ones. */
#define SWING_PER_RADIAN 0.027f
#define MOST_SLENDERNESS 5.0f
/* Short of this, a swing counts for less, since motion/knock.cl follows it. */
#define SWING_CROWDING 0.35f

/* Contacts are sought along each body's foreseen course. One that is thrown far off it among its
 * neighbours, or whose rim is swung far round, can meet what it has no contact with. */
INLINE void gauge_detours(const State *s, uint first, Int colours)
{
    const Real inner = REAL_AT(s->inner_radius, first), outer = REAL_AT(s->outer_radius, first);
    const Detour own = detours_in_block(s, first);
    const Mask is_hemmed_in = (colours & (colours - 1)) != 0;
    const Real detour = greater(choose(is_hemmed_in, own.aside / DETOUR_PER_RADIAN, 0.0f),
                                choose(colours != 0, own.angle * (outer - inner), 0.0f));
    note_turn(s, clamped(first, first + WIDTH), detour / (inner + TINY));
}

INLINE void gauge_swing(const State *s, Index body, Mask meets)
{
    Index is_fitted;
    FOR_EACH_LANE (lane)
        is_fitted.lane[lane] = has_fittings(s, body.lane[lane]);
    const Mask swings = meets & (index_values(is_fitted) != 0);
    const Real aside = length3(add_scaled(gather_member(s->motion, shift, body).xyz,
                                          gather(s->velocity, body).xyz, -s->stepping.timestep));
    const Real size = lesser(gather_real(s->outer_radius, body),
                             MOST_SLENDERNESS * gather_real(s->inner_radius, body));
    const Real weight = lesser(allowances_of(s, body).crowding / SWING_CROWDING, 1.0f);
    const Real unforeseen = aside - as_travel(gather(s->travel, body)).leeway;
    note_turn(s, body, choose(swings, weight * unforeseen / (SWING_PER_RADIAN * size), 0.0f));
}

/* In a pile of loose bodies, slices cost more than they save. But a joint hands a blow on as a
 * swing into what had no contact, so robots that meet other moving bodies need them. */
STAGE void gauge_swings_in_row(const State *s, uint first)
{
    const Index a = get_index(row_at(s, first)->a), moved = get_index(row_at(s, first)->moved);
    const Mask meets = index_values(a) != index_values(moved);
    if (!any_lane(meets))
        return;
    gauge_swing(s, a, meets);
    gauge_swing(s, moved, meets);
}

/* Returns the sum of the strides. A ball's turn moves no contact point, and a body that touches
 * nothing has none. */
STAGE long gauge_bodies(const State *s, uint first)
{
    const Vec3 i = load_block(s->mobility, first).xyz;
    const Int colours = colours_in_block(s, first);
    const Mask is_held = colours != 0;
    const Real inner = REAL_AT(s->inner_radius, first);
    const Mask may_touch = is_held | (INT_AT(s->role, first) == ROLE_STATIC);
    const Mask minds_turn =
        (i.x != i.y) | (i.y != i.z) | (may_touch & (inner < REAL_AT(s->outer_radius, first)));
    const Index body = clamped(first, first + WIDTH);
    const Real turn = length3(load_member(s->motion, spin, first).xyz) * s->stepping.timestep;
    /* The same turn takes a coin's rim through more of its thickness. */
    const Real thinness =
        lesser(greater(0.5f * sqrt(REAL_AT(s->outer_radius, first) / inner), 1.0f), 2.0f);
    note_turn(s, body, choose(minds_turn, turn * choose(is_held, thinness, 1.0f), 0.0f));

    if (s->settings[s->world_of[first]].body_count < PILE_BODIES)
        gauge_detours(s, first, colours);

    const Real jolt = length3(
        sub(load_member(s->motion, velocity, first).xyz, load_block(s->velocity, first).xyz));
    const float fall = s->settings[s->world_of[first]].gravity.w * s->stepping.timestep;
    const Real travel = greater(jolt - fall, 0.0f) * substep_length(s);
    const Reals stride = {choose(is_held, lesser(travel / (2.0f * inner), 1.0f), 0.0f)};
    note_reading(s, body, READING_STRIDE, stride.all, FAINTEST_BLOW * s->stepping.tolerance);
    const Real excess = (jolt - JOLT_IN_WEIGHTS * fall) * planned_substep(s);
    const uint jolted =
        lane_bits(is_held & (excess > FAINTEST_BLOW * s->stepping.tolerance * inner));
    if (jolted)
        shared_add(&s->gauges[s->world_of[first]].jolted_count, popcount(jolted));
    uint sum = 0;
    FOR_EACH_LANE (lane)
        sum += (uint)(stride.lane[lane] * STRIDE_UNIT);
    return sum;
}

INLINE void renew_allowance(const State *s, uint world, float need)
{
    __global Gauge *gauge = s->gauges + world;
    const float contacts = (float)s->worlds[world].contact_count;
    const float crowding = min(contacts / CROWD_CONTACTS, 1.0f);
    const float strides = (float)upsample(gauge->stride_sum[1], gauge->stride_sum[0]) / STRIDE_UNIT;
    const float mean = strides / min(contacts + 1.0f, (float)s->settings[world].body_count);
    const float2 wanted =
        (float2)(GIVE_PER_STRIDE * reading_of(s, world, READING_STRIDE), STRAIN_PER_STRIDE * mean);
    const float2 allowed =
        max(ALLOWANCE_KEPT * gauge->allowance.xy, crowding * min(wanted, MOST_ALLOWANCE));
    gauge->allowance =
        (float4)(max(allowed.x, allowed.y), min(allowed.x, allowed.y), crowding, need);
}
