/* The solid that a body collides as, in the frame of its own origin and axes. */
#ifndef SHOAL_GEOMETRY_COLLIDER_H
#define SHOAL_GEOMETRY_COLLIDER_H

#include <stdbool.h>
#include <stddef.h>

enum {
    COMPOUND_MAX_PARTS = 256
};

typedef enum ColliderKind {
    COLLIDER_BOX,
    COLLIDER_SPHERE,
    COLLIDER_CAPSULE,
    COLLIDER_CYLINDER,
    COLLIDER_HULL,
    COLLIDER_COMPOUND,
    COLLIDER_HEIGHTFIELD, /* These two are terrain, which only a static body may have. */
    COLLIDER_MESH
} ColliderKind;

typedef struct Hull Hull;
typedef struct Compound Compound;
typedef struct Terrain Terrain;
struct Moments;

/* Copies share their hull, compound or terrain, which the scene owns. The functions below measure
 * terrain as the box round it. */
typedef struct Collider {
    ColliderKind kind;
    union {
        double size[3]; /* A box's full edges. */
        struct {
            double radius;
            double length; /* Along z, without a capsule's caps. */
        };
        const Hull *hull;
        const Compound *compound;
        const Terrain *terrain;
    };
} Collider;

typedef struct CompoundPart {
    Collider collider; /* Never a compound, nor terrain. */
    double position[3];
    double orientation[4];
} CompoundPart;

struct Compound {
    const struct Moments *solid; /* NULL if it is just the sum of its parts. */
    const Compound *as_summed;   /* The same with no `solid`, if that is the union of the parts. */
    size_t part_count;
    CompoundPart parts[];
};

static inline bool collider_is_terrain(const Collider *collider)
{
    return collider->kind == COLLIDER_HEIGHTFIELD || collider->kind == COLLIDER_MESH;
}

/* Any other collider counts as a compound of one part. */
size_t collider_part_count(const Collider *collider);
CompoundPart collider_part(const Collider *collider, size_t index);

/* Defined in moments.c, with the rest of the mass properties. */
double collider_volume(const Collider *collider);

/* How far it extends from its origin along a unit vector. */
double collider_reach(const Collider *collider, const double direction[3]);

/* The furthest that any of its points is from `point`. */
double collider_radius_about(const Collider *collider, const double point[3]);

/* Of the largest ball inside it around its centre of mass; for a compound, the least of its parts'.
 */
double collider_inner_radius(const Collider *collider);

/* Of its widest round part, or 0 if it has none. */
double collider_rolling_radius(const Collider *collider);

/* The box around it, along its own axes. */
void collider_bounds(const Collider *collider, double centre[3], double half_edges[3]);

/* Two hulls, compounds or terrains count only if they are the same one. */
bool collider_equals(const Collider *a, const Collider *b);

/* Whether a few lengths describe it, which collider_scaled needs. */
bool collider_is_primitive(const Collider *collider);
Collider collider_scaled(const Collider *collider, double factor);

#endif
