#include "tools/viewer/render/look.h"

/* In body sizes a second. Below this, the ramp would show only the solver's noise. */
#define LEAST_TOP_SPEED 0.1

const char *const colour_by_names[COLOUR_BY_COUNT] = {"state", "speed", "lock-time",
                                                      "order", "plan",  "own"};
const char *const layer_names[LAYERS] = {"glass",    "target", "holes",  "sinks",
                                         "shadows",  "legend", "forces", "flow",
                                         "contacts", "docks",  "rays"};

const uint32_t guise_inks[GUISE_COUNT] = {
    [GUISE_STATIC] = 0xc2c9d3,        [GUISE_AWAKE] = 0xf0b030,     [GUISE_ASLEEP] = 0x56b4e9,
    [GUISE_PLACED] = 0x1f86c8,        [GUISE_OPEN_SINK] = 0x009e73, [GUISE_CLOSED_SINK] = 0x2b333d,
    [GUISE_REVERSED_SINK] = 0xcc79a7, [GUISE_REPAIRED] = 0x9fdcf5,  [GUISE_SCAFFOLD] = 0x9a7b5f,
    [GUISE_DEAD] = 0x3d434c,          [GUISE_MISPLACED] = 0xcc5a9b};

/* Brightened toward its dark end, on which shading would not show. */
const uint32_t ramp_inks[RAMP_STOPS] = {0x5f4cb2, 0x4c71ba, 0x3990b4, 0x2ba8ab, 0x25bd9b,
                                        0x43d080, 0x7ada59, 0xb7dd29, 0xeed923};

Look look_default(ColourBy colour_by)
{
    Look look = {.colour_by = colour_by, .selected = NO_BODY};
    for (Layer layer = 0; layer < LAYER_FORCES; layer++)
        look.shows[layer] = true;
    return look;
}

static bool has_own_colours(const Snapshot *snapshot)
{
    const PieceGroup *groups = snapshot->groups.items;
    for (size_t i = 0; i < snapshot->groups.count; i++)
        if (groups[i].colour)
            return true;
    return snapshot->particle_radius > 0;
}

bool look_can_colour(ColourBy colour_by, const Snapshot *snapshot)
{
    return colour_by == COLOUR_BY_STATE       ? true
           : colour_by == COLOUR_BY_LOCK_TIME ? snapshot->target_cubes > 0
           : colour_by == COLOUR_BY_OWN       ? has_own_colours(snapshot)
           : colour_by == COLOUR_BY_SPEED ? snapshot->numbers > 0 || snapshot->particle_radius > 0
           : colour_by == COLOUR_BY_PLAN  ? snapshot->plan_steps > 0
                                          : snapshot->numbers > 0;
}

Wishes look_wishes(const Look *look)
{
    return (Wishes){.wants = {[CHANNEL_FORCES] = look->shows[LAYER_FORCES],
                              [CHANNEL_CONTACTS] = look->shows[LAYER_CONTACTS],
                              [CHANNEL_FLOW] = look->shows[LAYER_FLOW]},
                    .wants_docks = look->shows[LAYER_DOCKS],
                    .wants_rays = look->shows[LAYER_RAYS],
                    .inspected = look->selected};
}

double round_up_nicely(double value)
{
    const double decade = pow(10, floor(log10(value))), digits = value / decade;
    return decade * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

void look_fit_ramp(Look *look, const Snapshot *snapshot)
{
    const double speed =
        fmax(1.5 * snapshot->rms_speed, LEAST_TOP_SPEED * snapshot->backdrop.body_size);
    const double seconds = fmax(snapshot->last_lock_seconds, 1);
    const double two_digits = pow(10, floor(log10(seconds)) - 1);
    if (look->colour_by == COLOUR_BY_ORDER)
        look->ramp_top = fmax(snapshot->numbers - 1.0, 1);
    else if (look->colour_by == COLOUR_BY_PLAN)
        look->ramp_top = fmax(snapshot->plan_steps - 1.0, 1);
    else if (look->colour_by == COLOUR_BY_LOCK_TIME)
        look->ramp_top = ceil(seconds / two_digits) * two_digits;
    else if (speed > 1.3 * look->ramp_top || speed < 0.2 * look->ramp_top)
        look->ramp_top = round_up_nicely(speed);
}
