/* What sensors read, with their noise. */
#include <string.h>

#include "base/error.h"
#include "control/modules/controllers.h"
#include "engine/readout.h"

enum {
    DRAWS_PER_SENSOR = 16
};

typedef struct Reading {
    ShoalModule *module;
    const SceneSensor *sensor;
    uint32_t index, draws;
    double *values;
    size_t count;
} Reading;

/* The same however often the sensor is read in one step. */
static double draw(Reading *reading)
{
    const Team *team = reading->module->team;
    const uint64_t count =
        team_step(team) << 32 | (reading->index * DRAWS_PER_SENSOR + reading->draws++);
    return team_chance(team, CHANCE_SENSOR, count, (uint32_t)module_number(reading->module));
}

static double noise(Reading *reading, double spread)
{
    if (spread == 0)
        return 0;
    const double radius = sqrt(-2 * log(draw(reading)));
    return spread * radius * cos(2 * M_PI * draw(reading));
}

static void give(Reading *reading, double value, double spread)
{
    reading->values[reading->count++] = value + noise(reading, spread);
}

static void give_vector(Reading *reading, Vector value, double spread)
{
    for (int i = 0; i < 3; i++)
        give(reading, value.at[i], spread);
}

static bool read_joint(Reading *reading, ShoalError *error)
{
    ShoalJointState joint;
    if (!shoal_module_joint(reading->module, reading->sensor->subject, &joint, error))
        return false;
    give(reading, joint.position, reading->sensor->noise);
    give(reading, joint.velocity, reading->sensor->angular_noise);
    give(reading, joint.effort, reading->sensor->effort_noise);
    return true;
}

static bool read_pose(Reading *reading, ShoalError *error)
{
    Pose pose;
    if (!module_mounted_pose(reading->module, &reading->sensor->mounting, &pose, error))
        return false;
    give_vector(reading, pose.at, reading->sensor->noise);
    Vector slip;
    for (int i = 0; i < 3; i++)
        slip.at[i] = noise(reading, reading->sensor->angular_noise);
    if (vector_length(slip) > 0)
        pose.turn = rotation_product(pose.turn,
                                     rotation_about(vector_direction(slip), vector_length(slip)));
    give(reading, pose.turn.w, 0);
    give_vector(reading, pose.turn.v, 0);
    return true;
}

/* Acceleration less gravity, over the last step, and spin. Both are along the sensor's axes. */
static bool read_imu(Reading *reading, ShoalError *error)
{
    const Team *team = reading->module->team;
    const uint32_t body = module_body(reading->module->plan, reading->sensor->mounting.body);
    const Speeds *last = team_fetch(team, FIELD_last_speeds, error);
    ShoalBodyState now;
    Pose pose;
    if (!last ||
        !readout_body(&team->controllers->batch->storage, team->world, body, &now, error) ||
        !module_mounted_pose(reading->module, &reading->sensor->mounting, &pose, error))
        return false;
    const double rate = team_step(team) > 0 ? 1 / team->controllers->timestep : 0;
    const Vector arm = vector_sub(pose.at, vector_of(now.position)),
                 spin = vector_of(now.angular_velocity);
    const Vector change =
        vector_add(vector_sub(vector_of(now.velocity), unpacked_vector(last[body].velocity)),
                   vector_cross(vector_sub(spin, unpacked_vector(last[body].spin)), arm));
    const Vector felt =
        vector_sub(vector_add_scaled(vector_cross(spin, vector_cross(spin, arm)), change, rate),
                   team->gravity);
    give_vector(reading, rotation_apply(rotation_inverse(pose.turn), felt), reading->sensor->noise);
    give_vector(reading, rotation_apply(rotation_inverse(pose.turn), spin),
                reading->sensor->angular_noise);
    return true;
}

/* From the impulses that each contact left for its next warm start. */
static bool sum_touches(Team *team, ShoalError *error)
{
    const Batch *batch = team->controllers->batch;
    const uint32_t *firsts = team_fetch(team, FIELD_first_cached, error);
    const CachedContact *contact_cache =
        firsts ? team_fetch(team, FIELD_contact_cache, error) : NULL;
    if (!contact_cache ||
        (!team->touches && !(team->touches = allocate(batch->body_count, sizeof(double), error))))
        return false;
    /* Whole nanonewtons add up exactly, and the chains are in no set order. */
    const double per_impulse = 1e9 * batch->stepping.substeps / team->controllers->timestep;
    memset(team->touches, 0, batch->body_count * sizeof(double));
    for (uint32_t body = 0; body < batch->body_count; body++)
        for (uint32_t link = firsts[body]; link; link = contact_cache[link - 1].next) {
            const CachedContact *cached = &contact_cache[link - 1];
            const uint32_t kind = cached->key >> PAIR_KIND_SHIFT;
            for (int k = 0; kind != PAIR_JOINT && k < MAX_POINTS; k++) {
                const double force = round(cached->point[k].z * per_impulse);
                team->touches[body] += force;
                if (kind != PAIR_BOUNDARY && kind != PAIR_CONVEX_BOUNDARY && kind != PAIR_CELL)
                    team->touches[cached->key & ((1u << PAIR_KIND_SHIFT) - 1)] += force;
            }
        }
    const Companion *companion = &batch->grid.companion;
    if (companion->context &&
        !companion->add_touches(companion->context, team->world, 1e9, team->touches, error))
        return false;
    team->touches_stamp = team->controllers->stamp;
    return true;
}

static bool read_contact(Reading *reading, ShoalError *error)
{
    Team *team = reading->module->team;
    if (team->touches_stamp != team->controllers->stamp && !sum_touches(team, error))
        return false;
    give(reading,
         1e-9 * team->touches[module_body(reading->module->plan, reading->sensor->mounting.body)],
         reading->sensor->noise);
    return true;
}

static bool read_range(Reading *reading, ShoalError *error)
{
    double distance;
    if (!rangefinders_read(reading->module, reading->index, &distance, error))
        return false;
    give(reading,
         fmin(fmax(distance + noise(reading, reading->sensor->noise), 0), reading->sensor->range),
         0);
    return true;
}

static bool read_dock(Reading *reading, ShoalError *error)
{
    ShoalConnectorState connector;
    if (!shoal_module_connector(reading->module, reading->sensor->subject, &connector, error))
        return false;
    give(reading, (connector.dock != SHOAL_UNDOCKED) != (draw(reading) < reading->sensor->noise),
         0);
    return true;
}

uint32_t sensor_value_count(SensorKind kind)
{
    return kind == SENSOR_JOINT ? 3 : kind == SENSOR_POSE ? 7 : kind == SENSOR_IMU ? 6 : 1;
}

size_t shoal_module_sense(ShoalModule *module, size_t sensor, double values[SHOAL_SENSOR_VALUES],
                          ShoalError *error)
{
    static bool (*const readers[])(Reading *, ShoalError *) = {
        [SENSOR_JOINT] = read_joint,     [SENSOR_POSE] = read_pose,   [SENSOR_IMU] = read_imu,
        [SENSOR_CONTACT] = read_contact, [SENSOR_RANGE] = read_range, [SENSOR_DOCK] = read_dock};
    if (!module_check_part(module, SHOAL_SENSOR, sensor, error))
        return 0;
    Reading reading = {.module = module,
                       .sensor = &module_mechanism(module->plan)->sensors[sensor],
                       .index = (uint32_t)sensor};
    reading.values = values;
    return readers[reading.sensor->kind](&reading, error) ? reading.count : 0;
}
