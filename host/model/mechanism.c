#include "model/mechanism.h"

static double within_limits(const SceneJoint *joint, double coordinate)
{
    return fmin(fmax(coordinate, joint->lower), joint->upper);
}

void mechanism_choose_start(const Mechanism *own, double *coordinates)
{
    for (size_t i = 0; i < own->joint_count; i++)
        coordinates[i] = within_limits(&own->joints[i], 0);
    /* A follower whose limits keep it from 0 takes its driver along. */
    for (size_t i = own->gear_count; i-- > 0;) {
        const SceneGear *gear = &own->gears[i];
        if (!gear->is_mimic)
            continue;
        const double needed = gear->ratio != 0 ? coordinates[gear->driven] / gear->ratio : 0;
        if (fabs(needed) > fabs(coordinates[gear->driver]))
            coordinates[gear->driver] = within_limits(&own->joints[gear->driver], needed);
        coordinates[gear->driven] = NAN;
    }
}

void mechanism_follow_mimics(const Mechanism *own, double *coordinates)
{
    for (const SceneGear *gear = own->gears; gear < own->gears + own->gear_count; gear++)
        if (isnan(coordinates[gear->driven]))
            coordinates[gear->driven] = gear->ratio * coordinates[gear->driver];
}
