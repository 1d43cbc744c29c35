/* A scene as plain data, with every default filled in and every value checked. */
#ifndef SHOAL_MODEL_SCENE_H
#define SHOAL_MODEL_SCENE_H

#include "model/parameter.h"
#include "shoal/body.h"
#include "shoal/scene.h"

enum {
    SCENE_MAX_BODIES = 65536
};

typedef struct Material {
    double friction;
    double restitution;
} Material;

typedef enum ColliderKind {
    COLLIDER_BOX,
    COLLIDER_SPHERE
} ColliderKind;

typedef struct Collider {
    ColliderKind kind;
    double size[3]; /* A box's full edges. */
    double radius;  /* A sphere's. */
} Collider;

typedef struct SceneBody {
    char *name;
    Collider collider;
    double mass;
    Material material;
    bool is_static;
    ShoalBodyState state; /* The orientation has unit length. */
} SceneBody;

struct ShoalScene {
    char *name;
    double gravity[3];
    double timestep;
    double duration;
    double linear_damping;  /* 1/s */
    double angular_damping; /* 1/s */
    int substeps;           /* 0 chooses them from gravity and the smallest body. */
    bool has_ground;
    Material ground;
    size_t body_count;
    SceneBody *bodies;
};

/* A body as a file gives it, before its mass is worked out. */
typedef struct BodySettings {
    SceneBody body;
    double density;
} BodySettings;

extern const ParameterTable scene_parameters;    /* Of a ShoalScene. */
extern const ParameterTable ground_parameters;   /* Of a Material. */
extern const ParameterTable body_parameters;     /* Of a BodySettings. */
extern const ParameterTable collider_parameters; /* Of a Collider: a row for each ColliderKind. */

/* A scene with the default settings, no ground and no bodies. */
ShoalScene *scene_create(const char *name, ShoalError *error);

double collider_volume(const Collider *collider);

#endif
