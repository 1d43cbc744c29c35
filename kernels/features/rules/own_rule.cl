/* What a user's rule sees and can call. It is a function
 *
 *     void rule(Module *self, Event event)
 *
 * The host puts this file before it. The calls are macros, so that a fault has its line. */

typedef struct Event {
    int kind;          /* ON_START, ON_DOCK, ON_UNDOCK, ON_MESSAGE or ON_TIMER. */
    int connector;     /* That it came by, or -1. */
    int partner_state; /* Of a new dock's other module, or -1. */
    int message;
} Event;

typedef struct Module {
    int state;
    int id; /* From 1, as in a behaviour. */
    int connectors;
    int memory[MEMORY_WORDS];
    float time;
    float3 position, velocity; /* Of its first body's centre of mass. */
    /* The engine's. */
    const State *arrays;
    Ruled ruled;
    uint draws;
    int turns_left;
} Module;

INLINE bool require_of_rule(const Module *self, bool holds, uint cause, uint place)
{
    return require_of_own_code(self->arrays, self->ruled.world, holds, cause, place);
}

INLINE bool has_connector_at(const Module *self, int connector, uint place)
{
    return require_of_rule(self, (uint)connector < self->ruled.connector_count, FAULT_CONNECTOR,
                           place);
}

INLINE void become_at(Module *self, int state, uint place)
{
    if (require_of_rule(self, (uint)state < self->arrays->grammar->state_count, FAULT_STATE, place))
        enter_state(self->arrays, self->ruled, self->state = state);
}

INLINE bool is_docked_at(const Module *self, int connector, uint place)
{
    return has_connector_at(self, connector, place) &&
           knows_dock(self->arrays, own_port(self->arrays, self->ruled, connector));
}

INLINE void act_at(const Module *self, int connector, uint verb, int value, uint place)
{
    const bool is_sound =
        verb == VERB_SEND
            ? require_of_rule(self, value >= 1 && value <= MOST_MESSAGES, FAULT_MESSAGE, place)
            : require_of_rule(self, (uint)value <= DOCKING_GRAB, FAULT_DOCKING, place);
    if (is_sound && has_connector_at(self, connector, place))
        act_on_port(self->arrays, own_port(self->arrays, self->ruled, connector), verb, value);
}

INLINE void drive_at(const Module *self, int joint, int mode, float target, uint place)
{
    const State *s = self->arrays;
    __global const RuledModule *own = s->ruled_modules + self->ruled.number;
    const bool has_motor =
        (uint)joint < own[1].first_joint - own->first_joint &&
        s->ratings[self->ruled.world * motor_slots(s) + own->first_joint + joint].gain > 0.0f;
    if (require_of_rule(self, has_motor, FAULT_MOTOR, place) &&
        require_of_rule(self, (uint)mode <= MOTOR_EFFORT && fabs(target) <= 1e12f, FAULT_TARGET,
                        place))
        *order_of_motor(s, self->ruled, joint) = (MotorOrder){mode, target};
}

INLINE void set_timer_at(const Module *self, float seconds, uint place)
{
    const float steps = rint(seconds / step_length(self->arrays));
    if (require_of_rule(self, seconds >= 0.0f, FAULT_TIMER, place))
        self->arrays->rule_states[self->ruled.slot].clock =
            seconds > 0.0f ? (uint)clamp(steps, 1.0f, 4e9f) : 0;
}

/* From 0 up to 1. */
INLINE float random_share(Module *self)
{
    const uint subject = OF_MODULE | self->ruled.number;
    return (float)(rule_dice(self->arrays, self->ruled.world, subject, self->draws++).x >> 8) *
           0x1p-24f;
}

#define become(self, state) become_at(self, state, OWN_PLACE)
#define is_docked(self, connector) is_docked_at(self, connector, OWN_PLACE)
#define set_docking(self, connector, mode) act_at(self, connector, VERB_SWITCH, mode, OWN_PLACE)
#define send(self, connector, message) act_at(self, connector, VERB_SEND, message, OWN_PLACE)
#define release(self, connector) act_at(self, connector, VERB_RELEASE, 0, OWN_PLACE)
#define drive(self, joint, mode, target) drive_at(self, joint, mode, target, OWN_PLACE)
#define set_timer(self, seconds) set_timer_at(self, seconds, OWN_PLACE)

INLINE Module open_module(const State *s, Ruled own)
{
    const uint body = numbered_body(s, own.world, s->ruled_modules[own.number].first_body);
    Module self = {.state = s->rule_states[own.slot].state,
                   .id = own.number + 1,
                   .connectors = own.connector_count,
                   .time = (float)(s->worlds[own.world].step + 1) * step_length(s),
                   .position = s->position[body].xyz,
                   .velocity = s->velocity[body].xyz,
                   .arrays = s,
                   .ruled = own,
                   .turns_left = MOST_OWN_TURNS};
    for (uint i = 0; i < MEMORY_WORDS; i++)
        self.memory[i] = s->rule_memory[own.slot * MEMORY_WORDS + i];
    return self;
}

INLINE Event event_of(RuleChoice choice, uint message)
{
    return (Event){choice.trigger, choice.trigger < ON_TIMER ? choice.connector : -1,
                   choice.partner_state, message};
}

/* A state that was assigned is entered now. */
INLINE void close_module(Module *self, uint place)
{
    if (self->state != self->arrays->rule_states[self->ruled.slot].state)
        become_at(self, self->state, place);
    for (uint i = 0; i < MEMORY_WORDS; i++)
        self->arrays->rule_memory[self->ruled.slot * MEMORY_WORDS + i] = self->memory[i];
}
