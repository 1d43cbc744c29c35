/* A world's own bookkeeping, before and after each step. */
#include "collide/skin.cl"
#include "core/segments.cl"
#include "features/hooks.cl"
#include "motion/refine.cl"
#include "solve/jam.cl"
#include "solve/regions.cl"

INLINE bool is_due(const State *s, uint world, uint until_step)
{
    __global const WorldState *state = s->worlds + world;
    return state->end == END_NONE && state->step - state->lead < until_step;
}

/* The pack is refined as its first world that is due, unless `turn` was planned for one refinement.
 * If no world steps, the last step's counts stay for the host to plan from. */
INLINE void begin_pack(const State *s, Stepping planned, Pack pack, Launch launch, Turn turn)
{
    s->packs->is_stepping = false;
    for (uint place = 0; place < pack.size && !s->packs->is_full; place++) {
        const uint world = pack.worlds[place];
        const Refinement own = s->worlds[world].refinement;
        if (!is_due(s, world, launch.until_step) ||
            !(turn.is_whole || is_same_refinement(own, turn.refinement)))
            continue;
        *s->packs = (PackState){.is_stepping = true,
                                .refinement = own,
                                .stepping = refined_stepping(planned, own),
                                .tile_quarters_per_metre = fit_tiles(s, world),
                                .part_count = launch.group_count,
                                .region_count = fit_regions(s, launch.group_count)};
        if (WITH_SEGMENTS)
            s->packs->contact_count = deal_segments(s, SEGMENTED_CONTACTS);
        return;
    }
}

/* One that is refined otherwise than its pack waits for its own turn. */
INLINE void begin_world(const State *s, uint world, uint until_step)
{
    __global WorldState *state = s->worlds + world;
    state->is_stepping = s->packs->is_stepping && is_due(s, world, until_step) &&
                         is_same_refinement(state->refinement, s->packs->refinement);
    if (!state->is_stepping)
        return;
    shared_max(&s->packs->forgives, forgives_overlaps(s, world));
    shared_max(&s->packs->is_jammed, state->is_jammed);
    state->stays_jammed = false;
    state->must_repeat = REPEAT_NONE;
    state->contact_count = 0;
    state->vacant_count = 0;
    state->mover_count = 0;
    state->found_overlap = 0;
    state->joint_count = 0;
    state->last_gap = 0;
    if (is_gauged(s)) {
        for (uint i = 0; i < READING_COUNT; i++)
            s->gauges[world].readings[i] = 0;
        s->gauges[world].stride_sum[0] = s->gauges[world].stride_sum[1] = 0;
        s->gauges[world].has_new_paths = false;
        s->gauges[world].jolted_count = 0;
    }
    hook_begin_world(s, world);
}

INLINE void finish_world(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    if (s->layout.largest_pack == 1)
        state->contact_count = s->packs->contact_count;
    if (state->pairs_are_stale == STALE_NOW)
        adapt_skins(s, world);
    state->pairs_are_stale = state->pairs_are_stale == STALE_AFTER_STEP ? STALE_NOW : 0;
    state->failed_attempts =
        state->must_repeat ? state->failed_attempts + (state->must_repeat == REPEAT_KNOCKED) : 0;
    if (state->must_repeat || !closes_step(s, world))
        hook_step_goes_on(s, world);
    if (state->must_repeat)
        return;
    if (is_gauged(s))
        adapt_refinement(s, world);
    state->is_jammed = state->stays_jammed;
    state->last_overlap = state->found_overlap;
    if (state->found_overlap > state->peak_overlap)
        state->peak_overlap = state->found_overlap;
    if (state->last_gap > state->peak_gap)
        state->peak_gap = state->last_gap;
    state->progress = progress_after_slice(s, world);
    if (state->progress)
        return;
    state->step++;
    if (state->end == END_NONE)
        hook_end_step(s, world);
    if (state->end == END_NONE && state->step == s->settings[world].last_step)
        state->end = END_DURATION;
}
