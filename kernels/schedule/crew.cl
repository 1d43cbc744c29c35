/* A large world on a CPU: one launch takes many steps on all cores, since waking them for each
 * phase would cost as much as the phase.
 *
 * The first group to arrive leads. It follows the itinerary, and deals each phase's parts out to
 * the seats. Every core takes those of its own seat, which it has mostly seen before, and then
 * helps with the others'. So the leader waits only for parts that a running core has begun, and
 * finishes alone if the driver runs the groups one after another. This needs caches that agree,
 * which a GPU's do not. */
#include "schedule/guide.cl"

/* In looks at its seat. A helper that has had no work for so long leaves, and frees its core. */
#define LEAST_PATIENCE 200000u
#define PATIENCE_PER_BODY 16u
/* Likewise, before a core helps another. A part's data would have to cross to it and back, which
 * costs more than a short wait. */
#define GRACE 256u

#define read_word(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define write_word(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)

/* In cycles: about a turn that an operating system gives another program. */
#define FORGIVEN_WAIT 10000000ul

/* On a busy machine, the core that is waited for may not be running at all. A kernel cannot yield,
 * so a crew that mostly waits breaks up until the next launch. That changes no result. */
INLINE ulong cycles(void)
{
#ifdef __x86_64__
    return __builtin_readcyclecounter();
#else
    return 0;
#endif
}

INLINE void rest(void)
{
#ifdef __AVX__
    __builtin_ia32_pause();
#endif
}

STAGE void run_part(State *s, Job *job, Share share)
{
    const long further = (long)share.part - s->share.part;
    move_array(s, FIELD_groups, 0, further);
    move_array(s, FIELD_due_pairs, 0, further);
    move_array(s, FIELD_facing, 0, further);
    move_array(s, FIELD_workspaces, 0, further);
    s->share = share;
    run_phase(s, job, job->turn.phase);
}

/* A seat is not dealt to again until all parts are done, so it is safe to read once one is taken.
 * Returns how many were. */
static uint work_off(State *s, Job *job, __global CrewSeat *seat)
{
    uint done = 0;
    for (uint left; (left = read_word(&seat->parts_left)) > 0;)
        if (__atomic_compare_exchange_n(&seat->parts_left, &left, left - 1, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
            job->turn = seat->turn;
            job->pack.worlds = s->queue + seat->queued;
            s->stepping = s->packs->stepping;
            run_part(s, job, (Share){seat->end_part - left, seat->turn.parts});
            done++;
        }
    return done;
}

static uint work_round(State *s, Job *job, uint own_seat)
{
    uint done = 0;
    for (uint i = 0; i < job->launch.seats; i++)
        done += work_off(s, job, s->seats + (own_seat + i) % job->launch.seats);
    return done;
}

static void share_out(Guide *guide, Phase phase, uint parts)
{
    State *s = guide->s;
    Job *job = &guide->job;
    job->turn.phase = phase;
    job->turn.parts = parts;
    if (parts == 1) {
        run_part(s, job, WHOLE_SHARE);
        return;
    }
    const uint done_before = read_word(&s->crew->parts_done);
    for (uint i = 0; i < job->launch.seats; i++) {
        __global CrewSeat *seat = s->seats + i;
        const Span own = span_of((Share){i, job->launch.seats}, 0, parts, 1);
        if (own.begin >= own.end)
            continue;
        seat->turn = job->turn;
        seat->queued = job->pack.worlds - s->queue;
        seat->end_part = own.end;
        write_word(&seat->parts_left, own.end - own.begin);
    }
    uint helped = parts - work_off(s, job, s->seats + guide->seat % job->launch.seats);
    for (uint i = 0;
         i < GRACE && !guide->was_alone && read_word(&s->crew->parts_done) - done_before != helped;
         i++)
        rest();
    if (read_word(&s->crew->parts_done) - done_before != helped)
        helped -= work_round(s, job, guide->seat);
    guide->was_alone = !helped;
    const ulong before = cycles();
    while (read_word(&s->crew->parts_done) - done_before != helped)
        rest();
    guide->waited += cycles() - before;
    const ulong worked = cycles() - guide->began - guide->waited;
    if (guide->waited > FORGIVEN_WAIT + (job->launch.seats - 1) * worked)
        job->launch.seats = 1;
}

INLINE void help(Guide *guide)
{
    State *s = guide->s;
    const uint own_seat = guide->seat;
    const uint patience = LEAST_PATIENCE + PATIENCE_PER_BODY * s->layout.body_slots;
    ulong worked = 0;
    for (uint idle = 0; idle < patience && !is_called_off(guide); idle++) {
        const bool has_own = read_word(&s->seats[own_seat].parts_left);
        if (!has_own && idle != GRACE) {
            rest();
            if (cycles() - guide->began > FORGIVEN_WAIT + 2 * guide->job.launch.seats * worked)
                return;
            continue;
        }
        const ulong before = cycles();
        const uint done = has_own ? work_off(s, &guide->job, s->seats + own_seat)
                                  : work_round(s, &guide->job, own_seat);
        if (!done)
            continue;
        __atomic_fetch_add(&s->crew->parts_done, done, __ATOMIC_RELEASE);
        worked += cycles() - before;
        idle = 0;
    }
}

/* The host has a companion's launches to put between the phases, or times each. */
INLINE void take_turn(Guide *guide, Turn turn)
{
    guide->job.turn = turn;
    if (guide->s->packs->is_stepping)
        guide->s->stepping = guide->s->packs->stepping;
    for (uint phase = turn.phase; phase < PHASE_COUNT; phase++)
        if (includes_phase(turn, phase))
            take(guide, phase, turn.parts);
}

INLINE void lead(Guide *guide, Turn turn)
{
    for (uint i = 0; i < guide->job.launch.world_count; i++) {
        guide->job.pack = pack_of(guide->s, guide->job.launch, i);
        if (turn.phase != WHOLE_STEPS)
            take_turn(guide, turn);
        else if (!step_pack(guide))
            return;
    }
}

/* The one that this thread had before, if it can, since its cache holds that region. A thread is
 * known by where its stack is. */
INLINE uint take_seat(const State *s, Launch launch)
{
    const uint thread = (uint)((size_t)s >> 16) | 1u << 31;
    for (uint look = 0;; look++) {
        __global CrewSeat *seat = s->seats + look % launch.seats;
        const uint round = look / launch.seats;
        if ((round > 1 || read_word(&seat->holder) == (round ? 0 : thread)) &&
            atomic_xchg(&seat->taken_in, launch.number) != launch.number) {
            write_word(&seat->holder, thread);
            return look % launch.seats;
        }
    }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void step_crew(STATE_PARAMETERS,
                                                                       Launch launch, Turn turn)
{
    State state = STATE_OF_PARAMETERS;
    Guide guide = {&state, {launch, stepping, {0, 1}}, cycles()};
    const uint arrival = atomic_inc(&state.crew->arrivals);
    if (arrival + 1 == get_num_groups(0))
        state.crew->arrivals = 0;
    if (arrival >= launch.seats)
        return;
    guide.seat = launch.seats > 1 ? take_seat(&state, launch) : 0;
    if (arrival == 0) {
        lead(&guide, turn);
        write_word(&state.crew->spent_launch, launch.number);
    } else {
        help(&guide);
    }
}
