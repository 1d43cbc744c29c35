/* Liquids, grains, cloth, rope and soft bodies, as a scene describes them. */
#ifndef SHOAL_MODEL_MATTER_H
#define SHOAL_MODEL_MATTER_H

#include <stdint.h>

#include "geometry/collider.h"
#include "model/parameter.h"

#ifndef MATTER_PARTICLE_BITS
#define MATTER_PARTICLE_BITS 24
#endif

enum {
    MATTER_MAX_GROUPS = 255,
    MATTER_MAX_PARTICLES = 1 << MATTER_PARTICLE_BITS
};

/* Those with links come first. */
typedef enum MatterKind {
    MATTER_CLOTH,
    MATTER_ROPE,
    MATTER_SOFT,
    MATTER_LIQUID,
    MATTER_GRANULAR,
    MATTER_KINDS
} MatterKind;

typedef struct Zone {
    double min[3], max[3];
} Zone;

/* Holds the particles that start in a zone, or else the one nearest to a point. */
typedef struct MatterPin {
    Zone zone;
    double at[3];
    bool is_zone;
    uint32_t body; /* Or WORLD_BODY. */
} MatterPin;

typedef struct Spout {
    double radius, start, duration;
} Spout;

typedef struct Matter {
    const char *name;
    MatterKind kind;
    double position[3], orientation[4], velocity[3];
    double colour[3];
    double density; /* By length for a rope, and by area for cloth. */
    double friction, drag;
    double viscosity, surface_tension, cohesion;
    double stiffness, shear, bending;
    Collider shape;
    bool has_spout;
    Spout spout;
    double width, length, to[3];
    const MatterPin *pins;
    size_t pin_count;
} Matter;

typedef struct Particles {
    double spacing;
    Matter *groups;
    Zone *drains;
    size_t group_count, drain_count;
} Particles;

typedef struct MatterPreset {
    const char *name;
    MatterKind kind;
    const char *settings[6][2]; /* Keys and values, up to a NULL key. */
} MatterPreset;

extern const ParameterTable matter_parameters[MATTER_KINDS]; /* Of a Matter. */
extern const ParameterTable spout_parameters;                /* Of a Spout. */
extern const ParameterTable zone_parameters;                 /* Of a Zone. */
extern const MatterPreset matter_presets[];                  /* Up to a NULL name. */

static inline bool matter_is_linked(MatterKind kind)
{
    return kind <= MATTER_SOFT;
}

#endif
