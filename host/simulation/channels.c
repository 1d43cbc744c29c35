/* From a user's list of channels to the columns that each scene has for them. */
#include "simulation/channels.h"

#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/error.h"

static const struct {
    const char *word;
    ShoalPart part;
    uint32_t width;
    const char *noun; /* Of what it applies to. */
} kinds[] = {[SHOAL_ACT_MOTOR_POSITION] = {"motor_position", SHOAL_JOINT, 1, "motor"},
             [SHOAL_ACT_MOTOR_VELOCITY] = {"motor_velocity", SHOAL_JOINT, 1, "motor"},
             [SHOAL_ACT_MOTOR_EFFORT] = {"motor_effort", SHOAL_JOINT, 1, "motor"},
             [SHOAL_ACT_FORCE] = {"force", SHOAL_BODY, 3, "dynamic body"},
             [SHOAL_ACT_TORQUE] = {"torque", SHOAL_BODY, 3, "dynamic body"},
             [SHOAL_ACT_DOCKING] = {"docking", SHOAL_CONNECTOR, 1, "connector"},
             [SHOAL_ACT_STRENGTH] = {"strength", SHOAL_BODY, 1, "force"},
             [SHOAL_SEE_JOINT_POSITION] = {"joint_position", SHOAL_JOINT, 1, "joint"},
             [SHOAL_SEE_JOINT_VELOCITY] = {"joint_velocity", SHOAL_JOINT, 1, "joint"},
             [SHOAL_SEE_JOINT_EFFORT] = {"joint_effort", SHOAL_JOINT, 1, "joint"},
             [SHOAL_SEE_BODY_POSITION] = {"body_position", SHOAL_BODY, 3, "body"},
             [SHOAL_SEE_BODY_ORIENTATION] = {"body_orientation", SHOAL_BODY, 4, "body"},
             [SHOAL_SEE_BODY_VELOCITY] = {"body_velocity", SHOAL_BODY, 3, "body"},
             [SHOAL_SEE_BODY_ANGULAR_VELOCITY] = {"body_angular_velocity", SHOAL_BODY, 3, "body"},
             [SHOAL_SEE_SENSOR] = {"sensor", SHOAL_SENSOR, 0, "sensor"},
             [SHOAL_SEE_DOCKED] = {"docked", SHOAL_CONNECTOR, 1, "connector"}};

/* One channel, in one module of one design. */
typedef struct Wirer {
    ShoalChannels *channels;
    const Design *design;
    Wiring *wiring;
    ShoalChannelKind kind;
    size_t number;
    ShoalModule module;
} Wirer;

static double unless_unlimited(double limit)
{
    return fabs(limit) < MECHANISM_UNLIMITED ? limit : copysign(INFINITY, limit);
}

static Column range_of(const Wirer *wirer, size_t part)
{
    if (wirer->kind == SHOAL_ACT_DOCKING)
        return (Column){0, SHOAL_DOCKING_OFF, SHOAL_DOCKING_GRAB};
    if (wirer->kind > SHOAL_ACT_MOTOR_EFFORT)
        return (Column){0, -INFINITY, INFINITY};
    const SceneJoint *joint = &module_mechanism(wirer->module.plan)->joints[part];
    if (wirer->kind == SHOAL_ACT_MOTOR_POSITION)
        return (Column){0, unless_unlimited(joint->lower), unless_unlimited(joint->upper)};
    const double most =
        unless_unlimited(wirer->kind == SHOAL_ACT_MOTOR_VELOCITY ? joint->motor.top_speed
                                                                 : joint->motor.most_effort);
    return (Column){0, -most, most};
}

static void note_arrays(bool *uses, ShoalChannelKind kind, bool is_imu)
{
    static const Field of_bodies[] = {FIELD_role,        FIELD_position, FIELD_position_low,
                                      FIELD_orientation, FIELD_velocity, FIELD_spin};
    const bool sees = kind >= SHOAL_SEE_JOINT_POSITION;
    uses[FIELD_commands] |= kind <= SHOAL_ACT_MOTOR_EFFORT;
    uses[FIELD_pushes] |= kind == SHOAL_ACT_FORCE || kind == SHOAL_ACT_TORQUE;
    uses[FIELD_joints] |= sees && kinds[kind].part == SHOAL_JOINT;
    uses[FIELD_last_speeds] |= is_imu;
    for (size_t i = 0; i < COUNT_OF(of_bodies); i++)
        uses[of_bodies[i]] |= is_imu || (sees && kinds[kind].part == SHOAL_BODY);
}

static void add_tap(const Wirer *wirer, size_t part, const char *name)
{
    const SceneModule *plan = wirer->module.plan;
    Text *names = &wirer->channels->names;
    Tap tap = {wirer->kind, (uint32_t)wirer->number, kinds[wirer->kind].width, part};
    const SceneSensor *sensor =
        wirer->kind == SHOAL_SEE_SENSOR ? &module_mechanism(plan)->sensors[part] : NULL;
    tap.width = sensor ? sensor_value_count(sensor->kind) : tap.width;
    note_arrays(wirer->channels->uses, wirer->kind, sensor && sensor->kind == SENSOR_IMU);
    if (kinds[wirer->kind].part == SHOAL_BODY && wirer->kind != SHOAL_ACT_STRENGTH)
        tap.part += plan->first_body;
    ARRAY_ADD(&wirer->wiring->taps, tap);
    for (uint32_t i = 0; i < tap.width; i++) {
        Column column = range_of(wirer, part);
        column.name = names->length;
        text_printf(names, "%s%s%s:%s", wirer->number ? plan->name : "", wirer->number ? "." : "",
                    name, kinds[wirer->kind].word);
        if (tap.width > 1)
            text_printf(names, "[%u]", i);
        text_append(names, "", 1);
        ARRAY_ADD(&wirer->wiring->columns, column);
    }
}

static bool applies_to(const Wirer *wirer, size_t part)
{
    const SceneModule *plan = wirer->module.plan;
    if (wirer->kind <= SHOAL_ACT_MOTOR_EFFORT)
        return module_mechanism(plan)->joints[part].has_motor;
    return (wirer->kind != SHOAL_ACT_FORCE && wirer->kind != SHOAL_ACT_TORQUE) ||
           !wirer->design->scene.bodies[plan->first_body + part].is_static;
}

static bool wire_force(const Wirer *wirer, const char *name, ShoalError *error)
{
    Text *names = &wirer->channels->names;
    const size_t start = names->length;
    if (!name)
        return BAD_INPUT(error, "a strength needs the name of a force");
    if (!scene_check_strength(&wirer->design->scene, wirer->number, name, 1, error))
        return false;
    text_append(names, name, strlen(name) + 1);
    add_tap(wirer, start, name);
    return true;
}

static bool wire_module(const Wirer *wirer, const char *name, ShoalError *error)
{
    const ShoalPart kind = kinds[wirer->kind].part;
    size_t part = 0;
    if (wirer->kind == SHOAL_ACT_STRENGTH)
        return wire_force(wirer, name, error);
    if (name) {
        if (!shoal_module_find(&wirer->module, kind, name, &part, error))
            return false;
        if (!applies_to(wirer, part))
            return BAD_INPUT(error, "\"%s\" %s", name,
                             kind == SHOAL_JOINT ? "has no motor" : "is static");
        add_tap(wirer, part, name);
        return true;
    }
    for (; (name = shoal_module_part_name(&wirer->module, kind, part)); part++)
        if (applies_to(wirer, part))
            add_tap(wirer, part, name);
    return true;
}

/* Among all modules, those that lack a named part are passed over. Module 0 has every body. */
static bool wire_channel(Wirer *wirer, ShoalPartName name, ShoalError *error)
{
    const bool is_for_all = name.module == SHOAL_EVERY_MODULE && !name.module_name;
    const bool is_all_bodies = kinds[wirer->kind].part == SHOAL_BODY && !name.part;
    const size_t before = wirer->wiring->taps.count;
    size_t first = 0, end = is_all_bodies ? 1 : wirer->design->scene.population.module_count;
    name.module = is_for_all ? 0 : name.module;
    if (!design_find_module(wirer->design, name, &first, error))
        return false;
    for (wirer->number = first; wirer->number < (is_for_all ? end : first + 1); wirer->number++) {
        wirer->module = design_module(wirer->design, wirer->number);
        const bool may_lack = is_for_all && name.part;
        if (!wire_module(wirer, name.part, may_lack ? NULL : error) && !may_lack)
            return false;
    }
    return array_check(&wirer->wiring->taps.any, error) &&
           (wirer->wiring->taps.count > before ||
            BAD_INPUT(error, "there is no %s%s%.255s%s", kinds[wirer->kind].noun,
                      name.part ? " named \"" : "", name.part ? name.part : "",
                      name.part ? "\"" : ""));
}

/* What an action sets. A motor has one order at a time. */
static int compare_targets(const void *left, const void *right)
{
    const Tap *a = left, *b = right;
    const size_t one[] = {a->kind <= SHOAL_ACT_MOTOR_EFFORT ? 0 : a->kind,
                          a->width > 1 ? 0 : a->module, a->part},
                 other[] = {b->kind <= SHOAL_ACT_MOTOR_EFFORT ? 0 : b->kind,
                            b->width > 1 ? 0 : b->module, b->part};
    for (size_t i = 0; i < COUNT_OF(one); i++)
        if (one[i] != other[i])
            return one[i] > other[i] ? 1 : -1;
    return 0;
}

static bool check_no_clash(const ShoalChannels *channels, const Wiring *wiring, ShoalError *error)
{
    const size_t count = wiring->taps.count;
    Tap *sorted = allocate(count, sizeof *sorted, error);
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = wiring->taps.items[i];
    qsort(sorted, count, sizeof *sorted, compare_targets);
    size_t clash = 1, column = 0;
    while (clash < count && compare_targets(&sorted[clash - 1], &sorted[clash]))
        clash++;
    for (size_t i = 0; clash < count && compare_targets(&wiring->taps.items[i], &sorted[clash]);
         i++)
        column += wiring->taps.items[i].width;
    free(sorted);
    return clash >= count ||
           BAD_INPUT(error, "\"%s\" would be overruled by a later action on the same part",
                     channels->names.data + wiring->columns.items[column].name);
}

static bool wire_design(ShoalChannels *channels, size_t design, const ShoalChannel *list,
                        size_t count, ShoalError *error)
{
    Wiring *wirings = channels->wirings[design];
    for (const ShoalChannel *channel = list; channel < list + count; channel++) {
        if ((unsigned)channel->kind >= COUNT_OF(kinds))
            return BAD_INPUT(error, "%d is not a ShoalChannelKind", (int)channel->kind);
        Wirer wirer = {channels, &channels->sim->designs[design],
                       &wirings[channel->kind >= SHOAL_SEE_JOINT_POSITION], channel->kind,
                       .number = 0};
        if (!wire_channel(&wirer, channel->name, error)) {
            error_prefix(error, "%s", kinds[channel->kind].word);
            return false;
        }
    }
    for (size_t side = 0; side < SIDES; side++)
        if (wirings[side].columns.count > channels->widths[side])
            channels->widths[side] = wirings[side].columns.count;
    return array_check(&wirings[SHOAL_ACTIONS].columns.any, error) &&
           array_check(&wirings[SHOAL_OBSERVATIONS].columns.any, error) &&
           text_check(&channels->names, error) && check_no_clash(channels, wirings, error);
}

ShoalChannels *shoal_channels_create(ShoalSim *sim, const ShoalChannel *list, size_t count,
                                     ShoalError *error)
{
    ShoalChannels *channels = allocate(1, sizeof *channels, error);
    bool ok = channels &&
              (channels->wirings = allocate(sim->design_count, sizeof *channels->wirings, error));
    /* Designs are in the order of their first worlds. */
    for (uint32_t world = 0; ok && world < sim->world_count; world++) {
        channels->sim = sim;
        Team *team = world_team(&sim->worlds[world]);
        ok = (!team || team_muster(team, error)) &&
             (sim->worlds[world].design < sim->designs + channels->design_count ||
              wire_design(channels, channels->design_count++, list, count, error) ||
              sim_blame_scene(sim, world, error));
    }
    if (!ok)
        shoal_channels_free(channels);
    return ok ? channels : NULL;
}

void shoal_channels_free(ShoalChannels *channels)
{
    if (!channels)
        return;
    for (size_t design = 0; design < channels->design_count; design++)
        for (size_t side = 0; side < SIDES; side++) {
            array_free(&channels->wirings[design][side].taps.any);
            array_free(&channels->wirings[design][side].columns.any);
        }
    free(channels->wirings);
    text_free(&channels->names);
    free(channels);
}

size_t shoal_channels_width(const ShoalChannels *channels, ShoalSide side)
{
    return (unsigned)side < SIDES ? channels->widths[side] : 0;
}

bool shoal_channels_column(const ShoalChannels *channels, ShoalSide side, uint32_t world,
                           size_t index, ShoalColumn *column)
{
    if ((unsigned)side >= SIDES || world >= channels->sim->world_count ||
        index >= wiring_of(channels, world, side)->columns.count)
        return false;
    const Column own = wiring_of(channels, world, side)->columns.items[index];
    *column = (ShoalColumn){channels->names.data + own.name, own.low, own.high};
    return true;
}
