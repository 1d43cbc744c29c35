/* Bodies as the convex solids that draw them, sorted so that each mesh is drawn once. */
#ifndef SHOAL_PLAYBACK_PIECES_H
#define SHOAL_PLAYBACK_PIECES_H

#include "base/array.h"
#include "base/text.h"
#include "geometry/looks.h"
#include "geometry/pose.h"
#include "shared/view.h"
#include "tools/viewer/playback/backdrop.h"

typedef enum Solid {
    SOLID_BOX,
    SOLID_CAPSULE, /* A ball is one with no length. */
    SOLID_CYLINDER,
    SOLID_HULL,   /* About its centre of mass, and scaled to a radius of 1. */
    SOLID_TERRAIN /* Likewise, about the middle of its box. */
} Solid;

typedef enum Duty {
    DUTY_MOVING,
    DUTY_STATIC,
    DUTY_WALL /* A static upright slab, drawn as glass so that it hides nothing. */
} Duty;

typedef struct PieceGroup {
    Solid solid;
    Duty duty;
    const void *geometry; /* The Hull or the Terrain. */
    uint32_t colour;      /* As in geometry/looks.h. */
    uint32_t first, count;
    float least_size, most_size; /* Among the longest half edges of its pieces. */
} PieceGroup;

typedef ARRAY_OF(PieceGroup) PieceGroups;
typedef ARRAY_OF(Instance) Instances;

/* One body. Its pose is that of its collider's origin, in whatever frame the pieces are to be. */
typedef struct Figure {
    const Collider *collider;
    Appearance appearance;
    double scale;
    Vector position;
    Rotation turn;
    Duty duty;
    uint32_t tag;
    float value;   /* For an instance's position.w. */
    uint32_t tint; /* A colour that all but hides its own, or 0. */
} Figure;

typedef Figure FigureAt(void *context, size_t index);

typedef struct Pieces {
    Instance *instances;
    uint32_t count;
    PieceGroups groups;
    uint32_t moving_count;
    double typical_size; /* The geometric mean of the edges of those that move. */
} Pieces;

/* As the device has it, in its principal frame. */
Figure figure_in_frame(const SceneBody *body, Pose frame, uint32_t tag);

/* The pieces need freeing even after a failure. */
bool pieces_create(Pieces *pieces, FigureAt *figure_at, void *context, size_t figure_count,
                   ShoalError *error);
void pieces_free(Pieces *pieces);

/* The length to draw by: the pieces' typical size, or a few particles if only those move. */
double pieces_scale(const Pieces *pieces, double particle_radius);

Duty duty_of(const Collider *collider, Appearance appearance, bool is_static, Rotation turn);
double hull_radius(const Hull *hull);

static inline Vector vector_of_float4(Float4 v)
{
    return (Vector){{v.x, v.y, v.z}};
}

static inline Rotation rotation_of_float4(Float4 q)
{
    return (Rotation){q.w, vector_of_float4(q)};
}

static inline Float4 float4_of(Vector v, double w)
{
    return (Float4){(float)v.at[0], (float)v.at[1], (float)v.at[2], (float)w};
}

#endif
