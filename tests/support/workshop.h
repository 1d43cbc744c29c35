/* A scene with joints or robots, run and read through the public interface. */
#ifndef SHOAL_TESTS_WORKSHOP_H
#define SHOAL_TESTS_WORKSHOP_H

#include "base/text.h"
#include "geometry/pose.h"
#include "shoal/module.h"
#include "support/scene_text.h"
#include "support/shared_device.h"

typedef struct Workshop {
    ShoalSim *sim;
    double timestep;
    uint32_t world; /* That the calls below are about. */
    Text log;       /* What scripts have printed. */
} Workshop;

/* Takes over the scene. */
Workshop *workshop_open(ShoalScene *scene, uint32_t worlds);
#define WORKSHOP(...) workshop_open(scene_printf(__VA_ARGS__), 1)
void workshop_close(Workshop *shop);

void workshop_step(Workshop *shop, uint64_t steps);
void workshop_run(Workshop *shop, double seconds);
uint64_t workshop_hash(const Workshop *shop);

/* Module 0 is the scene, which has every body by its full name. */
ShoalModule *workshop_module(Workshop *shop, size_t number);
size_t workshop_part(Workshop *shop, size_t module, ShoalPart part, const char *name);
ShoalBodyState workshop_body(Workshop *shop, const char *name);
ShoalJointState workshop_joint(Workshop *shop, size_t module, const char *name);
ShoalConnectorState workshop_connector(Workshop *shop, size_t module, const char *name);
/* One of the sensor's values. */
double workshop_sense(Workshop *shop, size_t module, const char *name, size_t index);
double workshop_measure(const Workshop *shop, const char *name);
void workshop_drive(Workshop *shop, size_t module, const char *joint, ShoalMotorMode mode,
                    double value);

static inline double distance_between(const double a[3], const double b[3])
{
    return vector_length(vector_sub(vector_of(a), vector_of(b)));
}

#endif
