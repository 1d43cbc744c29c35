/* Force laws. Each is a file of laws/ here, with its keys, and one of the same name in
 * kernels/features/forces/laws. laws.c lists them. own_law.h has those that users write. */
#ifndef SHOAL_FORCES_LAWS_H
#define SHOAL_FORCES_LAWS_H

#include "base/count_of.h"
#include "engine/batch.h"
#include "model/scene.h"

typedef struct ForceLaw ForceLaw;
typedef struct OwnLaw OwnLaw;

/* One use of a law, as a scene's or a module's file gives it. */
typedef struct SceneForce {
    const char *name;
    const ForceLaw *law;
    double keys[4 * FORCE_KEY_SLOTS]; /* The law's own struct. */
    uint32_t body, connector;         /* Of its owner; WORLD_BODY for none. */
    Pose frame;                       /* Of its keys, on the body. */
    double strength, start, stop, period, phase, duty;
} SceneForce;

/* The same among the bodies of the world. */
typedef struct PlacedForce {
    const SceneForce *given;
    uint32_t module, body, connector;
    uint32_t first_body, end_body; /* That it acts on, or that a source spares. */
} PlacedForce;

typedef struct SceneForces {
    SceneForce *given;
    size_t given_count;
    PlacedForce *placed; /* As on the device: the wide ones, then the rest by body. */
    size_t placed_count, wide_count;
    OwnLaw *own; /* The laws among those that users wrote. */
    size_t own_count;
} SceneForces;

struct ForceLaw {
    const char *name;
    ParameterTable keys; /* Numbers and vectors, fewer than FORCE_KEY_SLOTS. Add new ones last. */
    bool needs_body;
    bool needs_fluid;
    bool is_source; /* It acts on the bodies round its own. */
    /* These may be NULL. The first checks the keys, and fills in what is automatic. */
    bool (*settle)(const ShoalScene *owner, SceneForce *force, ShoalError *error);
    /* How fast, in radians a second, it can make a body swing at full strength. */
    double (*rate)(const ShoalScene *scene, const SceneForces *all, const PlacedForce *force);
    const OwnLaw *own; /* NULL for a built-in one. */
};

#define FORCE_KEYS(rows)                                                                           \
    {                                                                                              \
        rows, COUNT_OF(rows)                                                                       \
    }

/* Ends with NULL. */
extern const ForceLaw *const force_laws[];

/* Writes the struct NAME_keys, on one line. */
void law_declare_keys(Text *source, const ForceLaw *law);

/* Has a batch hold accelerations, and compile the fluid and the laws. They come together, since
 * each variant of the kernels costs a user a compilation. */
void plan_accelerations(BatchPlan *plan);

#endif
