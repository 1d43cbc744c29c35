/* A scene as plain data, with every default filled in and every value checked. */
#ifndef SHOAL_MODEL_SCENE_H
#define SHOAL_MODEL_SCENE_H

#include <stdatomic.h>

#include "base/text.h"
#include "geometry/looks.h"
#include "geometry/moments.h"
#include "model/matter.h"
#include "model/module.h"
#include "shoal/body.h"
#include "shoal/scene.h"

#define SCENE_MAX_COORDINATE 1e6
#define SCENE_LEAST_SIZE 1e-5
#define SCENE_MAX_SIZE 1e4
#define SCENE_LEAST_GYRATION 1e-6
#define SCENE_TOP_SPEED 1e4 /* In m/s and in rad/s. */

enum {
    SCENE_MAX_BODIES = 1 << 24,
    SCENE_MAX_WARNING_BYTES = 16384
};

typedef struct Material {
    double friction;
    double restitution;
    /* In metres: times the normal force, the greatest torque against each motion. */
    double rolling_friction, twisting_friction;
} Material;

/* A closed vessel on the z axis, with its floor at z = 0. A height of 0 is none. */
typedef struct Container {
    double radius;        /* 0 for a box. */
    double length, width; /* Of a box, along x and y. */
    double height;
    Material material;
} Container;

/* How far inside a point is. */
double container_clearance(const Container *container, Vector point);

typedef struct Weighing Weighing;

/* What few bodies have, kept apart since a scene may have millions. */
typedef struct BodyDrive {
    double surface_velocity[3]; /* In its own frame. Friction acts as if the surface moved so. */
    double force[3], torque[3]; /* Constant, in world coordinates. */
} BodyDrive;

typedef struct SceneBody {
    const char *name;
    Collider collider;
    double mass;
    const PrincipalFrame *inertia; /* NULL if the mass is spread evenly through the collider. */
    const Weighing *as_summed;     /* See model/summed.h. NULL if it would be no different. */
    Appearance appearance;
    Material material; /* That of its largest part. */
    const Material
        *part_materials;    /* One for each part of the collider, or NULL if all are alike. */
    bool is_link;           /* Of a URDF file, whose tags may have set its materials. */
    bool is_keyed;          /* Its robot's keys have been laid over them. */
    double weight_offset;   /* In a fluid, its weight acts this far below its centre. */
    const BodyDrive *drive; /* NULL for none: see body_drive. */
    bool is_static;         /* Nothing pushes it. */
    bool is_kinematic;      /* Static, but moves at its own velocity and spin. */
    bool is_ghost;          /* Has mass and joints, but touches nothing. */
    bool is_spare;          /* A slot for a part that an assembly may let go. */
    bool is_waiting;        /* For a script to spawn it. */
    double birth;           /* The time at which an emitter lets it go, or 0. */
    ShoalBodyState
        state; /* The pose of the collider's origin, and the motion of its centre of mass. */
} SceneBody;

static inline const BodyDrive *body_drive(const SceneBody *body)
{
    static const BodyDrive none;
    return body->drive ? body->drive : &none;
}

static inline bool body_stays_put(const SceneBody *body)
{
    return body->is_static && !body->is_kinematic;
}

/* A link of a URDF file. Those that are fixed to each other share a body. */
typedef struct SceneLink {
    const char *name;
    uint32_t body;
    uint32_t first_part, part_count; /* Of the body's collider. */
} SceneLink;

typedef struct Signalling {
    double dock_delay, dock_loss;
    double radio_range, radio_delay, radio_loss;
} Signalling;

typedef struct SceneBlock SceneBlock;
typedef struct FeatureRecord FeatureRecord;
typedef struct DecomposedMesh DecomposedMesh;

struct ShoalScene {
    char *name;
    const char *folder; /* Of the file being read now, with its last slash. "" for parsed text. */
    double gravity[3];
    double timestep;
    double duration;
    double linear_damping;  /* 1/s */
    double angular_damping; /* 1/s */
    int substeps;           /* 0 chooses them from gravity and the smallest body. */
    double tolerance;       /* Of overlaps and joint gaps, as a share of the smaller body. */
    bool sleep;
    bool has_ground;
    Material ground;
    Container container;
    size_t body_count;
    SceneBody *bodies;
    Mechanism mechanism;
    Population population; /* Empty in a scene that was not read from a file. */
    Signalling signalling;
    Particles particles;
    FeatureRecord *records; /* See scene_record. */
    Text identity;          /* The lines that its features add: see model/identity.h. */
    int seed;
    bool self_collision; /* Of a type of module. */
    SceneLink *links;    /* Of a type that was read from URDF. */
    size_t link_count;
    ShoalScene *next_type;      /* The types of module that a scene owns are chained from it. */
    Text warnings;              /* What was derived, mended or left out of a file, a line each. */
    Text notes;                 /* The same, among lines that only describe the files. */
    DecomposedMesh *decomposed; /* The meshes that have been cut into hulls. */
    SceneBlock *blocks;         /* Whatever the bodies point to. */
    char *spare;                /* Room for names in the newest of them. */
    size_t spare_bytes;
    atomic_uint sharers; /* Simulations that keep it. */
};

/* A body as a file gives it, before its mass is worked out. */
typedef struct BodySettings {
    SceneBody body;
    BodyDrive drive;
    double density;
    double mesh_tolerance;
} BodySettings;

extern const ParameterTable scene_parameters;     /* Of a ShoalScene. */
extern const ParameterTable ground_parameters;    /* Of a Material. */
extern const ParameterTable container_parameters; /* Of a Container. */
extern const ParameterTable body_parameters;      /* Of a BodySettings. */
extern const ParameterTable collider_parameters;  /* Of a Collider: the box and the sphere. */
extern const ParameterTable rod_parameters;       /* Of a Collider: a capsule or a cylinder. */
extern const ParameterTable part_parameters;      /* Of a CompoundPart. */
extern const Parameter hull_point_parameter;      /* Of a double[3]. */

/* A scene with the default settings, no ground and no bodies. */
ShoalScene *scene_create(const char *name, ShoalError *error);

/* How many whole steps it takes to cover a time. */
double scene_steps_in(const ShoalScene *scene, double time);

/* Makes room for this many bodies in all. */
bool scene_reserve(ShoalScene *scene, size_t body_count, ShoalError *error);

/* Has the scene free this memory in the end, or at once on failure. */
bool scene_adopt(ShoalScene *scene, void *memory, ShoalError *error);
/* The same for what needs more than `free`. */
bool scene_adopt_with(ShoalScene *scene, void *memory, void (*release)(void *), ShoalError *error);
/* Zeroed memory that never moves, and is freed with the scene. */
void *scene_allocate(ShoalScene *scene, size_t bytes, ShoalError *error);

/* Text that is freed with the scene, or NULL. */
const char *scene_printf_name(ShoalScene *scene, ShoalError *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* What a feature has read from the scene's file, or NULL. The feature's address is the key. */
void *scene_record(const ShoalScene *scene, const void *feature);
void *scene_add_record(ShoalScene *scene, const void *feature, size_t bytes, ShoalError *error);

/* Adds a line, which starts with the scene's name, to its warnings and its notes. */
void scene_warn(ShoalScene *scene, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Keeps the scene until shoal_scene_free has been called once more. */
ShoalScene *scene_share(const ShoalScene *scene);

/* Of the shape's origin, at the start. The identity for WORLD_BODY. */
Pose scene_body_pose(const ShoalScene *scene, size_t body);

/* Sets `folder` to that of a file about to be read. Put the old one back afterwards. */
bool scene_enter_folder_of(ShoalScene *scene, const char *path, ShoalError *error);
/* Where a path in the file being read leads. The scene keeps the result. */
const char *scene_resolve_path(ShoalScene *scene, const char *path, ShoalError *error);

#endif
