/* Each module chooses the most urgent of its events, and nothing changes meanwhile. Both ends of a
 * dock give its event the same urgency and roll the same dice. So the most urgent event of a world
 * is always chosen by all that it needs, and the order of work does not matter. */
#include "features/rules/module.cl"

/* What dice are rolled for, beside the rewrites by their numbers. */
#define FOR_URGENCY 0xffffffffu
/* A subject of dice is a connector, or a module with this. */
#define OF_MODULE 0x80000000u
#define FITS_NO_REWRITE 0xffffu

typedef struct Candidate {
    RuleChoice choice;
    uint rank; /* The first rewrite that fits. */
    uint subject;
} Candidate;

/* One end of an event. */
typedef struct EventEnd {
    uint module, state, connector;
} EventEnd;

INLINE bool fits_side(const State *s, uint rewrite, uint side, EventEnd end)
{
    const uint from = s->rewrites[rewrite].from[side];
    return (from == ANY_STATE || from == end.state) &&
           rewrite_clause(s, end.module, rewrite, side)->connectors >> end.connector & 1;
}

/* A user's function hears of a loss first, then of a dock, a message and its timer. */
INLINE Candidate candidate_for(uint trigger, uint connector, uint subject)
{
    return (Candidate){{trigger, connector, 0, 0, 0, NO_MODULE, ANY_STATE},
                       !WITH_OWN_RULE         ? FITS_NO_REWRITE
                       : trigger == ON_UNDOCK ? 0
                                              : trigger + 1,
                       subject};
}

INLINE Candidate lone_event(const State *s, Ruled own, EventEnd end, uint trigger, uint message)
{
    Candidate event = candidate_for(trigger, end.connector, own.first_connector + end.connector);
    const Span list = rewrites_for(s, end.state, trigger);
    for (uint i = list.begin; i < list.end && !event.choice.rewrite; i++) {
        const uint number = s->rewrite_lists[i];
        __global const Rewrite *rewrite = s->rewrites + number;
        if (!fits_side(s, number, 0, end) || (rewrite->message && rewrite->message != message))
            continue;
        event.rank = min(event.rank, number);
        if (comes_up(rewrite, rule_dice(s, own.world, event.subject, number)))
            event.choice.rewrite = number + 1;
    }
    return event;
}

/* A new dock is an event whatever the dice say, so that they are heeded only once. A standing one
 * is an event only in the steps in which they come up. */
INLINE Candidate shared_event(const State *s, Ruled own, EventEnd end, EventEnd far, uint trigger)
{
    const uint here = own.first_connector + end.connector;
    const uint there = s->ruled_modules[far.module].first_connector + far.connector;
    Candidate event = candidate_for(trigger, end.connector, min(here, there));
    event.choice.partner = far.module;
    event.choice.partner_state = far.state;
    const Span list = rewrites_for(s, end.state, trigger);
    for (uint i = list.begin; i < list.end && !event.choice.rewrite; i++) {
        const uint number = s->rewrite_lists[i];
        const bool as_first = fits_side(s, number, 0, end) && fits_side(s, number, 1, far);
        const bool as_second = fits_side(s, number, 1, end) && fits_side(s, number, 0, far);
        if (!as_first && !as_second)
            continue;
        const uint2 dice = rule_dice(s, own.world, event.subject, number);
        const bool fires = comes_up(s->rewrites + number, dice);
        if (fires || trigger == ON_DOCK)
            event.rank = min(event.rank, number);
        event.choice.rewrite = fires ? number + 1 : 0;
        event.choice.side = as_first && as_second ? (dice.y & 1) != (here < there) : as_second;
    }
    if (trigger == ON_BOND && !event.choice.rewrite)
        event.choice.trigger = ON_NOTHING;
    return event;
}

/* A surface has no state, nor has a connector of the scene, or of the module itself. */
INLINE Candidate dock_event(const State *s, Ruled own, EventEnd end, uint trigger)
{
    const uint here = own.first_connector + end.connector;
    const uint there = partner_connector(s, own.world, here);
    const uint module =
        there == NO_CONNECTOR ? NO_MODULE : s->module_of[body_of_connector(s, there)];
    if (module == NO_MODULE || module == own.number || !is_in_world(s, own.world, module))
        return candidate_for(trigger == ON_DOCK ? ON_DOCK : ON_NOTHING, end.connector, here);
    /* The other end has yet to hear that it lost its last partner. */
    if (s->known_partners[port_slot(s, own.world, there)] != (trigger == ON_DOCK ? 0 : here + 1))
        return candidate_for(ON_NOTHING, 0, 0);
    const Ruled other = ruled_module(s, own.world, module);
    const EventEnd far = {module, s->rule_states[other.slot].state, there - other.first_connector};
    return shared_event(s, own, end, far, trigger);
}

INLINE Candidate timer_event(const State *s, Ruled own, RuleState now)
{
    Candidate event = candidate_for(ON_TIMER, 0, OF_MODULE | own.number);
    const Span list = rewrites_for(s, now.state, ON_TIMER);
    for (uint i = list.begin; i < list.end && event.rank == FITS_NO_REWRITE; i++)
        if (is_due_after(s->rewrites + s->rewrite_lists[i], now.clock + 1))
            event.rank = s->rewrite_lists[i];
    if (WITH_OWN_RULE ? now.clock != 1 : event.rank == FITS_NO_REWRITE)
        event.choice.trigger = ON_NOTHING;
    return event;
}

/* Ties go by lot, so that no connector or module is favoured. */
INLINE void keep_if_more_urgent(const State *s, uint world, Candidate *best, Candidate event)
{
    if (event.choice.trigger == ON_NOTHING)
        return;
    bool wins = best->choice.trigger == ON_NOTHING || event.rank < best->rank;
    if (!wins && event.rank == best->rank) {
        const uint lot = rule_dice(s, world, event.subject, FOR_URGENCY).x;
        const uint best_lot = rule_dice(s, world, best->subject, FOR_URGENCY).x;
        wins = lot != best_lot ? lot < best_lot : event.subject < best->subject;
    }
    if (wins)
        *best = event;
}

STAGE void choose_event(const State *s, uint world, uint number)
{
    const Ruled own = ruled_module(s, world, number);
    const RuleState now = s->rule_states[own.slot];
    const Span on_bond = rewrites_for(s, now.state, ON_BOND);
    Candidate best = timer_event(s, own, now);
    const bool is_timer_due = best.choice.trigger == ON_TIMER;
    for (uint connector = 0; connector < own.connector_count; connector++) {
        const uint port = own_port(s, own, connector);
        const uint known = s->known_partners[port], partner = s->ports[port].partner;
        s->outboxes[port] = 0;
        if (!(known | partner))
            continue;
        const EventEnd end = {number, now.state, connector};
        const uint message = has_array(s, inboxes) ? s->inboxes[port] & MOST_MESSAGES : 0;
        if (known && (known != partner || message))
            keep_if_more_urgent(
                s, world, &best,
                lone_event(s, own, end, known == partner ? ON_MESSAGE : ON_UNDOCK, message));
        if (!known || (known == partner && on_bond.begin < on_bond.end))
            keep_if_more_urgent(s, world, &best,
                                dock_event(s, own, end, known ? ON_BOND : ON_DOCK));
    }
    if (WITH_OWN_RULE && now.clock == NOT_STARTED)
        best = candidate_for(ON_START, 0, 0);
    best.choice.is_timer_due = is_timer_due;
    s->rule_choices[own.slot] = best.choice;
}
