/* What touches what in a simulation's worlds, what is docked, and what a ray meets. Lists of worlds
 * are as in shoal/worlds.h. */
#ifndef SHOAL_QUERIES_H
#define SHOAL_QUERIES_H

#include "shoal/module.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a body's number. */
enum {
    SHOAL_NOTHING = -1,
    SHOAL_BOUNDARY = -2,  /* The ground or the container. */
    SHOAL_STRUCTURE = -3, /* An assembly's placed parts. */
    SHOAL_PARTICLES = -4  /* Only rays meet these. */
};

/* A point at which two bodies pressed on each other as the last step ended. A suspension keeps only
 * `normal_force`, and its vectors are NaN. */
typedef struct ShoalContact {
    uint32_t world;
    int32_t body, other;
    double position[3];
    double normal[3]; /* From `other` to `body`. */
    double force[3];  /* On `body`, with friction. */
    double normal_force;
} ShoalContact;

/* Fills at most `room`, in a repeatable order. `total` gets how many there are. */
bool shoal_sim_contacts(ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalContact *contacts,
                        size_t room, size_t *total, ShoalError *error);

/* An edge of a world's connection graph. */
typedef struct ShoalDock {
    uint32_t world;
    ShoalDockKind kind;
    size_t module, connector;
    size_t other_module, other_part; /* As in a ShoalConnectorState. */
    double force, torque;
    bool is_reversible; /* The two are held by a bond's well, and bear no rated load. */
} ShoalDock;

/* Likewise. A dock between two connectors is listed once. */
bool shoal_sim_docks(ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalDock *docks,
                     size_t room, size_t *total, ShoalError *error);

typedef struct ShoalRay {
    double origin[3], direction[3];
    double range;
    /* In whose frame it is, or SHOAL_NOTHING for the world's. It passes through that body, and the
     * rest of its module. */
    int32_t body;
} ShoalRay;

typedef struct ShoalRayHit {
    double distance; /* The range if it met nothing, and 0 from inside a solid. */
    int32_t body;
} ShoalRayHit;

/* Both arrays have `count` for each world of the simulation. */
bool shoal_sim_cast_rays(ShoalSim *sim, const ShoalRay *rays, size_t count, ShoalRayHit *hits,
                         ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
