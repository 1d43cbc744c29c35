/* The state of one rigid body, in world coordinates. */
#ifndef SHOAL_BODY_H
#define SHOAL_BODY_H

typedef struct ShoalBodyState {
    double position[3];
    double orientation[4];
    double velocity[3];
    double angular_velocity[3];
} ShoalBodyState;

#endif
