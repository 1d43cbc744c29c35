/* A CPU follows the itinerary inside one launch, for many steps. It sees the counts as they come,
 * so it never guesses what is worth sharing out. Whoever includes this defines share_out. */
#include "schedule/phases.cl"

/* Beyond those planned, that a pack takes in a launch. The host cannot foresee them. */
#define MOST_EXTRA_BODY_SWEEPS 0x1p26f
#define LEAST_COUNTED_BODIES 1024u
/* With fewer rows, handing a colour out costs more than it saves. */
#define ROWS_IN_A_PART 32
/* With fewer, so does cutting a region up for others to help with. */
#define ROWS_IN_A_SPARE_PART 1024

typedef struct Guide {
    State *s;
    Job job;
    ulong began, waited; /* In cycles, for a crew. */
    uint seat;
    bool was_alone; /* In its last shared phase. */
} Guide;

#define RUN_CASE(name)                                                                             \
    case PHASE_##name:                                                                             \
        run_##name(s, job);                                                                        \
        break;

STAGE void run_phase(const State *s, const Job *job, Phase phase)
{
    switch (phase) {
        STEP_PHASES(RUN_CASE)
    default:
        break;
    }
}

static void share_out(Guide *guide, Phase phase, uint parts);

INLINE void take(Guide *guide, Phase phase, uint parts)
{
    if (phase != PHASE_open_step && !guide->s->packs->is_stepping)
        return;
    share_out(guide, phase, parts);
    if (phase == PHASE_open_step && guide->s->packs->is_stepping)
        guide->s->stepping = guide->s->packs->stepping;
}

#define turn_of(guide) (&(guide)->job.turn)
#define layout_of(guide) (&(guide)->s->layout)
#define stepping_of(guide) (&(guide)->s->stepping)
#define team_size(guide) (WITH_SORT ? (guide)->job.launch.group_count : 1)
#define narrow(guide, phase) take(guide, phase, 1)
#define wide(guide, phase) take(guide, phase, team_size(guide))

INLINE bool meet(Guide *guide, Moment moment)
{
    return true;
}

INLINE bool has(const Guide *guide, Need need)
{
    const State *s = guide->s;
    return need == NEED_BEFORE_SLICE   ? has_accelerations(s)
           : need == NEED_BEFORE_CLOSE ? has_hooks_before_close(s)
           : need == NEED_AFTER_STEP   ? WITH_ASSEMBLY
           : need == NEED_SORT     ? WITH_SORT && s->worlds[*guide->job.pack.worlds].pairs_are_stale
           : need == NEED_SEGMENTS ? WITH_SEGMENTS
           : need == NEED_SKINS    ? !WITH_SORT
                                   : need == NEED_TILES && tile_count(s);
}

INLINE bool is_busy_round(const Guide *guide, uint round)
{
    return team_size(guide) > 1 && guide->s->packs->is_stepping &&
           waiting_count(guide->s, round) >= BUSY_ROUND;
}

INLINE uint parts_of_colour(const Guide *guide, uint colour)
{
    const State *s = guide->s;
    const uint regions = region_count(s);
    uint rows = 0;
    for (uint region = 0; region < regions_of_colour(s, colour); region++)
        rows += rows_in_colour(*colour_in_region(s, region, colour));
    const uint parts = min(rows / ROWS_IN_A_PART, team_size(guide));
    if (parts < 2 || regions == 1 || colour >= MASK_COLOURS)
        return parts;
    return regions * clamp(rows / (regions * ROWS_IN_A_SPARE_PART), 1u, (uint)PARTS_PER_CORE);
}

INLINE uint wide_colours(const Guide *guide)
{
    uint count =
        team_size(guide) > 1 && guide->s->packs->is_stepping ? guide->s->packs->colour_count : 0;
    while (count > 0 && parts_of_colour(guide, count - 1) < 2)
        count--;
    return count;
}

INLINE void wide_solve(Guide *guide)
{
    const Turn *turn = turn_of(guide);
    take(guide, PHASE_solve_rows,
         team_size(guide) == 1           ? 1
         : turn->tiling != WITHOUT_TILES ? layout_of(guide)->tile_slots
                                         : max(parts_of_colour(guide, turn->first), 1u));
}

INLINE bool solves_alone(const Guide *guide)
{
    return team_size(guide) == 1 && !tile_count(guide->s);
}

#define ITINERARY INLINE
#include "shared/itinerary.h"

/* A core that runs out of packs calls the launch off, so that the host can deal what is left over
 * all cores again. This decides when a step is taken, never how. */
INLINE bool is_called_off(const Guide *guide)
{
    return PEEK(&guide->s->crew->spent_launch) == guide->job.launch.number;
}

/* Returns false if it stopped early. No world of the pack has then begun to change. */
INLINE bool step_pack(Guide *guide)
{
    const State *s = guide->s;
    const float bodies = (float)max(s->layout.body_slots, LEAST_COUNTED_BODIES);
    for (uint extra_sweeps = 0; !is_called_off(guide);) {
        turn_of(guide)->is_whole = true;
        go_through_slice(guide);
        if (!s->packs->is_stepping)
            return !s->packs->is_full;
        if (is_stiffened(&s->stepping))
            extra_sweeps += s->stepping.substeps * sweeps_in_substep(&s->stepping);
        if ((float)extra_sweeps * bodies > MOST_EXTRA_BODY_SWEEPS)
            return true;
    }
    return false;
}
