/* The keys of joints, motors, gears, connectors, sensors and robots. */
#include "base/count_of.h"
#include "model/robot.h"

#define KEY(name, record, member, type, unit, default_text, low, high, help)                       \
    {                                                                                              \
        {name, unit, default_text, help}, PARAMETER_##type, low, high, offsetof(record, member)    \
    }
#define POINT(name, record, member, default_text, help)                                            \
    KEY(name, record, member, VECTOR, "m", default_text, -SCENE_MAX_COORDINATE,                    \
        SCENE_MAX_COORDINATE, help)
#define DIRECTION(name, record, member, default_text, help)                                        \
    KEY(name, record, member, VECTOR, "", default_text, -1e6, 1e6, help)
#define MOST(name, record, member, unit, help)                                                     \
    KEY(name, record, member, NUMBER, unit, PARAMETER_UNLIMITED, 0, MECHANISM_UNLIMITED, help)
#define STRENGTHS(record)                                                                          \
    MOST("break_force", record, break_force, "N", "Mean force over a step that breaks it"),        \
        MOST("break_torque", record, break_torque, "N.m", "Mean torque that does")
#define TABLE(rows)                                                                                \
    {                                                                                              \
        rows, COUNT_OF(rows)                                                                       \
    }

#define JOINT_ROWS(travel, effort, stiffness_unit, damping_unit)                                   \
    POINT("anchor", SceneJoint, anchor, PARAMETER_AUTO,                                            \
          "Where the bodies are joined; auto is b's origin"),                                      \
        DIRECTION("axis", SceneJoint, axis, "0,0,1", "About or along which b moves"),              \
        KEY("lower", SceneJoint, lower, NUMBER, travel, PARAMETER_UNLIMITED, -MECHANISM_UNLIMITED, \
            1e6, "Least coordinate"),                                                              \
        KEY("upper", SceneJoint, upper, NUMBER, travel, PARAMETER_UNLIMITED, -1e6,                 \
            MECHANISM_UNLIMITED, "Greatest coordinate"),                                           \
        KEY("stiffness", SceneJoint, stiffness, NUMBER, stiffness_unit, "0", 0, 1e12,              \
            "Of a spring"),                                                                        \
        KEY("rest", SceneJoint, rest, NUMBER, travel, "0", -1e6, 1e6,                              \
            "Where that spring is slack"),                                                         \
        KEY("damping", SceneJoint, damping, NUMBER, damping_unit, "0", 0, 1e12,                    \
            "Viscous friction"),                                                                   \
        KEY("friction", SceneJoint, friction, NUMBER, effort, "0", 0, 1e12, "Dry friction"),       \
        STRENGTHS(SceneJoint),                                                                     \
        KEY("collide", SceneJoint, collide, SWITCH, "", "false", 0, 1,                             \
            "Whether a and b also collide")

static const Parameter hinge_rows[] = {JOINT_ROWS("rad", "N.m", "N.m/rad", "N.m.s/rad")};
static const Parameter slider_rows[] = {JOINT_ROWS("m", "N", "N/m", "N.s/m")};

enum {
    RATING_ROWS = 4 /* The last of a motor's, which a command lacks. */
};

#define MOTOR_ROWS(travel, speed, effort, effort_name)                                             \
    KEY("position", SceneMotor, command.value, NUMBER, travel, PARAMETER_AUTO, -1e6, 1e6,          \
        "Go to this coordinate; auto is where it starts"),                                         \
        KEY("velocity", SceneMotor, command.value, NUMBER, speed, "0", -1e4, 1e4,                  \
            "Or keep this speed"),                                                                 \
        KEY(effort_name, SceneMotor, command.value, NUMBER, effort, "0", -1e12, 1e12,              \
            "Or press this hard"),                                                                 \
        KEY("period", SceneMotor, command.period, NUMBER, "s", "1s", 1e-6, 1e6,                    \
            "Of the wave or the table"),                                                           \
        KEY("phase", SceneMotor, command.phase, NUMBER, "", "0", -1e6, 1e6,                        \
            "Periods that it starts ahead"),                                                       \
        KEY("lag", SceneMotor, command.lag, NUMBER, "", "0", -1e6, 1e6,                            \
            "Periods that each module is behind the one before"),                                  \
        KEY("stepped", SceneMotor, command.stepped, SWITCH, "", "false", 0, 1,                     \
            "Hold each entry of the table instead of blending"),                                   \
        MOST("max_" effort_name, SceneMotor, most_effort, effort, "At which it stalls"),           \
        MOST("max_speed", SceneMotor, top_speed, speed, "Fastest that it drives"),                 \
        KEY("gain", SceneMotor, gain, NUMBER, "1/s", "50", 1e-3, 1e6,                              \
            "Speed asked for, per unit of error in position"),                                     \
        KEY("noise", SceneMotor, noise, NUMBER, "", "0", 0, 1e6,                                   \
            "Standard deviation of the target in each step, in SI")

static const Parameter turning_motor_rows[] = {MOTOR_ROWS("rad", "rad/s", "N.m", "torque")};
static const Parameter sliding_motor_rows[] = {MOTOR_ROWS("m", "m/s", "N", "force")};

static const Parameter gear_rows[] = {
    KEY("ratio", SceneGear, ratio, NUMBER, "", "1", -1e4, 1e4,
        "Of the driven joint's travel to the driver's"),
};

static const Parameter connector_rows[] = {
    POINT("position", SceneConnector, mounting.position, PARAMETER_AUTO,
          "The middle of its face; auto is the body's origin"),
    DIRECTION("normal", SceneConnector, mounting.direction, "0,0,1", "Out of the face"),
    DIRECTION("up", SceneConnector, mounting.up, PARAMETER_AUTO,
              "In the face, from which turns count; auto is nearest to z, else x"),
    DIRECTION("hinge", SceneConnector, hinge, PARAMETER_AUTO,
              "In place of a normal: the edge about which it docks as a hinge; auto is none"),
    KEY("symmetry", SceneConnector, symmetry, INTEGER, "", "4", 0, 360,
        "Turns in which it docks; 0 is any"),
    KEY("capture_distance", SceneConnector, capture_distance, NUMBER, "m", "5mm", 1e-7, 1e3,
        "Between two faces' middles, within which they dock"),
    KEY("capture_angle", SceneConnector, capture_angle, NUMBER, "rad", "10deg", 1e-4, M_PI / 3,
        "From an allowed pose, likewise"),
    KEY("pull", SceneConnector, pull, NUMBER, "N", "0", 0, 1e9, "Of its magnets, at no distance"),
    KEY("pull_range", SceneConnector, pull_range, NUMBER, "m", "0", 0, 1e3,
        "Where that has faded out"),
    STRENGTHS(SceneConnector),
};

static const Parameter sensor_rows[] = {
    POINT("position", SceneSensor, mounting.position, PARAMETER_AUTO,
          "Where it is; auto is the body's origin"),
    DIRECTION("direction", SceneSensor, mounting.direction, "0,0,1",
              "Its z axis, along which a ray goes"),
    DIRECTION("up", SceneSensor, mounting.up, PARAMETER_AUTO,
              "Its x axis; auto is nearest to z, else x"),
    KEY("range", SceneSensor, range, NUMBER, "m", "10m", 1e-6, 1e6, "Of a ray"),
    KEY("noise", SceneSensor, noise, NUMBER, "", "0", 0, 1e6,
        "Standard deviation in SI; for a dock, the chance of a wrong reading"),
    KEY("angular_noise", SceneSensor, angular_noise, NUMBER, "", "0", 0, 1e6,
        "The same for an orientation, a spin or a joint's speed"),
    KEY("effort_noise", SceneSensor, effort_noise, NUMBER, "", "0", 0, 1e6,
        "The same for a motor's torque or force"),
};

#define PLACE_ROWS(record, frame)                                                                  \
    POINT("position", record, position, "0,0,0", "Of the module's frame in the " frame),           \
        KEY("orientation", record, orientation, QUATERNION, "", "1,0,0,0", -1e6, 1e6,              \
            "Likewise, as w,x,y,z")

static const Parameter robot_rows[] = {
    PLACE_ROWS(Robot, "world, for its first module"),
    KEY("velocity", Robot, velocity, VECTOR, "m/s", "0,0,0", -1e4, 1e4, "With which it starts"),
    KEY("fixed", Robot, is_fixed, SWITCH, "", "false", 0, 1, "Make its first body static"),
    KEY("waiting", Robot, is_waiting, SWITCH, "", "false", 0, 1,
        "Keep it out of the world until the scene's script spawns it"),
};

static const Parameter member_rows[] = {
    PLACE_ROWS(RobotMember, "robot's, if no connection places it")};

static const Parameter repeat_rows[] = {
    KEY("count", Repetition, count, VECTOR, "", "", 1, SCENE_MAX_BODIES, "Copies along x, y and z"),
    KEY("spacing", Repetition, spacing, VECTOR, "m", "", -1e6, 1e6, "From one to the next"),
    KEY("jitter", Repetition, jitter, NUMBER, "m", "0", 0, 1e4,
        "Most that one is moved either way along each axis"),
    KEY("random_orientation", Repetition, random_orientation, SWITCH, "", "false", 0, 1,
        "Turn each at random about its position"),
    KEY("seed", Repetition, seed, INTEGER, "", "1", 0, 2e9, "Chooses the random numbers"),
};

const ParameterTable joint_parameters[2] = {TABLE(hinge_rows), TABLE(slider_rows)};
const ParameterTable motor_parameters[2] = {TABLE(turning_motor_rows), TABLE(sliding_motor_rows)};
const ParameterTable command_parameters[2] = {
    {turning_motor_rows, COUNT_OF(turning_motor_rows) - RATING_ROWS},
    {sliding_motor_rows, COUNT_OF(sliding_motor_rows) - RATING_ROWS}};
const ParameterTable gear_parameters = TABLE(gear_rows);
const ParameterTable connector_parameters = TABLE(connector_rows);
const ParameterTable sensor_parameters = TABLE(sensor_rows);
const ParameterTable robot_parameters = TABLE(robot_rows);
const ParameterTable member_parameters = TABLE(member_rows);
const ParameterTable repeat_parameters = TABLE(repeat_rows);
