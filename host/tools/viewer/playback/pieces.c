#include "tools/viewer/playback/pieces.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"

/* A wall is this many times as tall and as wide as it is thick. */
#define WALL_SLENDERNESS 3.0
/* The most that the normal of a wall may point up or down. */
#define WALL_LEAN 0.75
#define RADII_IN_SCALE 8.0

Duty duty_of(const Collider *collider, Appearance appearance, bool is_static, Rotation turn)
{
    if (!is_static)
        return DUTY_MOVING;
    if (appearance.looks || appearance.colour)
        return DUTY_STATIC;
    for (int axis = 0; collider->kind == COLLIDER_BOX && axis < 3; axis++) {
        const double *size = collider->size;
        if (WALL_SLENDERNESS * size[axis] <= fmin(size[(axis + 1) % 3], size[(axis + 2) % 3]) &&
            fabs(rotation_apply(turn, vector_axis(axis)).at[2]) < WALL_LEAN)
            return DUTY_WALL;
    }
    return DUTY_STATIC;
}

Figure figure_in_frame(const SceneBody *body, Pose frame, uint32_t tag)
{
    const Pose origin = pose_inverse(frame);
    return (Figure){
        .collider = &body->collider,
        .appearance = body->appearance,
        .scale = 1,
        .position = origin.at,
        .turn = origin.turn,
        .duty = duty_of(&body->collider, body->appearance, body_stays_put(body),
                        rotation_of(body->state.orientation)),
        .tag = tag,
    };
}

double hull_radius(const Hull *hull)
{
    const Collider collider = {COLLIDER_HULL, {.hull = hull}};
    return collider_radius_about(&collider, hull->moments.centre.at);
}

static Vector half_edges_of(const Collider *convex)
{
    if (convex->kind == COLLIDER_HULL)
        return vector_scale((Vector){{1, 1, 1}}, hull_radius(convex->hull));
    if (collider_is_terrain(convex))
        return vector_scale((Vector){{1, 1, 1}}, vector_length(convex->terrain->half_edges));
    Vector centre, half_edges;
    collider_bounds(convex, centre.at, half_edges.at);
    return half_edges;
}

static Instance instance_of(const Figure *figure, const CompoundPart *part)
{
    const Collider *convex = &part->collider;
    const Rotation own_turn = rotation_of(part->orientation);
    Vector centre = vector_of(part->position);
    if (convex->kind == COLLIDER_HULL)
        centre = vector_add(centre, rotation_apply(own_turn, convex->hull->moments.centre));
    if (collider_is_terrain(convex))
        centre = vector_add(centre, rotation_apply(own_turn, convex->terrain->centre));
    centre =
        vector_add_scaled(figure->position, rotation_apply(figure->turn, centre), figure->scale);
    const Rotation turn = rotation_product(figure->turn, own_turn);
    const Float4 size = float4_of(vector_scale(half_edges_of(convex), figure->scale), 0);
    return (Instance){float4_of(centre, figure->value),
                      float4_of(turn.v, turn.w),
                      {size.x, size.y, size.z},
                      figure->tag};
}

static const void *geometry_of(const Collider *convex)
{
    if (collider_is_terrain(convex))
        return convex->terrain;
    return convex->kind == COLLIDER_HULL ? convex->hull : NULL;
}

/* Neighbours mostly share a group, so the search starts at the `last` one found. */
static PieceGroup *group_of(PieceGroups *groups, const LookPart *look, Duty duty, size_t *last)
{
    const Collider *convex = &look->part.collider;
    static const Solid solids[] = {
        [COLLIDER_BOX] = SOLID_BOX,         [COLLIDER_SPHERE] = SOLID_CAPSULE,
        [COLLIDER_CAPSULE] = SOLID_CAPSULE, [COLLIDER_CYLINDER] = SOLID_CYLINDER,
        [COLLIDER_HULL] = SOLID_HULL,       [COLLIDER_HEIGHTFIELD] = SOLID_TERRAIN,
        [COLLIDER_MESH] = SOLID_TERRAIN};
    const PieceGroup wanted = {.solid = solids[convex->kind],
                               .duty = duty,
                               .geometry = geometry_of(convex),
                               .colour = look->colour,
                               .least_size = INFINITY};
    const size_t count = groups->count;
    for (size_t tried = 0; tried < count; tried++, *last = (*last + 1) % count) {
        PieceGroup *group = groups->items + *last;
        if (group->solid == wanted.solid && group->duty == duty &&
            group->geometry == wanted.geometry && group->colour == wanted.colour)
            return group;
    }
    *last = count;
    ARRAY_ADD(groups, wanted);
    return groups->any.failed ? NULL : groups->items + count;
}

static size_t look_count(const Figure *figure)
{
    const Looks *looks = figure->appearance.looks;
    return looks ? looks->count : collider_part_count(figure->collider);
}

/* One part to three of the tint, in each channel. */
static uint32_t tinted(uint32_t colour, uint32_t tint)
{
    return COLOUR_GIVEN | ((colour >> 2 & 0x3f3f3f) + 3 * (tint >> 2 & 0x3f3f3f));
}

static LookPart look_at(const Figure *figure, size_t index)
{
    const Looks *looks = figure->appearance.looks;
    LookPart look =
        looks ? looks->parts[index] : (LookPart){collider_part(figure->collider, index), 0};
    look.colour = look.colour ? look.colour : figure->appearance.colour;
    if (figure->tint)
        look.colour = tinted(look.colour ? look.colour : figure->tint, figure->tint);
    return look;
}

/* With no room for instances yet, it only counts them. */
static void deal(Pieces *pieces, FigureAt *figure_at, void *context, size_t figure_count)
{
    size_t last = 0;
    for (size_t i = 0; i < figure_count; i++) {
        const Figure figure = figure_at(context, i);
        for (size_t k = 0; k < look_count(&figure); k++) {
            const LookPart look = look_at(&figure, k);
            PieceGroup *group = group_of(&pieces->groups, &look, figure.duty, &last);
            if (!group)
                return;
            if (pieces->instances)
                pieces->instances[group->first + group->count] = instance_of(&figure, &look.part);
            group->count++;
        }
    }
}

static void measure(Pieces *pieces, PieceGroup *groups, size_t group_count)
{
    double logs = 0, moving = 0;
    for (PieceGroup *group = groups; group < groups + group_count; group++)
        for (uint32_t i = group->first; i < group->first + group->count; i++) {
            const float *half = pieces->instances[i].size;
            const float size = fmaxf(half[0], fmaxf(half[1], half[2]));
            group->least_size = fminf(group->least_size, size);
            group->most_size = fmaxf(group->most_size, size);
            logs += group->duty == DUTY_MOVING ? logf(2 * size) : 0;
            moving += group->duty == DUTY_MOVING;
        }
    pieces->moving_count = (uint32_t)moving;
    pieces->typical_size = exp(logs / fmax(moving, 1));
}

bool pieces_create(Pieces *pieces, FigureAt *figure_at, void *context, size_t figure_count,
                   ShoalError *error)
{
    *pieces = (Pieces){0};
    deal(pieces, figure_at, context, figure_count);
    if (!array_check(&pieces->groups.any, error))
        return false;
    PieceGroup *groups = pieces->groups.items;
    const size_t group_count = pieces->groups.count;
    uint64_t total = 0;
    for (size_t i = 0; i < group_count; i++) {
        groups[i].first = (uint32_t)total;
        total += groups[i].count;
        groups[i].count = 0;
    }
    if (total > NUMBER_MASK)
        return BAD_INPUT(error, "the bodies have over %d parts, which is too many to draw",
                         NUMBER_MASK);
    pieces->count = (uint32_t)total;
    if (!(pieces->instances = allocate(pieces->count, sizeof *pieces->instances, error)))
        return false;
    deal(pieces, figure_at, context, figure_count);
    measure(pieces, groups, group_count);
    return true;
}

double pieces_scale(const Pieces *pieces, double particle_radius)
{
    return pieces->moving_count == 0 && particle_radius > 0 ? RADII_IN_SCALE * particle_radius
                                                            : pieces->typical_size;
}

void pieces_free(Pieces *pieces)
{
    free(pieces->instances);
    array_free(&pieces->groups.any);
    *pieces = (Pieces){0};
}
