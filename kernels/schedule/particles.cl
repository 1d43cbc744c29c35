/* The particles' phases, which the host queues among those of the grid schedule. */
#define GRID
#include "core/scan.cl"
#include "features/particles/dents.cl"
#include "features/particles/move.cl"
#include "features/particles/pieces.cl"
#include "features/particles/sight.cl"
#include "features/particles/snagging.cl"
#include "features/particles/squeeze.cl"

#define SWARM_PHASE(name) INLINE void run_##name(const Swarm *w, __local uint *sums)
#define FOR_EACH_PARTICLE(particle, w) FOR_EACH_ITEM (particle, 0, (w)->plan.count)

/* The cells, and four more words for the end of the last. */
INLINE uint key_count(const Swarm *w)
{
    return w->plan.key_mask + 5;
}

SWARM_PHASE(clear_cells)
{
    FOR_EACH_ITEM (quad, 0, key_count(w) / 4)
        ((__global uint4 *)w->starts)[quad] = 0;
    clear_balls(w);
    FOR_EACH_ITEM (body, 0, w->world->layout.body_slots)
        w->shoves[body] = (Shove){0};
    if (w->plan.knot_count)
        clear_snags(w);
    if (w->substep > 0)
        return;
    FOR_EACH_ITEM (item, 0, 1)
        *w->ledger = (Ledger){0};
    FOR_EACH_ITEM (reading, 0, HASTE_READINGS)
        w->haste->readings[reading] = 0;
    FOR_EACH_PARTICLE (particle, w)
        w->now[particle] = w->settled[particle];
    FOR_EACH_ITEM (particle, 0, has_both(w) ? w->plan.count : 0)
        w->seeps[particle] = w->kept_seeps[particle];
    FOR_EACH_BLOCK (first, 0, w->plan.linked_count)
        store_knots(w, 0, first, load_member(w->settled, position, first).xyz);
}

SWARM_PHASE(add_balls)
{
    FOR_EACH_ITEM (body, 0, w->plan.gridded_bodies)
        add_body_ball(w, body);
    FOR_EACH_ITEM (piece, 0, w->plan.piece_count)
        measure_piece(w, piece);
}

SWARM_PHASE(count_cells)
{
    FOR_EACH_ITEM (piece, 0, w->plan.piece_count)
        count_piece(w, piece);
    FOR_EACH_ITEM (particle, w->plan.piece_count ? w->plan.knot_count : 0, w->plan.count)
        count_particle(w, particle);
    FOR_EACH_ITEM (cell, 0, w->plan.cell_count)
        watch_cell(w, cell);
}

SWARM_PHASE(sum_cells)
{
    total_share(w->world, w->starts, key_count(w), sums);
}

SWARM_PHASE(scan_cells)
{
    scan_share(w->world, w->starts, key_count(w), sums);
}

SWARM_PHASE(fill_cells)
{
    FOR_EACH_PARTICLE (particle, w)
        fill_cell(w, particle);
}

SWARM_PHASE(order_cells)
{
    FOR_EACH_PARTICLE (particle, w)
        order_particle(w, particle);
    FOR_EACH_ITEM (particle, 0, w->plan.cell_count ? w->plan.knot_count : 0)
        find_watched_cells(w, particle);
}

SWARM_PHASE(make_lists)
{
    FOR_PARTICLE_BLOCKS (first, w)
        make_lists(w, first);
}

SWARM_PHASE(find_dents)
{
    FOR_EACH_BLOCK (first, 0, w->plan.linked_count) {
        find_dents(w, first);
        measure_threads(w, first);
    }
}

SWARM_PHASE(list_snags)
{
    FOR_EACH_BLOCK (first, 0, w->plan.linked_count)
        list_snags(w, first);
}

SWARM_PHASE(find_pressures)
{
    FOR_PARTICLE_BLOCKS (first, w)
        find_pressures(w, first);
}

SWARM_PHASE(find_normals)
{
    FOR_PARTICLE_BLOCKS (first, w)
        find_normals(w, first);
}

SWARM_PHASE(find_facings)
{
    FOR_EACH_ITEM (particle, 0, w->plan.knot_count)
        w->facings[particle] = facing_of(w, particle);
}

SWARM_PHASE(press_snags)
{
    FOR_EACH_BLOCK (first, 0, w->plan.linked_count)
        press_snags(w, first);
}

/* A lone group has barriers, so it saves the launches between these. */
SWARM_PHASE(move)
{
    Swarm own = *w;
    for (uint taken = 0;
         taken < w->plan.substeps_at_once && own.substep < w->world->stepping.substeps; taken++) {
        if (w->plan.knot_count && get_num_groups(0) == 1) {
            run_press_snags(&own, sums);
            group_barrier();
        }
        FOR_PARTICLE_BLOCKS (first, w)
            move_particles(&own, first);
        group_barrier();
        __global Sample *const moved = own.next;
        own.next = own.now;
        own.now = moved;
        own.substep++;
    }
}

SWARM_PHASE(kick_bodies)
{
    FOR_EACH_ITEM (body, 0, w->world->settings->body_count)
        kick_body(w, body);
}

SWARM_PHASE(judge_drive)
{
    if (is_gauged(w->world))
        judge_drive(w);
}

SWARM_PHASE(sum_debts)
{
    long4 sum = 0;
    FOR_EACH_PARTICLE (particle, w)
        sum += in_fixed_point(w, w->debts[particle]);
    enter_debt(w, sum);
}

SWARM_PHASE(settle)
{
    if (w->world->worlds->must_repeat != REPEAT_NONE)
        return;
    FOR_EACH_PARTICLE (particle, w) {
        gauge_particle(w, particle);
        gauge_holes(w, particle);
        gauge_tearing(w, particle);
        settle_particle(w, particle);
    }
    FOR_EACH_ITEM (body, 0, w->world->layout.body_slots)
        settle_touch(w, body);
}

/* A full list stops all that is queued behind it, as a full buffer of the bodies' does. */
SWARM_PHASE(close_slice)
{
    if (is_gauged(w->world) && w->world->worlds->must_repeat == REPEAT_NONE)
        adapt_haste(w);
    if (w->world->worlds->must_repeat == REPEAT_NONE)
        w->haste->widening = as_float(plain_swap(&w->haste->next_widening, 0));
    for (uint list = 0; list < PARTICLE_LISTS; list++)
        if (w->longest[list]) {
            w->world->packs->is_full = true;
            w->world->packs->is_stepping = false;
        }
}

/* Particles know their world as world 0, so its arrays are shown from its own rows on. */
#define SKIP_BODIES(type, name, extent, lifetime)                                                  \
    if (extent >= PER_BODY && extent <= PER_SUBSTEPPED && FIELD_##name != FIELD_world_of &&        \
        has_array(s, name))                                                                        \
        s->name += first_body(s, world);
INLINE void enter_world(State *s, uint world)
{
    s->worlds += world;
    s->settings += world;
    SHOAL_FIELDS(SKIP_BODIES)
}

#define SWARM_PARAMETER(type, name, items) __global type *name,
#define SWARM_VALUE(type, name, items) name,

#define IS_SERIAL(name) (SWARM_##name == SWARM_judge_drive || SWARM_##name == SWARM_close_slice)

#define DEFINE_KERNEL(name)                                                                        \
    __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void particles_##name(        \
        STATE_PARAMETERS, SWARM_FIELDS(SWARM_PARAMETER) SwarmPlan plan, uint world, uint substep)  \
    {                                                                                              \
        __local uint sums[GROUP_SIZE];                                                             \
        State state = STATE_OF_PARAMETERS;                                                         \
        state.groups = scanners + get_group_id(0);                                                 \
        if ((IS_SERIAL(name) && !IS_LEADER) || !state.packs->is_stepping)                          \
            return;                                                                                \
        enter_world(&state, world);                                                                \
        state.stepping = state.packs->stepping;                                                    \
        const float firmness = haste->rung ? firmness_at(&state, haste->rung) : 1.0f;              \
        const Swarm swarm = {SWARM_FIELDS(SWARM_VALUE) hastened(plan, firmness),                   \
                             &state,                                                               \
                             samples + (size_t)(substep % 2) * plan.count,                         \
                             samples + (size_t)(1 - substep % 2) * plan.count,                     \
                             substep_length(&state),                                               \
                             state.stepping.substep_share,                                         \
                             firmness,                                                             \
                             1.0f / (firmness * firmness),                                         \
                             substep,                                                              \
                             state.worlds->step};                                                  \
        run_##name(&swarm, sums);                                                                  \
    }
#if GROUP_SIZE == 1
SWARM_KERNELS(DEFINE_KERNEL)
#else
PASTE(SWARM_KERNELS_, PROGRAM)(DEFINE_KERNEL)
#endif

#if PROGRAM == 0
/* Between steps, once the rays have been cast at the bodies. */
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
particles_shorten_rays(STATE_PARAMETERS, SwarmPlan plan, uint step, __global const Sample *settled,
                       __global const uint *first_step, __global const float4 *traits,
                       __global const SensorRay *rays, uint ray_count, __global uint *distances,
                       uint first_slot, uint first_ray, uint first_given)
{
    const State state = STATE_OF_PARAMETERS, *s = &state;
    const Sight sight = {settled, first_step, traits, plan.spacing, step};
    for (uint i = 0; i < ray_count; i++) {
        const SensorRay ray = rays[first_given + i];
        const uint body = first_slot + ray.body;
        const float4 holder = (s->position[body] - plan.origin) + s->position_low[body];
        shorten_ray(&sight, plan.count, holder.xyz + rotated(s->orientation[body], ray.origin.xyz),
                    rotated(s->orientation[body], ray.direction.xyz), distances + first_ray + i);
    }
}
#endif
