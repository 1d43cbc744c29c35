/* A scene's hinges and docks as one list, in terms that any engine can build. */
#ifndef SHOAL_BENCH_LINKAGE_H
#define SHOAL_BENCH_LINKAGE_H

#include "model/scene.h"

/* It holds the origins of two frames together. A hinge turns about their z. */
typedef struct Link {
    uint32_t a, b; /* Bodies of the scene. */
    Pose on_a, on_b;
    const SceneJoint *hinge; /* NULL for a dock. */
    double starting_angle;
    MotorCommand command;
} Link;

typedef struct Linkage {
    ShoalScene *scene;
    Link *links;
    size_t link_count;
    uint32_t *module_of; /* For each body; 0 is none. */
    uint64_t *docked;    /* Pairs of bodies, sorted. */
} Linkage;

/* For scenes whose only joints are their modules' hinges, and whose docks last. It takes over the
 * scene, which may be NULL after a failure, and needs freeing whatever the result. */
bool linkage_create(Linkage *linkage, ShoalScene *scene, ShoalError *error);
void linkage_free(Linkage *linkage);

/* Not if one is a ghost, both are static, or they are of one module or docked. */
bool linkage_may_collide(const Linkage *linkage, uint32_t a, uint32_t b);

#endif
