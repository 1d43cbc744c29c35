/* A Quality as members of a JSON object, the same for every engine. */
#ifndef SHOAL_BENCH_QUALITY_JSON_H
#define SHOAL_BENCH_QUALITY_JSON_H

#include "io/text/json_writer.h"
#include "tools/bench/quality.h"

static inline void quality_json_write(JsonWriter *json, const Quality *quality)
{
    json_number(json, "penetration", quality->penetration);
    json_number(json, "worst_penetration", quality->worst_penetration);
    json_integer(json, "lost", quality->lost);
    json_number(json, "jitter", quality->jitter);
    json_number(json, "mean_height", quality->mean_height);
    json_number(json, "mean_kinetic_energy", quality->kinetic_energy);
}

static inline void quality_json_write_robots(JsonWriter *json, const Quality *quality)
{
    json_number(json, "joint_gap", quality->joint_gap);
    json_number(json, "mean_joint_gap", quality->mean_joint_gap);
    json_number(json, "motor_speed", quality->motor_speed);
    json_number(json, "travel", quality->travel);
    json_integer(json, "shoved", quality->shoved);
}

static inline void quality_json_write_particles(JsonWriter *json, const Quality *quality)
{
    json_number(json, "energy", quality->energy);
    json_number(json, "front", quality->front);
    json_number(json, "stretch", quality->stretch);
    json_number(json, "worst_stretch", quality->worst_stretch);
}

#endif
