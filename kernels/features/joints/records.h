/* Joints, their motors and gears, and the connectors that dock. Bodies, joints and connectors are
 * numbered within their world. A world's joints are those of its scene, then one for each
 * connector, which holds the dock that the connector makes. */
#ifndef SHOAL_JOINTS_RECORDS_H
#define SHOAL_JOINTS_RECORDS_H

#include "shared/portable.h"

#define WORLD_BODY 0xffffffu

enum JointKind {
    JOINT_NONE, /* Broken, or a connector's that is not in use. */
    JOINT_HINGE,
    JOINT_SLIDER,
    JOINT_BALL,
    JOINT_FIXED,
    JOINT_DOCK,
    JOINT_PULL /* Between magnets that have not docked, or across a well. It holds nothing. */
};

/* A joint has a frame on each body, and its axis is their z. Its coordinate is the child's angle or
 * travel from the parent's frame; a ball's is the angle between the two axes. */
typedef struct JointSettings {
    float lower, upper;
    float stiffness, damping, rest;
    float friction;
    float break_force, break_torque;
    float noise; /* Of the motor. */
    uint32_t collides;
    uint32_t is_hinged; /* Of a connector's dock. */
    uint32_t unused[5];
} JointSettings;
ASSERT_SIZE(JointSettings, 64);

enum {
    HELD_AXES = 5
};

/* What acts on the coordinate. */
enum Effort {
    EFFORT_SPRING,
    EFFORT_FRICTION,
    EFFORT_MOTOR,
    EFFORT_LIMIT,
    EFFORT_COUNT
};

/* Anchors and frames are in the principal frame of their body. */
typedef struct Joint {
    Float4 parent_anchor, parent_frame;
    Float4 child_anchor, child_frame;
    /* Of a dock when it caught, from the parent's frame. In other joints the shift is what rounding
     * left out of the parent's anchor. */
    Float4 misfit_shift, misfit_turn;
    Float4 force, torque; /* On the child over the last step, in the parent's frame. */
    uint32_t kind;
    uint32_t parent; /* May be static, or WORLD_BODY. */
    uint32_t child;  /* Never static. */
    uint32_t age;    /* In steps. */
    float coordinate, rate;
    float effort; /* Of the motor over the last step. */
    float impulse[HELD_AXES + EFFORT_COUNT];
    Float4 drag; /* The impulse of a ball's damping and friction. */
    /* Of its motor or its connector, in a world that can sleep: a change wakes its bodies. */
    uint32_t heeded_mode;
    float heeded_value;
    uint32_t unused[2];
} Joint;
ASSERT_SIZE(Joint, 224);

enum MotorMode {
    MOTOR_OFF,
    MOTOR_POSITION,
    MOTOR_VELOCITY,
    MOTOR_EFFORT
};

/* A motor's target is `value`, plus `amplitude` times a wave: a sine, or a table of gait points. */
typedef struct MotorOrder {
    uint32_t mode;
    float value, amplitude;
    uint32_t phase, rate; /* In 2^-32 of a period, and that for each step, so they wrap exactly. */
    uint32_t first_point, point_count;
    uint32_t is_stepped; /* The table's points are held, not joined by lines. */
} MotorOrder;
ASSERT_SIZE(MotorOrder, 32);

typedef struct MotorRating {
    float most_effort, top_speed;
    float gain; /* The speed that it asks for, per unit of error. */
} MotorRating;
ASSERT_SIZE(MotorRating, 12);

/* Keeps driven = ratio * driver + offset between the coordinates of two joints. Gears that share a
 * moving body are a train, and follow each other in the table. */
typedef struct Gear {
    uint32_t driver, driven;
    float ratio, offset;
    uint32_t train_length; /* 0 but for the first of a train. */
} Gear;
ASSERT_SIZE(Gear, 20);

enum {
    GEAR_BODIES = 4
};

typedef struct GearRow {
    Float4 linear[GEAR_BODIES]; /* w is the inverse mass. */
    Float4 angular[GEAR_BODIES];
    Float4 spin_per_impulse[GEAR_BODIES];
    uint32_t body[GEAR_BODIES];
    float mass, error;
    float impulse, last_impulse;
    float size; /* Of the driven body, in its joint's unit. */
    uint32_t unused[3];
} GearRow;
ASSERT_SIZE(GearRow, 240);

/* The family of a body with no collider. */
#define GHOST_FAMILY 0xffffffffu

/* What is fitted to a body: spans of `fitted`, which lists its joints, then its connectors. */
typedef struct Fittings {
    uint32_t first_joint, first_connector, end;
    uint32_t family; /* Bodies of one family do not collide, unless it is 0. */
} Fittings;
ASSERT_SIZE(Fittings, 16);

/* The solver's form of a joint; features/joints/row.cl lays it out. */
enum {
    JOINT_ROW_WORDS = 139
};
typedef struct JointRowStorage {
    uint32_t words[JOINT_ROW_WORDS];
} JointRowStorage;

/* Rows of the table in shared/fields.h. */
/* clang-format off */
#define JOINT_FIELDS(X)                                                                            \
    X(JointSettings,   joint_settings, PER_TABLE,          GIVEN)                                  \
    X(Fittings,        fittings,       PER_TABLE,          GIVEN)   /* By body. */                 \
    X(uint32_t,        fitted,         PER_TABLE,          GIVEN)                                  \
    X(Gear,            gears,          PER_TABLE,          GIVEN)                                  \
    X(float,           gait_points,    PER_TABLE,          GIVEN)                                  \
    X(Joint,           joints,         PER_LIST,           STARTED)                                \
    X(MotorOrder,      commands,       PER_LIST,           STARTED) /* By motor. */                \
    X(MotorRating,     ratings,        PER_LIST,           GIVEN)   /* By motor. */                \
    X(float,           gear_impulses,  PER_LIST,           KEPT)    /* By gear. */                 \
    X(GearRow,         gear_rows,      PER_LIST,           SCRATCH)                                \
    X(JointRowStorage, joint_rows,     PER_PACK_JOINT_ROW, SCRATCH)
/* clang-format on */

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
/* clang-format off */
#define SAVED_Joint(M)                                                                             \
    M(parent_anchor) M(parent_frame) M(child_anchor) M(child_frame) M(misfit_shift) M(misfit_turn) \
    M(force) M(torque) M(kind) M(parent) M(child) M(age) M(coordinate) M(rate) M(effort)           \
    M(impulse) M(drag) M(heeded_mode) M(heeded_value) M(unused)
#define SAVED_MotorOrder(M)                                                                        \
    M(mode) M(value) M(amplitude) M(phase) M(rate) M(first_point) M(point_count) M(is_stepped)
/* clang-format on */

#endif
