/* Bodies joined by contacts, joints, docks and gears form an island, which sleeps once all of them
 * have been at rest, and wakes as one when any is touched. A sleeper is a static body that keeps
 * its cached contacts and its joints' impulses, so it wakes with its load already borne. */
#include "collide/pair_list.cl"
#include "features/joints/gear.cl"
#include "solve/contact_cache.cl"

/* At rest, no point is faster than this share of the root of gravity times the inner radius. */
#define REST_SPEED 0.005f
#define REST_SECONDS 0.5f
#define STEPS_BETWEEN_CHECKS 16

INLINE bool checks_for_sleep(const State *s, uint world)
{
    __global const WorldState *state = s->worlds + world;
    return s->layout.can_sleep && !state->must_repeat && closes_step(s, world) &&
           (state->step + 1) % STEPS_BETWEEN_CHECKS == 0;
}

/* `distance` is that of the fastest point. Also starts each waking body as its own island. */
INLINE void count_rest(const State *s, uint world, uint first, Real distance)
{
    const Real speed = sqrt(s->settings[world].gravity.w * REAL_AT(s->inner_radius, first));
    const Mask rests = distance <= REST_SPEED * s->stepping.timestep * speed;
    const Mask is_awake = INT_AT(s->role, first) == ROLE_DYNAMIC;
    INT_AT(s->rest_steps, first) =
        rests & is_awake ? INT_AT(s->rest_steps, first) + (int)closes_step(s, world) : 0;
    INT_AT(s->island, first) = is_awake ? ids_in_block(s, first) : INT_AT(s->island, first);
}

INLINE __global uint *island_link(const State *s, uint id)
{
    return s->island + slot_of(s, id);
}

/* Links only ever lead to lower ids, so an island ends with its lowest as the root in any order
 * of work. Each search shortens the path that it takes. */
INLINE uint island_root(const State *s, uint id)
{
    for (uint parent; (parent = PEEK(island_link(s, id))) != id; id = parent) {
        const uint grandparent = PEEK(island_link(s, parent));
        if (grandparent != parent)
            atomic_min(island_link(s, id), grandparent);
    }
    return id;
}

/* A root that was read late has a parent by now. The exchange returns it, so each try goes lower.
 */
INLINE void unite_islands(const State *s, uint body, uint partner)
{
    for (uint a = id_of(s, body), b = id_of(s, partner);;) {
        const uint one = island_root(s, a), other = island_root(s, b);
        const uint high = max(one, other);
        b = min(one, other);
        if (high == b || (a = atomic_cmpxchg(island_link(s, high), high, b)) == high)
            return;
    }
}

INLINE void join_islands(const State *s, uint index)
{
    __global const Contact *contact = s->contacts + index;
    const uint world = s->world_of[contact->a];
    const bool is_joint = has_joints(s) && contact->key >> PAIR_KIND_SHIFT == PAIR_JOINT;
    if (!checks_for_sleep(s, world) || !(is_joint || contact->point_count))
        return;
    /* It broke in this very step, so its bodies have yet to fall. */
    if (is_joint &&
        joint_at(s, world, contact->key & ((1u << PAIR_KIND_SHIFT) - 1))->kind == JOINT_NONE)
        atomic_min(s->rest_steps + contact->a, 0);
    if (s->motion[contact->b].velocity.w != 0.0f)
        unite_islands(s, contact->a, is_joint ? contact->b : keyed_body(s, world, contact->key));
}

INLINE void join_geared_islands(const State *s, uint world, uint gear)
{
    __global const Joint *driver = joints_of(s, world) + s->gears[gear].driver;
    __global const Joint *driven = joints_of(s, world) + s->gears[gear].driven;
    if (is_turning(s, world, driver) && is_turning(s, world, driven))
        unite_islands(s, body_slot(s, world, driver->child), body_slot(s, world, driven->child));
}

INLINE void stir_island(const State *s, uint body)
{
    if (s->role[body] == ROLE_DYNAMIC && s->rest_steps[body] * step_length(s) < REST_SECONDS)
        shared_max(s->is_stirred + island_root(s, id_of(s, body)), 1);
}

INLINE void set_asleep(const State *s, uint world, uint body, bool is_asleep)
{
    __global WorldState *state = s->worlds + world;
    uint held = 0;
    FOR_EACH_CACHED (slot, s, world, body) {
        s->is_held[slot] = is_asleep;
        held++;
    }
    shared_add(&state->held_count, is_asleep ? held : -held);
    shared_add(&state->sleeper_count, is_asleep ? 1u : -1u);
    shared_max(&state->pairs_are_stale, STALE_AFTER_STEP);
    s->role[body] = is_asleep ? ROLE_ASLEEP : ROLE_DYNAMIC;
    s->velocity[body] = (float4)(0.0f, 0.0f, 0.0f, is_asleep ? 0.0f : s->mobility[body].w);
    s->spin[body] = 0.0f;
}

INLINE void sleep_if_calm(const State *s, uint world, uint body)
{
    if (s->role[body] != ROLE_DYNAMIC)
        return;
    const uint root = island_root(s, id_of(s, body));
    if (s->is_stirred[root])
        return;
    atomic_min(s->island + body, root);
    set_asleep(s, world, body, true);
}

INLINE void wake_if_stirred(const State *s, uint world, uint body)
{
    if (s->role[body] == ROLE_ASLEEP && s->is_stirred[s->island[body]])
        set_asleep(s, world, body, false);
}

/* Lists the cached contacts that contacts may take, from a run of 32. */
INLINE void list_vacancies(const State *s, uint world, uint first)
{
    const uint offset = first_cache_slot(s, world);
    uint vacant = 0;
    for (uint i = min(32u, s->layout.contact_slots - first); i-- > 0;)
        vacant = 2 * vacant + !s->is_held[offset + first + i];
    for (uint place = shared_add(&s->worlds[world].vacant_count, popcount(vacant)); vacant; place++)
        s->vacancies[offset + place] = first + take_bit(&vacant);
}
