/* What a motor is told to do at a step: a steady value, plus a wave or a table, plus noise. */
#include "core/noise.cl"
#include "core/state.cl"

enum {
    MOTOR_NOISE_STREAM = 0x4d4f544f
};

INLINE float lone_value(Real value)
{
    const Reals lanes = {value};
    return lanes.lane[0];
}

INLINE float wave_at(const State *s, __global const MotorOrder *command, uint step)
{
    const uint phase = command->phase + step * command->rate;
    if (command->point_count == 0)
        return lone_value(sincos_turns((Real)((float)as_int(phase) * 0x1p-32f)).sin);
    __global const float *points = s->gait_points + command->first_point;
    const ulong place = (ulong)phase * command->point_count;
    const uint point = (uint)(place >> 32), next = point + 1 < command->point_count ? point + 1 : 0;
    const float share = command->is_stepped ? 0.0f : (float)(uint)place * 0x1p-32f;
    return points[point] + share * (points[next] - points[point]);
}

INLINE float motor_target(const State *s, __global const MotorOrder *command, uint step)
{
    return command->amplitude == 0.0f
               ? command->value
               : command->value + command->amplitude * wave_at(s, command, step);
}

INLINE float motor_noise(const State *s, uint world, uint joint)
{
    const float spread = s->joint_settings[joint].noise;
    if (spread == 0.0f)
        return 0.0f;
    __global const WorldState *state = s->worlds + world;
    const Draw draw = philox((Uint)(joint), (Uint)(state->step), (Uint)(MOTOR_NOISE_STREAM),
                             (Uint)(0), state->noise_seed, 0);
    return spread * lone_value(gaussians(draw).w);
}
