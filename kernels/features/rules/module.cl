/* One module under rules, and what it can do. It writes only what is its own. */
#include "core/noise.cl"
#include "features/joints/slots.cl"

#ifndef WITH_OWN_RULE
#define WITH_OWN_RULE 0
#endif

#define RULE_NOISE_STREAM 0x52554c45u

typedef struct Ruled {
    uint world, number;
    uint slot; /* In the arrays by module. */
    uint first_connector, connector_count;
} Ruled;

INLINE bool has_rules(const State *s)
{
    return has_joints(s) && has_array(s, grammar);
}

INLINE Ruled ruled_module(const State *s, uint world, uint number)
{
    const uint first = s->ruled_modules[number].first_connector;
    return (Ruled){world, number, world * s->grammar->module_count + number, first,
                   s->ruled_modules[number + 1].first_connector - first};
}

INLINE bool is_in_world(const State *s, uint world, uint module)
{
    return s->role[numbered_body(s, world, s->ruled_modules[module].first_body)] > ROLE_ABSENT;
}

INLINE uint own_port(const State *s, Ruled own, uint connector)
{
    return port_slot(s, own.world, own.first_connector + connector);
}

/* It has a dock, and has handled the news of that. */
INLINE bool knows_dock(const State *s, uint port)
{
    return s->known_partners[port] && s->known_partners[port] == s->ports[port].partner;
}

INLINE __global const Clause *state_clause(const State *s, uint module, uint state)
{
    return s->clauses + s->ruled_modules[module].first_clause + state;
}

INLINE __global const Clause *rewrite_clause(const State *s, uint module, uint rewrite, uint side)
{
    return state_clause(s, module, s->grammar->state_count + 2 * rewrite + side);
}

INLINE Span rewrites_for(const State *s, uint state, uint trigger)
{
    __global const uint *offsets = s->rewrite_lists + state * REWRITE_TRIGGERS + trigger;
    return (Span){offsets[0], offsets[1]};
}

/* Two words that follow from the seed, the step, and what they are drawn for. */
INLINE uint2 rule_dice(const State *s, uint world, uint subject, uint purpose)
{
    __global const WorldState *state = s->worlds + world;
    const union {
        Draw draw;
        uint lanes[4][WIDTH];
    } dice = {philox((Uint)(subject), (Uint)(state->step), (Uint)(RULE_NOISE_STREAM),
                     (Uint)(purpose), state->noise_seed, 0)};
    return (uint2)(dice.lanes[0][0], dice.lanes[1][0]);
}

INLINE bool comes_up(__global const Rewrite *rewrite, uint2 dice)
{
    return rewrite->chance == CERTAIN || dice.x < rewrite->chance;
}

INLINE bool is_due_after(__global const Rewrite *timer, uint steps)
{
    return steps % timer->period == 0;
}

INLINE void act_on_port(const State *s, uint port, uint verb, uint value)
{
    if (verb == VERB_SWITCH)
        s->docking[port] = value;
    else if (knows_dock(s, port))
        s->outboxes[port] = verb == VERB_SEND ? (s->outboxes[port] & LETS_GO) | value : LETS_GO;
}

INLINE __global MotorOrder *order_of_motor(const State *s, Ruled own, uint joint)
{
    return s->commands + own.world * motor_slots(s) + s->ruled_modules[own.number].first_joint +
           joint;
}

/* `cause` is the connector that the event came by. */
INLINE void take_actions(const State *s, Ruled own, __global const Clause *clause, uint cause)
{
    for (uint i = clause->first_action; i < clause->end_action; i++) {
        const RuleAction action = s->rule_actions[i];
        if (action.verb == VERB_DRIVE) {
            *order_of_motor(s, own, action.named) = s->rule_orders[action.value];
            continue;
        }
        for (uint connector = 0; connector < own.connector_count; connector++) {
            const uint port = own_port(s, own, connector);
            if (action.selection == SELECT_NAMED ? action.named >> connector & 1
                : action.selection == SELECT_FREE
                    ? !knows_dock(s, port)
                    : (connector == cause) == (action.selection == SELECT_THIS))
                act_on_port(s, port, action.verb, action.value);
        }
    }
}

INLINE void enter_state(const State *s, Ruled own, uint state)
{
    s->rule_states[own.slot].state = state;
    take_actions(s, own, state_clause(s, own.number, state), 0);
}
