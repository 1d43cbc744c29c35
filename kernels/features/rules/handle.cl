/* Each module handles the event that it chose. One that needs a partner who chose another waits. */
#include "features/rules/choose.cl"

#if WITH_OWN_RULE
#define CALLS_OWN_RULE
INLINE void call_own_rule(const State *s, Ruled own, RuleChoice choice, uint message);
#else
INLINE void call_own_rule(const State *s, Ruled own, RuleChoice choice, uint message)
{
}
#endif

INLINE bool is_agreed(const State *s, Ruled own, RuleChoice choice)
{
    if (choice.partner == NO_MODULE)
        return choice.trigger != ON_NOTHING;
    const Ruled other = ruled_module(s, own.world, choice.partner);
    const RuleChoice theirs = s->rule_choices[other.slot];
    return theirs.trigger == choice.trigger &&
           other.first_connector + theirs.connector ==
               partner_connector(s, own.world, own.first_connector + choice.connector);
}

INLINE void forget_dock(const State *s, uint port)
{
    s->known_partners[port] = 0;
    if (has_array(s, inboxes))
        s->inboxes[port] = 0;
}

/* Returns the message, if it is one. */
INLINE uint take_in_event(const State *s, uint port, uint trigger)
{
    if (trigger == ON_DOCK)
        s->known_partners[port] = s->ports[port].partner;
    if (trigger == ON_UNDOCK)
        forget_dock(s, port);
    if (trigger != ON_MESSAGE)
        return 0;
    const uint queue = s->inboxes[port];
    s->inboxes[port] = queue >> 8;
    return queue & MOST_MESSAGES;
}

/* Returns whether it entered a state. */
INLINE bool apply_rewrite(const State *s, Ruled own, uint rewrite, uint side, uint cause)
{
    const uint state = s->rewrites[rewrite].to[side];
    if (state != ANY_STATE) {
        enter_state(s, own, state);
        s->rule_states[own.slot].clock = 0;
    }
    take_actions(s, own, rewrite_clause(s, own.number, rewrite, side), cause);
    return state != ANY_STATE;
}

/* All that are due, or a short one would hide a longer one that it divides. */
INLINE void ring_timers(const State *s, Ruled own)
{
    const RuleState now = s->rule_states[own.slot];
    const Span list = rewrites_for(s, now.state, ON_TIMER);
    for (uint i = list.begin; i < list.end; i++) {
        const uint number = s->rewrite_lists[i];
        if (is_due_after(s->rewrites + number, now.clock) &&
            comes_up(s->rewrites + number,
                     rule_dice(s, own.world, OF_MODULE | own.number, number)) &&
            apply_rewrite(s, own, number, 0, 0))
            return;
    }
}

STAGE void handle_event(const State *s, uint world, uint number)
{
    const Ruled own = ruled_module(s, world, number);
    const RuleChoice choice = s->rule_choices[own.slot];
    if (!is_in_world(s, world, number))
        return;
    /* The clock stands while a timer waits its turn. */
    __global uint *clock = &s->rule_states[own.slot].clock;
    if (!choice.is_timer_due || choice.trigger == ON_TIMER)
        *clock = !WITH_OWN_RULE               ? *clock + 1
                 : choice.trigger == ON_START ? 0
                                              : *clock - (*clock > 0);
    if (!is_agreed(s, own, choice))
        return;
    const uint port = own_port(s, own, choice.connector);
    const uint message = take_in_event(s, port, choice.trigger);
    if (WITH_OWN_RULE)
        call_own_rule(s, own, choice, message);
    else if (choice.trigger == ON_TIMER)
        ring_timers(s, own);
    else if (choice.rewrite)
        apply_rewrite(s, own, choice.rewrite - 1, choice.side, choice.connector);
    else if (choice.partner != NO_MODULE && !s->grammar->keeps_unmatched)
        act_on_port(s, port, VERB_RELEASE, 0);
}
