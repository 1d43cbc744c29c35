#include "geometry/collider.h"

#include "geometry/hull.h"
#include "geometry/terrain.h"

size_t collider_part_count(const Collider *collider)
{
    return collider->kind == COLLIDER_COMPOUND ? collider->compound->part_count : 1;
}

CompoundPart collider_part(const Collider *collider, size_t index)
{
    return collider->kind == COLLIDER_COMPOUND
               ? collider->compound->parts[index]
               : (CompoundPart){.collider = *collider, .orientation = {1}};
}

static Vector into_part(const CompoundPart *part, Vector direction)
{
    return rotation_apply(rotation_inverse(rotation_of(part->orientation)), direction);
}

static double convex_reach(const Collider *convex, Vector direction)
{
    const double along = fabs(direction.at[2]);
    double reach = -INFINITY;
    switch (convex->kind) {
    case COLLIDER_BOX:
        return 0.5 * vector_dot(vector_of(convex->size), vector_magnitudes(direction));
    case COLLIDER_SPHERE:
        return convex->radius;
    case COLLIDER_CAPSULE:
        return convex->radius + 0.5 * convex->length * along;
    case COLLIDER_CYLINDER:
        return convex->radius * hypot(direction.at[0], direction.at[1]) +
               0.5 * convex->length * along;
    case COLLIDER_HEIGHTFIELD:
    case COLLIDER_MESH:
        return vector_dot(convex->terrain->centre, direction) +
               vector_dot(convex->terrain->half_edges, vector_magnitudes(direction));
    default:
        for (size_t i = 0; i < convex->hull->vertex_count; i++)
            reach = fmax(reach, vector_dot(convex->hull->vertices[i], direction));
        return reach;
    }
}

double collider_reach(const Collider *collider, const double direction[3])
{
    const Vector along = vector_of(direction);
    if (collider->kind != COLLIDER_COMPOUND)
        return convex_reach(collider, along);
    double reach = -INFINITY;
    for (size_t i = 0; i < collider->compound->part_count; i++) {
        const CompoundPart *part = &collider->compound->parts[i];
        reach = fmax(reach, vector_dot(vector_of(part->position), along) +
                                convex_reach(&part->collider, into_part(part, along)));
    }
    return reach;
}

static double convex_radius_about(const Collider *convex, Vector point)
{
    const double along = fabs(point.at[2]), off_axis = hypot(point.at[0], point.at[1]);
    double radius = 0;
    switch (convex->kind) {
    case COLLIDER_BOX:
        return vector_length(
            vector_add_scaled(vector_magnitudes(point), vector_of(convex->size), 0.5));
    case COLLIDER_SPHERE:
        return vector_length(point) + convex->radius;
    case COLLIDER_CAPSULE:
        return hypot(off_axis, along + 0.5 * convex->length) + convex->radius;
    case COLLIDER_CYLINDER:
        return hypot(off_axis + convex->radius, along + 0.5 * convex->length);
    case COLLIDER_HEIGHTFIELD:
    case COLLIDER_MESH:
        return vector_length(
            vector_add(vector_magnitudes(vector_sub(point, convex->terrain->centre)),
                       convex->terrain->half_edges));
    default:
        for (size_t i = 0; i < convex->hull->vertex_count; i++)
            radius = fmax(radius, vector_length(vector_sub(convex->hull->vertices[i], point)));
        return radius;
    }
}

double collider_radius_about(const Collider *collider, const double point[3])
{
    double radius = 0;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const CompoundPart part = collider_part(collider, i);
        const Vector offset = vector_sub(vector_of(point), vector_of(part.position));
        radius = fmax(radius, convex_radius_about(&part.collider, into_part(&part, offset)));
    }
    return radius;
}

static double convex_inner_radius(const Collider *convex)
{
    switch (convex->kind) {
    case COLLIDER_BOX:
        return 0.5 * fmin(fmin(convex->size[0], convex->size[1]), convex->size[2]);
    case COLLIDER_CYLINDER:
        return fmin(convex->radius, 0.5 * convex->length);
    case COLLIDER_HULL:
        return convex->hull->inner_radius;
    case COLLIDER_HEIGHTFIELD:
    case COLLIDER_MESH:
        /* It may be flat, but is never the smaller of a pair. */
        return vector_length(convex->terrain->half_edges);
    default:
        return convex->radius;
    }
}

double collider_rolling_radius(const Collider *collider)
{
    double widest = 0;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const Collider part = collider_part(collider, i).collider;
        if (part.kind == COLLIDER_SPHERE || part.kind == COLLIDER_CAPSULE ||
            part.kind == COLLIDER_CYLINDER)
            widest = fmax(widest, part.radius);
    }
    return widest;
}

double collider_inner_radius(const Collider *collider)
{
    double radius = INFINITY;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const CompoundPart part = collider_part(collider, i);
        radius = fmin(radius, convex_inner_radius(&part.collider));
    }
    return radius;
}

void collider_bounds(const Collider *collider, double centre[3], double half_edges[3])
{
    for (int i = 0; i < 3; i++) {
        const Vector forth = vector_axis(i), back = vector_scale(forth, -1);
        const double high = collider_reach(collider, forth.at);
        const double low = -collider_reach(collider, back.at);
        centre[i] = 0.5 * (high + low);
        half_edges[i] = 0.5 * (high - low);
    }
}

bool collider_equals(const Collider *a, const Collider *b)
{
    if (a->kind != b->kind)
        return false;
    if (collider_is_primitive(a))
        return a->size[0] == b->size[0] && a->size[1] == b->size[1] && a->size[2] == b->size[2];
    if (collider_is_terrain(a))
        return a->terrain == b->terrain;
    return a->kind == COLLIDER_HULL ? a->hull == b->hull : a->compound == b->compound;
}

bool collider_is_primitive(const Collider *collider)
{
    return collider->kind < COLLIDER_HULL;
}

Collider collider_scaled(const Collider *collider, double factor)
{
    Collider scaled = *collider;
    vector_store(vector_scale(vector_of(collider->size), factor), scaled.size);
    return scaled;
}
