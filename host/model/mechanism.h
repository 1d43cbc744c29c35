/* What a scene or a type of module has besides its bodies, whose numbers these refer to. */
#ifndef SHOAL_MODEL_MECHANISM_H
#define SHOAL_MODEL_MECHANISM_H

#include "features/bonds/records.h"
#include "features/joints/records.h"
#include "geometry/pose.h"
#include "model/parameter.h"

/* What a limit, a rating or a strength is when it has none. */
#define MECHANISM_UNLIMITED 1e15

typedef struct MotorCommand {
    enum MotorMode mode;
    bool holds_start; /* `value` is whatever the joint's coordinate starts as. */
    double value, amplitude, period, phase;
    double lag; /* In periods, for each module before this one in its robot. */
    bool stepped;
    const double *points;
    size_t point_count;
} MotorCommand;

typedef struct SceneMotor {
    MotorCommand command; /* First, so that its keys serve on their own. */
    double most_effort, top_speed, gain, noise;
} SceneMotor;

/* Its coordinate is that of b's frame in a's, about or along z. */
typedef struct SceneJoint {
    const char *name;
    enum JointKind kind;
    uint32_t a, b; /* Either may be WORLD_BODY. */
    Pose on_a, on_b;
    double anchor[3], axis[3]; /* As the file gave them. */
    double lower, upper, stiffness, damping, rest, friction, break_force, break_torque;
    bool collide;
    bool has_motor;
    SceneMotor motor;
} SceneJoint;

typedef struct SceneGear {
    uint32_t driver, driven;
    double ratio;
    bool is_mimic; /* It holds from 0, and not from the start. Such gears come drivers first. */
} SceneGear;

/* Where a connector or a sensor is, as a file gives it. */
typedef struct Mounting {
    double position[3], direction[3], up[3];
    uint32_t body;
    Pose pose; /* On the body, with z along the direction and x up. */
} Mounting;

typedef struct SceneConnector {
    const char *name;
    Mounting mounting;
    const char *standard;
    const char *code; /* NULL for none. */
    double hinge[3];  /* As the file gave it. The mounting's direction is along it. */
    bool is_hinged;
    enum Gender gender;
    int symmetry;
    double capture_distance, capture_angle, pull, pull_range, break_force, break_torque;
} SceneConnector;

typedef enum SensorKind {
    SENSOR_JOINT,
    SENSOR_POSE,
    SENSOR_IMU,
    SENSOR_CONTACT,
    SENSOR_RANGE,
    SENSOR_DOCK
} SensorKind;

typedef struct SceneSensor {
    const char *name;
    Mounting mounting;
    SensorKind kind;
    uint32_t subject; /* A joint or a connector. */
    double range, noise, angular_noise, effort_noise;
} SceneSensor;

typedef struct Mechanism {
    SceneJoint *joints;
    SceneGear *gears;
    SceneConnector *connectors;
    SceneSensor *sensors;
    size_t joint_count, gear_count, connector_count, sensor_count;
} Mechanism;

/* Each pair is for a joint that turns, then for one that slides. */
extern const ParameterTable joint_parameters[2];   /* Of a SceneJoint. */
extern const ParameterTable motor_parameters[2];   /* Of a SceneMotor. */
extern const ParameterTable command_parameters[2]; /* Of a MotorCommand. */
extern const ParameterTable gear_parameters;       /* Of a SceneGear. */
extern const ParameterTable connector_parameters;  /* Of a SceneConnector. */
extern const ParameterTable sensor_parameters;     /* Of a SceneSensor. */

/* Where joints start unless a scene says: as near to 0 as limits allow, and NAN for a mimic. */
void mechanism_choose_start(const Mechanism *own, double *coordinates);
/* Puts each mimic that is still NAN where its driver has it. */
void mechanism_follow_mimics(const Mechanism *own, double *coordinates);

/* The kinds that a file may ask for, and their words. */
/* clang-format off */
#define JOINT_TYPES(X) \
    X(JOINT_HINGE, "hinge") \
    X(JOINT_SLIDER, "slider") \
    X(JOINT_BALL, "ball") \
    X(JOINT_FIXED, "fixed")
/* clang-format on */

/* b's frame in a's. */
static inline Pose joint_travel(enum JointKind kind, double coordinate)
{
    return (Pose){vector_scale(vector_axis(2), kind == JOINT_SLIDER ? coordinate : 0),
                  rotation_about(vector_axis(2), kind == JOINT_HINGE ? coordinate : 0)};
}

#endif
